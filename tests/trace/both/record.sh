# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What --record saves is what happened.

test_a_recording_replays_the_live_events() {
	expect 0 evsched submit --engine "$engine" --clock virtual -d 100ms -f jsonl --record t \
		task:beat,every=30ms,payload=0xffffffffffffffff frame:draw,work=2ms job:then idle:sweep
	mv out live
	expect 0 evsched report t --events -f jsonl
	diff -u live out
}

test_why_is_exact_on_the_virtual_clock() {
	expect 0 evsched submit --engine "$engine" --clock virtual --record t \
		task:blocker,work=50ms task:victim,after=10ms frame:draw,work=1ms
	expect 0 evsched why t -f json
	holds out '.items[0] | .label == "victim" and .wait_ns == 41002000 and
		[.parts[] | .label, .ns] == ["blocker", 40001000, "draw", 1001000]'
	holds out '.frames[0] | .missed == 2 and .parts[0].label == "blocker"'
}

test_a_killed_recorder_leaves_its_records() {
	start submit evsched submit --engine "$engine" -f order --record t \
		task:first task:second task:never,after=1h
	await has submit.out second
	await sh -c 'evsched report t -f order | grep -q second'
	kill -KILL "${pid_of[submit]}"
	ended submit 137
	expect 0 evsched report t -f order
	lines_are out 'first second'
	has err 'cut short'
}

test_why_takes_a_label() {
	expect 0 evsched submit --engine "$engine" --clock virtual -d 60ms --record t \
		task:first,work=50ms task:longer task:save,after=30ms task:last,after=35ms,work=20ms \
		task:stuck,prio=background,after=55ms task:other,prio=background
	expect 0 evsched why t save -n 5 -f json
	holds out '[.items[] | .label, .wait_ns] == ["save", 20002000] and .frames == []'
	expect 0 evsched why t stuck -n 5 -f json
	holds out '[.items[] | .label, .state] == ["stuck", "waiting"]'
	refuses 2 "no item labelled 'svae'" evsched why t svae
	has err "did you mean 'save'"
}

test_what_is_no_trace_gets_the_command_that_records_one() {
	echo 'setTimeout(() => {});' >a.js
	echo '[a]' >a.ini
	refuses 2 "'evsched js --record FILE a.js'" evsched why a.js
	refuses 2 "'evsched run --record FILE a.ini'" evsched report a.ini
}
