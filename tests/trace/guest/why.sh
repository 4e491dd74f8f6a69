# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# evsched why on live loops, as a user who cannot load the scheduler probe.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

member() {
	as-user member evsched "$@"
}

serve_as_member() {
	start ui as-user member "$@"
	await has ui.err 'serving loop'
}

test_without_root_it_names_the_callback_and_what_root_would_add() {
	serve_as_member evsched serve ui
	start why as-user member evsched why ui -d 1h -n 9 -f json
	await has why.err 'watching'
	member submit --to ui --wait task:blocker,sleep=1500ms task:victim,after=500ms >ids
	interrupt why
	has why.err 'as root, .* asleep and preempted'
	blames why.out victim callback blocker
	holds why.out '.hung == false and .scheduler == false'
}

test_it_watches_for_the_duration() {
	serve_as_member evsched serve ui
	member submit --to ui task:later,after=1h >ids
	mkdir ui
	expect 0 member why ui -d 1200ms
	lines_are out 'No item waited.'
	refuses 2 'no item 99' member why ui 99 -d 10ms
	refuses 2 nosuch member why nosuch
}

test_with_an_id_it_ends_with_that_items_wait() {
	serve_as_member evsched serve ui
	start why as-user member evsched why ui 2 -d 1h -f json
	await has why.err watching
	same "$(member submit --to ui task:wanted)" 2
	ended why
	holds why.out '[.items[].label] == ["wanted"]'
}

test_with_an_intervals_id_it_finds_the_worst_beat() {
	local id
	serve_as_member evsched serve ui
	id=$(member submit --to ui task:beat,every=50ms)
	start why as-user member evsched why ui "$id" -d 1h -f json
	await has why.err watching
	member submit --to ui --wait task:blocker,after=200ms,sleep=900ms >ids
	interrupt why
	holds why.out '.items[0] | .label == "beat" and .parts[0].label == "blocker"'
}

test_a_hung_loop_is_explained_at_once() {
	serve_as_member evsched serve ui
	member submit --to ui task:stuck,sleep=1h >ids
	await is_running stuck as-user member
	member submit --to ui task:victim >ids
	expect 0 member why ui -d 1h -f json
	blames out victim callback stuck
	holds out '.hung and .running.label == "stuck" and .thread == "asleep" and
		.items[0].state == "waiting"'
	expect 0 member why ui -d 1h
	has out '^The loop hangs: stuck .* has run for at least'
	has out '^victim .* has not started'
	lacks err watching
}

test_a_hang_that_nobody_observed_is_explained() {
	start ui as-user member "$load" block ui 1h
	await has ui.err 'serving loop'
	member submit --to ui task:go >ids
	await has ui.out spinning
	member submit --to ui task:victim >ids
	sleep 1
	expect 0 member why ui -d 1h -f json
	blames out victim callback go
	holds out '.hung and .thread == "running or runnable"'
}

test_an_endless_job_storm_is_a_hang() {
	serve_as_member "$load" storm ui 1h
	member submit --to ui task:go task:victim >ids
	expect 0 member why ui -d 1h -f json
	holds out '.hung and (.items[0] | .label == "victim" and
		any(.parts[]; .label == "chain" and .queue == "job" and .count > 10))'
}

test_a_stopped_loop_is_a_hang() {
	serve_as_member evsched serve ui
	kill -STOP "${pid_of[ui]}"
	await has "/proc/${pid_of[ui]}/status" 'T .stopped'
	member submit --to ui task:victim >ids
	expect 0 member why ui -d 1h -f json
	holds out '.hung and .thread == "stopped" and .items[0].label == "victim"'
	blames out victim unattributed ''
}
