# SPDX-License-Identifier: GPL-2.0

GENERATED_user/cli/trace/scheduler.c := build/gen/offcpu.skel.h
# The analyser does not see that libbpf frees what the generated skeleton allocates.
TIDYOPTIONS_user/cli/trace/scheduler.c := --checks=-clang-analyzer-unix.Malloc
