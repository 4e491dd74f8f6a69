# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154,SC2034
# No false stall, on two CPUs. An emulated guest on a busy host has real ones of many milliseconds.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"

test_an_idle_server() {
	server plain epoll $port
	start idle client send $port "$ping"
	watch
	sleep 1.5
	client ask $port "$ping" >/dev/null
	interrupt why
	quiet why.out 500
}

# The bytes come 50 ms into the pause, and are read when it is over.
test_a_server_that_holds_back_on_purpose() {
	for kind in epoll busy; do
		server plain $kind $port
		watch
		start paused client send $port 'pause 2000;' 10
		sleep 2.5
		interrupt why
		kill "${pid_of[server]}" "${pid_of[paused]}"
		ended server 143
		quiet why.out 700
	done
}

# The server cannot have kept a request waiting for longer than the client waited for any.
test_a_healthy_server_under_a_thousand_connections() {
	server plain epoll $port
	watch
	attach latency latency -f json
	client flood $port "$ping" 1000 5 >longest
	sleep 0.5
	interrupt latency
	interrupt why
	quiet why.out $(($(<longest) / 1000000 + 500))
	holds latency.out '.lost == 0 and .labels["accept on tcp :8080"].wait.count == 1000 and
		(.labels["read on tcp :8080"].wait.count | . > 6950 and . <= 7000)'
}
