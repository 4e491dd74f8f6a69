# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154,SC2034
# Debian's own servers, unmodified, each in a root of its own.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"

test_node() {
	node_stalls node
}

test_python_3_11() {
	python_stalls python3.11
}

test_python_3_13() {
	python_stalls python3.13
}

test_node_that_hangs_already() {
	served node /usr/bin/node /shop.js $port
	start blocker client send $port 'sleep 3600000;'
	sleep 2
	expect 0 timeout 20 evsched why --pid "${pid_of[server]}" -d 1h
	has out '^The loop hangs'
	has out 'asleep in futex\(\), in .*awaitStock < reserve < route \(shop.js\)'
}

test_node_that_dies_as_its_stall_ends() {
	served node /usr/bin/node /shop.js $port
	watch
	client ask $port 'exit 300;' || true
	ended why
	holds why.out "$attach_jq"' .complete and (.turns[0] | share(under("awaitStock")) > 0.8)'
}

test_redis() {
	ping='PING;'
	served redis /usr/bin/redis-server --port $port --bind 127.0.0.1 --save '' \
		--enable-debug-command yes
	watch
	stall spin 'DEBUG POPULATE 200000;'
	stall sleep 'DEBUG SLEEP 0.5;'
	interrupt why
	explains why.out spin 'share(.cause != "asleep" and under("debugCommand")) >= 0.9'
	blamed sleep asleep debugCommand
}

# Both of the client's connections must reach the same worker, so the other is stopped meanwhile.
# A worker opens its file of passwords for each request, and this one is a pipe.
test_nginx_with_two_workers() {
	local workers worker
	ping='GET / HTTP/1.1;Host: a;;'
	mkdir -p /srv/nginx/etc
	cp /etc/passwd /etc/group /srv/nginx/etc/
	mkfifo /srv/nginx/tmp/users
	trap 'killall -9 nginx; clean_up' EXIT
	served nginx /usr/sbin/nginx -e stderr -c /nginx.conf
	sleep 1
	read -ra workers <"/proc/${pid_of[server]}/task/${pid_of[server]}/children" || true
	same ${#workers[@]} 2
	for worker in 0 1; do
		watch
		kill -STOP "${workers[1 - worker]}"
		stall spin 'GET /spin?aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab HTTP/1.1;Host: a;;'
		(sleep 0.7 && : >/srv/nginx/tmp/users) &
		stall sleep 'GET /sleep HTTP/1.1;Host: a;Authorization: Basic YTpi;;'
		interrupt why
		kill -CONT "${workers[1 - worker]}"
		blamed spin cpu ngx_http_regex_exec
		blamed sleep asleep ngx_http_core_access_phase
		explains why.out sleep ".pid == ${workers[worker]} and .parts[0].syscall == \"openat\""
	done
}

# libuv keeps a byte in a pipe of its own, which no loop waits for.
test_a_node_that_hangs_already_has_no_false_wait() {
	served node /usr/bin/node /shop.js $port
	start blocker client send $port 'sleep 3600000;'
	sleep 1.1
	expect 0 evsched why --pid "${pid_of[server]}" -n 10 -f json
	holds out "$attach_jq"' .hung and .items == [] and (.turns[0] | share(under("awaitStock")) > 0.9)'
}
