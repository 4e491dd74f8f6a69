# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2054,SC2034
# The machine. Part of tests/vm/run, whose options it reads.

guest_pid=

# /dev/kvm can open on a CPU that cannot virtualise, and the guest then hangs.
have_kvm() {
	[ -w /dev/kvm ] && grep -Eqw 'vmx|svm' /proc/cpuinfo
}

stop_guest() {
	[ -z "$guest_pid" ] || kill "$guest_pid" 2>/dev/null || true
}

run_guest() {
	local port qemu=(
		qemu-system-x86_64 -nodefaults -no-user-config -display none -no-reboot
		-machine pc -smp "$cpus" -m "$memory" -serial "file:$tmp/console"
		-kernel "$kernel_dir/vmlinux" -initrd "$tmp/initramfs"
		-device virtio-serial-pci,ioeventfd=off,max_ports=4
	) append=(
		console=ttyS0 loglevel=5 panic=-1 panic_on_warn=1 oops=panic reboot=t acpi=noirq
		tsc=reliable no_timer_check cryptomgr.notests audit=0 ${EVSCHED_VM_APPEND:+"$EVSCHED_VM_APPEND"}
	)

	if $count; then
		qemu+=(-accel tcg -icount shift=0,sleep=off)
	elif have_kvm; then
		qemu+=(-accel kvm -cpu host)
	else
		qemu+=(-accel tcg,thread=multi)
	fi
	# A port backed by a file never blocks, so the guest's last write is there when it stops.
	for port in stdout stderr files; do
		: >"$tmp/$port"
		qemu+=(-chardev "file,id=$port,path=$tmp/$port,append=on")
		qemu+=(-device "virtserialport,chardev=$port")
	done
	: >"$tmp/console"

	timeout --foreground -k 5 "$limit" "${qemu[@]}" -append "${append[*]}" \
		</dev/null 2>"$tmp/qemu" &
	guest_pid=$!
	tail -c +1 -f -s 0.05 --pid "$guest_pid" "$tmp/stdout" &
	tail -c +1 -f -s 0.05 --pid "$guest_pid" "$tmp/stderr" >&2 &
	qemu_status=0
	wait "$guest_pid" || qemu_status=$?
	guest_pid=
	wait
	cat "$tmp/qemu" >>"$tmp/console"
}
