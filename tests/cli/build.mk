# SPDX-License-Identifier: GPL-2.0

CLI_TEST_KERNELS_streams := 6.12
CI_SUITES += cli-streams

# The debug kernel is built without module signatures.
CLI_TEST_KERNELS_signature := 6.12
CLI_TEST_KERNELS_check := 6.12 6.1 latest
