# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for evsched. Commands and flags come from its own help, so the two cannot differ.

_evsched() {
	local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=

	if [ "$COMP_CWORD" = 1 ]; then
		choices="--help --version $("$program" --help 2>/dev/null |
			sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p')"
	elif [[ $word == -* ]]; then
		choices=$("$program" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
	elif [[ $previous =~ ^--?[a-z-]+$ ]]; then
		# The help shows a flag's choices as "--clock real|virtual" or "-f, --format a|b".
		choices=$("$program" "$command" --help 2>/dev/null |
			sed -En "s/^ +(-., )?$previous(, --[a-z-]+)?[ =]([a-z]+(\|[a-z]+)+).*/\3/p" |
			tr '|' ' ')
	fi
	if [[ -z $choices && $COMP_CWORD -gt 1 ]] && { [ "$previous" = --to ] ||
		[[ $previous != -* && $command =~ ^(cancel|trace|latency|stat|set|why)$ ]]; }; then
		# A loop's name is someone else's text, and compgen would expand it.
		choices=$("$program" stat -f json 2>/dev/null |
			grep -oE '"name": ?"[A-Za-z0-9_.-]+"' | cut -d '"' -f 4)
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

complete -o default -F _evsched evsched
