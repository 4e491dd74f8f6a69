# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2086
# Every command treats a full disk, a closed pipe and a terminal alike. "set" prints nothing.

# Each writes at once, and those without -d would go on for ever. They use the files of set_up.
endless=('submit task:t,every=1ms' 'trace ui' 'trace ui -o -' 'stat -i 10ms' 'latency -i 50ms'
	'run w.ini -f order' 'js beat.js')
finite=('--help' 'why --help' 'submit --to ui task:a' 'check' 'stat ui' 'why t' 'report t'
	'report r.json r.json' 'run w.ini -d 10ms --clock virtual')
coloured=('submit task:a' 'trace ui -d 300ms' 'stat' 'stat ui' 'latency -d 300ms' 'check' 'why t'
	'report t' 'report r.json r.json' 'run w.ini -d 10ms --clock virtual' 'js -t /dev/null')

set_up() {
	printf '[a]\nevery = 1ms\n' >w.ini
	echo 'setInterval(() => console.log("beat"), 5);' >beat.js
	evsched run w.ini -d 10ms --clock virtual --set a.work=2ms --record t -o r.json
	serve ui -o /dev/null
	evsched submit --to ui task:beat,every=20ms >/dev/null
}

# fails_to_write STATUS COMMAND...: with descriptor 3 as its output. A message only with status 3.
fails_to_write() {
	local wanted=$1 status=0
	shift
	evsched "$@" >&3 2>err || status=$?
	same "$* exits $status" "$* exits $wanted"
	if [ "$wanted" = 3 ]; then
		has err 'cannot write.*No space left'
	else
		lacks err 'cannot|pipe'
	fi
}

every_command_exits() {
	for command in "${endless[@]}" "${finite[@]}"; do
		fails_to_write "$1" $command
	done
	fails_to_write "$1" cancel ui "$(evsched submit --to ui task:late,after=1h)"
	(await evsched submit --to other task:a) &
	fails_to_write "$1" serve other
}

test_a_full_disk_is_an_error() {
	set_up
	every_command_exits 3 3>/dev/full
	for command in 'submit task:a' 'serve other' 'run w.ini' 'js beat.js'; do
		refuses 3 "cannot write '/dev/full'" evsched $command --record /dev/full
	done
}

test_a_closed_pipe_is_a_quiet_end() {
	set_up
	mkfifo pipe
	# Opening the end that writes needs a reader, which then leaves.
	exec 4<>pipe
	exec 3>pipe 4<&-
	every_command_exits 0
}

test_colour_needs_a_terminal_and_no_NO_COLOR() {
	set_up
	for command in "${coloured[@]}"; do
		on_terminal "evsched $command" >out
		has out $'\e\\[[0-9]+m'
		on_terminal "NO_COLOR=1 evsched $command" >out
		lacks out $'\e\\[[0-9]+m'
		expect 0 evsched $command
		lacks out $'\e'
	done
}
