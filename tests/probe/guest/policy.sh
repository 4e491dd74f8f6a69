# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Loading policies. tests/probe/policy.c tests the orders that they give.

objects=$top/build/tests/probe/policies

# order_under POLICY ITEM...: leaves the order in ui.out.
order_under() {
	serve ui --policy "$1" -f order
	evsched stat ui -f json >loop
	holds loop '.loops[0].settings.policy'
	evsched submit --to ui --wait "${@:2}"
	interrupt ui
}

test_a_policy_by_name() {
	order_under EDF task:c,prio=urgent,deadline=3s task:a,deadline=1s task:b,deadline=2s
	lines_are ui.out "a b c"
}

test_the_manuals_example_from_a_file() {
	cp "$top/build/tests/probe/turns.bpf.o" .
	order_under turns.bpf.o task:a task:a task:a task:b task:b
	lines_are ui.out "a b a b a"
}

test_a_refused_policy_shows_the_verifiers_reason() {
	refuses 2 "the kernel refused policy" evsched serve ui --policy "$objects/unchecked.bpf.o"
	has err "invalid mem access 'map_value_or_null'"
}

test_an_object_without_the_header_is_refused() {
	refuses 2 "not a policy" evsched serve ui --policy "$objects/unconfined.bpf.o"
	has err "evsched_policy.h"
}

test_what_is_no_policy() {
	refuses 2 "did you mean 'fair'" evsched serve ui --policy fiar
	refuses 2 "give edf, fair, sjf" evsched serve ui --policy lottery
	refuses 2 "cannot read policy 'mine.bpf.o': No such" evsched serve ui --policy mine.bpf.o
	refuses 2 "not a regular file" evsched serve ui --policy .
	echo 'int main;' >mine.bpf.c
	refuses 2 "clang -target bpf" evsched serve ui --policy mine.bpf.c
	head -c 600 "$objects/newest.bpf.o" >cut.bpf.o
	refuses 2 "not a usable BPF object" evsched serve ui --policy cut.bpf.o
}

test_a_policy_needs_root() {
	refuses 3 "load a policy: no permission" as-user member evsched serve ui --policy edf
	has err sudo
}
