# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the CLI's tests share.
#
# A file in host/ runs on the build machine, with a CLI built under ASan and UBSan; one in guest/
# runs in the guest; one in both/ runs in each, with $engine set to user or kernel. Every function
# test_* is a case. It runs in an empty directory of its own, stops at the first command that
# fails, and has its background jobs killed afterwards. $top is the top of the tree.
#
# The subject's build.mk may set, for the file NAME.sh:
#	CLI_TEST_FILES_NAME	further files to build, and to copy into the guest
#	CLI_TEST_OPTIONS_NAME	further options of tests/vm/run; --count runs it there alone,
#				or on the kernels below if those are given
#	CLI_TEST_KERNELS_NAME	the only kernels to run it on

# Long enough for the debug kernel on a loaded machine; only a failing test waits this long.
patience=120

die() {
	printf '%s\n' "$@" >&2
	return 1
}

# expect STATUS COMMAND...: leaves the command's output in the files out and err.
expect() {
	local wanted=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	[ "$status" = "$wanted" ] ||
		die "$* exited with $status, not $wanted" "$(head -n 20 out err)"
}

# same ACTUAL WANTED
same() {
	[ "$1" = "$2" ] || die "got:    $1" "wanted: $2"
}

# has FILE REGEX, lacks FILE REGEX
has() {
	grep -aEq -- "$2" "$1" || die "$1 does not match $2:" "$(head -n 40 "$1")"
}

lacks() {
	! grep -aE -- "$2" "$1" || die "$1 matches $2"
}

# lines_are FILE WORDS: the file's lines, joined by blanks.
lines_are() {
	local lines
	mapfile -t lines <"$1"
	same "${lines[*]}" "$2"
}

# holds FILE [JQ OPTION]... FILTER: the filter gives true. Use -s for JSON lines.
holds() {
	local file=$1
	shift
	[ "$(jq "$@" <"$file")" = true ] || die "$file does not satisfy $*:" "$(head -n 60 "$file")"
}

# refuses STATUS REGEX COMMAND...: it fails with that message, and prints no data.
refuses() {
	local wanted=$1 message=$2
	shift 2
	expect "$wanted" "$@"
	has err "$message"
	[ ! -s out ] || die "$* printed data:" "$(head out)"
}

# await COMMAND...: repeats it until it succeeds.
await() {
	local end=$((SECONDS + patience))
	until "$@" >/dev/null 2>&1; do
		[ $SECONDS -lt $end ] || die "gave up waiting for: $*" "$("$@" 2>&1)" || return
		sleep 0.02
	done
}

declare -A pid_of

# start NAME COMMAND...: runs it in the background, into NAME.out and NAME.err, as ${pid_of[NAME]}.
start() {
	local name=$1
	shift
	: >"$name.out" 2>"$name.err"
	"$@" >>"$name.out" 2>>"$name.err" &
	pid_of[$name]=$!
}

# ended NAME [STATUS]: waits for it to exit, by default with 0.
ended() {
	local status=0
	wait "${pid_of[$1]}" || status=$?
	[ "$status" = "${2-0}" ] || die "$1 exited with $status, not ${2-0}" "$(head "$1.err")"
}

# interrupt NAME [STATUS]: the same, after Ctrl-C.
interrupt() {
	kill -INT "${pid_of[$1]}"
	ended "$@"
}

# serve LOOP [FLAG]...: starts "evsched serve" under the loop's name, and waits until it is ready.
serve() {
	start "$1" evsched serve "$@"
	await has "$1.err" "serving loop"
}

# on_terminal 'SHELL COMMAND': its output, control codes and all, as a terminal gets it.
on_terminal() {
	TERM=xterm SHELL=/bin/sh script -qec "$1" /dev/null
}
