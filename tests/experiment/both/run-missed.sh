# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Missed vsyncs and beats, on the virtual clock, where the answers are exact.

test_frames_that_overrun() {
	cat >w.ini <<-END
		[global]
		duration = 1s
		clock = virtual
		frame-rate = 100/s
		paint = 1ms
		[draw]
		kind = frame
		rate = 10/s
		work = 25ms
	END
	expect 0 evsched run w.ini --engine "$engine" -o r.json --record t
	holds r.json '.loops.main | .frames == 10 and .missed_frames == 20 and .frame_time.max_ns == 26002000'
	holds r.json '.labels.draw.missed == 20'
	expect 1 evsched report r.json --fail-if '*.missed>0'
	expect 1 evsched report r.json --fail-if 'main.frame_time.p99>25ms'
	expect 0 evsched report r.json --fail-if 'main.frame_time.p99>27ms'
	expect 0 evsched why t paint -f json
	holds out '.items[0].wait_ns == 0'
}

test_each_missed_beat_waits_from_its_own_due_time() {
	cat >w.ini <<-END
		[global]
		duration = 5900ms
		clock = virtual
		[stall]
		every = 1s
		work = 200ms
		[beat]
		every = 1ms
	END
	expect 0 evsched run w.ini --engine "$engine" -o r.json
	holds r.json '.labels.beat | .wait.count == .ran + .missed and
		(.wait.p99_ns - 189e6 | fabs) < 3e6'
}

test_a_frame_that_never_opens_trips_the_gate() {
	printf '%s\n' '[draw]' 'kind = frame' 'then = draw' '[stall]' 'after = 505ms' 'sleep = 900ms' >w.ini
	expect 1 evsched run w.ini --engine "$engine" --clock virtual -d 1s -o /dev/null \
		--fail-if 'main.frame_time.max>400ms'
}
