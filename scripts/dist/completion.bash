# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for evsched. Every word comes from its own help or messages, so the two cannot differ.

# The valid words that PROGRAM ARGUMENT... lists when it refuses an invalid one.
_evsched_choices() {
	"$@" 2>&1 >/dev/null | sed -n 's/.*; choose from //p' | tr -d ,
}

# A loop's name is someone else's text, and compgen would expand it.
_evsched_loops() {
	"$1" stat -f json 2>/dev/null | grep -oE '"name": ?"[A-Za-z0-9_.-]+"' | cut -d '"' -f 4
}

_evsched_words() {
	local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} help

	if [ "$COMP_CWORD" = 1 ] || [ "$command" = help ]; then
		[[ $word != -* ]] || echo --help --version
		"$program" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p'
		return
	fi
	help=$("$program" "$command" --help)
	if [[ $word == -* ]]; then
		echo --help
		sed -En 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help"
	elif [[ $previous == --to ]]; then
		_evsched_loops "$program"
	elif [[ $previous =~ ^--?[a-z-]+$ ]] &&
		grep -qE -- "^ +(-., )?$previous(, --[a-z-]+)? [^ ]" <<<"$help"; then
		# --help keeps the command from running if it takes any value here.
		_evsched_choices "$program" "$command" "$previous" '?' --help
	elif [[ $command == set && $COMP_CWORD -gt 2 ]]; then
		[ "$previous" = = ] || _evsched_choices "$program" set loop '?=' | sed 's/[^ ]*/&=/g'
	elif [[ $command == submit && $previous != [:=] ]]; then
		_evsched_choices "$program" submit '?:label' | sed 's/[^ ]*/&:/g'
	elif [[ $command =~ ^(cancel|trace|latency|stat|set|why)$ ]]; then
		_evsched_loops "$program"
	fi
}

_evsched() {
	mapfile -t COMPREPLY < <(compgen -W "$(_evsched_words "$@" 2>/dev/null)" -- "$2" | sort -u)
	[[ ${COMPREPLY[0]-} != *[:=] ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _evsched evsched
