# SPDX-License-Identifier: GPL-2.0

TRACE_TEST_FILES := tests/trace/lib.sh build/tests/trace/craft build/tests/trace/load

$(foreach name,blame report report-size page trace why sched record-pace,\
	$(eval CLI_TEST_FILES_$(name) := $(TRACE_TEST_FILES)))

CLI_TEST_OPTIONS_stock-tools := --with perf --with trace-cmd
CLI_TEST_KERNELS_stock-tools := 6.12 6.1
CLI_TEST_OPTIONS_sched := --with unshare
CLI_TEST_OPTIONS_record-pace := --count
# The debug kernel has no BTF, which the scheduler probe needs.
CLI_TEST_KERNELS_sched := 6.12 6.1 rt latest
