# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# What the tests take from the README and the other pages.

# first_program PAGE
first_program() {
	awk '/^```$/ && inside { exit } inside; /^```c$/ { inside = 1 }' "$1"
}

# sh_commands PAGE: the commands in its sh fences, one to a line and without their comments.
sh_commands() {
	awk '/^```/ { inside = $0 == "```sh"; next } inside' "$1" |
		sed -E -e :more -e '/\\$/ { N; s/\\\n *//; b more }' -e 's/(^| +)# .*//; /^$/d'
}

# Builds example.c, in the working directory, as a user of the installed library would.
export compile_example='
	cc -Wall -Wextra -Werror -o example-c example.c \
		$(pkg-config --cflags --libs evsched)
	c++ -Wall -Werror -o example-c++ -x c++ example.c $(pkg-config --cflags --libs evsched)'
