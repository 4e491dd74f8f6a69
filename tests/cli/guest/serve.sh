# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Named loops: serve, submit --to and cancel.

# pending_is LOOP COUNT
pending_is() {
	same "$(evsched stat "$1" -f json | jq '.loops[0].pending | add')" "$2"
}

test_a_batch_runs_in_the_order_of_the_contract() {
	serve ui -f order
	expect 0 evsched submit --to ui --wait task:T job:J tick:K task:U,prio=urgent \
		task:B,prio=background
	interrupt ui
	lines_are ui.out "K J U T B"
}

test_ids_and_senders_are_those_of_the_events() {
	serve ui -f jsonl
	start sender evsched submit --to ui --wait task:a task:b,payload=7
	ended sender
	interrupt ui
	holds ui.out -s --slurpfile ids sender.out --argjson pid "${pid_of[sender]}" \
		'map(select(.type == "end")) | map(.id) == $ids and all(.pid == $pid) and
		.[1].payload == "7"'
}

test_work_travels_to_the_server() {
	serve ui -f jsonl --clock virtual
	expect 0 evsched submit --to ui --wait task:a,work=5s task:b,sleep=7s task:c,payload=5000000
	interrupt ui
	holds ui.out -s 'map(select(.type == "end").run_ns) == [5000001000, 7000001000, 1000]'
}

test_events_are_printed_as_they_happen() {
	serve ui -f order
	evsched submit --to ui task:quick
	await has ui.out quick
	evsched submit --to ui task:before task:long,sleep=1h
	await has ui.out long
	interrupt ui
}

test_serve_ends_after_its_duration_or_on_a_signal() {
	expect 0 evsched serve ui -d 50ms
	for signal in TERM HUP; do
		serve ui
		kill -$signal "${pid_of[ui]}"
		ended ui
	done
}

test_serve_works_at_the_head_of_a_pipe() {
	start pipe bash -o pipefail -c 'evsched serve ui -f order | head -n 1'
	await evsched submit --to ui task:beat,every=1ms
	ended pipe
	lines_are pipe.out beat
	same "$(grep -vc serving pipe.err)" 0
}

test_serve_records() {
	serve ui --record trace
	evsched submit --to ui --wait task:recorded
	interrupt ui
	expect 0 evsched report -f csv trace
	has out recorded
}

test_serve_takes_a_policy() {
	serve ui -f order --policy edf
	evsched submit --to ui --wait task:lax,deadline=10s task:tight,deadline=1ms
	interrupt ui
	lines_are ui.out "tight lax"
	refuses 2 nonesuch evsched serve ui --policy nonesuch
}

test_names_are_checked() {
	serve ui
	refuses 2 "already have a loop named 'ui'" evsched serve ui
	for name in 12 a/b '' "$(printf x%032d 0)"; do
		refuses 2 'cannot be the name of a loop' evsched serve "$name"
	done
	for command in 'submit task:a --to' stat 'stat --alerts'; do
		# shellcheck disable=SC2086
		refuses 2 "there is no loop 'other'" evsched $command other
	done
	refuses 2 "there is no loop '999999'" evsched cancel 999999 2
	refuses 2 "there is no loop 'other'" evsched set other hidden=1
}

test_standard_input_waits_for_room() {
	serve ui -f order --quota 5
	seq 700 >labels
	sed 's/^/task:/' labels >items
	expect 0 evsched submit --to ui --wait - <items
	same "$(sort -u out | wc -l)" 700
	interrupt ui
	cmp labels ui.out
}

test_a_line_is_sent_without_waiting_for_the_next() {
	serve ui -f order
	mkfifo pipe
	start sender sh -c 'exec evsched submit --to ui - <pipe'
	exec 3>pipe
	echo task:one >&3
	await has ui.out one
	await has sender.out '^[0-9]+$'
	exec 3>&-
	ended sender
}

test_many_operands_are_sent_in_order() {
	serve ui -f order --quota 300
	expect 0 evsched submit --to ui --wait task:{1..700}
	interrupt ui
	seq 700 | cmp - ui.out
}

# A batch of more than 32 items is beyond its sender's own share.
test_a_full_loop_refuses_a_batch_and_keeps_what_it_accepted() {
	serve ui -f order --quota 40
	evsched set ui hidden=1
	evsched submit --to ui frame:a{1..10}
	refuses 1 "loop 'ui' is full; nothing was submitted" evsched submit --to ui task:c{1..33}
	refuses 2 'batch of 41 items is more than' evsched submit --to ui task:{1..41}
	start sender evsched submit --to ui --wait task:e{1..33}
	evsched set ui hidden=0
	ended sender
	await pending_is ui 0
	interrupt ui
	same "$(sort -V ui.out | xargs)" "$(echo a{1..10} e{1..33})"
}

test_a_full_loop_still_takes_another_senders_share() {
	serve ui -f order --quota 40
	evsched set ui hidden=1
	evsched submit --to ui frame:a{1..40}
	expect 0 evsched submit --to ui task:b{1..32}
	await pending_is ui 40
	interrupt ui
	lines_are ui.out "$(echo b{1..32})"
}

test_a_bad_item_says_what_was_submitted() {
	serve ui -f order
	refuses 2 "item 'task:bad,x=1'" evsched submit --to ui task:{1..300} task:bad,x=1
	printf 'task:a\ntask:b\nbad\ntask:c\n' >items
	expect 2 evsched submit --to ui - <items
	has err 'standard input:3: '
	has err 'after submitting 2 items'
	evsched submit --to ui --wait task:last
	interrupt ui
	lines_are ui.out "a b last"
}

test_wait_fails_unless_every_item_ran() {
	serve ui
	start sender evsched submit --to ui --wait task:a,after=1h
	await has sender.out .
	evsched cancel ui - <sender.out
	ended sender 1
	has sender.err '0 of 1 items ran: 1 cancelled'

	expect 1 evsched submit --to ui --wait -d 2s task:a,after=1h
	has err ' 1 pending'

	start sender evsched submit --to ui --wait task:a,after=1h
	await has sender.out .
	kill -KILL "${pid_of[ui]}"
	ended sender 1
	has sender.err '1 dropped with the loop'
}

test_a_sender_that_waits_for_room_learns_of_the_loops_end() {
	serve ui --quota 1
	start sender sh -c 'yes task:a,after=1h | evsched submit --to ui -'
	await pending_is ui 1
	interrupt ui
	ended sender 1
	has sender.err "loop 'ui' ended after it accepted 1 item$"
	has ui.err "dropping 1 pending item with the loop"
}

test_cancel_tells_the_truth() {
	serve ui
	ran=$(evsched submit --to ui --wait task:ran)
	waits=$(evsched submit --to ui task:waits,after=1h)
	expect 1 evsched cancel ui "$ran" "$waits"
	lines_are out "$waits"
	has err "item $ran was not cancelled"
	refuses 1 "item $waits was not cancelled" evsched cancel ui "$waits"
	await has ui.out ' waits .* cancelled$'
}

test_cancel_takes_more_ids_than_one_request_holds() {
	serve ui --quota 5000 -o /dev/null
	yes task:a,after=1h | head -n 4500 | evsched submit --to ui - >ids
	expect 0 evsched cancel ui - <ids
	cmp ids out
	pending_is ui 0
}

test_loops_belong_to_their_user() {
	start ui as-user member evsched serve ui -f order
	await has ui.err serving
	as-user member evsched submit --to ui --wait task:own
	id=$(as-user member evsched stat ui -f json | jq '.loops[0].id')
	for loop in ui "$id"; do
		refuses 2 'there is no loop' as-user member2 evsched submit --to "$loop" task:no
		refuses 2 'there is no loop' as-user member2 evsched set "$loop" hidden=1
	done
	refuses 2 'there is no loop' evsched stat ui
	evsched submit --to "$id" --wait task:root
	SUDO_UID=1000 evsched submit --to ui --wait task:sudo
	SUDO_UID=1000 evsched stat ui
	interrupt ui
	lines_are ui.out "own root sudo"
}
