# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Known answers: evsched why, with the scheduler probe, must name a planted cause.
#
# The loop has CPU 1 and everything else CPU 0. The victim is a timer that falls due well after the
# cause has begun, so that a slow start on a loaded host is no part of its wait.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

victim=task:victim,after=300ms,prio=background

# loop_on_cpu_1 [COMMAND...]
loop_on_cpu_1() {
	taskset -p 1 $BASHPID >/dev/null
	[ $# -gt 0 ] || set -- evsched serve ui -o /dev/null
	start ui taskset 2 "$@"
	await has ui.err 'serving loop'
}

# watch [WRAPPER...]
watch() {
	start why "$@" evsched why ui -d 1h -n 500 -f json
	await has why.err watching
}

plant() {
	evsched submit --to ui --wait "$@" >ids
	interrupt why
	holds why.out '.scheduler and .lost == 0'
}

test_a_spinning_blocker() {
	loop_on_cpu_1
	watch
	plant task:spinner,work=900ms $victim
	blames why.out victim cpu spinner
}

test_a_sleeping_blocker() {
	loop_on_cpu_1
	watch
	plant task:sleeper,sleep=1200ms $victim
	blames why.out victim asleep sleeper
}

start_hog() {
	cp /bin/sh hog
	start hog taskset 2 ./hog -c 'while :; do :; done'
	renice -n 19 -p "${pid_of[ui]}" >/dev/null
}

test_a_cpu_hog_in_another_process() {
	loop_on_cpu_1
	watch
	start_hog
	plant task:starved,work=30ms $victim
	blames why.out victim preempted hog
	holds why.out --argjson pid "${pid_of[hog]}" '.items[] | select(.label == "victim").parts[0] |
		.pid == $pid and .callback == "starved"'
}

test_a_cpu_hog_that_delays_the_wakeup() {
	loop_on_cpu_1
	watch
	taskset 2 "$load" hog ui 500ms
	plant task:afterwards
	blames why.out victim preempted rt-hog
}

test_a_job_storm() {
	loop_on_cpu_1 "$load" storm ui 900ms
	watch
	plant task:go $victim
	blames why.out victim cpu chain
	holds why.out '.items[0].parts[0] | .queue == "job" and .count > 100'
}

test_a_crowd_of_small_tasks() {
	loop_on_cpu_1
	watch
	plant task:t{1..250},work=4ms $victim
	blames why.out victim cpu 'small tasks'
	holds why.out '.items[] | select(.label == "victim").parts[0].count > 50'
}

test_a_missed_frame_names_who_spent_its_budget() {
	loop_on_cpu_1
	watch
	plant job:spinner,work=600ms frame:draw
	holds why.out '.frames[0] | .missed > 10 and ([.parts[].ns] | add) == .spent_ns and
		(.parts[0] | .cause == "cpu" and .label == "spinner")'
}

test_a_recording_has_the_same_answer() {
	loop_on_cpu_1
	start record evsched trace ui --sched -o t
	start live evsched trace ui --sched
	await has record.err recording
	await has live.out SEQ
	evsched submit --to ui --wait task:sleeper,sleep=1200ms $victim >ids
	interrupt record
	interrupt live
	has live.out '^# .* asleep for 1\.[0-9]+s'
	expect 0 as-user outsider evsched why t -n 9 -f json
	blames out victim asleep sleeper
}

test_a_stretch_that_has_not_ended_is_counted() {
	loop_on_cpu_1
	watch
	evsched submit --to ui task:sleeper,sleep=1h >ids
	await is_running sleeper
	evsched submit --to ui task:victim >ids
	sleep 0.5
	interrupt why
	blames why.out victim asleep sleeper
}

test_from_a_time_namespace() {
	loop_on_cpu_1
	watch "$(command -v unshare)" --time --monotonic 86400 --kill-child=INT
	evsched submit --to ui --wait task:sleeper,sleep=1200ms $victim >ids
	interrupt ui
	ended why
	blames why.out victim asleep sleeper
}

test_sched_needs_root() {
	start ui as-user member evsched serve ui
	await has ui.err 'serving loop'
	refuses 3 'load the scheduler probe: no permission' as-user member evsched trace ui --sched
}
