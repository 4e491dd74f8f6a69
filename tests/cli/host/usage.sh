# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Help, misspellings, and input that is refused before any loop is needed.

commands() {
	evsched --help | sed -n 's/^  \([a-z]*\)  .*/\1/p'
}

fits_a_screen() {
	[ "$(wc -l <"$1")" -le 24 ] || die "more than 24 lines:" "$(cat "$1")"
	lacks "$1" '.{81}'
	sed -n '/^Examples:$/,$p' "$1" >examples
	has examples '^  .*evsched'
	same "$(grep -vc '^  ' examples)" 1
}

test_every_help_fits_a_screen_and_ends_in_examples() {
	expect 0 evsched --help
	fits_a_screen out
	same "$(commands | xargs)" "submit serve cancel run js trace latency why stat set report check"
	for command in $(commands); do
		expect 0 "$top/build/bin/evsched" "$command" --help
		has out "^Usage: evsched $command"
		fits_a_screen out
		"$top/build/bin/evsched" help "$command" | cmp - out
	done
}

test_the_manual_has_every_command_and_flag() {
	for command in $(commands); do
		sed -n "/^## evsched $command\$/,/^## /p" "$top/docs/cli.md" >section
		has section .
		sed -n '/^## Shared flags$/,/^## /p' "$top/docs/cli.md" >>section
		for flag in $("$top/build/bin/evsched" "$command" --help |
			sed -En 's/^  (-., |    )(--[a-z-]+).*/\2/p'); do
			has section "$flag"
		done
	done
}

test_version() {
	expect 0 evsched --version
	has out '^evsched [0-9]+\.[0-9]+\.[0-9]+$'
}

test_no_command_is_bad_input() {
	refuses 2 '^Usage: evsched COMMAND' evsched
}

test_misspelt_words_get_a_suggestion() {
	refuses 2 "unknown command 'sumbit'; did you mean 'submit'" evsched sumbit task:a
	refuses 2 "did you mean 'stat'" evsched status
	refuses 2 "did you mean '--version'" evsched --verison
	refuses 2 "unknown flag '--clokc'; did you mean '--clock'" evsched submit --clokc=real task:a
	refuses 2 "did you mean 'virtual'" evsched submit --clock virtaul task:a
	refuses 2 "did you mean 'task'" evsched submit tsak:a
	refuses 2 "did you mean 'prio'" evsched submit task:a,priority=urgent
	refuses 2 "did you mean 'frame-rate'" evsched set ui framerate=60/s
}

test_every_flag_of_every_command_is_suggested() {
	for command in $(commands); do
		for flag in help $("$top/build/bin/evsched" "$command" --help |
			sed -En 's/^  (-., |    )--([a-z-]{3,}).*/\2/p'); do
			for typed in "--x${flag:1}" "-$flag"; do
				refuses 2 "did you mean '--$flag'" "$top/build/bin/evsched" "$command" "$typed"
			done
		done
	done
}

test_a_word_like_no_other_gets_the_choices() {
	refuses 2 "unknown command 'xyzzy'$" evsched xyzzy
	refuses 2 'choose from normal, urgent, background$' evsched submit task:a,prio=high
	refuses 2 'choose from hidden, frame-rate, ' evsched set ui colour=red
	refuses 2 "submit has no format 'csv'; choose from text, order, jsonl$" \
		evsched submit -f csv task:a
}

test_misused_flags_and_operands() {
	refuses 2 "unknown flag '-Z'" evsched submit -Z task:a
	refuses 2 '-d needs a value' evsched submit task:a -d
	refuses 2 '--wait takes no value' evsched submit --wait=1 task:a
	refuses 2 "-d: '5' has no unit" evsched submit -d 5 task:a
	refuses 2 "-d: '0s' is out of range" evsched submit -d 0s task:a
	refuses 2 'the command comes first' evsched --engine user submit task:a
	refuses 2 'serve needs LOOP' evsched serve
	refuses 2 "unexpected argument 'b'" evsched serve a b
	refuses 2 "either items or '-'" evsched submit task:a -
	refuses 2 'cannot go with --to' evsched submit --to ui --clock virtual task:a
	refuses 2 'needs the kernel engine' evsched serve ui --engine user
	refuses 2 '--pending needs a LOOP' evsched stat --pending
	refuses 2 '-d needs -i or --alerts' evsched stat -d 1s
	refuses 2 "id 'draw' is not a whole number" evsched cancel ui draw
	refuses 2 "expected KEY=VALUE, not 'hidden'" evsched set ui hidden
	refuses 2 'long-task: .* the least is 10.0ms' evsched set ui long-task=1ms
	refuses 2 'frame-rate: .* out of range' evsched set ui frame-rate=5000/s
}

test_bad_items_are_named_with_their_cause() {
	while IFS='|' read -r item cause; do
		refuses 2 "^evsched: item '.*': .*$cause" evsched submit task:fine "$item"
	done <<-EOF
		draw|an item is KIND:LABEL
		task:|the label is missing
		paint:a|unknown kind 'paint'
		task:$(printf %032d 0)|the label has 32 bytes; the most is 31
		task:a,|expected KEY=VALUE
		task:a,urgent|expected KEY=VALUE after the comma, not 'urgent'
		task:a,work=|work: the value is missing
		task:a,work=1ms,WORK=2ms|the key 'work' is repeated
		task:a,after=5|after: '5' has no unit
		task:a,work=1,5ms|'1,5ms' has a comma; write a decimal point
		task:a,after=-1ms|negative
		task:a,every=99us|the least is 100us
		task:a,work=2h|the most is 1h
		task:a,work=4ms..2ms|ends before it begins
		job:a,prio=urgent|the key 'prio' is for kind task, not job
		task:a,key=1|the key 'key' is for kind job, not task
		task:a,work=1ms,payload=1|travel in the payload
		task:$(printf %02000d 0)|at most 1024 bytes
	EOF
}

test_messages_do_not_pass_on_escape_codes() {
	refuses 2 'x1b' evsched submit $'task:a,\e]0;owned\a=1'
	lacks err $'[\e\a]'
}

complete_line() {
	read -ra COMP_WORDS <<<"$1"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	_evsched evsched "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
	echo "${COMPREPLY[*]}"
}

test_bash_completion() {
	# shellcheck source=scripts/dist/completion.bash
	. "$top/scripts/dist/completion.bash"
	same "$(complete_line 'evsched se')" "serve set"
	same "$(complete_line 'evsched submit --cl')" --clock
	same "$(complete_line 'evsched submit --clock ')" "real virtual"
	same "$(complete_line 'evsched stat -f ')" "json jsonl text"
	same "$(complete_line 'evsched set ui hi')" hidden=
	same "$(complete_line 'evsched submit t')" "task: tick:"
	same "$(complete_line 'evsched submit -o ')" ""
	same "$(ls)" ""
}
