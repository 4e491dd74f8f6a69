# SPDX-License-Identifier: GPL-2.0

CLI_TEST_FILES_policy := $(BPF_TEST_OBJECTS) build/tests/cli/turns.bpf.o

# The manual's example, compiled as the manual says.
build/tests/cli/turns.bpf.o: docs/policies.md bpf/evsched_policy.h kmod/uapi/linux/evsched_event.h
	$(call step,BPF)
	$(Q)sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< | $(CLANG) -target bpf -O2 -g \
		-I/usr/include/$$($(CC) -print-multiarch) -Ibpf -Ikmod/uapi -x c -c - -o $@
