# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# The order and the figures of a run, against answers worked out by hand.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

test_sections_that_nothing_names_start_in_file_order() {
	workload '[T]' 'then = J2, U2' '[F]' 'kind = frame' '[J]' 'kind = job' '[K]' 'kind = tick' \
		'[U]' 'prio = urgent' '[L]' 'after = 30ms' '[B]' 'prio = background' \
		'[J2]' 'kind = job' '[U2]' 'prio = urgent' '[T2]'
	simulate -f order
	lines_are out 'K J U T J2 U2 T2 B F L'
}

test_events_come_as_text_and_as_json_lines() {
	workload '[first]' 'work = 2ms' 'then = second' '[second]' 'kind = job'
	simulate -f text --events
	has out '^ *SEQ +TIME +QUEUE +LABEL'
	has out ' task +first +[0-9]+ +- +0ns +2.00ms$'
	has out '^wait +count +mean'
	simulate -f jsonl
	holds out -s 'map(select(.type == "end")) | map([.label, .run_ns]) ==
		[["first", 2001000], ["second", 1000]] and .[1].parent == .[0].id'
}

test_the_table_is_the_default_and_a_file_gets_the_format_of_its_name() {
	workload '[a]' 'work = 2ms' 'count = 2'
	expect 0 evsched run w.ini --engine "$engine" --clock virtual
	has out "^w.ini: 4.00ms, $engine engine, virtual clock, seed 1$"
	has out '^a +2 +1.00ms +0ns +2.00ms +2.00ms +2.00ms$'
	for name in r.json r.csv r.html r.txt r; do
		expect 0 evsched run w.ini --engine "$engine" --clock virtual -o $name
	done
	holds r.json '.format == "evsched-result" and .version == 2'
	cmp r r.json
	has r.csv '^,label,a,wait.max,ns,2001000,2001000,2001000$'
	has r.html '<html'
	has r.txt '^wait +count'
	simulate -f text
	cmp out r.txt
}

test_the_result_names_its_environment_and_its_workload() {
	workload '[a]' 'rate = 100/s' 'work = 1ms .. 1.5 ms'
	simulate -d 50ms
	holds out --arg engine "$engine" --arg kernel "$(uname -r)" '.environment |
		.engine == $engine and .kernel == $kernel and .clock == "virtual" and
		(.preemption | length > 0) and (.clocksource | length > 0) and
		(.emulated | type == "boolean")'
	holds out '.workload | .a.work == "1ms..1500us" and .a.arrival == "periodic" and
		.global.duration == "50ms" and .["loop:main"].policy == "default"'
	holds out '.labels.a.run | (.buckets | map(.[2]) | add) == .count and .count == 5'
}

test_a_stall_shows_in_every_arrival_that_it_held_up() {
	workload '[stall]' 'after = 95ms' 'work = 504.999ms' '[input]' 'rate = 100/s'
	simulate -d 1s
	# Those due at 100, 110 ... 600 ms run from 600 ms on, 1 us apart.
	same "$(figure '.labels.input.wait | [.count, .max_ns, .sum_ns]')" \
		"[100,500000000,$((10000000 * 50 * 51 / 2 + 1000 * 50 * 51 / 2))]"
}

test_arrivals_of_every_kind_wait_from_their_intended_time() {
	workload '[stall]' 'work = 24.999ms' '[job]' 'kind = job' 'rate = 100/s' 'after = 10ms' \
		'[idle]' 'kind = idle' 'rate = 20/s' 'after = 5ms' \
		'[frame]' 'kind = frame' 'rate = 10/s' 'after = 1ms'
	simulate -d 200ms
	same "$(figure '.labels | [.job.ran, .idle.ran, .frame.ran]')" '[19,4,2]'
	same "$(figure '.labels.job.wait.max_ns')" 15000000
	near .labels.idle.wait.max_ns 20000000 0.1
	same "$(figure '.loops.main.callbacks')" 26
}

test_arrivals_at_one_instant_go_by_priority() {
	workload '[low]' 'rate = 10/s' 'prio = background' '[high]' 'rate = 10/s' 'prio = urgent'
	simulate -d 300ms -f order
	lines_are out 'high low high low high low'
}

test_a_burst_arrives_together_and_keeps_the_rate() {
	workload '[a]' 'rate = 1000/s' 'arrival = burst' 'burst = 300' 'work = 99us' 'count = 700'
	simulate
	same "$(figure '[.labels.a.ran, .labels.a.wait.max_ns, .duration_ns]')" \
		'[700,29900000,610000000]'
}

test_poisson_arrivals_have_exponential_gaps() {
	workload '[a]' 'rate = 1000/s' 'arrival = poisson' 'count = 3000'
	simulate -f jsonl
	jq -s '[.[] | select(.type == "end") | .due_ns] | [.[1:], .[:-1]] | transpose |
		map(.[0] - .[1])' out >gaps
	mv gaps out
	near 'add / length' 1000000 5
	near '(map(select(. > 1000000)) | length) / length' '-1 | exp' 7
}

test_work_is_drawn_evenly_from_its_range() {
	workload '[a]' 'chain = 2000' 'work = 1ms..3ms' 'sleep = 1ms'
	simulate
	holds out '.labels.a.run | .count == 2000 and .min_ns > 2000000 and .min_ns < 2020000 and
		.max_ns <= 4001000 and .max_ns > 3980000'
	near .labels.a.run.mean_ns 3000000 2
}

test_the_seed_decides_the_figures_and_each_repeat_takes_the_next() {
	cp "$examples/ui.ini" w.ini
	simulate -d 300ms --seed 8 && mv out eight
	simulate -d 300ms --seed 8 && cmp out eight
	simulate -d 300ms --seed 7 --repeat 2
	holds out --slurpfile eight eight '.repeats | map(.seed) == [7, 8] and
		.[1].labels == $eight[0].labels and .[0].labels != .[1].labels'
	holds out '.labels.input.wait.count == (.repeats | map(.labels.input.wait.count) | add)'
}

test_one_section_does_not_change_the_arrivals_of_another() {
	workload '[a]' 'rate = 500/s' 'arrival = poisson' 'work = 1us..100us' 'count = 100'
	simulate && mv out alone
	printf '%s\n' '[b]' 'rate = 500/s' 'arrival = poisson' 'count = 100' | cat - w.ini >both
	mv both w.ini
	simulate
	holds out --slurpfile alone alone '.labels.a.run == $alone[0].labels.a.run'
}

test_every_arrival_is_run_refused_or_still_waiting() {
	workload '[global]' 'port-items = 10' '[a]' 'rate = 1000/s' 'work = 4.999ms'
	simulate -d 999.5ms
	same "$(figure '.labels.a | [.ran, .ran + .refused + .waiting, .waiting > 7]')" \
		'[200,1000,true]'
}

test_a_full_loop_refuses_its_own_posts_too() {
	workload '[global]' 'max-items = 10' '[a]' 'count = 25'
	simulate
	same "$(figure '.labels.a | [.ran, .refused]')" '[10,15]'
}

test_a_starved_label_shows_what_waits_and_for_how_long() {
	workload '[spin]' 'work = 999us' 'then = spin' '[starved]' 'prio = background' \
		'rate = 100/s' 'deadline = 25ms' '[future]' 'after = 1s'
	simulate -d 100ms
	same "$(figure '.labels.starved | [.ran, .waiting, .late, .waiting_age.max_ns]')" \
		'[0,10,8,100000000]'
	same "$(figure '.labels.future | [.ran, .waiting]')" '[0,0]'
}

test_thousands_of_waiting_items_are_each_counted() {
	workload '[a]' 'count = 5000' 'work = 9us' 'then = b' '[b]' 'prio = background'
	simulate -d 30.005ms
	same "$(figure '.labels | [.a.ran, .a.waiting, .b.waiting]')" '[3001,1999,3000]'
}

test_cancel_takes_back_the_newest_item_of_a_section() {
	workload '[key]' 'rate = 100/s' 'count = 5' 'cancel = save' 'then = save' \
		'[save]' 'after = 50ms'
	simulate
	same "$(figure '.labels.save | [.ran, .cancelled]')" '[1,4]'
}

test_cancel_ends_an_interval_and_cannot_see_a_future_arrival() {
	workload '[beat]' 'every = 10ms' '[in]' 'rate = 10/s' \
		'[stop]' 'after = 35ms' 'cancel = beat, in'
	simulate -d 150ms
	same "$(figure '.labels | [.beat.ran, .beat.cancelled, .in.ran, .in.cancelled]')" '[3,1,2,0]'
}

test_keyed_jobs_merge() {
	workload '[a]' 'then = b, b, b' '[b]' 'kind = job' 'key = 1' \
		'[c]' 'kind = job' 'key = 2' 'rate = 4/s' 'burst = 4' 'count = 4'
	simulate
	same "$(figure '.labels | [.b.ran, .b.merged, .c.ran, .c.merged]')" '[1,2,1,3]'
}

test_an_interval_runs_its_count_and_reports_missed_beats() {
	workload '[beat]' 'every = 10ms' 'count = 4' '[stall]' 'after = 15ms' 'work = 40ms'
	simulate
	same "$(figure '.labels.beat | [.ran, .missed, .cancelled, .wait.max_ns]')" \
		'[4,3,0,35001000]'
}

test_a_chain_runs_its_follow_ups_once_at_its_end() {
	workload '[link]' 'chain = 3' 'then = done' '[other]' '[done]'
	simulate -f order
	lines_are out 'link other link link done'
}

test_frames_are_counted_as_made_or_missed() {
	workload '[global]' 'frame-rate = 100/s' 'paint = 1ms' '[draw]' 'kind = frame' 'then = draw' \
		'[stall]' 'after = 105ms' 'work = 50ms'
	simulate -d 305ms
	same "$(figure '.loops.main | [.frames, .missed_frames, .callbacks]')" '[26,4,53]'
}

test_a_frame_that_overruns_misses_vsyncs_however_late_it_asks_for_the_next() {
	workload '[global]' 'frame-rate = 100/s' '[draw]' 'kind = frame' 'work = 25ms' 'then = draw'
	simulate -d 309ms
	same "$(figure '.loops.main | [.frames, .missed_frames]')" '[10,20]'
	workload '[global]' 'frame-rate = 100/s' '[draw]' 'kind = frame' 'then = draw, slow' \
		'[slow]' 'kind = job' 'work = 25ms'
	simulate -d 312ms
	same "$(figure '.loops.main | [.frames, .missed_frames]')" '[13,30]'
}

test_a_storm_that_lasts_to_the_end_misses_frames_and_beats() {
	workload '[global]' 'frame-rate = 100/s' '[draw]' 'kind = frame' '[beat]' 'every = 20ms' \
		'[storm]' 'kind = job' 'work = 1ms' 'then = storm'
	simulate -d 105ms
	same "$(figure '[.loops.main.frames, .loops.main.missed_frames, .labels.beat.missed]')" \
		'[0,9,4]'
}

test_a_hidden_loop_keeps_its_requests_and_the_run_still_ends() {
	workload '[global]' 'hidden = yes' '[draw]' 'kind = frame' 'rate = 10/s'
	simulate -d 1s
	same "$(figure '[.labels.draw.waiting, .loops.main.frames, .loops.main.missed_frames]')" \
		'[10,0,0]'
}

test_the_warm_up_is_not_measured() {
	workload '[cold]' 'work = 55ms' '[a]' 'rate = 100/s'
	simulate --warmup 100ms -d 200ms
	same "$(figure '[.labels.cold.ran, .labels.a.ran, .labels.a.wait.max_ns, .duration_ns]')" \
		'[0,20,0,200000000]'
}

test_a_sweep_runs_each_value_and_set_overrides_the_file() {
	workload '[a]' 'rate = 1/s' 'work = 1s'
	simulate -d 1s --sweep 'a.rate=10/s, 20/s' --set a.work=1ms
	same "$(figure '.sweep | [.key, (.points[] | .value, .labels.a.ran, .workload.a.work)]')" \
		'["a.rate","10/s",10,"1ms","20/s",20,"1ms"]'
}

test_loops_have_their_own_queues_and_figures() {
	workload '[loop:x]' '[loop y]' '[a]' 'loop = x' 'work = 1ms' 'count = 2' '[b]' 'loop = y'
	simulate
	same "$(figure '[.loops.x.callbacks, .loops.y.callbacks, .labels.b.wait.max_ns]')" '[2,1,0]'
}

test_on_the_real_clock_a_run_ends_when_its_work_does() {
	workload '[a]' 'rate = 200/s' 'count = 20' 'work = 500us' 'then = b' '[b]' 'kind = job' \
		'sleep = 1ms' '[c]' 'rate = 500/s' 'count = 30' 'sender = thread'
	measure
	same "$(figure '.labels | [.a.ran, .b.ran, .c.ran, .a.send_lag.count]')" '[20,20,30,20]'
	holds out '.labels.a.run.min_ns >= 500000 and .labels.b.run.min_ns >= 1000000 and
		.duration_ns >= 95000000'
}

test_on_the_real_clock_no_arrival_goes_uncounted() {
	workload '[global]' 'port-items = 50' '[a]' 'rate = 20000/s' 'work = 1ms' \
		'[b]' 'rate = 1000000/s' 'sender = thread'
	measure -d 200ms
	same "$(figure '[.labels[] | .ran + .refused + .waiting]')" '[4000,200000]'
}

test_a_long_callback_does_not_outlast_the_duration_by_much() {
	workload '[long]' 'sleep = 1h' '[behind]'
	measure -d 1s
	holds out '.labels.long.run.count == 0 and .labels.behind.waiting == 1 and
		.duration_ns == 1e9 and (.interrupted | not)'
}

test_a_follow_up_can_run_on_another_loop() {
	workload '[loop:ui]' '[loop:worker]' '[ask]' 'loop = ui' 'count = 5' 'then = work' \
		'[work]' 'loop = worker' 'then = answer' '[answer]' 'loop = ui'
	start run evsched run w.ini --engine "$engine" -d 1h -f order
	await five_answers
	interrupt run
	same "$(sort run.out | uniq -c | xargs)" '5 answer 5 ask 5 work'
}

five_answers() {
	[ "$(grep -c answer run.out)" = 5 ]
}

test_ctrl_c_gives_a_whole_result_even_within_a_long_callback() {
	workload '[first]' '[long]' 'work = 1h' '[behind]'
	start run evsched run w.ini --engine "$engine" -f json --repeat 3
	await busy_for_a_while "${pid_of[run]}"
	interrupt run
	holds run.out '.interrupted and (.repeats | not) and .labels.first.ran == 1 and
		.labels.long.run.count == 0 and .labels.behind.waiting == 1'
}

# Whether a thread other than the first has used 50 ms of CPU time.
busy_for_a_while() {
	cat /proc/"$1"/task/*/stat | awk '$2 == "(main)" && $14 + $15 >= 5 { found = 1 } END { exit !found }'
}

test_ctrl_c_ends_a_virtual_run_too() {
	workload '[a]' 'then = a'
	start run evsched run w.ini --engine "$engine" --clock virtual -d 100h -f json
	await busy_for_a_while "${pid_of[run]}"
	interrupt run
	holds run.out '.interrupted and .labels.a.ran > 0 and
		.duration_ns == .labels.a.ran * 1000'
}

test_a_closed_pipe_ends_the_run() {
	workload '[a]' 'then = a'
	evsched run w.ini --engine "$engine" -d 1h -f order | head -n 2 >out
	lines_are out 'a a'
}

test_a_terminal_gets_a_progress_line() {
	workload '[a]' 'rate = 100/s'
	on_terminal "evsched run w.ini --engine $engine -d 300ms --repeat 2 -o r.json" >screen
	has screen 'run 2 of 2, .*callbacks'
	measure -d 50ms
	lacks err callbacks
}

test_a_recording_holds_the_callbacks_that_were_measured() {
	cp "$examples/ui.ini" w.ini
	simulate -d 200ms --record one.trace
	same "$(evsched report -f jsonl one.trace | grep -c '"label"')" "$(figure .loops.main.callbacks)"
	simulate -d 200ms --repeat 2 --record two.trace
	same "$(evsched report -f jsonl two.trace | grep -c '"label"')" "$(figure .loops.main.callbacks)"
	refuses 2 "cannot write 'no/such'" evsched run w.ini --record no/such
}
