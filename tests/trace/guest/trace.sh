# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# evsched trace on live loops.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

# follow NAME ARGUMENT...: starts "evsched trace ui", and waits until the loop has that reader.
follow() {
	local name=$1
	shift
	start "$name" evsched trace ui "$@"
	await test -s "$name.out" -o -s "$name.err"
}

flood() {
	seq "$1" | sed 's/^/task:t/' | evsched submit --to ui --wait - >/dev/null
}

test_it_prints_what_the_owner_sees_until_the_loop_ends() {
	serve ui -f jsonl
	follow text
	follow jsonl -f jsonl
	evsched submit --to ui --wait task:late,after=5ms task:now,prio=urgent frame:draw job:then >ids
	await has text.out 'task/urgent +now'
	interrupt ui
	ended text
	ended jsonl
	has text.out '^ +SEQ +TIME +QUEUE +LABEL'
	diff -u <(grep -E '"(post|start|end)"' ui.out) <(grep -E '"(post|start|end)"' jsonl.out)
	holds jsonl.out -s 'map(select(.type == "end")) | length == 4'
}

test_a_recording_opens_without_the_module_or_root() {
	serve ui
	follow record -o t
	evsched submit --to ui --wait task:a task:b,prio=urgent >ids
	interrupt record
	interrupt ui
	rmmod evsched
	as-user outsider evsched report t -f order >out 2>err || true
	as-user outsider evsched why t >answer 2>&1 || true
	evsched-load
	lines_are out 'b a'
	lacks err .
	has answer 'waited'
}

test_duration_and_a_closed_pipe_end_it() {
	serve ui
	evsched submit --to ui task:beat,every=5ms >ids
	expect 0 evsched trace ui -d 100ms -f jsonl -o events
	holds events -s '.[0].type == "loop" and .[-1].type == "stop"'
	evsched trace ui -f order 2>err | head -n 2 >out
	same "${PIPESTATUS[0]} $(cat err)" '0 '
	lines_are out 'beat beat'
	evsched trace ui -d 100ms -o - | evsched report - -f json >out
	holds out '.complete and .events > 1'
}

test_a_reader_that_falls_behind_says_so() {
	serve ui -f order
	follow record -o t --buffer 4KiB
	follow text --buffer 4KiB
	kill -STOP "${pid_of[record]}" "${pid_of[text]}"
	flood 300
	kill -CONT "${pid_of[record]}" "${pid_of[text]}"
	interrupt record 4
	interrupt text 4
	has text.out '^# lost [0-9]+ events'
	expect 4 evsched report t --events -f jsonl
	# The gaps account for every number that is missing.
	holds out -s 'map(select(.seq > 0)) | . as $all | any(.type == "gap") and
		all(range(1; length); $all[.].seq == $all[. - 1].seq + ($all[. - 1].lost // 1))'
}

test_the_flight_recorder_saves_the_recent_past() {
	local id
	serve ui -f order --quota 64
	follow flight -o t --stop-if 'victim.wait>100ms' --keep 64KiB
	flood 4000
	same "$(stat -c %s t)" 16
	id=$(evsched submit --to ui task:blocker,sleep=300ms task:victim | tail -n 1)
	ended flight
	has flight.err "'victim.wait>100ms' held for item $id"
	[ "$(stat -c %s t)" -lt 100000 ]
	expect 0 evsched report t -f order
	has out '^t4000$'
	lacks out '^t1$'
	same "$(tail -n 1 out)" victim
	expect 0 evsched report t
	has out '^Loop ui '
	expect 0 evsched why t "$id" -f json
	holds out '.items[0].parts | any(.label == "blocker" and .ns >= 300e6)'
}

# small_flight NAME TEST: a flight recorder that has read its snapshot, with room for 100 events.
small_flight() {
	follow "$1" -o "$1.trace" --stop-if "$2" --buffer 16KiB
	await grep -Eqs 'evsched-unread:\s0' "/proc/${pid_of[$1]}/fdinfo/"*
}

test_what_the_kernel_overwrites_is_a_cut_and_no_loss() {
	serve ui -o /dev/null
	small_flight flight 'wait>1h'
	kill -STOP "${pid_of[flight]}"
	flood 500
	kill -CONT "${pid_of[flight]}"
	interrupt flight
	expect 0 evsched report flight.trace -f json
	holds out '.lost == 0 and (.complete | not)'
	expect 0 evsched report flight.trace -f order
	has out '^t500$'
	lacks out '^t1$'
}

test_a_hang_is_caught_though_its_events_were_overwritten() {
	serve ui -o /dev/null
	small_flight wait 'victim.wait>3s'
	small_flight run 'run>100ms'
	# The first task trips this one, which then overwrites nothing and has a gap.
	small_flight gap 'victim.wait>1ns'
	kill -STOP "${pid_of[wait]}" "${pid_of[run]}" "${pid_of[gap]}"
	evsched submit --to ui task:stuck,sleep=1h >stuck
	await eval 'evsched stat ui -f json | grep -q stuck'
	evsched submit --to ui task:victim >victim
	seq 200 | sed 's/^/task:t/' | evsched submit --to ui - >/dev/null
	kill -CONT "${pid_of[wait]}" "${pid_of[run]}" "${pid_of[gap]}"
	await has wait.err "held for item $(cat victim)\$"
	await has run.err "held for item $(cat stuck)\$"
	await has gap.err "held for item $(cat victim)\$"
	ended wait
	ended run
	ended gap 4
	expect 0 evsched why wait.trace "$(cat victim)" -f json
	blames out victim callback stuck
}

test_a_label_is_tested_while_others_trip_the_recorder() {
	local id
	serve ui -o /dev/null
	follow flight -o t --stop-if 'victim.run>20ms'
	evsched submit --to ui --wait task:victim >ids
	evsched submit --to ui --wait task:other,sleep=30ms task:other,sleep=30ms >ids
	id=$(evsched submit --to ui task:victim,sleep=30ms task:after | head -n 1)
	ended flight
	has flight.err "held for item $id\$"
	expect 0 evsched report t -f order
	same "$(xargs <out)" 'victim other other victim'
}

test_a_label_counts_as_tested_though_it_is_overwritten() {
	serve ui -o /dev/null
	small_flight flight 'early.run>1h'
	evsched submit --to ui --wait task:early >ids
	# The task has five events, up to the loop's next sleep. The recorder needs only the first.
	await eval 'evsched stat ui | grep -q sleeping'
	await grep -Eqs 'evsched-unread:\s[0-4]$' "/proc/${pid_of[flight]}/fdinfo/"*
	kill -STOP "${pid_of[flight]}"
	flood 500
	kill -CONT "${pid_of[flight]}"
	interrupt flight
	has flight.err 'no condition held'
}

test_conditions_on_run_time_frames_and_a_hang() {
	serve ui
	follow run --stop-if 'wait > 1h' --stop-if 'RUN>=40ms'
	follow missed --stop-if 'missed>0'
	follow never --stop-if 'absent.run>1ns' -o t
	evsched submit --to ui --wait frame:draw task:slow,prio=urgent,sleep=100ms >ids
	ended run
	ended missed
	has run.err "'RUN>=40ms' held for item"
	has missed.err 'held for a frame'
	kill -INT "${pid_of[never]}"
	ended never 2
	has never.err "was never tested: no item had the label 'absent'"
	expect 0 evsched report t -f order
	has out slow

	follow hang --stop-if 'victim.wait>8ms' -o t
	evsched submit --to ui task:stuck,sleep=1h task:victim >ids
	ended hang
	expect 0 evsched why t -f json
	blames out victim callback stuck
}

test_bad_requests() {
	serve ui
	echo precious >t
	refuses 2 "nosuch" evsched trace nosuch -o t
	lines_are t precious
	refuses 2 "quote it" evsched trace ui --stop-if wait
	refuses 2 "unit" evsched trace ui --stop-if 'wait>8'
	refuses 2 "'wait'" evsched trace ui --stop-if 'wiat>8ms'
	refuses 2 "always holds" evsched trace ui --stop-if 'missed>=0'
	refuses 2 "not a size" evsched trace ui --buffer 4096
	refuses 2 "not between" evsched trace ui --buffer 17MiB
	refuses 2 "needs --stop-if" evsched trace ui --keep 1M
	refuses 2 "cannot write 'no/t'" evsched trace ui -o no/t
	refuses 3 "No space left" evsched trace ui -o /dev/full
	refuses 2 "ui" as-user member evsched trace ui
	on_terminal 'evsched trace ui -o -' >out || true
	has out 'a trace is not text'
}
