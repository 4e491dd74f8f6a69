# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Shared by the build and test scripts.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/evsched
export top cache
PATH=$PATH:/usr/sbin:/sbin

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit "${failure_status:-1}"
}

# Prints the suite name on Debian, and nothing on other systems.
debian_suite() {
	# shellcheck disable=SC1091
	(. /etc/os-release && [ "$ID" = debian ] && echo "${VERSION_CODENAME:-}") 2>/dev/null || true
}

# debian_mirror SUITE: where this machine's apt gets SUITE from.
debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --no-release-info --format '$(REPO_URI)' \
		"Release: $1" 'Component: main' | sed -n 1p
}

# debian_sources SUITE: the ends of apt's source lines for any SUITE, on this machine's mirrors.
debian_sources() {
	local mirror security

	mirror=$(debian_mirror "$(debian_suite)")
	security=$(debian_mirror "$(debian_suite)-security")
	[ -n "$mirror" ] || die "apt has no source for $(debian_suite) main; add one"
	echo "$mirror $1 main"
	# Debian 12 has Linux 6.12 only in its security suite, which some machines do not list.
	[[ $1 == *-backports ]] || echo "${security:-${mirror%/}-security} $1-security main"
}

# cached DIR COMMAND...: fills DIR once, by running COMMAND in it. Concurrent callers wait for the
# first, and an interrupted fill starts again.
cached() {
	local dir=$1
	shift
	[ ! -e "$dir/.ready" ] || return 0
	mkdir -p "${dir%/*}"
	(
		flock -n 9 || { say "waiting for another run to prepare $dir" && flock 9; }
		[ ! -e "$dir/.ready" ] || exit 0
		rm -rf "$dir"
		mkdir "$dir"
		cd "$dir" || exit
		"$@" >&2
		touch "$dir/.ready"
	) 9>"$dir.lock"
}

# unpack SUITE PACKAGE...: unpacks packages into the working directory without installing them.
unpack() {
	local suite=$1 deb
	shift
	"$top/scripts/debian-apt" "$suite" apt-get -qq download "$@"
	for deb in ./*.deb; do
		dpkg-deb -x "$deb" .
		rm "$deb"
	done
}
