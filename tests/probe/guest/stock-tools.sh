# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf and trace-cmd each see all five tracepoints of a private loop, with no set-up.

stock_tool_saw_the_loop() {
	local event
	for event in post start end; do
		has out "evsched_$event:.*label=.?click"
	done
	has out 'evsched_cancel:.*label=.?never'
	has out 'evsched_frame:'
	lacks out 'FAILED TO PARSE|UNKNOWN'
}

workload=(evsched submit --clock virtual -d 50ms -o /dev/null task:click 'frame:draw'
	'task:beat,every=20ms' 'task:never,after=1h')

test_trace_cmd_reads_the_tracepoints() {
	expect 0 trace-cmd record -b 64 -e evsched "${workload[@]}"
	expect 0 trace-cmd report
	stock_tool_saw_the_loop
}

test_perf_reads_the_tracepoints() {
	expect 0 perf record -B -N --no-bpf-event -e 'evsched:*' "${workload[@]}"
	expect 0 perf script
	stock_tool_saw_the_loop
}
