# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# Turns the system of root.sh into a whole machine, which boots with systemd and udev as a user's does.

# add_kernel PACKAGE...: from here on, "uname -r" in the system names its own kernel.
add_kernel() {
	echo 'APT::Get::Assume-Yes "true";' >"$root/etc/apt/apt.conf.d/yes"
	inside root "export DEBIAN_FRONTEND=noninteractive
		apt-get update
		apt-get install --no-install-recommends linux-image-amd64 systemd-sysv udev $*"
	install -m 755 /dev/stdin "$root/usr/local/bin/uname" <<-'END'
		#!/bin/sh
		[ "$*" != -r ] || exec ls /lib/modules
		exec /bin/uname "$@"
	END
}

# booted SCRIPT: the newcomer logs in to a copy of the machine and runs SCRIPT.
booted() {
	local disk

	printf '%s\n' "$1" 'echo "script: finished"' >"$root/srv/script"
	install -m 755 /dev/stdin "$root/srv/login" <<-'END'
		#!/bin/sh
		su --login --shell /bin/bash newcomer -- -ex /srv/script 2>&1 | cat >/dev/console
	END
	disk=$(mktemp "$root.XXXXXX")
	mke2fs -q -t ext4 -d "$root" "$disk" 8G
	timeout --foreground 1200 qemu-system-x86_64 -nodefaults -display none -no-reboot -m 1024 \
		-serial "file:$root/srv/console" -drive "file=$disk,format=raw,if=virtio,cache=unsafe" \
		-kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* \
		-append "root=/dev/vda rw console=ttyS0 quiet panic=-1 panic_on_warn=1 \
			systemd.run=/srv/login" </dev/null || true
	rm "$disk"
	cat "$root/srv/console"
	grep -aq '^script: finished' "$root/srv/console"
}

# What a member of the group and an outsider see of an installed evsched; a part of a SCRIPT.
export only_members_submit='
	sudo udevadm settle
	evsched check
	order=$(evsched submit --engine kernel -f order task:T job:J tick:K)
	[ "$order" = "$(printf "K\nJ\nT")" ]
	sudo -u nobody evsched submit --engine kernel task:T && exit 1'

nothing_is_left() {
	inside root '! find /usr /etc /var/lib/dkms -name "*evsched*" | grep .'
}
