# SPDX-License-Identifier: GPL-2.0
# docs/benchmarks.md describes the rows and the variables of "make bench".

BENCH := build/tests/bench
BENCH_PEERS := $(filter-out evsched,$(basename $(notdir $(wildcard tests/bench/sides/*.c))))
BENCH_COMMON := tests/bench/harness.c tests/bench/workloads.c

# The signatures of callbacks are the libraries' own.
CFLAGS_tests/bench := -Wno-unused-parameter
CFLAGS_tests/bench/sides := $(CFLAGS_tests/bench)
# libev's macros cast between its watcher types.
CFLAGS_tests/bench/sides/libev.c := -fno-strict-aliasing
LDLIBS_$(BENCH)/libev := -lev
# LTTng includes the events' header by name, and follows a row's fork() only through this library.
CFLAGS_tests/bench/sides/lttng.c := -iquote tests/bench/sides
LDLIBS_$(BENCH)/lttng := -llttng-ust-fork
PKGS_tests/bench/sides/glib.c := glib-2.0
PKGS_tests/bench/sides/io_uring.c := liburing
PKGS_tests/bench/sides/libevent.c := libevent_core
PKGS_tests/bench/sides/libuv.c := libuv
PKGS_tests/bench/sides/lttng.c := lttng-ust
PKGS_tests/bench/sides/sd-event.c := libsystemd

$(foreach peer,$(BENCH_PEERS),\
	$(call program,$(BENCH)/$(peer),tests/bench/sides/$(peer).c $(BENCH_COMMON)))
$(call shared-program,$(BENCH)/evsched,tests/bench/sides/evsched.c tests/bench/own.c $(BENCH_COMMON))
$(call shared-program,$(BENCH)/wide,tests/bench/wide.c tests/bench/own.c $(BENCH_COMMON))

BENCH_USUAL := evsched $(BENCH_PEERS) attach native js-native
BENCH_ALL := $(BENCH_USUAL) wide js-counted js-wide
BENCH_SIDES = $(patsubst all,$(BENCH_ALL),$(or $(SIDES),$(BENCH_USUAL)))
BENCH_PROGRAMS = $(addprefix $(BENCH)/,$(filter evsched $(BENCH_PEERS) wide,$(BENCH_SIDES)) \
	$(if $(filter native,$(BENCH_SIDES)),evsched libev libuv)) \
	$(if $(filter attach,$(BENCH_SIDES)),build/srv/redis build/tests/probe/client)

.PHONY: run-bench bench-docs

# Other directories add what tests/bench/js needs to BENCH_NATIVE.
run-bench: tools $(if $(filter 1,$(HOST)),,module-6.12) $(BENCH_PROGRAMS) \
		$$(if $$(filter js-%,$$(BENCH_SIDES)),$$(BENCH_NATIVE))
	$(if $(filter-out $(BENCH_ALL),$(BENCH_SIDES)),$(error \
		no side $(filter-out $(BENCH_ALL),$(BENCH_SIDES)); the sides are $(BENCH_ALL) and all))
	$(Q)tests/bench/run "$(BENCH_SIDES)" $(ROWS)

bench-docs:
	$(Q)tests/bench/publish
