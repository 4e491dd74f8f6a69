# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# In the counting guest, on one CPU that the loop and its recorder share.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

test_a_million_callbacks_at_100000_a_second_lose_none() {
	start ui "$load" pace ui 1000000
	await has ui.err 'serving loop'
	start record evsched trace ui -o t
	await has record.err recording
	evsched submit --to ui task:go >ids
	ended ui
	ended record
	echo "$(cat ui.out) callbacks a second, $(stat -c %s t) bytes"
	[ "$(cat ui.out)" -ge 99900 ]
	expect 0 evsched report t -f json
	holds out '.lost == 0 and .complete and any(.labels[]; .label == "paced" and .run.count == 1e6)'
}
