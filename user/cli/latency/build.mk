# SPDX-License-Identifier: GPL-2.0

GENERATED_user/cli/latency/probe.c := build/gen/latency.skel.h
