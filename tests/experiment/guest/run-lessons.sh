# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# What the example workloads are meant to teach, under the virtual clock.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

test_jobs_miss_frames_that_the_same_work_as_tasks_does_not() {
	cp "$examples/jobs-or-tasks.ini" w.ini
	simulate --sweep piece.kind=job,task
	holds out '.sweep.points | map(.labels.piece.ran) == [200, 200] and
		.[0].loops.main.missed_frames >= 8 and .[1].loops.main.missed_frames == 0'
}

test_an_interval_wastes_or_misses_paints_and_requests_do_neither() {
	cp "$examples/interval-or-frames.ini" w.ini
	simulate -d 1005ms --sweep timed-draw.every=10ms,20ms
	same "$(figure '[.sweep.points[] | .labels["timed-draw"].ran, .loops[].frames]')" \
		'[100,59,60,50,50,60]'
	simulate -d 1005ms --set global.hidden=1
	same "$(figure '.labels | [.["timed-draw"].ran, .["frame-draw"].ran]')" '[62,0]'
}

test_fair_shields_a_quiet_sender_from_a_flood() {
	cp "$examples/flood.ini" w.ini
	simulate --sweep global.policy=default,fair
	holds out '.sweep.points | map(.labels.flood.ran) == [1000, 1000] and
		.[0].labels.quiet.wait.p99_ns > 100e6 and .[1].labels.quiet.wait.p99_ns < 2e6'
}

test_edf_meets_deadlines_that_the_default_order_misses() {
	cp "$examples/deadlines.ini" w.ini
	simulate --sweep global.policy=default,edf
	holds out '.sweep.points | map([.labels[].late] | add) | .[0] > 100 and .[1] == 0'
}

test_sjf_lowers_the_mean_wait() {
	workload '[long]' 'rate = 100/s' 'arrival = poisson' 'work = 7ms' \
		'[short]' 'rate = 1000/s' 'arrival = poisson' 'work = 200us'
	simulate -d 2s --sweep global.policy=default,sjf
	holds out '.sweep.points | map([.labels[].wait.sum_ns] | add) | .[1] < .[0] / 2'
}
