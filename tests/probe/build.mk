# SPDX-License-Identifier: GPL-2.0

BPF_TEST_OBJECTS := $(patsubst %.c,build/%.o,$(wildcard tests/probe/policies/*.bpf.c))

PKGS_tests/probe/policy.c := libbpf json-c
CFLAGS_tests/probe/policy.c := -isystem $(KSELFTEST)
GENERATED_tests/probe/policy.c := $(KSRC)/.ready
TIDYFLAGS_tests/probe/policies = $(BPF_CFLAGS)
# The assertions of kselftest_harness.h end in an empty loop.
TIDYOPTIONS_tests/probe/policy.c := --checks=-bugprone-suspicious-semicolon

$(call program,build/tests/probe/policy,tests/probe/policy.c $(call layers,util trace probe))
$(call guest-suite,policy,build/tests/probe/policy $(BPF_TEST_OBJECTS),build/tests/probe/policy)

CLI_TEST_FILES_policy := $(BPF_TEST_OBJECTS) build/tests/probe/turns.bpf.o

# The manual's example, compiled as the manual says.
build/tests/probe/turns.bpf.o: docs/policies.md bpf/evsched_policy.h kmod/uapi/linux/evsched_event.h
	$(call step,BPF)
	$(Q)sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< | $(CLANG) -target bpf -O2 -g \
		-I/usr/include/$$($(CC) -print-multiarch) -Ibpf -Ikmod/uapi -x c -c - -o $@

CLI_TEST_OPTIONS_stock-tools := --with perf --with trace-cmd
CLI_TEST_KERNELS_stock-tools := 6.12 6.1
CLI_TEST_OPTIONS_sched := --with unshare
# The debug kernel has no BTF, which the scheduler probe needs.
CLI_TEST_KERNELS_sched := 6.12 6.1 rt latest

# The servers that evsched attaches to, and their client.
SERVERS := build/tests/probe/servers
CFLAGS_tests/probe/servers := -Wno-unused-parameter
CFLAGS_tests/probe/servers/plants.c := -O1
PKGS_tests/probe/servers/glib.c := glib-2.0
PKGS_tests/probe/servers/sd-event.c := libsystemd
$(foreach name,plain glib sd-event,\
	$(call program,$(SERVERS)/$(name),tests/probe/servers/$(name).c tests/probe/servers/plants.c))
$(call program,build/tests/probe/client,tests/probe/client.c $(call layers,util))

$(call program,$(SERVERS)/module,tests/probe/servers/module.c tests/probe/servers/plants.c $(call layers,util))

build/tests/interrupts/%/interrupts.ko: tests/probe/interrupts/Kbuild tests/probe/interrupts/kmod/main.c
	$(call step,KBUILD)
	+$(Q)MODULE_SOURCES=$(CURDIR)/tests/probe/interrupts scripts/build-module $* $(@D) $(KBUILD_FLAGS)

$(SERVERS)/stripped: $(SERVERS)/plain
	$(call step,STRIP)
	$(Q)strip -o $@ $<

$(SERVERS)/stripped.spin: $(SERVERS)/plain
	$(Q)nm $< | sed -n 's/^0*\(.*\) t planted_spin$$/\1/p' >$@

build/srv/%: tests/probe/root
	$(call step,ROOT)
	$(Q)dir=$$(tests/probe/root $*) && ln -sfn "$$dir" $@ && touch "$$dir"

ATTACH_FILES := tests/probe/lib.sh build/tests/probe/client $(SERVERS)/plain
ATTACH_SCRIPTS := tests/probe/servers/shop.js tests/probe/servers/shop.py

# Times are proved in the counting guest, where the host's load cannot disturb the client's clock.
$(foreach name,attach attach-kinds causes servers runtimes,$(eval CLI_TEST_OPTIONS_$(name) := --count --timeout 900))
CLI_TEST_FILES_attach := $(ATTACH_FILES)
CLI_TEST_KERNELS_attach := 6.12 6.1 rt latest
CLI_TEST_FILES_attach-kinds := $(ATTACH_FILES) $(addprefix $(SERVERS)/,glib sd-event stripped stripped.spin)
CLI_TEST_FILES_servers := $(ATTACH_FILES) $(ATTACH_SCRIPTS) tests/probe/servers/nginx.conf \
	$(addprefix build/srv/,redis nginx node python3.11 python3.13)
CLI_TEST_FILES_runtimes := $(ATTACH_FILES) $(ATTACH_SCRIPTS) $(addprefix build/srv/conda-,\
	nodejs-20 nodejs-22 nodejs-24 nodejs python-3.12 python-3.10)
CLI_TEST_OPTIONS_runtimes += --memory 3072
CLI_TEST_FILES_attach-quiet := $(ATTACH_FILES) $(SERVERS)/sd-event
CLI_TEST_KERNELS_attach-quiet := 6.12 6.1 rt latest
CLI_TEST_FILES_attach-input := $(ATTACH_FILES)
CLI_TEST_OPTIONS_attach-input := --count --with unshare --with sed
CLI_TEST_FILES_causes := $(ATTACH_FILES) $(SERVERS)/module build/tests/interrupts/6.12/interrupts.ko
CLI_TEST_OPTIONS_causes += --with chrt
CI_SUITES += cli-causes cli-attach-kinds cli-servers
SLOW_SUITES += cli-runtimes
