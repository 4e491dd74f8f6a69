# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154,SC2034
# What cannot be attached to, and targets that are hostile or hidden.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"

test_a_target_that_does_not_exist() {
	for command in why latency trace; do
		refuses 2 'there is no process with pid 99999' evsched $command --pid 99999
		refuses 2 "there is no cgroup '/tmp'" evsched $command --cgroup /tmp
	done
}

test_a_process_without_a_loop() {
	start server sleep 1000
	refuses 2 'sleep \(pid [0-9]+\) has no event loop' evsched why --pid "${pid_of[server]}" -d 1s
}

test_a_process_that_waits_only_in_io_uring() {
	start server plain uring $port
	await listening
	start victim client send $port "$ping"
	refuses 2 'waits only in io_uring' evsched latency --pid "${pid_of[server]}" -d 1s
}

test_it_needs_root() {
	refuses 3 'cannot attach to .*: no permission' as-user member evsched why --pid 1
	has err sudo
}

# The kernel's description of itself, with one function renamed.
test_a_kernel_that_lacks_a_hook() {
	/usr/bin/sed 's/do_epoll_wait/do_other_wait/' /sys/kernel/btf/vmlinux >btf
	mount -o bind btf /sys/kernel/btf/vmlinux
	evsched check >checked || true
	evsched why --pid 1 2>said || echo $? >status
	umount /sys/kernel/btf/vmlinux
	same "$(<status)" 3
	has said 'this kernel lacks a hook: do_epoll_wait$'
	has checked '^note +attach .*lacks a hook: do_epoll_wait'
	has checked '^ok +causes'
}

test_a_target_that_exits_in_a_stall_leaves_a_whole_result() {
	server plain epoll $port
	attach trace trace -o t
	client ask $port 'exit 200;' || true
	ended trace
	expect 0 evsched why t -f json
	holds out "$attach_jq"' .complete and (.turns[0] | share(under("planted_exit")) > 0.9)'
}

test_names_stay_text() {
	cp "$top/build/tests/probe/servers/plain" $'=a\e[31m"b'
	server $'./=a\e[31m"b' epoll $port
	attach trace trace -o t
	stall spin 'hostile 200;'
	interrupt trace
	lacks trace.err $'\e'
	evsched why t >text
	has text 'in =1\+1\\x1b\[31m<b id=own> < plant'
	for format in text json chrome html 'text --events' 'jsonl --events'; do
		# shellcheck disable=SC2086
		expect 0 evsched report t -f $format
		lacks out $'\e'
		[[ $format = text* ]] || lacks out '<b id=own>'
	done
}

# in_container COMMAND...: with its own pids, mounts and /tmp.
in_container() {
	server "$(command -v unshare)" --pid --fork --kill-child --mount-proc \
		sh -c 'mount -t tmpfs tmp /tmp && exec "$@"' sh "$@"
}

test_a_container_has_its_own_perf_map() {
	in_container plain epoll $port
	watch
	stall generated 'generated 300;'
	interrupt why
	blamed generated cpu 'jit:hot loop'
}

# A link in the target's /tmp would lead, if it were followed from outside, to a map that fits.
test_no_link_is_followed_out_of_the_targets_root() {
	for high in $(seq 32512 32767); do
		printf '%x00000000 ffffffff secret\n' "$high"
	done >/run/outside.map
	in_container sh -c "mount -t tmpfs run /run && ln -s /run/outside.map /tmp/perf-1.map &&
		mount -o remount,ro /run && exec plain epoll $port"
	watch
	stall generated 'generated 300;'
	interrupt why
	blamed generated cpu '(unknown code)'
	lacks why.out secret
}

test_from_inside_a_container() {
	cat >inside <<-END
		plain epoll $port &
		exec evsched why --pid \$! -d 3s -f json
	END
	start why "$(command -v unshare)" --pid --fork --mount-proc --time --monotonic 86400 sh inside
	await has why.err 'attached to .* \(pid 2\)'
	stall sleep 'sleep 500;'
	ended why
	blamed sleep asleep planted_sleep
	holds why.out --argjson now "$EPOCHSECONDS" '.items[0] | .pid == 2 and
		($now - .unix_ms / 1000 | . > 0 and . < 30)'
}

test_lost_samples_are_counted() {
	server plain busy $port
	attach latency latency -f json
	kill -STOP "${pid_of[latency]}"
	sleep 1.5
	kill -CONT "${pid_of[latency]}"
	interrupt latency 4
	has latency.err 'events were lost'
	holds latency.out '.lost > 1000'
}

# Nothing can lift this again, so it comes last.
test_zz_kernel_lockdown() {
	mount -t securityfs security /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	server plain epoll $port
	expect 0 evsched why --pid "${pid_of[server]}" -d 100ms
	evsched check >checked || true
	has checked '^ok +attach'
	echo confidentiality >/sys/kernel/security/lockdown
	refuses 3 'kernel lockdown forbids' evsched why --pid "${pid_of[server]}"
	evsched check >checked || true
	lacks checked '^ok +(bpf|causes|attach)'
	has checked '^note +bpf .*lockdown'
}

test_a_failed_recording_keeps_the_older_file() {
	start server sleep 1000
	echo precious >t
	expect 2 evsched trace --pid "${pid_of[server]}" -d 300ms -o t
	has t '^precious$'
	expect 2 evsched why --pid 2
	has err 'is a thread of the kernel'
	expect 2 evsched why absent.trace
	has err 'No such file'
}
