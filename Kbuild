# SPDX-License-Identifier: GPL-2.0

obj-m := evsched.o

# hot.c includes the other sources.
evsched-y := $(addprefix kmod/, alert.o flight.o hot.o loop.o loop_file.o main.o memory.o \
	netlink.o netlink_info.o outbox.o probe.o quota.o reader.o registry.o watch.o watchdog.o)
evsched-y += $(addprefix kmod/core/, cancel.o config.o frame.o idle.o item.o line.o memory.o \
	outbox.o policy.o queue.o ring.o settings.o walk.o)

ccflags-y := -I$(src)/kmod -I$(src)/kmod/uapi

# Stable kernels backport interfaces, so kmod/compat.h goes by the headers and not by the version.
evsched-has = $(shell grep -qw $2 $(srctree)/include/linux/$1 && echo -DEVS_HAS_$3)
ccflags-y += $(call evsched-has,hrtimer.h,hrtimer_setup,HRTIMER_SETUP)
ccflags-y += $(call evsched-has,mm.h,vm_flags_set,VM_FLAGS_SET)
