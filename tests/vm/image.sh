# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The guest's files. Part of tests/vm/run, whose options it reads.

# Busybox is unpacked, not installed: installing it would rebuild the host's initramfs.
fetch_busybox() {
	unpack "$(debian_suite)" busybox-static
	mkdir -p root/bin
	cp "$(find . -type f -name busybox -perm -u+x -print -quit)" root/bin/
	root/bin/busybox --list | grep -vxE 'busybox|sh' | sed 's|^|root/bin/|' |
		xargs -n1 ln -s busybox
}

add_copies() {
	local work=$1/work path name

	for path in "${copies[@]}"; do
		[ -e "$path" ] || die "--copy $path: no such file"
		if [[ $path == /* || /$path/ == */../* ]]; then
			cp -RLp "$path" "$work/"
		else
			cp -RLp --parents "$path" "$work/"
		fi
	done
	for path in "${copies[@]}"; do
		name=${path##*/}
		[ -e "$work/$name" ] || ln -s "$path" "$work/$name"
	done
}

add_programs() {
	local program path

	for program in dash bash setpriv "${programs[@]}"; do
		path=$(type -P "$program") || die "--with $program: no such program"
		cp -L "$path" "$1/usr/bin/${program##*/}"
	done
	[ -z "$overlay" ] || return 0
	for path in "$top"/build/bin/*; do
		cp -L "$path" "$1/usr/bin/"
	done
	for path in "$top"/build/lib/*.so*; do
		cp -P "$path" "$1/usr/lib/"
	done
}

add_libraries() {
	local path=$1/usr/lib:$1/usr/lib/x86_64-linux-gnu

	{
		find "$1/usr" "$1/work" -type f -perm -u+x -print0 |
			LD_LIBRARY_PATH=$path xargs -0 ldd 2>/dev/null || true
		# The C library loads this one itself, when a thread exits or is cancelled.
		ldconfig -p | sed -n 's/.*libgcc_s.so.1 (libc6,x86-64) => \(.*\)/\t\1 (0x/p'
	} | sed -n 's|^\t\(.* => \)\?\(/.*\) (0x.*|\2|p' | grep -vF -e "$1/" -e "$top/build/" |
		sort -u | xargs -d '\n' cp -Lf --parents -t "$1"
}

archive() {
	(cd "$1" && find . | cpio --quiet -o -H newc -R 0:0)
}

make_initramfs() {
	local busybox

	busybox=$cache/busybox-$(debian_suite)
	cached "$busybox" fetch_busybox
	cp -R "$top/tests/vm/boot" "$tmp/"
	cp -R "$busybox/root/bin" "$kernel_dir/drivers" "$tmp/boot/"
	chmod -R go+rX "$tmp/boot"
	archive "$tmp/boot" >"$tmp/initramfs"
}

make_job() {
	local root=$tmp/root

	mkdir -p "$root"/{bin,srv,usr/bin,usr/lib,work}
	cp -R "$top/tests/vm/guest/." "$root/"
	ln -s ../usr/bin/dash "$root/bin/sh"
	ln -s ../usr/bin/bash "$root/bin/bash"
	ln -s ../../bin/env "$root/usr/bin/env"
	if [ -n "$module" ]; then
		xz -dcf "$module" >"$root/evsched.ko"
	else
		strip -g -o "$root/evsched.ko" "$top/build/kmod/$kernel/evsched.ko"
	fi
	add_programs "$root"
	add_copies "$root"
	add_libraries "$root"
	[ ${#served[@]} = 0 ] || cp -RH "${served[@]}" "$root/srv/"
	[ -z "$overlay" ] || cp -R --remove-destination "$overlay/." "$root/"
	{
		echo "EVSCHED_VM_KERNEL=$kernel EVSCHED_VM_COUNT=$($count && echo 1) now=$EPOCHSECONDS"
		declare -p command results
	} >"$root/etc/job"
	# The unprivileged users read these files too, whatever the host's umask.
	chmod -R go+rX "$root"
	chmod 1777 "$root/work"
	archive "$root" >"$tmp/job"
}
