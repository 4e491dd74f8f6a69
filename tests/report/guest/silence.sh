# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# A loop that is in trouble must not look healthy, in any command.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

test_what_is_due_comes_first_in_a_snapshot_that_is_cut() {
	serve ui -o /dev/null
	for _ in {1..6}; do
		evsched submit --to ui task:far{1..100},after=1h >ids
	done
	evsched submit --to ui task:hang,sleep=1h >ids
	await is_running hang
	evsched submit --to ui task:due >ids
	expect 0 evsched trace ui --buffer 64KiB -d 100ms -o t
	expect 0 evsched why t -f json
	holds out '.items[0].label == "due" and .complete == false'
	for format in text html; do
		expect 0 evsched report t -f $format
		has out 'leaves out some items that already waited'
	done
	expect 0 evsched report t -f chrome
	holds out '.otherData.complete == false'
}

# The frame opens in time, and no other is requested.
test_a_frame_that_overruns_is_missed_everywhere() {
	serve ui -o /dev/null
	start alerts evsched stat ui --alerts
	start missed evsched trace ui --stop-if 'draw.missed>8' -o m
	start slow evsched trace ui --stop-if 'frame_time>150ms' -o s
	await has alerts.err following
	await has missed.err recording
	await has slow.err recording
	evsched submit --to ui --wait frame:draw,sleep=200ms >ids
	ended missed
	ended slow
	has missed.err 'held for a frame'
	has slow.err 'held for a frame'
	await has alerts.out 'ui missed-frames'
	expect 0 evsched report s -f json
	missed=$(jq .vsyncs_missed out)
	expect 0 evsched stat ui -f json
	holds out --argjson missed "$missed" '$missed >= 12 and
		(.loops[0].counters.missed_frames - $missed | fabs) <= 1'
}

test_an_unobserved_frame_that_overruns_is_counted() {
	serve ui -o /dev/null
	evsched submit --to ui frame:draw,sleep=1h >ids
	await is_running draw
	sleep 0.2
	expect 0 evsched stat ui -f json
	holds out '.loops[0].counters.missed_frames >= 11'
}

test_a_missed_beat_waits_from_its_own_due_time() {
	serve ui -o /dev/null
	start probe evsched latency ui --by label -f json
	start record evsched trace ui -o t
	await has probe.err attached
	await has record.err recording
	evsched submit --to ui task:beat,every=10ms >ids
	evsched submit --to ui --wait task:stall,sleep=1s >ids
	evsched submit --to ui --wait task:after,after=20ms >ids
	interrupt probe
	interrupt record
	expect 0 evsched report t -f json
	for file in out probe.out; do
		holds $file '.queues.task |
			.wait.count - .run.count >= 98 and .wait.sum_ns > 48e9 and
			([.wait.buckets[] | select(.[0] > 400e6 and .[1] < 600e6)[2]] | add | . >= 18 and . <= 21)'
	done
}

test_an_alert_has_the_time_at_which_it_was_raised() {
	local before
	serve ui -o /dev/null
	start alerts evsched stat ui --alerts -f jsonl
	await has alerts.err following
	kill -STOP "${pid_of[alerts]}"
	evsched submit --to ui --wait task:slow,sleep=1s >ids
	sleep 0.1
	before=${EPOCHREALTIME/./}
	kill -CONT "${pid_of[alerts]}"
	await has alerts.out long-task
	holds alerts.out -s --argjson us "$before" '.[0].unix_ms | . < $us / 1000 and . > $us / 1000 - 60000'
}

test_alerts_outlast_a_restart_and_a_reload() {
	serve ui -o /dev/null
	start alerts evsched stat ui --alerts
	await has alerts.err following
	interrupt ui
	serve ui -o /dev/null
	evsched submit --to ui task:restarted,sleep=1h >ids
	await has alerts.out "in task 'restarted'"
	interrupt ui
	await rmmod evsched
	insmod /evsched.ko
	await has alerts.err 'loaded again'
	serve ui -o /dev/null
	evsched submit --to ui task:reloaded,sleep=1h >ids
	await has alerts.out "in task 'reloaded'"
	interrupt alerts
}

test_latency_says_that_a_loop_hangs() {
	serve ui -o /dev/null
	evsched submit --to ui task:hang,sleep=1h >ids
	await is_running hang
	expect 0 evsched latency ui -d 1500ms
	has out '^Loop [1-9][0-9]* hangs: hang has run for at least'
}

test_a_killed_script_leaves_the_start_of_its_hang() {
	echo 'setTimeout(function spin() { for (;;); }, 1);' >hang.js
	start script evsched js --record t hang.js
	await eval 'evsched report t --events -f jsonl | jq -se "any(.type == \"start\" and .label == \"spin\")"'
	kill -KILL "${pid_of[script]}"
	ended script 137
	expect 0 evsched report t -f jsonl
	holds out -s 'last | .type == "unfinished" and .label == "spin"'
	expect 0 evsched why t
	has out '^The trace breaks off within spin '
}

test_a_frame_behind_a_hang_is_missed() {
	serve ui -o /dev/null
	evsched submit --to ui task:hang,sleep=1h >ids
	await is_running hang
	evsched submit --to ui frame:draw >ids
	for test in 'missed>20' 'draw.frame_time>300ms'; do
		expect 0 evsched trace ui --stop-if "$test" -d 60s -o t
		has err 'held for a frame'
	done
	expect 0 evsched report t -f json
	holds out '.vsyncs_missed >= 17 and .frames_over_budget == 1'
	expect 2 evsched trace ui --stop-if 'ui.frame_time>1ms' -d 100ms -o t
}

test_a_loop_that_was_stopped_in_its_sleep_trips_the_recorder() {
	serve ui -o /dev/null
	evsched submit --to ui task:beat,every=100ms >ids
	kill -STOP "${pid_of[ui]}"
	for test in 'wait>100ms' 'beat.missed>3'; do
		expect 0 evsched trace ui --stop-if "$test" -d 60s -o t
		has err 'held for item'
	done
	kill -CONT "${pid_of[ui]}"
}

test_the_wait_that_stops_a_recorder_is_in_its_table() {
	serve ui -o /dev/null
	start record evsched trace ui --stop-if 'wait>300ms' -o t
	await has record.err recording
	evsched submit --to ui task:stall,sleep=400ms task:victim >ids
	ended record
	expect 0 evsched report t -f json
	holds out '.queues.task.wait.max_ns > 300e6'
}
