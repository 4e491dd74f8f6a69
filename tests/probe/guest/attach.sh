# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154,SC2034
# Attaching to a program: the part that runs on every kernel.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"

test_the_wait_is_the_clients_and_the_function_is_named() {
	server plain epoll $port
	watch
	stall spin 'spin 300;'
	stall sleep 'sleep 500;'
	stall fresh 'sleep 700;' fresh
	interrupt why
	blamed spin cpu planted_spin
	blamed sleep asleep planted_sleep
	blamed fresh asleep planted_sleep
	explains why.out spin '.label == "read on tcp :8080" and (.peer | test("^127.0.0.1:[0-9]+$")) and
		.parts[0].stack[0:3] == ["planted_spin", "plant", "serve_line"]'
	explains why.out sleep '.parts[0].syscall == "clock_nanosleep"'
	holds why.out 'any(.items[]; .label == "accept on tcp :8080" and .wait_ns > 640e6)'
}

# The files become ready 100, 200, 300 and 400 ms into a stall of a second.
test_pipes_eventfds_udp_and_timerfds_wait_too() {
	start server plain files $port
	await listening
	watch
	client ask $port "$ping" >/dev/null
	interrupt why
	holds why.out '[.items[] | { key: .label, value: (.wait_ns / 1e7 | round) }] | from_entries |
		.["read on pipe"] == 90 and .["read on eventfd"] == 80 and
		.["read on udp :5353"] == 70 and .["read on timerfd"] == 60'
}

test_a_unix_socket_in_a_poll_loop() {
	port=/tmp/shop.sock
	server plain poll $port
	watch
	stall sleep 'sleep 500;'
	stall fresh 'sleep 700;' fresh
	interrupt why
	blamed sleep asleep planted_sleep
	blamed fresh asleep planted_sleep
	explains why.out sleep '.label == "read on unix /tmp/shop.sock" and (.peer | test("^pid [0-9]+$"))'
}

test_a_program_that_hangs_already_is_explained_at_once() {
	server plain epoll $port
	start blocker client send $port 'sleep 3600000;'
	sleep 1
	start victim client send $port "$ping"
	sleep 2
	expect 0 timeout 20 evsched why --pid "${pid_of[server]}" -d 1h -f json
	holds out "$attach_jq"' .hung and .turns[0].state == "running" and .turns[0].spent_ns > 3e9 and
		(.turns[0] | share(.cause == "asleep" and under("planted_sleep")) > 0.99) and
		(.items[0] | .label == "accept on tcp :8080" and .state == "waiting" and .approximate and
			.wait_ns > 2e9 and share(under("planted_sleep")) > 0.99)'
}

test_a_recording_is_an_ordinary_trace() {
	server plain epoll $port
	attach trace trace --stop-if 'wait>200ms' -o t
	stall short 'sleep 100;'
	stall spin 'spin 300;'
	ended trace
	has trace.err "'wait>200ms' held for item"
	kill "${pid_of[server]}"
	expect 0 as-user outsider evsched why t -f json
	explains out spin 'share(under("planted_spin")) > 0.9'
	expect 0 evsched why t
	has out '^read on tcp :8080 from 127.0.0.1:[0-9]+ waited 2[45][0-9]ms, at [0-9:]{8}\.[0-9]{3}$'
	has out "behind one turn of plain \(pid ${pid_of[server]}\)$"
	has out '%  on the CPU in planted_spin < plant < serve_line'
	for format in text order json jsonl csv chrome html; do
		expect 0 evsched report t -f $format
		has out 'read on tcp :8080'
	done
	expect 0 evsched report t -f json
	holds out '.complete and .queues.turn.run.max_ns > 299e6 and
		(.labels[] | select(.label == "accept on tcp :8080").wait.count) == 4'
}

test_latency_counts_each_request_by_port() {
	server plain select $port
	attach latency latency -f json
	client load $port "$ping" 10 9 >/dev/null
	stall sleep 'sleep 500;'
	sleep 0.1
	interrupt latency
	# The ends of the twelve connections are read too.
	holds latency.out --argjson ns "$(<"sleep")" '.engine == "attached" and .lost == 0 and
		(.labels | keys) == ["accept on tcp :8080", "read on tcp :8080"] and
		.labels["accept on tcp :8080"].wait.count == 12 and
		(.labels["read on tcp :8080"].wait | .count == 100 + 22 + 12 and .p50_ns < 1e6 and
			(.max_ns - $ns | fabs) < 0.02 * $ns) and .queues.turn.run.max_ns > 500e6'
}
