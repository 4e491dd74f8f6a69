# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154,SC2034
# Attaching to each kind of loop, process and stack.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"

test_glib() {
	server glib $port
	both_stalls planted_spin planted_sleep
	explains why.out spin '.parts[0] | under("g_main_context_dispatch")'
}

test_sd_event() {
	server sd-event $port
	both_stalls planted_spin planted_sleep
	explains why.out spin '.parts[0] | under("sd_event_loop")'
}

test_select() {
	server plain select $port
	both_stalls planted_spin planted_sleep
}

test_a_pool_stalls_only_when_no_thread_is_free() {
	server plain pool $port
	watch
	stall free 'sleep 2000;'
	interrupt why
	quiet why.out 20

	watch
	start first client send $port 'sleep 5000;'
	start second client send $port 'sleep 5000;'
	sleep 0.2
	stall sleep 'sleep 500;'
	interrupt why
	blamed sleep asleep planted_sleep
	holds why.out '.turns[0].spent_ns < 510e6'
}

test_a_wait_inside_a_callback_is_a_stall() {
	for kind in epoll poll; do
		server plain $kind $port
		watch
		stall query 'query 300;'
		[ $kind = poll ] || stall inner 'inner 500;'
		interrupt why
		kill "${pid_of[server]}"
		ended server 143
		blamed query asleep planted_query
		explains why.out query '.parts[0] | .syscall == "poll" and .file == "tcp to 127.0.0.1:5432"'
		[ $kind = poll ] || blamed inner asleep planted_inner_loop
	done
}

test_functions_are_told_apart_and_demangled() {
	server plain epoll $port
	watch
	stall both 'both 450;'
	stall cxx 'cxx 150;'
	stall rust 'rust 200;'
	stall generated 'generated 250;'
	stall naps 'naps 600;'
	interrupt why
	# The victim comes 50 ms into the 336 of the first function.
	explains why.out both '(share(under("planted_spin")) - 286 / 398 | fabs) < 0.05 and
		(share(under("planted_second_spin")) - 112 / 398 | fabs) < 0.05'
	blamed cxx cpu shop::Basket::price
	blamed rust cpu shop::basket::price
	blamed generated cpu 'jit:hot loop'
	blamed naps asleep planted_naps
}

test_a_function_without_a_name_is_its_object_and_offset() {
	local address
	address=$(<"$top/build/tests/probe/servers/stripped.spin")
	cp "$top/build/tests/probe/servers/stripped" .
	server ./stripped epoll $port
	rm stripped
	watch
	stall spin 'spin 300;'
	interrupt why
	blamed spin cpu "stripped+0x$address"
}

test_a_long_turn_without_a_waiting_file() {
	server plain timer $port
	watch
	client ask $port 'spin 500;' >/dev/null
	interrupt why
	# The wait that the request ended had begun a moment before, with 200 ms to go.
	holds why.out "$attach_jq"' all(.items[]; .wait_ns < 20e6) and (.turns[0] |
		(.spent_ns - 500e6 | fabs) < 10e6 and share(under("planted_spin")) > 0.9 and
		(.timer_late_estimate_ns - 300e6 | fabs) < 10e6)'
	attach why why -d 1h
	client ask $port 'sleep 500;' >/dev/null
	interrupt why
	head -n 1 why.out >first
	has first '^a turn of plain .* took 50.ms and made its next timer about 30.ms late \(an estimate\)'
}

test_a_program_that_spins_already() {
	for command in 'plain epoll' glib; do
		# shellcheck disable=SC2086
		server $command $port
		start blocker client send $port 'spin 3600000;'
		sleep 0.1
		expect 0 timeout 20 evsched why --pid "${pid_of[server]}" -d 1h
		has out '^The loop hangs: thread [0-9]+ of pid [0-9]+ has not waited for at least'
		has out '%  on the CPU in planted_spin < plant'
		kill "${pid_of[server]}"
		ended server 143
		kill "${pid_of[blocker]}"
	done
}

test_a_hang_in_a_thread_that_nothing_points_to() {
	for kind in second joined; do
		server plain $kind $port
		start blocker client send $port 'sleep 3600000;'
		sleep 0.1
		start victim client send $port "$ping"
		expect 0 evsched why --pid "${pid_of[server]}" -d 1s
		has out '^accept on tcp :8080 waited at least 1.* and still waits'
		has out '100.0%  unattributed: no thread comes back to its epoll'
		lacks out 'turn of'
		expect 0 timeout 20 evsched trace --pid "${pid_of[server]}" --stop-if 'wait>1s' -o t
		has err 'held for item'
		kill "${pid_of[server]}" "${pid_of[blocker]}" "${pid_of[victim]}" || true
		ended server 143
	done
}

test_a_turn_names_its_thread() {
	server plain second $port
	attach why why -d 1h
	stall sleep 'sleep 500;'
	interrupt why
	has why.out 'behind one turn of plain \(pid [0-9]+, thread [0-9]+\)'
}

test_a_request_that_waits_as_the_program_dies() {
	server plain epoll $port
	watch
	start blocker client send $port 'exit 500;'
	sleep 0.1
	start victim client send $port "$ping"
	ended why
	holds why.out "$attach_jq"' .items[0] | .state == "dropped" and .label == "accept on tcp :8080" and
		(.wait_ns - 390e6 | fabs) < 15e6 and share(under("planted_exit")) > 0.95'
}

test_a_hang_stops_a_flight_recorder() {
	server plain epoll $port
	attach trace trace --stop-if 'wait>300ms' --keep 64KiB -o t
	client load $port "$ping" 2 3000 >/dev/null
	start blocker client send $port 'sleep 3600000;'
	sleep 0.1
	start victim client send $port "$ping"
	ended trace
	expect 0 evsched why t -f json
	holds out "$attach_jq"' .items[0] | .state == "waiting" and share(under("planted_sleep")) > 0.99'
	expect 0 evsched report t --events -f jsonl
	holds out -s '.[0] | .type == "loop" and .name == "plain" and (.flags | index("cut"))'
}

test_children_that_come_later_and_outlive_their_parent() {
	mkfifo go
	start server sh -c "read -r _ <go; plain epoll $port & sleep 0.5"
	watch
	echo >go
	await listening
	ended server
	stall sleep 'sleep 500;'
	client ask $port 'exit 100;' || true
	ended why
	has why.err 'has exited'
	blamed sleep asleep planted_sleep
}

test_a_cgroup_and_those_who_join_and_leave_it() {
	local group=/sys/fs/cgroup/shop
	mkdir -p $group/worker
	server plain epoll $port
	start why evsched why --cgroup /shop -d 1h -n 100 -f json
	await has why.err 'attached to cgroup /shop'
	stall before 'sleep 900;'
	echo "${pid_of[server]}" >$group/worker/cgroup.procs
	sleep 0.1
	stall sleep 'sleep 500;'
	echo "${pid_of[server]}" >/sys/fs/cgroup/cgroup.procs
	sleep 0.1
	stall after 'sleep 900;'
	rmdir $group/worker $group
	ended why
	blamed sleep asleep planted_sleep
	holds why.out '.items[0].wait_ns < 500e6 and .turns[0].spent_ns < 600e6'
}

# A library's unwind tables and symbols are read when a sample first lands in it, which may be at
# any time. That happens once, while a leak would show in each of the two long loads.
test_memory_stays_flat() {
	local sizes=() rounds
	server plain epoll $port
	attach trace trace --stop-if 'wait>1h' --keep 64KiB -o t
	for rounds in 3 15 15; do
		for ((i = 0; i < rounds; i++)); do
			client load $port "$ping" 100 10 >/dev/null
			client ask $port 'both 12;' >/dev/null
			client ask $port 'sleep 5;' >/dev/null
		done
		sleep 0.2
		sizes+=("$(awk '/^RssAnon/ { print $2 }' "/proc/${pid_of[trace]}/status")")
	done
	interrupt trace
	((sizes[1] - sizes[0] < 128 || sizes[2] - sizes[1] < 128)) || die "it grew: ${sizes[*]} KiB"
}

test_live_events() {
	server plain epoll $port
	attach text trace
	attach jsonl trace -f jsonl
	stall sleep 'sleep 500;'
	interrupt text
	interrupt jsonl
	has text.out '^# loop 1 is plain \(pid [0-9]+\)$'
	has text.out 'task +read on tcp :8080 +[0-9]+ +[0-9]+ +45.ms'
	has text.out '^# .* asleep for 500ms: asleep in clock_nanosleep\(\), in .*planted_sleep'
	holds jsonl.out -s 'any(.type == "start" and .wait_ns > 440e6 and (.peer | startswith("127."))) and
		any(.type == "turn-end" and .run_ns > 500e6) and .[0].engine == "attached"'
}
