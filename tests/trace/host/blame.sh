# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# evsched why on traces whose every time is known.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

# parts_are 'CAUSE:LABEL:MILLISECONDS ...' [ARGUMENT]...: the first item of the trace t.
parts_are() {
	local wanted=$1
	shift
	expect "${status-0}" evsched why t -f json "$@"
	holds out '.items[0] | ([.parts[].ns] | add) == .wait_ns'
	same "$(jq -r '[.items[0].parts[] | "\(.cause):\(.label):\(.ns / 1e6)"] | join(" ")' out)" \
		"$wanted"
}

test_a_callback_is_split_by_the_scheduler() {
	sample t
	parts_are 'cpu:query:25 asleep:query:10 cpu:draw:9 preempted:hog:5 cpu:then:1'
	holds out '.items[0] | .label == "timer" and .wait_ns == 50e6 and .state == "started" and
		.parts[0].pid == 200 and .parts[3].pid == 300 and .parts[3].callback == "query"'
}

test_the_text_is_a_tree() {
	sample t
	expect 0 evsched why t
	diff -u - out <<-'END'
		timer (task, id 5) waited 50.0ms, due at 0.010000s
		   40.0ms  80.0%  behind query (task from pid 200)
		       25.0ms  50.0%  on the CPU
		       10.0ms  20.0%  asleep
		       5.00ms  10.0%  preempted by hog (pid 300)
		   9.00ms  18.0%  behind draw (frame), on the CPU
		   1.00ms   2.0%  behind then (job), on the CPU

		frame 1 took 41.0ms of a budget of 16.0ms, due at 0.019000s
		   31.0ms  75.6%  in query (task from pid 200)
		       16.0ms  39.0%  on the CPU
		       10.0ms  24.4%  asleep
		       5.00ms  12.2%  preempted by hog (pid 300)
		   9.00ms  22.0%  in draw (frame), on the CPU
		   1.00ms   2.4%  in then (job), on the CPU
	END
}

test_items_are_chosen_by_rank_or_id() {
	sample t
	expect 0 evsched why t -n 3 -f json
	holds out '[.items[].label] == ["timer", "then", "draw"]'
	parts_are 'wakeup::1' 2
	parts_are 'cpu:query:1' 9
	holds out '.items[0].state == "cancelled" and .frames == []'
	refuses 2 't has no item 11' evsched why t 11
	refuses 2 "no item labelled 'nobody'" evsched why t nobody
	refuses 2 'number|-n' evsched why t -n 0
	refuses 2 'is for a live loop' evsched why t -d 1s
}

test_a_sleep_is_split_into_interrupt_hog_and_wakeup() {
	{
		begin
		echo "sched 1000ms"
		echo "sleep 1001ms"
		echo "off-cpu 1017ms due=1001ms kind=asleep"
		echo "off-cpu 1027ms due=1017ms pid=300 label=hog"
		echo "off-cpu 1028ms due=1027ms"
		echo "wake 1030ms due=1017ms value=1010ms"
		callback 1010 1030 1031 1 flags=1 label=timer
	} | "$craft" t
	parts_are 'preempted:hog:10 timer::7 wakeup::3'
}

test_time_outside_callbacks_is_unattributed() {
	{
		begin
		callback 1000 1000 1002 1 label=first
		callback 995 1010 1011 3 label=victim
	} | "$craft" t
	parts_are 'unattributed::8 unattributed::5 callback:first:2'
	has err "trace --sched"
}

test_a_callback_that_began_before_the_trace_counts() {
	{
		begin
		echo "sched 1000ms"
		echo "running 1000ms value=30ms due=960ms id=1 label=old"
		echo "waiting 1000ms due=980ms id=3 label=victim"
		callback 980 1005 1006 3 label=victim
	} | "$craft" t
	parts_are 'callback:old:20 cpu:old:5'
	holds out '.items[0].parts[0].count == 1'
}

test_a_late_post_is_not_the_loops_fault() {
	{
		begin
		callback 1000 1000 1020 1 label=busy | sed '1a post 1015ms due=1005ms id=2 flags=1'
		callback 1005 1020 1021 2 flags=1 label=victim
	} | "$craft" t
	parts_are 'late-post::10 callback:busy:5'
}

test_an_idle_callback_is_held_not_woken_late() {
	{
		begin
		echo "sleep 1000ms"
		echo "wake 1053ms due=1052ms value=1050ms"
		callback 1000 1053 1054 1 kind=idle label=sweep
	} | "$craft" t
	parts_are 'held::50 timer::2 wakeup::1'
}

test_items_that_never_start_are_explained() {
	{
		begin
		echo "post 1000ms due=1000ms id=1 label=stuck"
		echo "start 1001ms due=1000ms id=1 label=stuck"
		echo "post 1100ms due=1100ms id=2 label=victim"
		echo "post 1100ms due=9000ms id=4 flags=1 label=not-due"
	} >events
	echo "stop 3100ms" | cat events - | "$craft" t
	parts_are 'callback:stuck:2000' -n 9
	holds out '[.items[] | .label, .state] == ["victim", "waiting", "stuck", "started"]'

	cat events - <<-END | "$craft" t
		end 3100ms value=2099ms due=1000ms id=1 label=stuck
		cancel 3100ms due=1000ms id=1 flags=0x400 label=stuck
		cancel 3100ms due=1100ms id=2 flags=0x400 label=victim
	END
	parts_are 'callback:stuck:2000' -n 9
	holds out '[.items[] | .label, .state] == ["victim", "dropped", "stuck", "started"]'
}

test_a_hidden_loops_frame_request_is_not_late() {
	{
		begin
		echo "post 1000ms due=1000ms id=1 kind=frame label=draw"
		echo "sleep 1000ms"
		echo "stop 5000ms"
	} | "$craft" t
	expect 0 evsched why t
	lines_are out 'No item waited.'
	parts_are 'held::3984' 1
}

test_lost_events_are_a_part() {
	lossy t
	status=4 parts_are 'lost::20 callback:half:10 callback:seen:10'
	holds out '.lost == 42 and .items[0].lost == 42'
	expect 4 evsched why t
	has out '20.0ms +50.0% +unknown: events were lost'
	has out '^# lost 42 events'
}

test_without_all_the_schedulers_events_the_cpu_is_not_blamed() {
	{
		begin
		echo "sched 1000ms"
		callback 1000 1000 1020 1 label=busy
		echo "sched-gap 1015ms due=1005ms value=3"
		callback 1000 1020 1021 3 label=victim
	} | "$craft" t
	status=4 parts_are 'callback:busy:20'
}

test_a_crowd_is_summed_and_a_long_callback_within_it_is_not() {
	local i
	{
		begin
		for ((i = 1000; i < 1900; i++)); do
			callback $i $i $((i + 1)) $i pid=$((200 + (i % 3 > 0))) flags=0x10 label=t$i
		done
		callback 1900 1900 2000 1900 label=long
		for ((i = 2000; i < 2300; i++)); do
			callback $i $i $((i + 1)) $i pid=201 flags=0x10 label=t$i
		done
		callback 1000 2300 2301 1 label=victim
	} | "$craft" t
	parts_are 'callback:small tasks:900 callback:small tasks:300 callback:long:100'
	holds out '[.items[0].parts[] | .count, .pid] == [900, 201, 300, 200, 1, 0]'
	expect 0 evsched why t
	has out 'behind 900 small tasks from pid 201, such as t[0-9]+'
}

test_a_crowd_of_senders_is_summed() {
	local i
	{
		begin
		for ((i = 1000; i < 1500; i++)); do
			callback $i $i $((i + 1)) $i pid=$i flags=0x10 label=same
		done
		callback 1000 1500 1501 1 label=victim
	} | "$craft" t
	parts_are 'callback:small callbacks:500'
	holds out '.items[0].parts[0] | .count == 500 and .largest == "same"'
}

test_a_frame_can_spend_its_own_budget() {
	{
		begin
		echo "frame 1016ms id=1 due=1016ms value=16ms"
		callback 1016 1016 1020 1 kind=frame label=draw
		echo "frame 1032ms id=2 due=1032ms value=16ms"
		callback 1032 1032 1034 3 kind=frame label=draw
		callback 1033 1034 1054 5 kind=job label=layout
		callback 1054 1054 1055 2 kind=paint label=paint
		callback 1055 1055 1099 7 kind=job label=afterwards
	} | "$craft" t
	expect 0 evsched why t -n 5 -f json
	holds out '.frames | length == 1 and (.[0] | .frame == 2 and .spent_ns == 23e6 and
		.budget_ns == 16e6 and [.parts[] | .label, .ns] == ["layout", 20e6, "draw", 2e6, "paint", 1e6])'
}

test_loops_in_one_file_do_not_blame_each_other() {
	{
		begin
		callback 1000 1000 1090 1 label=elsewhere
		echo stream
		echo "loop 1000ms label=other"
		callback 1000 1000 1020 1 label=here
		callback 1000 1020 1021 3 label=victim
	} | "$craft" t
	parts_are 'callback:here:20'
	expect 0 evsched why t
	has out 'in loop other'
}

test_brief_preemptions_are_summed_in_words_and_kept_in_json() {
	{
		begin
		echo "sched 1000ms"
		echo "start 1000ms due=1000ms id=1 label=busy"
		echo "off-cpu 1011ms due=1010ms pid=2 label=worker"
		echo "off-cpu 1022ms due=1020ms pid=3 label=observer"
		callback 1000 1000 1500 1 label=busy | tail -n 1
		callback 1000 1500 1501 3 label=victim
	} | "$craft" t
	parts_are 'cpu:busy:497 preempted:observer:2 preempted:worker:1'
	expect 0 evsched why t
	has out '3.00ms +0.6% +preempted briefly'
	lacks out worker
}
