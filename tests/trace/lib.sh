# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# What the tests of trace, why and report add to tests/cli/lib.sh.

craft=$top/build/tests/trace/craft
# shellcheck disable=SC2034
load=$top/build/tests/trace/load

# The lines of craft.c for a loop that is first seen at 1 s, and for a whole callback:
# callback DUE START END ID [KEY=VALUE]..., with times in milliseconds.
begin() {
	echo "loop 1000ms pid=100 value=16ms label=ui"
}

callback() {
	local due=$1 start=$2 end=$3 id=$4
	shift 4
	echo "start ${start}ms due=${due}ms id=$id $*"
	echo "end ${end}ms value=$((end - start))ms due=${due}ms id=$id $*"
}

# Labels that would act as markup, a formula or a control code, and one that is not UTF-8.
hostile_labels=('</script><img src=x id=own>' '<!--<script>' '=1+1' $'"a",b\'\\' $'\e[31mred\r' $'\xff\xfe')

# sample FILE: a trace with every kind of event but gaps. tests/trace/version-1.trace is one.
sample() {
	{
		begin
		echo "sched 1000ms"
		echo "post 1001ms due=1001ms id=2 pid=200 flags=0x10 label=query"
		echo "wake 1002ms due=1001ms"
		echo "start 1002ms due=1001ms id=2 pid=200 flags=0x10 label=query"
		echo "post 1003ms due=1003ms id=3 parent=2 kind=frame label=draw"
		echo "post 1003ms due=1010ms id=5 parent=2 flags=1 label=timer"
		echo "post 1003ms due=1003ms id=7 parent=2 kind=job label=then"
		echo "post 1003ms due=1003ms id=9 parent=2 label=unwanted"
		echo "prio 1003ms due=1003ms id=9 parent=2 prio=background label=unwanted"
		echo "cancel 1004ms due=1003ms id=9 parent=2 prio=background label=unwanted"
		echo "off-cpu 1030ms due=1020ms kind=asleep"
		echo "off-cpu 1035ms due=1030ms pid=300 value=1 label=hog"
		echo "end 1050ms value=48ms due=1001ms id=2 pid=200 flags=0x10 label=query"
		callback 1003 1050 1051 7 parent=2 kind=job label=then
		echo "frame 1051ms id=1 due=1019ms value=16ms missed=2"
		callback 1019 1051 1060 3 parent=2 kind=frame missed=2 label=draw
		callback 1010 1060 1061 5 parent=2 flags=1 label=timer
		echo "sleep 1061ms"
		echo "stop 1100ms"
	} | "$craft" "$1"
}

# hostile FILE: each of those labels blocks the next, and names the loop and a CPU's holder too.
hostile() {
	local time=1000 label
	{
		echo "loop 1000ms label=${hostile_labels[0]}"
		echo "sched 1000ms"
		for label in "${hostile_labels[@]}"; do
			echo "post ${time}ms due=1000ms id=$time label=$label"
			callback 1000 $time $((time + 10)) $time "label=$label" |
				sed "1a off-cpu $((time + 5))ms due=${time}ms pid=9 label=<b id=own>"$'\e'
			time=$((time + 10))
		done
	} | "$craft" "$1"
}

# lossy FILE: 42 events are lost during the wait of "victim".
lossy() {
	{
		begin
		callback 1000 1000 1010 1 label=seen
		echo "gap 1040ms value=42"
		callback 1000 1030 1040 3 label=half | tail -n 1
		callback 1000 1040 1041 5 label=victim
	} | "$craft" "$1"
}

# is_running LABEL [WRAPPER...]: the loop ui is in that callback.
is_running() {
	"${@:2}" evsched stat ui --pending | grep -q "$1.* running"
}

# blames FILE ITEM CAUSE LABEL: in the JSON of why, the parts of ITEM's wait add up, and those with
# a cause that matches CAUSE and with this label are at least 90% of it.
blames() {
	holds "$1" --arg item "$2" --arg cause "^($3)\$" --arg culprit "$4" '
		first(.items[] | select(.label == $item)) |
		([.parts[].ns] | add) == .wait_ns and
		([.parts[] | select((.cause | test($cause)) and .label == $culprit).ns] | add) >=
			0.9 * .wait_ns'
}

# attached FILE: a program's loop, with every kind of event. tests/trace/version-2.trace is one.
attached() {
	local item='flags=0x1014 pid=812' turn='flags=0x1000 pid=812 parent=812'
	local stack=priceBasket@/srv/shop.js,checkout@/srv/shop.js,emit@node:events
	{
		echo "loop 1000ms flags=0x1000 pid=812 payload=1798761599000000000 label=node"
		echo "sched 1000ms"
		echo "turn 1002ms due=1001ms id=1 $turn label=turn"
		echo "start 1002ms due=1001ms id=2 parent=1 $item peer=127.0.0.1:1 label=read on tcp :80"
		echo "sample 1050ms value=48ms kind=cpu stack=$stack"
		echo "sample 1100ms value=50ms kind=cpu stack=$stack"
		echo "off-cpu 1150ms due=1100ms kind=asleep pid=812 id=813 call=futex stack=lock,$stack label=gc"
		echo "off-cpu 1170ms due=1150ms kind=cgroup-throttled cgroup=/shop"
		echo "off-cpu 1200ms due=1170ms pid=300 id=300 cgroup=/build label=cc1"
		echo "end 1200ms value=198ms due=1001ms id=2 parent=1 $item label=read on tcp :80"
		echo "turn-end 1200ms due=1001ms value=198ms id=1 payload=1020ms $turn label=turn"
		echo "turn 1200ms due=1200ms id=3 $turn label=turn"
		echo "start 1200ms due=1010ms id=4 parent=3 $item peer=[::1]:2 label=read on tcp :80"
		echo "turn-running 1250ms due=1200ms value=50ms id=3 $turn label=turn"
		echo "waiting 1250ms due=1240ms id=5 parent=3 $item label=accept on tcp :80"
		echo "end 1250ms value=50ms due=1010ms id=4 parent=3 $item label=read on tcp :80"
		echo "stop 1250ms"
	} | "$craft" "$1"
}
