# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# What a run needs the module or root for: processes, policies, CPUs and classes.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

test_both_engines_give_the_same_figures_for_a_seed() {
	local file
	for file in "$examples"/*.ini; do
		cp "$file" w.ini
		simulate -d 300ms --seed 3 && mv out kernel
		simulate -d 300ms --seed 3 --engine user
		holds out --slurpfile kernel kernel '.environment.engine == "user" and
			$kernel[0].environment.engine == "kernel" and
			[.labels, .loops] == [$kernel[0].labels, $kernel[0].loops]'
	done
}

test_a_sweep_of_the_engine_is_not_credited_to_one() {
	workload '[a]'
	simulate --sweep global.engine=kernel,user
	holds out '.environment.engine == "swept" and
		(.sweep.points | map(.workload.global.engine)) == ["kernel", "user"]'
}

test_each_section_has_a_process_unless_it_shares_a_sender_or_asks_for_a_thread() {
	workload '[sender:both]' '[own]' '[a]' 'rate = 9/s' 'count = 1' '[b]' 'rate = 9/s' 'count = 1' \
		'sender = both' '[c]' 'rate = 9/s' 'count = 1' 'sender = both' \
		'[d]' 'rate = 9/s' 'count = 1' 'sender = thread'
	measure -f jsonl
	holds out -s 'map(select(.type == "end") | {(.label): .pid}) | add |
		.b == .c and .d == .own and ([.own, .a, .b] | unique | length) == 3'
}

test_a_policy_orders_its_own_loop_alone() {
	workload '[loop:x]' 'policy = edf' '[loop:y]' \
		'[x-slack]' 'loop = x' 'deadline = 1s' '[x-tight]' 'loop = x' 'deadline = 1ms' \
		'[y-slack]' 'loop = y' 'deadline = 1s' '[y-tight]' 'loop = y' 'deadline = 1ms'
	simulate -f order
	lines_are out 'x-tight x-slack y-slack y-tight'
	simulate -f order --policy edf --set loop:x.policy=default
	lines_are out 'x-slack x-tight y-tight y-slack'
}

test_what_the_machine_does_not_allow_is_status_3() {
	workload '[a]'
	refuses 3 "loop 'main': CPU 900 is absent" evsched run w.ini --set global.cpus=0,900
	refuses 3 'needs root or CAP_SYS_NICE' as-user member evsched run w.ini --set global.sched=fifo
	refuses 3 'root' as-user member evsched run w.ini --policy edf
	refuses 3 'needs the kernel engine' evsched run w.ini --policy edf --engine user
}

test_a_member_of_the_group_can_run_a_workload() {
	workload '[a]' 'rate = 100/s' 'count = 3'
	expect 0 as-user member evsched run w.ini -f json
	holds out '.labels.a.ran == 3 and (.environment | .engine == "kernel" and
		.realtime_senders == false)'
}

# placement NAME: the nice value, real-time priority, class and CPUs of each thread of that name.
placement() {
	local task
	for task in /proc/[0-9]*/task/*; do
		[ "$(cat "$task/comm" 2>/dev/null)" = "$1" ] || continue
		echo "$(cut -d ' ' -f 19,40,41 "$task/stat") $(awk '/^Cpus_allowed_list/ { print $2 }' "$task/status")"
	done
}

placed() {
	same "$(placement "$1" | xargs)" "$2"
}

start_a_crowd() {
	workload '[loop:the-loop]' 'cpus = 1' 'sched = SCHED_FIFO' 'sched-prio = 7' 'named = yes' \
		'[sender:the-sender]' 'cpus = 0' 'sched = batch' 'nice = 3' \
		'[hog:the-hog]' 'count = 2' 'cpus = 0-1' 'sched = idle' 'work = 1ms' 'sleep = 20ms' \
		'[a]' 'rate = 50/s' 'sender = the-sender' '[hasty]' 'rate = 1/s'
	start run evsched run w.ini -d 1h -f json
	await placed the-loop '0 7 1 1'
}

test_loops_senders_and_hogs_get_their_cpus_and_classes() {
	start_a_crowd
	placed the-sender '3 0 3 0'
	placed the-hog '0 0 5 0-1 0 0 5 0-1'
	placed hasty '0 50 1 0-1'
	expect 0 evsched submit --to the-loop --wait task:stranger,payload=1
	interrupt run
	holds run.out '.hogs["the-hog"].cpu_ns > 0 and .environment.realtime_senders and
		.loops["the-loop"].callbacks == .labels.a.ran + .labels.hasty.ran + 1'
	placed the-hog ''
}

test_no_hog_or_sender_outlives_a_killed_run() {
	start_a_crowd
	kill -KILL "${pid_of[run]}"
	ended run 137
	await gone the-hog
	await gone the-sender
}

gone() {
	! grep -qs "($1) [^Z]" /proc/[0-9]*/stat
}

test_a_killed_sender_fails_the_run() {
	workload '[doomed]' 'rate = 50/s'
	start run evsched run w.ini -d 1h -f order
	await has run.out doomed
	kill -KILL "$(awk '$2 == "(doomed)" { print $1 }' /proc/[0-9]*/stat)"
	ended run 1
	has run.err "sender 'doomed' was killed"
}
