# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# evsched latency. The probe reads a loop's own clock, so a virtual one gives exact answers.

probe() {
	start probe evsched latency "$@"
	await has probe.err attached
}

virtual() {
	evsched submit --clock virtual "$@"
}

test_a_virtual_duration_starts_no_callback_after_its_end() {
	probe --by label -f json
	expect 0 virtual -d 1s task:early task:late,after=1h
	expect 0 virtual -d 1s job:long,work=2s job:next
	interrupt probe
	holds probe.out '.labels | keys - ["(end)"] == ["early", "long"]'
}

test_a_task_behind_20_ms_of_work_waits_20_ms() {
	probe --by label -f json
	virtual task:work,work=20ms task:behind >/dev/null
	interrupt probe
	holds probe.out '.version == 1 and .lost == 0 and .labels.work.run.max_ns == 20001000'
	holds probe.out '.labels.behind.wait | .count == 1 and
		([.mean_ns, .p50_ns, .p99_ns, .max_ns] | unique) == [20001000]'
	holds probe.out '.queues.task.wait | .count == 2 and .max_ns == 20001000 and
		.buckets == [[0, 0, 1], [19922944, 20185087, 1]]'
}

# For each queue: the count, sum and maximum of the waits and of the run times.
readers_figures='map(select(.type == "end")) | group_by(.queue) | map({ key: .[0].queue,
	value: [map(.wait_ns), map(.run_ns)] | map([length, add, max]) }) | from_entries'
probes_figures='.queues | map_values(select(.wait.count > 0) | [.wait, .run] |
	map([.count, .sum_ns, .max_ns]))'

test_on_the_real_clock_the_probe_agrees_with_the_reader_to_the_nanosecond() {
	probe -f json
	evsched submit -f jsonl task:work,work=20ms task:behind job:j tick:k frame:f frame:g \
		idle:i task:timer,after=5ms,prio=urgent >events
	interrupt probe
	same "$(jq -cS "$probes_figures" probe.out)" "$(jq -csS "$readers_figures" events)"
	holds probe.out '.queues | .task.wait.max_ns >= 20e6 and .frame.wait.count == 2'
}

test_percentiles_are_within_two_percent() {
	probe -f json
	printf 'task:t,work=%sus\n' {1..200}00 | virtual - >/dev/null
	interrupt probe
	holds probe.out '.queues.task.run | .count == 200 and .max_ns == 20001000 and
		(.p50_ns / 10e6 - 1 | fabs) < 0.01 and (.p99_ns / 19.8e6 - 1 | fabs) < 0.01 and
		(.buckets | map(.[2]) | add) == 200 and all(.buckets[]; .[1] - .[0] <= .[0] * 0.02)'
}

# Two loops keep both CPUs recording while the halves change.
busy_until_printed() {
	local round=0

	head -n 3000 <(yes task:a) >a
	head -n 3000 <(yes task:b) >b
	until [[ $round -ge 2 && $(wc -l <probe.out) -ge 8 ]]; do
		virtual -f order - <a >ran-a &
		virtual -f order - <b >>ran
		wait $!
		cat ran-a >>ran
		round=$((round + 1))
	done
	interrupt probe
}

test_intervals_lose_no_sample_between_prints() {
	probe -i 10ms -f jsonl
	busy_until_printed
	holds probe.out -s --argjson ran "$(wc -l <ran)" 'map(.queues.task | .wait.count, .run.count) |
		add == 2 * $ran and (map(select(. > 0)) | length) > 2'
	holds probe.out -s '. as $all | all(range(1; length);
		$all[. - 1].start_ns + $all[. - 1].duration_ns == $all[.].start_ns)'
}

test_intervals_lose_no_sample_of_a_group() {
	probe -i 10ms -f jsonl --by label --groups 8
	busy_until_printed
	holds probe.out -s --argjson ran "$(grep -c a ran)" \
		'(map(.labels.a.wait.count) | add) == $ran and all(.ungrouped == 0)'
}

test_each_interval_has_its_own_maximum() {
	probe -i 50ms -f jsonl
	virtual task:long,work=9ms >/dev/null
	await has probe.out 9001000
	virtual task:short,work=1ms >/dev/null
	interrupt probe
	holds probe.out -s 'map(.queues.task.run.max_ns | select(. > 0)) == [9001000, 1001000]'
}

test_by_prio() {
	probe --by prio --groups 16 -f json
	virtual task:b,prio=background task:n task:m task:u,prio=urgent,work=1ms job:j \
		task:c,continuation=1 >/dev/null
	interrupt probe
	holds probe.out '.prios | map_values(.wait.count) ==
		{ background: 1, normal: 2, "normal+": 1, urgent: 1, job: 1 }'
	holds probe.out '.prios.urgent.wait.max_ns == 1000 and .prios.background.wait.min_ns > 1e6'
}

test_by_loop_and_one_loop() {
	serve ui
	serve db
	start one evsched latency ui -f json
	await has one.err "attached to loop ui"
	probe --by loop --groups 16 -f json
	evsched submit --to ui --wait task:a task:b
	evsched submit --to db --wait task:a task:b task:c
	interrupt probe
	holds probe.out '.loops | map({ (.name): .wait.count }) | add == { ui: 2, db: 3 }'

	interrupt ui
	ended one
	has one.err "has ended"
	holds one.out '.loop > 0 and .queues.task.wait.count == 2'
}

test_samples_past_the_last_group_still_count_for_their_queue() {
	probe --by label --groups 2 -f json
	printf 'task:t%s\n' {1..50} | virtual - >/dev/null
	interrupt probe
	has probe.err "raise --groups"
	holds probe.out '.queues.task.wait.count == 50 and .lost == 0 and .ungrouped > 0 and
		.ungrouped + (.labels | map(.wait.count) | add) == 50'
}

test_labels_stay_text() {
	start text evsched latency --by label --groups 16
	await has text.err attached
	probe --by label --groups 16 -f json
	virtual $'task:a\e[2J"' $'task:\xff' $'task:\xfe' task:größe >/dev/null
	interrupt probe
	interrupt text
	holds probe.out '.labels | keys == ["\\xfe", "\\xff", "a\u001b[2J\"", "größe"]'
	lacks text.out $'\e'
	has text.out '^a\\x1b\[2J" +wait +1 '
}

test_text_has_a_table_and_bars() {
	probe
	virtual task:work,work=20ms task:behind job:j >/dev/null
	interrupt probe
	has probe.out '^3 callbacks in '
	has probe.out '^queue +time +count +mean +p50 +p90 +p99 +max$'
	has probe.out '^task +wait +2 +10.0ms +1.00us +20.0ms +20.0ms +20.0ms$'
	has probe.out '^task: wait$'
	has probe.out 'ms +1 \|#+$'
	lacks probe.out '^frame'
}

test_a_duration_ends_it_with_a_whole_result() {
	expect 0 evsched latency -d 100ms -f json -o result
	holds result '.duration_ns >= 1e8 and (.queues | length == 6 and all(.wait.count == 0))'
}

test_refusals_name_the_cause() {
	refuses 2 "nowhere" evsched latency nowhere
	refuses 2 "label" evsched latency --by lable
	refuses 2 "unit" evsched latency -i 5
	refuses 2 "16384" evsched latency --groups 0
	refuses 3 "load the latency probe: no permission" as-user member evsched latency
	has err sudo
}

test_without_the_module_it_says_so() {
	await rmmod evsched
	evsched latency >out 2>err || echo $? >status
	evsched-load
	lines_are status 3
	has err "module"
}
