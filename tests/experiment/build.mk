# SPDX-License-Identifier: GPL-2.0
# The tests of "evsched run", and of comparing its results.

RUN_TEST_FILES := tests/experiment/workloads.sh user/examples/workloads
$(foreach name,run-figures run-queueing run-lessons run-kernel run-timing,\
	$(eval CLI_TEST_FILES_$(name) := $(RUN_TEST_FILES)))

# These are long, and show the same on any kernel.
CLI_TEST_KERNELS_run-figures := 6.12
CLI_TEST_KERNELS_run-queueing := 6.12
CLI_TEST_KERNELS_run-lessons := 6.12
CLI_TEST_KERNELS_run-kernel := 6.12 6.1
CLI_TEST_OPTIONS_run-timing := --count
