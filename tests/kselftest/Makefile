# SPDX-License-Identifier: GPL-2.0
# Each C file is one kselftest; hazard.mk builds those of the raw interface.
# The top-level "make test" builds and runs them through build.mk. On a machine with the module
# loaded, "make -C tests/kselftest run_tests" works too.

TOP := $(abspath ../..)
KSELFTEST ?= $(TOP)/build/linux/tools/testing/selftests
LIBEVSCHED ?= $(TOP)/build/lib/libevsched.a
OUTPUT ?= $(TOP)/build/tests/kselftest/direct
TESTS ?= $(filter-out hazard_%,$(basename $(wildcard *.c)))

TEST_GEN_PROGS := $(TESTS)

CFLAGS += -std=gnu11 -O1 -g -Wall -Wextra
CFLAGS += -Wno-unused-parameter -Wno-sign-compare -Wno-missing-field-initializers
CFLAGS += -isystem $(KSELFTEST) -I$(TOP)/kmod/uapi -I$(TOP)/user/lib/include
LDLIBS += $(LIBEVSCHED) -pthread -lm
LOCAL_HDRS += $(wildcard *.h) support/intercept.h support/wait.h $(LIBEVSCHED)

$(OUTPUT)/no_memory: LDLIBS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray,--wrap=mmap

$(shell mkdir -p $(OUTPUT))
include $(KSELFTEST)/lib.mk
