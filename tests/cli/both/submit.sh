# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "evsched submit" on a private loop.

virtual() {
	evsched submit --engine "$engine" --clock virtual "$@"
}

# order_is LABELS ITEM...
order_is() {
	local wanted=$1
	shift
	expect 0 virtual -f order "$@"
	lines_are out "$wanted"
	lines_are err ""
}

test_the_order_of_the_contract() {
	order_is "K J U T B F L" task:T frame:F job:J tick:K task:U,prio=urgent task:L,after=30ms \
		task:B,prio=background
}

test_continuations_go_ahead_of_their_rank() {
	order_is "u c n" task:n task:c,continuation=1 task:u,prio=urgent
}

test_keyed_jobs_merge() {
	order_is "a c d" job:a,key=0 job:b,key=0 job:c,key=1 job:d
}

test_an_idle_callback_waits_until_its_timeout() {
	local busy=('task:a,work=5ms' 'task:b,after=4ms')
	order_is "a b i" idle:i "${busy[@]}"
	order_is "a i b" idle:i,timeout=2ms "${busy[@]}"
}

test_a_virtual_duration_is_on_the_loops_clock() {
	order_is "t t t" -d 1h task:t,every=19min task:late,after=2h
	order_is "t t t t" -d 1h task:t,after=0,every=19min
}

test_the_end_of_a_virtual_duration_leaves_no_event() {
	expect 0 virtual -d 1s -f jsonl --record t task:early task:late,after=1h
	holds out -s 'all(.time_ns <= 1e9) and all(.label != "(end)") and
		(map(.seq | select(. > 0)) | . == [range(1; length + 1)])'
	expect 0 evsched report t -f json
	holds out '.length_ns <= 1e9 and .callbacks == 1 and .waiting == 1'
	order_is "long" -d 1s job:long,work=2s job:next frame:draw
}

test_text_shows_wait_and_run_time() {
	expect 0 virtual task:slow,work=20ms task:next,prio=background,sleep=3ms
	has out '^ +SEQ +TIME QUEUE +LABEL +ID PARENT +WAIT +RUN$'
	has out '^ +4  0\.000000 task +slow +1 +- +0ns +20\.0ms$'
	has out '^ +6  0\.020001 task/background next +3 +- +20\.0ms +3\.00ms$'
	same "$(wc -l <out)" 3
	lacks out '.{81}'
}

test_text_shows_frames_and_missed_beats() {
	expect 0 virtual -d 60ms frame:draw task:block,work=55ms task:beat,every=10ms
	has out ' vsync +#1 .* missed 2$'
	has out ' beat .* missed 4$'
}

test_all_shows_every_event() {
	expect 0 virtual --all task:a,after=2ms
	has out ' post +task +a .* due in 2\.00ms$'
	has out ' start +task +a '
	has out ' end +task +a '
}

test_jsonl_has_every_event_in_sequence() {
	expect 0 virtual -f jsonl task:a,work=2ms task:b,prio=urgent,after=1ms,payload=0xffffffffffffffff
	holds out -s --arg e "$engine" '.[0] | .type == "loop" and .version == 1 and .engine == $e'
	holds out -s '[.[].seq] == [range(7)]'
	holds out -s 'map(select(.type == "end") | [.label, .prio, .wait_ns, .run_ns, .flags]) ==
		[["a", "normal", 0, 2001000, []], ["b", "urgent", 1001000, 1000, ["timer"]]]'
	holds out -s '.[-1].payload == "18446744073709551615"'
}

test_a_range_of_work_is_drawn_for_each_beat() {
	expect 0 virtual -f jsonl -d 1s task:t,every=10ms,work=2ms..4ms
	holds out -s 'map(select(.type == "end").run_ns) |
		min > 2e6 and min < 2.2e6 and max > 3.8e6 and max <= 4001000'
}

test_work_and_timers_take_real_time() {
	expect 0 evsched submit --engine "$engine" -f jsonl task:spin,work=20ms task:nap,sleep=20ms \
		task:timer,after=60ms
	holds out -s 'map(select(.type == "end")) | .[0].run_ns >= 2e7 and .[1].run_ns >= 2e7 and
		.[1].wait_ns >= 2e7 and .[2].time_ns - .[0].due_ns >= 6e7'
}

test_input_as_people_save_it_reads_as_clean_input() {
	virtual 'task:a,work=1500us,prio=urgent' job:b 'task:c,after=2ms' >clean
	printf '\xef\xbb\xbfTASK: a , Work = 1.5 MS, PRIO=Urgent\r\n\r\n# note\r\n job:b\r\n%s' \
		'task:c,after=2000 µs' >items
	expect 0 virtual - <items
	cmp clean out
}

test_a_bad_line_is_named_and_nothing_runs() {
	printf 'task:a\n\ntask:b,wrok=1ms\n' >items
	refuses 2 "standard input:3: unknown key 'wrok'; did you mean 'work'" virtual - <items
	printf '\xff\xfet\0a\0s\0k\0:\0a\0\n\0' >items
	refuses 2 'standard input:1: .*UTF-16' virtual - <items
	printf %0100000d 0 >items
	refuses 2 'standard input:1: the line is too long' virtual - <items
	refuses 2 'standard input:1: Is a directory' virtual - <.
}

test_empty_input_runs_nothing() {
	order_is "" - </dev/null
}

test_more_items_than_the_default_quota() {
	seq 66000 >labels
	sed 's/^/task:/' labels | virtual -f order - | cmp - labels
}

test_labels_stay_text() {
	local items=($'task:\e[2J\n.' $'task:"\\\xff' 'task:</b>日本')
	order_is '\x1b[2J\x0a. "\\\xff </b>日本' "${items[@]}"
	expect 0 virtual "${items[@]}"
	lacks out $'[\e\xff]'
	expect 0 virtual -f jsonl "${items[@]}"
	holds out -s 'map(select(.type == "end").label) == ["\u001b[2J\n.", "\"\\\ufffd", "</b>日本"]'
}

test_colour_is_only_for_a_terminal() {
	local command="evsched submit --engine $engine job:a"
	on_terminal "$command" >out
	has out $'\e\\[36m job'
	for quiet in "NO_COLOR=1 $command" "TERM=dumb $command" "$command | cat"; do
		on_terminal "$quiet" >out
		has out ' job '
		lacks out $'\e'
	done
}

test_a_closed_pipe_ends_it_quietly_and_finishes_the_recording() {
	set -o pipefail
	virtual -f order --record trace task:t,every=1ms 2>err | head -n 2 >out
	lines_are out "t t"
	lines_are err ""
	expect 0 evsched report trace
	lines_are err ""
}

test_a_full_disk_is_an_error() {
	refuses 3 "cannot write '/dev/full': No space" virtual -o /dev/full task:t,every=1ms
	expect 3 virtual --record /dev/full task:t,every=1ms
	has err "cannot write '/dev/full': No space"
	refuses 3 'standard output: No space' sh -c 'evsched --help >/dev/full'
}

test_output_replaces_a_file_but_a_failure_does_not() {
	seq 1000 >old
	cp old file
	refuses 2 "cannot write 'no/such'" virtual -o file --record no/such task:a
	cmp old file
	refuses 2 "cannot write 'no/such'" virtual -o new --record no/such task:a
	[ ! -e new ]
	expect 0 virtual -f order -o file task:a
	lines_are file a
	lines_are out ""
}

test_the_name_of_the_output_chooses_its_format() {
	virtual -o events.JSONL task:a
	holds events.JSONL -s '.[-1].label == "a"'
	virtual -o labels.jsonl -f order task:a
	lines_are labels.jsonl a
}

test_closed_standard_streams_are_errors() {
	refuses 2 'standard input:1: Bad file' timeout "$patience" sh -c 'evsched submit - <&-'
	refuses 3 'standard output: Bad file' sh -c 'evsched check >&-'
}

test_ctrl_c_ends_long_work_with_a_whole_result() {
	for key in work sleep; do
		start it evsched submit --engine "$engine" -a "task:long,$key=1h" task:never
		await has it.out ' start .* long '
		interrupt it
		has it.out ' end .* long '
		lacks it.out ' start .* never '
	done
}

test_a_real_duration_ends_an_interval() {
	expect 0 evsched submit --engine "$engine" -f order -d 200ms task:first task:t,every=1h
	lines_are out first
}
