# SPDX-License-Identifier: GPL-2.0

GENERATED_user/cli/trace/scheduler.c := build/gen/offcpu.skel.h
