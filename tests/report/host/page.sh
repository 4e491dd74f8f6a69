# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The page of "evsched report -f html", in headless Chromium.
# shellcheck source=tests/trace/lib.sh
. "$top/tests/trace/lib.sh"
# shellcheck source=tests/report/browser.sh
. "$top/tests/report/browser.sh"
# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

# shellcheck disable=SC2034
engine=user
width=1280

# use [SCRIPT]: opens page.html, $width pixels wide, and leaves what drive.js saw in the file seen,
# with whatever SCRIPT adds to the object "saw". A window cannot be as narrow as a frame.
use() {
	local encoded
	lacks page.html '(src|href)="|@import|url\('
	{
		cat page.html
		echo "<script>$(cat "$top/tests/report/drive.js")"
		echo "see(() => { const saw = {}; ${1-}; return saw; });</script>"
	} >driven.html
	echo "<pre id=\"seen\"></pre><iframe src=driven.html width=$width height=900></iframe>" >frame.html
	encoded=$(browse frame.html --allow-file-access-from-files --dump-dom |
		sed -n 's/.*<pre id="seen">\([^<]*\)<.*/\1/p')
	printf '%b' "${encoded//%/\\x}" >seen
	holds seen '.ready and .injected == 0 and (.badNumbers or .misspelt or .overflows | not) and
		all(.meanings[]; length == 1)'
}

# drive [STATUS [SCRIPT]]: the same for the page of the trace t.
drive() {
	expect "${1-0}" evsched report t -f html -o page.html
	use "${2-}"
}

test_the_timeline_the_curves_and_the_explanations() {
	sample t
	drive
	holds seen '.lanes == ["job", "frame", "task", "off the CPU", "missed frames"]'
	holds seen '.whole == "100ms of 100ms" and .zoomed == "25.0ms of 100ms" and .redrawn and
		.moved and .restored == .whole'
	holds seen '.tipsAtWait | any(. == "query, id 2, at 2.00ms\nwaited 1.00ms, ran 48.0ms")'
	holds seen '.charts == ["Wait", "Run time", "Frame time, from vsync to end"]'
	holds seen '.cards[0] | test("^timer .* waited 50.0ms.*behind query.*preempted by hog")'
	holds seen '.cards[-1] | test("^frame 1 took")'
	holds seen '.warnings == [] and .cells == ["query", "draw", "then", "timer"]'
}

test_labels_stay_text() {
	hostile t
	drive 0 'search("img"); press("Next match"); saw.chosen = selection()'
	holds seen --arg markup "${hostile_labels[0]}" '.chosen.title | startswith($markup)'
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
	PATH=$top/build/bin:$PATH drive 0 'saw.searchMs = timed(() => { saw.common = search("parse"); });
		press("Next match"); saw.stepped = text("#matches"); saw.rare = search("stall")'
	jq -c '{loadMs, drawMs, searchMs}' seen
	holds seen '(.common | test("^476,191 matches, merged into")) and (.stepped | test("place 1$")) and
		.rare == "1 match"'
	holds seen '.redrawn and (.lanes | length) == 7 and .focused == "160ms of 33.4s" and
		any(.tipsAtWait[]; test("^stall, id 3333335, .*ran 80.0ms"; "m"))'
}

test_a_callback_is_selected_by_mouse_tap_or_keyboard() {
	sample t
	drive 0 'drag(2, 0.3, 0.3); saw.clicked = selection();
		click("#children button"); saw.child = selection();
		click("#parent button"); saw.back = selection();
		drag(1, 0.55, 0.551, "touch"); saw.tapped = selection();
		keys("Escape"); saw.none = selection();
		keys("Enter", "ArrowDown", "ArrowDown", "n"); saw.next = selection();
		keys("p"); saw.previous = selection()'
	holds seen '.clicked | .title == "query, id 2" and .parent == null and
		.figures == ["task", "pid 200", "1.00ms (1,000,000ns)", "2.00ms (2,000,000ns)",
			"1.00ms (1,000,000ns)", "48.0ms (48,000,000ns)"] and
		.children == ["then, id 7", "draw, id 3", "timer, id 5"] and
		any(.causes[]; . == "5.00ms 10.4% preempted by hog")'
	holds seen '.child.title == "then, id 7" and .child.parent == "query, id 2" and .back == .clicked and
		.tapped.title == "draw, id 3" and .none.title == null and
		.next.title == "timer, id 5" and .previous == .clicked'
}

test_any_wait_has_causes_and_an_interval_the_posts_of_that_run() {
	{
		begin
		for time in 1000 1010 1020; do
			callback $time $time $((time + 2)) 1 flags=2 label=tick |
				sed "1a post ${time}ms due=$((time + 100))ms id=$time parent=1 flags=1 label=later"
		done
		callback 1100 1100 1115 1000 parent=1 flags=1 label=later
		callback 1110 1115 1140 1010 parent=1 flags=1 label=later
		callback 1120 1140 1150 1020 parent=1 flags=1 label=later
		callback 1100 1150 1151 2000 label=later
	} | "$craft" t
	drive 0 'search("#1010"); press("Next match"); saw.child = selection();
		click("#parent button"); saw.run = selection()'
	holds seen '.child.causes == ["5.00ms 100.0% behind later"] and
		.run.figures[2] == "10.0ms (10,000,000ns)" and .run.children == ["later, id 1010"]'
}

test_the_tip_follows_the_keys() {
	sample t
	drive 0 'keys("+"); saw.before = point(2, 0.3); keys("ArrowRight", "ArrowRight");
		saw.after = document.getElementById("tip").textContent'
	holds seen '(.before | test("^query")) and (.after | test("^query") | not)'
}

test_a_callback_without_an_end_has_no_run_time() {
	printf 'loop 1s\nstart 1010ms due=1s id=1 label=stuck\n' | "$craft" t
	drive 0 'saw.tip = point(0, 0.999)'
	holds seen '(.tip | test("has no end in the trace$")) and .worst.figures[-1] == "no end in the trace"'
}

# rare_among_many DURATION: the search finds and visits every gc that the trace has.
rare_among_many() {
	local runs requests
	workload '[request]' 'rate = 2000/s' 'work = 100us' '[gc]' 'every = 1s' 'work = 50us'
	PATH=$top/build/bin:$PATH
	simulate -d "$1" --record t
	runs=$(figure .labels.gc.run.count) requests=$(figure .labels.request.run.count)
	drive 0 'saw.count = search("gc");
		saw.visited = Array.from({ length: '"$runs"' + 1 }, () => {
			press("Next match");
			return `${text("#details b")} ${texts("#details dd")}`;
		});
		saw.position = text("#matches"); saw.many = search("request").replaceAll(",", "");
		press("Next match"); saw.byId = search(`#${timeline.selected.id}`)'
	jq -c --argjson bytes "$(stat -c %s page.html)" '{count, $bytes, loadMs, drawMs}' seen
	holds seen --argjson runs "$runs" --arg requests "$requests" '$runs > 50 and
		.count == "\($runs) matches" and .position == "1 of \(.count)" and
		(.visited | unique | length == $runs and all(test("^gc, "))) and
		(.many | startswith("\($requests) matches")) and (.byId | test("^1 match"))'
	[ "$(stat -c %s page.html)" -lt 10000000 ]
}

test_search_finds_every_run_of_a_rare_label() {
	rare_among_many 60s
}

test_search_finds_them_among_merged_callbacks_too() {
	rare_among_many 600s
}

test_in_process_loops_are_told_apart_and_have_one_duration() {
	workload '[loop:front]' '[loop:back]' '[a]' 'loop = front' 'every = 10ms' '[b]' 'loop = back' 'every = 10ms'
	simulate -d 1s --record t
	drive
	holds seen '.loops == ["1 of 2: loop front", "2 of 2: loop back"] and
		(.notes[0] | test(" in (1.00s|9[0-9]{2}ms):"))'
}

test_times_are_spelt_as_the_text_spells_them() {
	local ns
	for ns in 7 999 1000 9995 99949 99950 999499 999500 2000000 999499999999 999500000000; do
		printf 'loop 0 flags=0\nstop %s\n' $ns | "$craft" t
		evsched report t | sed -n 's/.* events in \([^:]*\):.*/\1/p' >>wanted
		echo $ns >>values
	done
	drive 0 "saw.spelt = [$(paste -sd, values)].map(formats.ns)"
	jq -r '.spelt[]' seen | diff wanted -
}

test_a_worst_wait_has_a_flame_graph() {
	attached t
	drive 0 'const width = name => all("#details .flame button").find(node => node.textContent === name).offsetWidth;
		press("Show in the timeline"); saw.share = width("lock (program)") / width("all stacks");
		all("#details .flame button").find(node => node.textContent === "lock (program)").click();
		saw.opened = width("lock (program)") / width("all stacks");
		click("#parent button"); saw.turn = selection()'
	holds seen '.worst.frames[2:5] == ["emit (node:events)", "checkout (shop.js)", "priceBasket (shop.js)"] and
		(.share - 50 / 140 | fabs) < 0.01 and .opened == 1'
	holds seen '.turn | .title == "turn, id 3" and .children == ["read on tcp :80, id 4"] and
		(.figures[-1] | test("^at least 50.0ms"))'
}

test_a_trace_of_the_kernel_engine() {
	cp "$top/build/tests/report/kernel.trace" t
	drive 0 'saw.count = search("update"); press("Previous match"); saw.update = selection();
		click("#parent button"); saw.poster = selection()'
	evsched report t -f json >summary
	holds seen --slurpfile json summary '(.title | test("kernel engine")) and any(.lanes[]; . == "off the CPU") and
		(.count | split(" ")[0] | tonumber) >= ($json[0].labels[] | select(.label == "update").run.count) and
		(.worst | any(.causes[]; test("behind autosave")) and any(.frames[]; test("^asleep")))'
	holds seen '(.poster.title | test("^(input|reply), ")) and .poster.children == [.update.title]'
}

test_a_trace_of_an_attached_program() {
	cp "$top/build/tests/report/attached.trace" t
	width=400 drive 0 'saw.flames = texts(".cards .flame button")'
	holds seen '(.title | test("attached")) and (.worst.title | test("^read on tcp :8080")) and
		(.worst.parent | test("^turn")) and any(.worst.frames[]; test("^planted_sleep")) and
		any(.flames[]; test("^planted_spin"))'
}

test_a_sweep_keeps_each_label_in_one_colour() {
	workload '[a]' 'rate = 100/s' 'work = 1ms' '[b]' 'rate = 100/s' 'work = 1ms'
	for values in 1ms,2ms 1ms,2ms,3ms; do
		simulate -d 1s --sweep a.work=$values -f html -o page.html
		width=400 use
		holds seen '(.meanings | add) as $names | ($names | unique | length) == ($names | length) and
			($names | contains(["a", "b", "2ms"]))'
	done
}

test_a_comparison_on_a_phone() {
	local long lines=()
	long=$(printf 'a_long_name_%.0s' {1..20})
	for label in {1..12}; do
		lines+=("[a_rather_long_label_number_$label]" 'rate = 20/s' 'arrival = poisson' 'work = 1ms')
	done
	workload "${lines[@]}"
	simulate -d 2s --repeat 5 -o "${long}1.json"
	simulate -d 2s --repeat 5 -o "${long}2.json" --set a_rather_long_label_number_1.work=20ms
	expect 0 evsched report "${long}1.json" "${long}2.json" -f json -o verdicts.json
	expect 0 evsched report "${long}1.json" "${long}2.json" -o page.html
	width=400 use 'saw.verdicts = texts(".verdict summary"); saw.names = texts("figure:first-child .bars p");
		saw.bars = all("figure:first-child .bar").map(bar => ({ name: bar.firstChild.textContent,
			figure: bar.lastChild.textContent, width: parseFloat(bar.querySelector("i").style.width) }))'
	holds seen --slurpfile json verdicts.json '.headings[0] == "Verdicts" and (.title | endswith("2.json")) and
		($json[0].figures | map(select(.verdict == "higher")) | length) as $higher |
		.verdicts[0] | startswith("higher: \($higher) figures. Every run")'
	# Each bar has its own run's figure, in its text and in its length.
	holds seen --slurpfile json verdicts.json '($json[0].figures | map(select(.figure == "wait.mean"))) as $means |
		.names == [$means[].name] and [.bars[].name] == [$means[] | "first", "second"] and
		([.bars, [$means[] | .first.value, .second.value]] | transpose |
			(.[0][0].width / .[0][1]) as $scale | all(
			(.[0].width / .[1] / $scale - 1 | fabs) < 0.01 and
			((.[0].figure | capture("^(?<n>[0-9.]+)(?<unit>.)") |
				(.n | tonumber) * {n: 1, u: 1e3, m: 1e6}[.unit]) / .[1] - 1 | fabs) < 0.01))'
}
