# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# await COMMAND...: tries it, silently, until it succeeds or ten seconds are over.
await() {
	for _ in {1..100}; do
		! "$@" &>/dev/null || return 0
		sleep 0.1
	done
	return 1
}
