# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# What the tests of attaching add to tests/cli/lib.sh. None of them has the module.

PATH=$top/build/tests/probe:$top/build/tests/probe/servers:$PATH
[ ! -d /sys/module/evsched ] || rmmod evsched

# The helpers below talk to this port, and find out with this request whether the server answers.
port=8080
ping='ping;'

listening() {
	[[ $port == /* ]] && [ -S "$port" ] && return
	grep -q ":$(printf %04X "$port") 0*:0000 0A" /proc/net/tcp
}

# server COMMAND...: starts it as ${pid_of[server]}, and waits until its loop has run.
server() {
	start server "$@"
	await listening
	client ask $port "$ping" >/dev/null
}

# served ROOT COMMAND...: the same for a real server, which runs in its own root.
served() {
	local root=/srv/$1

	if [ ! -e "$root/proc/self" ]; then
		mkdir -p "$root/bin"
		cp /bin/busybox "$root/bin/sleep"
		cp "$top"/tests/probe/servers/* "$root/"
		mount -t proc proc "$root/proc"
		mount -o bind /dev "$root/dev"
	fi
	server chroot "$root" "${@:2}"
}

said_or_died() {
	grep -q '^evsched: attached' "$1.err" || ! kill -0 "${pid_of[$1]}"
}

# attach NAME COMMAND [FLAG]...: starts that command of evsched on the server.
attach() {
	start "$1" evsched "$2" --pid "${pid_of[server]}" "${@:3}"
	await said_or_died "$1"
	has "$1.err" attached
}

watch() {
	attach why why -d 1h -n 100 -f json
}

# stall NAME BLOCKER [fresh]: the client's own figure for the wait goes into the file NAME.
stall() {
	client stall $port "$2" "$ping" "${@:3}" >"$1"
}

# jq functions. found($ns) is the wait nearest to the client's figure, if that is within 2%.
# share(f) is the fraction of a wait or a turn that is in parts which satisfy f.
attach_jq='
	def found($ns): .items | min_by(.wait_ns - $ns | fabs) |
		if (.wait_ns - $ns | fabs) <= 0.02 * $ns then . else error("no wait of \($ns) ns") end;
	def share(f): (.wait_ns // .spent_ns) as $all |
		if ([.parts[].ns] | add) == $all then ([.parts[] | select(f).ns] | add // 0) / $all
		else error("the parts do not add up") end;
	def under($function): .stack | index($function) != null;
'

# explains FILE NAME FILTER: the wait that the client saw as NAME satisfies the filter.
explains() {
	jq -c --argjson ns "$(<"$2")" "$attach_jq"' found($ns)' "$1" >"$2.wait"
	holds "$2.wait" "$attach_jq $3"
}

# blamed NAME CAUSE FUNCTION: nine tenths of that wait are put down to both.
blamed() {
	explains why.out "$1" "share(.cause == \"$2\" and under(\"$3\")) >= 0.9"
}

# both_stalls SPINNER SLEEPER: plants a stall that computes and one that sleeps.
both_stalls() {
	watch
	stall spin 'spin 300;'
	stall sleep 'sleep 500;'
	interrupt why
	blamed spin cpu "$1"
	blamed sleep asleep "$2"
}

# quiet FILE MILLISECONDS: no wait and no turn is that long.
quiet() {
	holds "$1" --argjson ms "$2" '.hung == false and .lost == 0 and
		all(.items[].wait_ns, .turns[].spent_ns; . < $ms * 1e6)'
}

# script_stalls FILE SPINNER CALLER SLEEPER NAME: for a runtime's server. NAME is not ASCII.
script_stalls() {
	watch
	stall spin 'spin 300;'
	stall sleep 'sleep 500;'
	stall kinds 'kinds 200;'
	stall child 'child 700;'
	interrupt why
	blamed spin cpu "$2"
	blamed sleep asleep "$4"
	blamed kinds cpu "$5"
	explains why.out spin ".parts[0] | (.stack | index(\"$2\")) as \$at |
		.stack[\$at + 1] == \"$3\" and .sources[\$at] == \"$1\""
}

node_stalls() {
	served "$1" /usr/bin/node /shop.js $port
	script_stalls /shop.js priceBasket checkout awaitStock 合計
	blamed kinds cpu zählen
	blamed kinds cpu handlers.kinds
	blamed child asleep callOut
}

python_stalls() {
	served "$1" /usr/bin/python /shop.py $port
	script_stalls /shop.py price_basket route await_stock 合計
	blamed child asleep call_out
	attach why why -d 1h
	stall gil 'gil 500;'
	interrupt why
	has why.out "9.\..%  asleep in futex\(\) on Python's GIL"
}
