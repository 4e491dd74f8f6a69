# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# "evsched stat" and "evsched set".

# state_holds LOOP FILTER
state_holds() {
	evsched stat "$1" --pending -f json >state
	holds state ".loops[0] | $2"
}

test_no_loops() {
	expect 0 evsched stat -f json
	holds out '.version == 1 and .loops == []'
	expect 0 evsched stat
	same "$(wc -l <out)" 1
}

test_the_list_has_each_loop_and_its_counts() {
	serve one
	serve two
	start private evsched submit task:t,after=1h
	evsched submit --to two --wait task:a task:b job:c
	await eval '[ "$(evsched stat | grep -c sleeping)" = 3 ]'
	expect 0 evsched stat
	has out "^ +[0-9]+ one +${pid_of[one]} root +sleeping +0 +0 +0 +[0-9]{3}KiB -$"
	has out "^ +[0-9]+ two +${pid_of[two]} root +sleeping +0 +3 +[0-9]+ +[0-9]{3}KiB -$"
	has out "^ +[0-9]+ - +${pid_of[private]} root +sleeping +1 +0 +0 +[0-9]{2}\.[0-9]KiB -$"
	expect 0 evsched stat -f json
	holds out '[.loops[] | [.name, .command, .ran.task, .ran.job, .counters.outside]] ==
		[["one", "evsched", 0, 0, 0], ["two", "evsched", 2, 1, 3], ["", "evsched", 0, 0, 0]]'
	expect 0 evsched stat two
	has out '^ran +task 2, job 1, '
	has out '^items +from outside 3, cancelled 0, refused 0, invalid 0$'
	expect 0 as-user member evsched stat -f json
	holds out '.loops == []'
}

test_pending_shows_a_hung_loop() {
	serve ui
	evsched submit --to ui $'task:hang\e,sleep=1h'
	await state_holds ui '.running.label == "hang\u001b" and .running.run_ns > 0'
	evsched submit --to ui task:later,after=1h task:click,prio=urgent
	state_holds ui '(.items | map(.label)) == ["click", "later"] and .items[0].wait_ns > 0 and
		(.cut | not)'
	expect 0 evsched stat ui --pending
	has out ' task +hang\\x1b .* running for [0-9]'
	has out ' task/urgent +click .* waiting for [0-9]'
	has out ' task +later .* due in [0-9.]+min$'
}

test_a_long_list_of_pending_items_says_that_it_is_cut() {
	serve ui
	evsched submit --to ui task:{1..300},after=1h >ids
	expect 0 evsched stat ui --pending
	has out '^# only 200 of 300 pending items are listed$'
}

test_set_changes_a_live_loop() {
	serve ui -f jsonl
	expect 0 evsched set ui hidden=1 frame-rate=120/s long-task=20ms Starved='2 s'
	state_holds ui '.settings | [.hidden, .frame_period_ns, .long_task_ns, .starved_ns] ==
		[true, 8333333, 2e7, 2e9]'
	expect 0 evsched stat ui
	has out '^settings +hidden=1 frame-rate=120/s long-task=20.0ms starved=2.00s policy=0$'

	evsched submit --to ui frame:draw
	evsched submit --to ui --wait task:after,after=50ms
	state_holds ui '.pending.frame == 1 and .counters.frames == 0'
	evsched set ui hidden=no
	await has ui.out '"type":"frame".*"period_ns":8333333'
}

test_the_modules_reason_is_shown_and_nothing_changes() {
	serve ui
	refuses 3 "cannot change loop 'ui': .*(policy|program)" evsched set ui hidden=1 policy=1
	state_holds ui '.settings.hidden == false'
}

test_alerts_name_the_culprit_while_it_runs() {
	serve ui
	serve calm
	start text evsched stat --alerts
	start json evsched stat ui --alerts -f jsonl
	start other evsched stat calm --alerts
	for follower in text json other; do
		await has $follower.err 'following alerts'
	done
	evsched submit --to ui task:hang,sleep=1h
	await has text.out "^[0-9:.]{12} ui long-task: [0-9.]+m?s so far, in task 'hang' "
	evsched submit --to ui frame:draw
	await has text.out " ui missed-frames: [0-9]+ missed, "
	for follower in text json other; do
		interrupt $follower
	done
	holds json.out -s 'map(select(.type == "long-task"))[0] |
		.loop.name == "ui" and .culprit.label == "hang" and .duration_ns >= 5e7'
	lines_are other.out ""
}

test_a_starved_rank_and_a_job_storm_are_named() {
	serve ui -o /dev/null
	evsched set ui starved=30ms long-task=200ms
	start it evsched stat --alerts
	await has it.err 'following alerts'
	evsched submit --to ui task:hog,after=0,every=1ms,sleep=2ms task:low,prio=background
	await has it.out " ui starved: no background task has run for "
	mapfile -t chain < <(yes job:chain,sleep=50ms | head -n 256)
	evsched submit --to ui "${chain[@]}"
	await has it.out " ui job-storm: [0-9]+ jobs in one checkpoint of .*, in job 'chain' "
}

test_an_interval_repeats_until_the_loop_ends() {
	serve ui
	start it evsched stat ui -i 20ms -f jsonl
	await eval '[ "$(wc -l <it.out)" -ge 3 ]'
	interrupt ui
	ended it
	holds it.out -s 'all(.loops[0].name == "ui")'
	has it.err 'the loop has ended'
}

test_an_interval_shows_rates_with_the_busiest_first() {
	serve calm
	serve busy -o /dev/null
	evsched submit --to busy task:t,every=1ms,sleep=10ms
	start it evsched stat -i 200ms
	await eval 'grep -A 1 BUSY it.out | grep -E " busy .* (9[0-9]|100) +[1-9][0-9]* "'
	await has it.out ' calm .* sleeping +0 +0 +0 +0 +[0-9]+KiB -$'
	interrupt it
	lacks it.out $'\e'
}

test_a_terminal_gets_a_live_view_that_q_ends() {
	serve first
	serve second
	mkfifo keys
	exec 3<>keys
	start it eval 'on_terminal "stty rows 5; stty -g >before; evsched stat -i 20ms; stty -g >after" <keys'
	await eval '[ "$(grep -c "2 loops, every 20.0ms" it.out)" -ge 2 ]'
	printf q >&3
	ended it
	has it.out $'\e\\[H'
	has it.out ' first '
	lacks it.out ' second '
	cmp before after
}
