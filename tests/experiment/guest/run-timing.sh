# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# The real clock, in the counting guest, where its figures repeat.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

# The virtual clock agrees with queueing theory over long runs; the same arrivals then show that
# real senders, spinning and timers agree with the virtual clock.
test_the_real_clock_gives_the_waits_of_the_virtual_one() {
	workload '[high]' 'prio = urgent' 'rate = 100/s' 'arrival = poisson' 'work = 3ms' \
		'[low]' 'rate = 100/s' 'arrival = poisson' 'work = 3ms'
	simulate -d 400ms && mv out virtual
	measure -d 400ms
	near .labels.high.wait.mean_ns "$(jq .labels.high.wait.mean_ns virtual)" 5
	near .labels.low.wait.mean_ns "$(jq .labels.low.wait.mean_ns virtual)" 5
	holds out '.environment.emulated'
}

has_started() {
	grep -qs "($1)" /proc/[0-9]*/stat
}

test_a_stopped_sender_cannot_hide_its_arrivals() {
	workload '[late]' 'rate = 100/s'
	start run evsched run w.ini -d 1s -f json
	await has_started late
	sender=$(awk '$2 == "(late)" { print $1 }' /proc/[0-9]*/stat)
	sleep 0.1
	kill -STOP "$sender"
	sleep 0.3
	kill -CONT "$sender"
	ended run
	holds run.out '.labels.late | .ran == 100 and .wait.max_ns > 290e6 and .wait.p90_ns > 190e6'
	has run.err 'the sender of \[late\] was .* late on average'
}

test_work_is_cpu_time_and_fifo_keeps_the_frames_that_a_hog_takes() {
	cp "$examples/hog.ini" w.ini
	measure -d 200ms --sweep loop:ui.sched=other,fifo
	holds out '.sweep.points | .[0].labels.animate.run.mean_ns > 12e6 and
		.[0].loops.ui.missed_frames > 2 and
		.[1].labels.animate.run.max_ns < 6.3e6 and .[1].loops.ui.missed_frames == 0'
}
