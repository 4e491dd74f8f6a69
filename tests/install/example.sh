# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016

# Prints the README's first C program.
readme_example() {
	awk '/^```$/ && inside { exit } inside; /^```c$/ { inside = 1 }' README.md
}

# Builds example.c, in the working directory, as a user of the installed library would.
export compile_example='
	cc -Wall -Wextra -Wno-unused-parameter -Werror -o example-c example.c \
		$(pkg-config --cflags --libs evsched)
	c++ -Wall -Werror -o example-c++ -x c++ example.c $(pkg-config --cflags --libs evsched)'
