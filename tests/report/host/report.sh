# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# evsched report on traces: its formats, and files that are not as they should be.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

formats=(text order json jsonl csv chrome html)

# poke FILE OFFSET BYTES
poke() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_the_summary() {
	sample t
	expect 0 evsched report t
	has out '^Loop ui of pid 100, kernel engine, real clock$'
	has out '^23 events in 100ms: 4 callbacks, busy 59.0%, 1 cancelled, 0 left waiting$'
	has out '^Frames: 1 made, 1 over budget, 2 vsyncs missed'
	has out '^task +2 .* 50.0ms +48.0ms +49.0ms$'
	has out '^query +1 +1.00ms +1.00ms +1.00ms +48.0ms +48.0ms$'
	has out '^timer .* waited 50.0ms'
	expect 0 evsched report t -f json
	holds out '.version == 1 and .complete and .lost == 0 and .callbacks == 4 and .busy_ns == 59e6 and
		.queues.task.wait.max_ns == 50e6 and .frame_time.max_ns == 41e6 and
		[.labels[].label] == ["query", "draw", "then", "timer"] and .items[0].label == "timer"'
}

test_a_row_for_each_callback() {
	sample t
	expect 0 evsched report t -f csv
	diff -u - out <<-END
		type,loop,id,parent,queue,prio,label,pid,due_ns,start_ns,wait_ns,run_ns,missed,lost
		callback,7,2,0,task,normal,query,200,1001000000,1002000000,1000000,48000000,0,
		callback,7,7,2,job,,then,0,1003000000,1050000000,47000000,1000000,0,
		callback,7,3,2,frame,,draw,0,1019000000,1051000000,32000000,9000000,2,
		callback,7,5,2,task,normal,timer,0,1010000000,1060000000,50000000,1000000,0,
	END
	expect 0 evsched report t -f jsonl
	holds out -s 'length == 4 and .[1] == {type: "callback", loop: 7, id: 7, parent: 2, queue: "job",
		"label": "then", pid: 0, due_ns: 1003e6, start_ns: 1050e6, wait_ns: 47e6, run_ns: 1e6, missed: 0}'
	expect 0 evsched report t -f order
	lines_are out 'query then draw timer'
}

test_every_event_can_be_listed() {
	sample t
	expect 0 evsched report t --events -f jsonl
	holds out -s 'length == 23 and (map(select(.type == "off-cpu")) | .[0].state == "asleep" and
		(.[1] | .comm == "hog" and .pid == 300 and .cpu == 1 and .time_ns - .from_ns == 5e6))'
	expect 0 evsched report t --events
	has out '^# +0.030000 runnable for 5.00ms behind hog \(pid 300\) on CPU 1$'
	refuses 2 'takes -f text' evsched report t --events -f csv
}

test_chrome_has_slices_arrows_counters_frames_and_waits() {
	sample t
	expect 0 evsched report t -f chrome
	jq '.traceEvents' out >events
	holds events 'map(select(.ph == "X" and .args.id) | [.name, .ts, .dur]) ==
		[["query", 2000, 48000], ["then", 50000, 1000], ["draw", 51000, 9000], ["timer", 60000, 1000]]'
	# Each arrow ends at a callback's start, and begins within a slice of its track.
	holds events '. as $all | map(select(.ph == "f")) | length == 4 and all(. as $f |
		any($all[]; .ph == "X" and .tid == $f.tid and .ts == $f.ts) and
		($all[] | select(.ph == "s" and .id == $f.id)) as $s |
		any($all[]; .ph == "X" and .tid == $s.tid and .ts <= $s.ts and $s.ts <= .ts + .dur))'
	holds events 'map(select(.ph == "C" and .name == "job") | [.ts, .args.depth]) == [[3000, 1], [50000, 0]]'
	holds events 'map(select(.ph == "C" and .name == "task/background").args.depth) == [1, 0]'
	holds events 'map(select(.cat == "wait" and .name == "timer") | [.ph, .ts]) == [["b", 10000], ["e", 60000]]'
	holds events 'map(select(.cat == "frames") | [.name, .ts]) == [["vsync", 19000], ["missed frame", 51000]]'
	holds events 'map(select(.cat == "sched") | .args.held_by) == [null, "hog"]'
}

test_chrome_piles_up_no_more_than_perfetto_can_nest() {
	{
		begin
		for id in {1..600}; do echo "post 1001ms due=1001ms id=$id label=burst"; done
		for id in {1..600}; do callback 1001 1002 1002 "$id" label=burst; done
	} | "$craft" t
	expect 0 evsched report t -f chrome
	holds out '.traceEvents | (map(select(.ph == "X")) | group_by([.tid, .ts]) | all(length < 512)) and
		([map(select(.ph == "s")), map(select(.ph == "f")), map(select(.args.id))] | all(length == 600))'
}

test_a_saved_trace_of_version_1_still_opens() {
	sample t
	expect 0 evsched report t --events -f jsonl -o wanted
	expect 0 evsched report "$top/tests/trace/version-1.trace" --events -f jsonl
	diff -u wanted out
}

test_a_pipe_reads_as_a_file_does() {
	sample t
	expect 0 evsched report t -o wanted
	evsched report - < <(cat t) | diff -u wanted -
	evsched why <(cat t) | grep -q '^timer'
}

test_a_cut_anywhere_gives_the_whole_records_and_says_so() {
	local size count last=0
	sample t
	evsched report t --events -f jsonl >all
	for ((size = 16; size < $(stat -c %s t); size++)); do
		head -c $size t >short
		# Without the sanitizers, which take long to start.
		expect 0 "$top/build/bin/evsched" report short --events -f jsonl
		count=$(wc -l <out)
		has err "short is cut short; all its $count whole records"
		head -n "$count" all | cmp - out
		((count == last || count == last + 1))
		last=$count
	done
	same "$last" 23
}

test_a_cut_shows_in_each_format() {
	sample t
	head -c 200 t >short
	for format in "${formats[@]}"; do
		expect 0 evsched report short -f "$format" -o "$format"
		has err 'cut short'
	done
	has text '^# the trace is cut short'
	has html 'The trace is cut short'
	holds json '.complete == false'
	holds chrome '.otherData.complete == false and any(.traceEvents[]; .args.unfinished)'
	has csv '^unfinished,7,2,0,task,normal,query,200,[0-9]+,[0-9]+,1000000,,0,$'
}

test_zeros_at_the_end_are_a_cut() {
	sample t
	head -c -16 t >zeros
	head -c 5000 /dev/zero >>zeros
	expect 0 evsched report zeros
	has err 'cut short; all its 23 whole'
}

test_damage_is_an_error_with_its_place() {
	sample t
	cp t twice
	cat t >>twice
	poke t 24 '\xee'
	expect 2 evsched report t
	has err 't is damaged at byte 24'
	expect 2 evsched report twice -f order
	lines_are out 'query then draw timer'
}

test_no_changed_byte_crashes_a_format() {
	local offset status
	sample t
	for ((offset = 16; offset < $(stat -c %s t); offset += 7)); do
		cp t bad
		poke bad $offset "$(printf '\\x%x' $((offset * 37 % 256)))"
		status=0
		evsched report bad -f "${formats[offset / 7 % 7]}" >out 2>err || status=$?
		[[ $status = [024] ]] || die "byte $offset: status $status" "$(head err)"
		lacks err 'Sanitizer|runtime error'
	done
}

test_foreign_files_and_newer_versions_are_refused_by_name() {
	sample t
	echo 'some notes' >notes.txt
	: >empty
	head -c 14 t >stub
	tr -d '\r' <t >converted
	cp t newer
	poke newer 12 '\x03'
	for command in report why; do
		refuses 2 'notes.txt is not an evsched trace' evsched $command notes.txt
		refuses 2 'empty is empty' evsched $command empty
		refuses 2 'stub is cut short within its header' evsched $command stub
		refuses 2 'converted as if it were text' evsched $command converted
		refuses 2 'newer is a trace of the newer version 3; this evsched reads up to version 2' \
			evsched $command newer
		refuses 2 "cannot open './absent': No such file" evsched $command ./absent
		refuses 2 "cannot read '/': Is a directory" evsched $command /
		refuses 2 'would overwrite the trace' evsched $command t -o ./t
	done
	expect 0 evsched report t
}

test_a_trace_without_events() {
	"$craft" t </dev/null
	for format in "${formats[@]}"; do
		expect 0 evsched report t -f "$format" -o "$format"
	done
	holds chrome '.otherData.complete'
	holds json '.events == 0 and .items == []'
}

test_lost_events_show_in_every_format() {
	lossy t
	for format in "${formats[@]}"; do
		expect 4 evsched report t -f "$format" -o "$format"
		has err '42 events were lost'
	done
	has text '^# lost 42 events'
	has order 'lost 42 events'
	has csv '^gap,7,,,,,,,,,,,,42$'
	has html '42 events were lost'
	holds json '.lost == 42'
	holds jsonl -s '.[1] == {type: "gap", loop: 7, lost: 42}'
	holds chrome '.otherData.lost == 42 and any(.traceEvents[]; .args.lost == 42)'
}

test_labels_stay_text() {
	hostile t
	for format in "${formats[@]}"; do
		expect 0 evsched report t -f "$format" -o "$format"
	done
	evsched why t -n 9 >answer
	evsched why t -n 9 -f json >why.json
	evsched report t --events >events
	for file in "${formats[@]}" answer why.json events; do
		lacks "$file" $'[\e\r\xff]'
	done
	lacks html '<img|<!--|<b '
	has csv ",'=1\\+1,"
	has csv ',"""a"",b'
	has answer '\\x1b\[31mred'
	holds jsonl -s --arg first "${hostile_labels[0]}" --arg fourth "${hostile_labels[3]}" \
		'.[0].label == $first and .[3].label == $fourth and .[4].label == "\u001b[31mred\r"'
	holds chrome 'any(.traceEvents[]; .name == "<!--<script>")'
	holds why.json 'any(.items[].parts[]; .label == "=1+1")'
}

test_a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
	printf 'loop 1s\nbulk ui 20000\n' | "$craft" t
	expect 3 evsched report t -f csv -o /dev/full
	has err 'No space left'
	evsched report t -f chrome 2>err | head -n 1 >out
	same "${PIPESTATUS[0]} $(cat err)" '0 '
}
