# SPDX-License-Identifier: GPL-2.0

GENERATED_user/cli/latency/probe.c := build/gen/latency.skel.h
# The analyser cannot see that libbpf frees what the generated skeleton allocates.
TIDYOPTIONS_user/cli/latency/probe.c := --checks=-clang-analyzer-unix.Malloc
