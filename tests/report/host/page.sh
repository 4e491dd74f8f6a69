# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The page of "evsched report -f html", in headless Chromium.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"
# shellcheck source=tests/report/browser.sh
. "$top/tests/report/browser.sh"

# drive [STATUS]: makes the page of the trace t, and leaves what drive.js saw in the file seen.
drive() {
	local encoded
	expect "${1-0}" evsched report t -f html -o page.html
	lacks page.html '(src|href)="|@import|url\('
	{
		cat page.html
		echo "<script>$(cat "$top/tests/report/drive.js")</script>"
	} >driven.html
	encoded=$(browse driven.html --dump-dom | sed -n 's/.*<pre id="seen">\([^<]*\)<.*/\1/p')
	printf '%b' "${encoded//%/\\x}" >seen
	holds seen '.ready and .injected == 0 and (.badNumbers | not)'
}

test_the_timeline_the_curves_and_the_explanations() {
	sample t
	drive
	holds seen '.lanes == ["job", "frame", "task", "off the CPU", "missed frames"]'
	holds seen '.whole == "100 ms of 100 ms" and .zoomed == "25 ms of 100 ms" and .redrawn and
		.moved and .restored == .whole'
	holds seen '.tipsAtWait | any(. == "query, id 2, at 2 ms\nwaited 1 ms, ran 48 ms")'
	holds seen '.charts == ["Wait", "Run time", "Frame time, from vsync to end"]'
	holds seen '.cards[0] | test("^timer .* waited 50.0ms.*behind query.*preempted by hog")'
	holds seen '.cards[-1] | test("^frame 1 took")'
	holds seen '.warnings == [] and .cells == ["query", "draw", "then", "timer"]'
}

test_labels_stay_text() {
	hostile t
	drive
	holds seen --arg markup "${hostile_labels[0]}" '(.title | contains($markup)) and
		any(.cells[]; . == $markup) and any(.cells[]; . == "\\x1b[31mred\\x0d") and
		any(.cards[]; contains("<b id=own>"))'
}

test_lost_events_have_a_warning_and_a_lane() {
	lossy t
	drive 4
	holds seen '(.warnings[0] | test("42 events were lost")) and .lanes[-1] == "lost"'
}

test_several_loops_and_none() {
	printf 'loop 1s label=one\nstream\nloop 1s label=two\nbulk ui 9\n' | "$craft" t
	drive
	holds seen '.loops == ["1 of 2: loop one", "2 of 2: loop two"] and (.tipsAtWait | length) > 0'
	"$craft" t </dev/null
	drive
}

test_ten_million_events_keep_the_long_callback_exact() {
	printf 'loop 1s\nbulk ui 3333334\n' | "$craft" t
	PATH=$top/build/bin:$PATH drive
	jq -c '{loadMs, drawMs}' seen
	holds seen '.redrawn and (.lanes | length) == 7 and .focused == "160 ms of 33.4 s" and
		any(.tipsAtWait[]; test("^stall, id 3333335, .*ran 80 ms"; "m"))'
}
