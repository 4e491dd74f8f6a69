# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A script that fills its loop.

# A script's end frees nothing.
export ASAN_OPTIONS=detect_leaks=0

test_a_full_loop_drops_nothing_and_one_more_is_an_error() {
	cat >full.js <<-'EOF'
		let ran = 0;
		function count() { if (++ran === 2 ** 20) { console.log(ran); flood(); } }
		function flood() { for (;;) try { queueMicrotask(flood); } catch {} }
		for (let i = 0; i < 2 ** 20; i++) queueMicrotask(count);
	EOF
	expect 1 evsched js --engine "$engine" full.js
	lines_are out 1048576
	has err "runaway queue: cannot add 'flood' to 1048576 waiting callbacks"
}
