# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2054,SC2034
# The machine. Part of tests/vm/run, whose options it reads.

guest_pid=
feeder_pid=

# /dev/kvm can open on a CPU that cannot virtualise, and the guest then hangs.
have_kvm() {
	[ -w /dev/kvm ] && grep -Eqw 'vmx|svm' /proc/cpuinfo
}

stop_guest() {
	kill ${guest_pid:+"$guest_pid"} ${feeder_pid:+"$feeder_pid"} 2>/dev/null || true
	feeder_pid=
}

describe_machine() {
	local port

	# Without acpi=noirq, routing one interrupt takes the debug kernel half a minute.
	machine=(
		qemu-system-x86_64 -nodefaults -no-user-config -display none -no-reboot
		-machine pc -smp "$cpus" -m "$memory" -kernel "$kernel_dir/vmlinux"
		-append "console=ttyS0 loglevel=5 panic=-1 panic_on_warn=1 oops=panic reboot=t \
			tsc=reliable no_timer_check acpi=noirq cryptomgr.notests"
		-device virtio-serial-pci,ioeventfd=off,max_ports=5 -global migration.store-global-state=off
	)
	if $count; then
		machine+=(-accel tcg -icount shift=0,sleep=off)
	elif have_kvm; then
		machine+=(-accel kvm -cpu host)
	else
		# With a thread for each CPU, QEMU can keep its translation of a breakpoint that the
		# other CPU's code patching has removed. Switching a tracepoint then crashes the guest.
		machine+=(-accel tcg,thread=single)
	fi

	# A port backed by a file never blocks, so the guest's last write is there when it stops.
	ports=(-serial "file:$tmp/console")
	for port in stdout stderr files; do
		: >"$tmp/$port"
		ports+=(-chardev "file,id=$port,path=$tmp/$port,append=on")
		ports+=(-device "virtserialport,chardev=$port")
	done
	mkfifo "$tmp"/job.{in,out}
	ports+=(-chardev "pipe,id=job,path=$tmp/job" -device virtserialport,chardev=job)
	: >"$tmp/console"
}

# Talks to QEMU's monitor. It ends early, by a broken pipe, if QEMU does.
save_when_booted() {
	until grep -aq '^evsched-guest: booted' "$tmp/console"; do
		echo
		sleep 0.1
	done
	echo 'migrate_set_parameter max-bandwidth 100G'
	echo stop
	echo 'migrate "exec:cat >state"'
	echo quit
}

boot() {
	local status=0

	make_initramfs
	save_when_booted | timeout --foreground -k 5 600 "${machine[@]}" "${ports[@]}" \
		-initrd "$tmp/initramfs" -monitor stdio >/dev/null || status=$?
	check_console
	[[ $status = 0 && -s state ]] || fail_with_console "the guest ($kernel) did not boot"
	cp "$tmp/initramfs" .
}

# A saved machine suits only the same QEMU and, as its clock is calibrated, the same processor.
boot_once() {
	local key

	key=$({
		echo "${machine[*]}"
		stat -Lc %Y "$(type -P "${machine[0]}")" "$kernel_dir/vmlinux"
		grep -m1 '^model name' /proc/cpuinfo
		cat "$top"/tests/vm/boot/*
	} | sha256sum)
	booted=$cache/booted/$kernel-${key:0:12}
	cached "$booted" boot
}

run_guest() {
	! $parallel || machine=("${machine[@]/#tcg,thread=single/tcg,thread=multi}")
	timeout --foreground -k 5 "$limit" "${machine[@]}" "${ports[@]}" -initrd "$booted/initramfs" \
		-incoming fd:3 3<"$booted/state" </dev/null 2>"$tmp/qemu" &
	guest_pid=$!
	tail -c +1 -f -s 0.05 --pid "$guest_pid" "$tmp/stdout" &
	tail -c +1 -f -s 0.05 --pid "$guest_pid" "$tmp/stderr" >&2 &
	cat "$tmp/job" 1<>"$tmp/job.in" &
	feeder_pid=$!
	qemu_status=0
	wait "$guest_pid" || qemu_status=$?
	guest_pid=
	stop_guest
	wait
	cat "$tmp/qemu" >>"$tmp/console"
}
