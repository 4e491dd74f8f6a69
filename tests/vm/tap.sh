# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# TAP for suites written in shell.

tap_count=0
tap_failed=0

# check NAME COMMAND...: passes if COMMAND succeeds, and otherwise shows what it printed.
# COMMAND runs in a subshell that stops at its first failing step.
check() {
	local name=$1 log status
	shift
	tap_count=$((tap_count + 1))
	log=$(mktemp)
	(
		set -e
		"$@"
	) >"$log" 2>&1
	status=$?
	if [ $status = 0 ]; then
		echo "ok $tap_count $name"
	else
		tap_failed=$((tap_failed + 1))
		sed 's/^/# | /' "$log"
		echo
		echo "not ok $tap_count $name"
	fi
	rm -f "$log"
}

finish() {
	echo "1..$tap_count"
	exit $((tap_failed > 0))
}
