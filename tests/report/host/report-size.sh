# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Ten million events in 200 MB. tests/report/measure has the times.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

# The sanitizers need far more address space than that.
within_200_MB() (
	ulimit -v $((200 * 1000 * 1000 / 1024))
	exec "$top/build/bin/evsched" "$@"
)

test_a_million_waiting_items_and_three_million_labels() {
	printf 'loop 1s\nbulk labels 3333334\n' | "$craft" t
	expect 0 within_200_MB report t -f json
	holds out '.events == 10000003 and .callbacks == 3333334 and .waiting == 0 and
		(.labels | length) + .unlisted == .callbacks and
		all(.items[]; ([.parts[].ns] | add) == .wait_ns and (.parts | length) < 30)'
}

test_the_page_of_a_long_trace_is_small() {
	printf 'loop 1s\nbulk ui 3333334\n' | "$craft" t
	expect 0 within_200_MB report t -f html -o page
	[ "$(stat -c %s page)" -lt 10000000 ]
	has page 'behind stall'
}
