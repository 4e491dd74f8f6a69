# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# browse PAGE FLAG...: headless Chromium, with a new profile and no network traffic of its own.
browse() {
	local page=$1 profile status=0 flags=()
	shift
	profile=$(mktemp -d)
	# Chromium does not start as root with its sandbox.
	[ "$(id -u)" != 0 ] || flags=(--no-sandbox)
	"${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run \
		--disable-background-networking --disable-component-update --disable-sync \
		--user-data-dir="$profile" --hide-scrollbars --window-size=1280,900 "${flags[@]}" "$@" \
		"file://$(realpath "$page")" 2>"$profile/log" || status=$?
	[ $status = 0 ] || tail "$profile/log" >&2
	rm -rf "$profile"
	return $status
}
