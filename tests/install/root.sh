# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A fresh minimal Debian system to be a new user in. It has git, make and sudo, a user "newcomer"
# who may use sudo, and this repository's last commit at file:///srv/evsched.git.

bootstrap() {
	# shellcheck disable=SC2016
	debian_sources "$1" | sed 's/^/deb /' | mmdebstrap --quiet --variant=minbase \
		--include=git,make,sudo --customize-hook='chroot "$1" useradd --create-home newcomer' \
		--customize-hook='echo "newcomer ALL=(ALL) NOPASSWD: ALL" >"$1/etc/sudoers.d/newcomer"' \
		"$1" root.tar -
}

remove_root() {
	[ -z "$root" ] || rm -rf --one-file-system "$root"
}

root=
# new_root SUITE: sets $root, which lasts until the next call or the script's end.
new_root() {
	[ "$(id -u)" = 0 ] || die "this test makes a chroot, so run it as root"
	"$top/scripts/need" install
	cached "$cache/roots/$1" bootstrap "$1"
	remove_root
	root=$(mktemp -d -p "${TMPDIR:-/var/tmp}" evsched-root.XXXXXX)
	trap remove_root EXIT
	tar -xf "$cache/roots/$1/root.tar" -C "$root" --exclude='./dev/*'
	cp /etc/resolv.conf /etc/hosts "$root/etc/"
	git clone -q --bare --no-local "$top" "$root/srv/evsched.git"
	git config -f "$root/etc/gitconfig" safe.directory /srv/evsched.git
}

# inside USER SCRIPT: the mounts are private to the command and end with it.
inside() {
	# shellcheck disable=SC2016
	unshare --mount bash -ec '
		mount --bind "$0" "$0"
		mount -t proc proc "$0/proc"
		mount --rbind /dev "$0/dev"
		exec chroot "$0" su --login --shell /bin/bash "$1" -c "set -ex; $2"
	' "$root" "$1" "$2" </dev/null
}
