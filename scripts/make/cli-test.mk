# SPDX-License-Identifier: GPL-2.0
# Each script in a directory host/, guest/ or both/ under tests/ drives the CLI, and is a suite:
# cli-NAME in the guest, cli-host-NAME on the build machine. tests/cli/lib.sh describes them.

cli-test-name = $(basename $(notdir $1))
cli-test-setting = $(CLI_TEST_$1_$(call cli-test-name,$2))

cli-host-suite = $(call host-suite,cli-host-$(call cli-test-name,$1),\
	tools build/tests/cli/san/evsched $(call cli-test-setting,FILES,$1),tests/cli/run $1)

# A suite for the counting guest runs once, unless it names kernels.
cli-counts-once = $(if $(call cli-test-setting,KERNELS,$1),,$(filter --count,$(call cli-test-setting,OPTIONS,$1)))

cli-guest-suite = $(call $(if $(call cli-counts-once,$1),count,guest)-suite,\
	cli-$(call cli-test-name,$1),\
	tests/cli/run tests/cli/lib.sh tests/vm/tap.sh $1 $(call cli-test-setting,FILES,$1),\
	tests/cli/run $1,--with jq --with script $(call cli-test-setting,OPTIONS,$1),\
	$(call cli-test-setting,KERNELS,$1))

$(foreach f,$(wildcard tests/*/host/*.sh tests/*/both/*.sh),$(call cli-host-suite,$f))
$(foreach f,$(wildcard tests/*/guest/*.sh tests/*/both/*.sh),$(call cli-guest-suite,$f))
