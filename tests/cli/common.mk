# SPDX-License-Identifier: GPL-2.0

CFLAGS_tests/cli/common.c := -Iuser/cli
$(call program,build/tests/cli/common,tests/cli/common.c build/lib/libcli-san.a,san)
$(call host-suite,cli-common,build/tests/cli/common,build/tests/cli/common)

CLI_TEST_KERNELS_streams := 6.12

# The debug kernel is built without module signatures.
CLI_TEST_KERNELS_signature := 6.12
CLI_TEST_KERNELS_check := 6.12 6.1 latest
