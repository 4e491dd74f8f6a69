# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# Comparing results, and --fail-if.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

# result NAME [FLAG]...: five repeats of a queue at half load, into NAME.json.
result() {
	local name=$1
	shift
	workload '[a]' 'rate = 500/s' 'arrival = poisson' 'work = 1ms' '[draw]' 'kind = frame' \
		'then = draw'
	simulate -d 2s --repeat 5 -o "$name.json" "$@"
}

verdict() {
	figure ".figures[] | select(.name + \".\" + .figure == \"$1\") | .verdict"
}

test_a_difference_is_told_from_the_spread_of_the_repeats() {
	result base
	result again --seed 100
	result slow --set a.work=1.6ms
	expect 0 evsched report base.json again.json
	has out '^a.wait.mean .*us\.\..*within the spread$'
	has out '^a.run.mean .* same$'
	expect 0 evsched report base.json slow.json
	has out '^a.work +1ms +1600us$'
	has out '^a.wait.mean .*\+[0-9.]+% +higher$'
	expect 0 evsched report slow.json base.json -f json
	same "$(verdict a.wait.mean)" '"lower"'
	holds out --slurpfile slow slow.json '.figures[0].first as $read |
		($slow[0].repeats | map(.labels.a.wait.mean_ns)) as $means |
		$read == {value: $slow[0].labels.a.wait.mean_ns, low: ($means | min),
			high: ($means | max), runs: 5}'
	expect 0 evsched report slow.json base.json -f csv
	has out '^,label,a,wait.mean,ns,([0-9]+,){6}lower$'
}

test_single_runs_are_not_called_different() {
	result one --repeat 1
	result two --repeat 1 --seed 2
	expect 0 evsched report one.json two.json
	has out '^a.wait.mean .*spread unknown$'
	has out '--repeat 5'
}

test_a_label_that_only_one_result_has_is_still_shown() {
	result base
	workload '[b]'
	simulate -o other.json
	expect 0 evsched report base.json other.json -f json
	same "$(verdict a.ran) $(verdict b.ran)" '"only in the first" "only in the second"'
}

test_sweeps_are_compared_value_by_value() {
	result base --sweep a.rate=100/s,200/s,300/s
	result slow --sweep a.rate=200/s,300/s,400/s --set a.work=2ms
	result plain
	expect 0 evsched report base.json slow.json
	has out '^100/s +a.wait.mean .*only in the first$'
	has out '^300/s +a.wait.mean .*higher$'
	has out '^400/s +a.wait.mean .*only in the second$'
	expect 0 evsched report base.json slow.json -f html
	has out 'second: 400/s'
	has out '"a.rate"'
	refuses 2 "'plain.json' sweeps nothing" evsched report base.json plain.json
}

test_a_saved_result_shows_what_the_run_did() {
	result saved --sweep a.work=1ms,2ms
	evsched run w.ini --engine user --clock virtual -d 2s --repeat 5 --sweep a.work=1ms,2ms >direct
	expect 0 evsched report saved.json
	diff direct out
	expect 0 evsched report saved.json -f json
	same "$(jq -c . out)" "$(jq -c . saved.json)"
}

test_a_result_of_version_1_still_opens() {
	expect 0 evsched report "$top/tests/experiment/samples/result-v1.json"
	has out '^a +4 +1.00ms +0ns +2.00ms +2.00ms +2.00ms +2.00ms..2.00ms$'
}

test_a_damaged_or_foreign_result_is_refused_by_name() {
	result base
	head -c 500 base.json >cut.json
	refuses 2 'cut.json: .*cut short' evsched report base.json cut.json
	refuses 2 'w.ini' evsched report base.json w.ini
	while IFS=@ read -r edit cause; do
		jq "$edit" base.json >bad.json
		refuses 2 "bad.json: .*$cause" evsched report bad.json
	done <<-'END'
		.version = 3@version 3
		.format = "other"@not a result
		.repeats[1].labels.a.wait.count += 1@repeats\[1\]: labels.a: wait: .*fewer samples
		.repeats[0].labels.a.ran = -1@whole number 'ran'
		del(.repeats[2].labels.draw)@not those of the first
		.repeats = []@at least one run
		.sweep = {key: "k", points: [3]}@sweep.points\[0\]
	END
}

test_labels_stay_text_in_every_format() {
	workload $'[=<b>"\e[31m</script>]'
	simulate -o r.json
	holds r.json '.labels | keys == ["=<b>\"\u001b[31m</script>"]'
	for format in text csv html; do
		expect 0 evsched report r.json r.json -f $format
		lacks out $'\e'
	done
	lacks out '<b>'
	expect 0 evsched report r.json -f csv
	has out ",\"'=<b>"
}

# gate STATUS CONDITION: of a run whose two waits are 0 and 2.001 ms.
gate() {
	expect "$1" evsched run w.ini --engine user --clock virtual -o r.json --fail-if "$2"
	expect "$1" evsched report r.json --fail-if "$2"
}

test_a_gate_fails_exactly_when_its_condition_holds() {
	workload '[a.b]' 'work = 2ms' 'count = 2'
	gate 1 'a.b.wait.p99>2ms'
	has err "failed 'a.b.wait.p99>2ms': a.b.wait.p99 is 2.00ms"
	has out '^wait '
	gate 0 'a.b.wait.max > 2001us'
	gate 1 'A.B.Wait.Max_ns >= 2001 µs'
	gate 0 'a.b.wait.p50>0'
	gate 1 'a.b.wait.p99.9>2ms'
	gate 1 'a.b.wait.p999>2ms'
	gate 1 'a.b.run.mean<3ms'
	gate 0 'a.b.wait.count<2'
	gate 1 '*.ran<=2'
	gate 0 'main.missed-frames>0'
	gate 1 'main.busy>4ms'
}

test_a_gate_is_not_passed_by_never_running() {
	workload '[global]' 'duration = 100ms' '[spin]' 'work = 1ms' 'then = spin' \
		'[starved]' 'prio = background' '[never]' 'after = 1s'
	gate 1 'starved.wait.p99>2ms'
	has err 'at least 100ms, counting what is still waiting'
	gate 1 'never.wait.p99>2ms'
	has err 'none ran'
	jq '.interrupted = true' r.json >cut.json
	expect 1 evsched report cut.json --fail-if 'spin.refused>0'
	has err 'cut short'
}

test_a_gate_judges_each_value_of_a_sweep_and_the_second_of_two_results() {
	result base
	result again --seed 100
	result slow --set a.work=1.6ms
	expect 1 evsched report base.json slow.json --fail-if 'a.wait.mean>1ms'
	expect 0 evsched report slow.json base.json --fail-if 'a.wait.mean>1ms'
	expect 1 evsched report base.json slow.json --fail-if 'a.wait.mean>+10%'
	has err 'went from .*us to .*ms'
	expect 0 evsched report base.json slow.json --fail-if 'a.wait.mean>+5000%'
	expect 0 evsched report base.json again.json --fail-if 'a.wait.mean>+0%' \
		--fail-if 'a.wait.mean<-0%'
	result sweep --sweep a.work=1.6ms,1ms
	expect 1 evsched report sweep.json --fail-if 'a.wait.mean>1ms'
	has err 'with a.work=1.6ms$'
	lacks err 'with a.work=1ms'
}

test_a_mistaken_gate_is_bad_input() {
	workload '[input]'
	while IFS=@ read -r condition cause; do
		refuses 2 "$cause" evsched run w.ini --engine user --fail-if "$condition"
	done <<-'END'
		input.wait.p99@quote it for the shell
		inptu.wait.p99>1ms@did you mean 'input'
		input.wiat.p99>1ms@did you mean 'wait'
		input.wait>1ms@a percentile such as p99
		input.wait.p101>1ms@a percentile such as p99
		input.wait.p99>2@no unit
		input.wait.p99>1,5ms@comma
		input.ran>2ms@whole number
		input.frames>0@unknown loop 'input'
		input.wait.p99>+10%@two results
		input.wait.p99>10%@such as \+10%
	END
}

test_ten_million_callbacks_fit_in_100_mb() {
	workload '[a]' 'rate = 100000/s' 'arrival = poisson' 'count = 5000000' 'work = 1us..5us' \
		'then = b' '[b]' 'kind = job'
	# The sanitizers' build would measure their own memory.
	/usr/bin/time -f %M -o kib "$top/build/bin/evsched" run w.ini --engine user --clock virtual \
		-o out -f json
	same "$(figure .loops.main.callbacks)" 10000000
	[ "$(cat kib)" -lt $((100000000 / 1024)) ] || die "it took $(cat kib) KiB"
}

test_a_result_is_the_same_as_itself_however_it_comes() {
	workload '[a]' 'rate = 100/s' 'arrival = poisson' 'work = 1ms..9ms'
	simulate -d 1s --repeat 3 -o r.json
	iconv -f UTF-8 -t UTF-16 r.json >wide.json
	expect 0 evsched report r.json wide.json -f json
	holds out '.figures | any(.first.low < .first.high) and all(.verdict == "same")'
	for file in wide.json -; do
		expect 0 evsched report $file -f json <r.json
		cmp out r.json
	done
}

test_a_list_of_policies_points_to_a_sweep() {
	workload '[a]'
	refuses 2 'sweep global.policy=edf,sjf' evsched run w.ini --policy edf,sjf
}
