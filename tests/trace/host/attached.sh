# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Exact answers about an attached program, and about stacks, from traces whose every time is known.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"

export TZ=UTC

test_a_wait_in_words() {
	attached t
	expect 0 evsched why t
	sed 's/ at 2027-01-01 / at /' out | diff -u - <(
		cat <<-END
			read on tcp :80 from [::1]:2 waited 190ms, at 00:00:00.010
			    190ms 100.0%  behind one turn of node (pid 812)
			       90.0ms  47.4%  on the CPU in priceBasket < checkout (shop.js)
			       50.0ms  26.3%  asleep in futex(), woken by gc (pid 812, thread 813), in lock < priceBasket < checkout (shop.js)
			       30.0ms  15.8%  preempted by cc1 (pid 300)
			       20.0ms  10.5%  throttled by cpu.max of cgroup /shop

			a turn of node (pid 812) took 199ms and made its next timer about 180ms late (an estimate), at 00:00:00.001
		END
	)
}

test_waits_and_turns_in_json() {
	attached t
	expect 0 evsched why t -n 9 -f json
	holds out '[.items[] | [.label, .wait_ns / 1e6, .state]] == [["read on tcp :80", 190, "started"],
		["accept on tcp :80", 10, "waiting"], ["read on tcp :80", 1, "started"]] and
		.items[0].unix_ms == 1798761600010 and .items[2].parts[0].cause == "wakeup"'
	holds out '.items[0].parts[0] | .stack == ["priceBasket", "checkout", "emit"] and .samples == 2 and
		.sources == ["/srv/shop.js", "/srv/shop.js", "node:events"]'
	holds out '[.turns[] | [.spent_ns / 1e6, .state, .timer_late_estimate_ns]] ==
		[[199, "ended", 180e6], [50, "running", null]]'
}

# files MILLISECONDS: an eventfd waits for 100 ms, and a request for the end of that time.
files() {
	{
		echo "loop 1000ms flags=0x1000 label=node"
		echo "turn 1000ms due=1000ms id=1 flags=0x1000"
		callback 1000 1100 1100 2 parent=1 flags=0x1004 label=read on eventfd
		callback $((1100 - $1)) 1100 1100 3 parent=1 flags=0x1014 label=read on tcp :80
	} | "$craft" t
	expect 0 evsched why t -f json
}

test_a_request_comes_before_the_runtimes_own_files() {
	files 20
	holds out '.items[0].label == "read on tcp :80"'
	files 2
	holds out '.items[0].label == "read on eventfd"'
}

test_turns_show_in_each_format() {
	attached t
	expect 0 evsched report t
	has out '^The loop of node \(pid 812\), attached$'
	has out '2 reads and accepts in 2 turns, busy 99.2%, 1 left waiting$'
	has out '^turn +2 .* 198ms +248ms$'
	expect 0 evsched report t -f csv
	has out '^turn,7,1,,,,,812,1001000000,1002000000,1000000,198000000,,$'
	expect 0 evsched report t -f chrome
	holds out '[.traceEvents[] | select(.cat == "turn") | [.ts, .dur]] == [[2000, 198000], [200000, 50000]]'
}

test_a_saved_trace_of_version_2_still_opens() {
	attached t
	expect 0 evsched report t --events -f jsonl -o wanted
	expect 0 evsched report "$top/tests/trace/version-2.trace" --events -f jsonl
	diff -u wanted out
	holds out -s 'length == 17 and .[6].stack[0] == "lock" and .[6].syscall == "futex"'
}

# sampled STACK...: a victim waits 100 ms for a callback, and each stack is as many samples of it.
sampled() {
	local time=1000000 step=$((100000 / $#)) stack
	{
		begin
		echo "sched 1000ms"
		echo "start 1000ms due=1000ms id=1 label=blocker"
		for stack; do
			echo "sample $((time += step))us value=${step}us kind=cpu stack=$stack"
		done
		echo "end 1100ms value=100ms due=1000ms id=1 label=blocker"
		callback 1000 1100 1101 2 label=victim
	} | "$craft" t
	expect 0 evsched why t -f json
	jq -c '.items[0].parts | map([.ns / 1e6, (.stack | join(" "))])' out >parts
}

test_rare_functions_count_for_their_caller() {
	sampled helper{1..10},hot,main hot,main{,,,,} other,main{,,,,}
	same "$(<parts)" '[[75,"hot main"],[25,"other main"]]'
}

test_a_scripts_function_keeps_what_its_runtime_does_for_it() {
	sampled now,hot@a.js{,} hot@a.js{,,}
	same "$(<parts)" '[[100,"hot"]]'
	sampled parse,hot@a.js{,,,} hot@a.js
	same "$(<parts)" '[[80,"parse hot"],[20,"hot"]]'
}

test_the_depth_of_a_recursion_does_not_matter() {
	sampled fib,main fib,fib,main fib,fib,fib,fib,main a,b,a,b,main a,b,a,b,a,b,a,b,main
	same "$(<parts)" '[[60,"fib main"],[40,"a b a b main"]]'
}

test_thousands_of_different_stacks_add_up() {
	sampled leaf{1..2500},middle{1,2},main
	same "$(jq -c sort parts)" '[[50,"middle1 main"],[50,"middle2 main"]]'
}

test_a_long_name_comes_back_whole() {
	local name
	name=$(printf 'long%.0s' {1..60})
	sampled "$name"
	same "$(<parts)" "[[100,\"$name\"]]"
}
