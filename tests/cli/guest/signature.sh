# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A guest of its own, because a kernel that has begun to demand signatures never stops.

test_a_refused_signature() {
	rmmod evsched
	echo 1 >/sys/module/module/parameters/sig_enforce
	expect 3 evsched check
	has out '^note +signature +this kernel loads only signed modules'
	if evsched-load; then
		die "the kernel took an unsigned module"
	fi
	expect 3 evsched check
	has out '^lacking +signature +the kernel has refused a module for its signature'
	has out 'fix: .*mokutil'
}
