# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# What the tests of "evsched run" share.

examples=$top/user/examples/workloads

# workload LINE...: writes w.ini.
workload() {
	printf '%s\n' "$@" >w.ini
}

# measure [FLAG]...: runs w.ini on the real clock, into the file out.
measure() {
	expect 0 evsched run w.ini --engine "$engine" -f json "$@"
}

# simulate [FLAG]...: the same on the virtual clock, where a callback takes its work and 1 us.
simulate() {
	measure --clock virtual "$@"
}

# figure FILTER: prints that part of the result.
figure() {
	jq -c "$1" out
}

# near FILTER WANTED PERCENT
near() {
	holds out "(($1) / ($2) - 1) | . >= -$3 / 100 and . <= $3 / 100" >/dev/null 2>&1 ||
		die "$1 is $(figure "$1"), not within $3% of $(figure "$2")"
}
