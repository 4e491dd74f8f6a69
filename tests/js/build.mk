# SPDX-License-Identifier: GPL-2.0
CLI_TEST_FILES_js := user/examples/js
CLI_TEST_FILES_js-named := user/examples/js
CLI_TEST_KERNELS_js-limits := 6.12

$(foreach suite,js js-input js-limits,$(RESULTS)/cli-host-$(suite)@host.tap): \
	build/tests/cli/san/evsched-js
