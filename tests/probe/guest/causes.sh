# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Each cause is planted for a known time, in a loop of the module and in an attached program. It must
# be named for that time within 5%, and no other cause may have 5% of the wait.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"
insmod /evsched.ko

begin() {
	if [ "$1" = module ]; then
		start server module ui
		await has server.err 'serving loop'
		start why evsched why ui victim -d 1h -f json
		await has why.err watching
	else
		server plain epoll $port
		watch
	fi
}

# plant KIND LINE
plant() {
	if [ "$1" = module ]; then
		evsched submit --to ui --wait "task:$2" task:after >ids
	else
		client ask $port "$2;" >/dev/null
	fi
}

# Leaves the explanation in the file "told".
conclude() {
	interrupt why
	kill -KILL "${pid_of[server]}"
	ended server 137
	jq '.turns[0] // .items[0]' -c why.out >told
}

# named NANOSECONDS FILTER [ALLOWED]: ALLOWED picks out the other parts that belong to the plant.
named() {
	holds told --argjson ns "$1" "$attach_jq"' (.wait_ns // .spent_ns) as $all | .unix_ms > 0 and
		(share('"$2"') * $all - $ns | fabs) <= 0.05 * $ns and
		share(('"$2"') or ('"${3-false}"') | not) < 0.05'
}

# in_both WORD FILTER
in_both() {
	for kind in module attached; do
		begin $kind
		plant $kind "$1 300"
		conclude
		named 300e6 "$2"
	done
}

test_a_function_on_the_cpu() {
	in_both spin '.cause == "cpu" and under("planted_spin")'
}

test_a_sleep_on_a_socket() {
	in_both query '.cause == "asleep" and .syscall == "poll" and .file == "tcp to 127.0.0.1:5432"'
}

test_the_holder_of_a_mutex() {
	in_both lock '.syscall == "futex" and .waker.comm == "lock-holder" and under("planted_lock")'
}

test_minor_faults() {
	in_both touch '.cause == "fault" and .kind == "minor" and under("planted_touch")'
}

test_a_major_fault() {
	in_both fetch '.cause == "fault" and .kind == "major" and under("planted_fetch")'
}

test_stopped() {
	in_both stop '.cause == "stopped"'
}

test_interrupts() {
	insmod "$top/build/tests/interrupts/6.12/interrupts.ko"
	in_both hard '.cause == "irq" and .kind == "hard" and .name == "irq work"'
	in_both soft '.cause == "irq" and .kind == "soft"'
	# A sample has no name if the kernel cannot unwind its own stack there.
	holds told "$attach_jq"' share(.name == "TASKLET") > 0.75'
}

test_a_deadline_budget() {
	in_both deadline '.cause == "throttled" and .kind == "deadline"'
}

start_hog() {
	start hog chrt -i 0 md5sum /dev/zero
}

test_a_cgroups_quota_beside_a_hog() {
	local group=/sys/fs/cgroup/shop
	echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
	for kind in module attached; do
		mkdir $group
		echo '20000 100000' >$group/cpu.max
		begin $kind
		echo "${pid_of[server]}" >$group/cgroup.procs
		start_hog
		plant $kind 'spin 500'
		kill "${pid_of[hog]}"
		usec=$(awk '/^throttled_usec/ { print $2 }' $group/cpu.stat)
		conclude
		rmdir $group
		named "${usec}e3" '.cause == "throttled" and .cgroup == "/shop"' '.cause == "cpu"'
	done
}

test_the_limit_on_real_time_tasks() {
	for kind in module attached; do
		begin $kind
		chrt -f -p 1 "${pid_of[server]}"
		start_hog
		plant $kind 'spin 2500'
		kill "${pid_of[hog]}"
		# The second figure is the time that it was runnable and did not run.
		read -r _ ns _ <"/proc/${pid_of[server]}/schedstat"
		conclude
		named "$ns" '.cause == "throttled" and .kind == "rt"' '.cause == "cpu"'
	done
}

test_a_build_of_brief_processes() {
	mkdir /sys/fs/cgroup/build
	for i in {1..40}; do
		ln -s "$(command -v jq)" "cc$i"
	done
	for kind in module attached; do
		begin $kind
		renice -n 19 -p "${pid_of[server]}" >/dev/null
		start build sh -c 'echo $$ >/sys/fs/cgroup/build/cgroup.procs
			while :; do for cc in ./cc*; do $cc --version; done; done'
		plant $kind 'spin 600'
		kill "${pid_of[build]}"
		conclude
		holds told "$attach_jq"' share(.cause == "preempted" and .cgroup == "/build") > 0.9 and
			any(.parts[]; .commands > 20)'
	done
}

test_other_loops_stay_unobserved() {
	start calm module calm
	await has calm.err 'serving loop'
	begin module
	expect 0 evsched stat -f json
	holds out '[.loops[] | [.name, .observed]] == [["calm", false], ["ui", true]]'
}
