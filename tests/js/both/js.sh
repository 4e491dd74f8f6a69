# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# evsched js on either engine. tests/conformance has the order of callbacks.

# A script's end frees nothing.
export ASAN_OPTIONS=detect_leaks=0
examples=$top/user/examples/js

js() {
	evsched js --engine "$engine" "$@"
}

test_promise_then_timer_then_frame() {
	expect 0 js "$examples/order.js"
	lines_are out "promise timer frame"
	expect 0 js --profile node "$examples/phases.js"
	lines_are out "tick promise immediate timer"
}

test_a_slow_script_still_gets_its_timers_before_the_first_frame() {
	cat >slow.js <<-'EOF'
		requestAnimationFrame(() => console.log('frame'));
		const spin = () => { for (const end = performance.now() + 40; performance.now() < end;); };
		for (const name of ['a', 'b']) setTimeout(() => { console.log(name); spin(); });
		spin();
	EOF
	expect 0 js --clock virtual slow.js
	lines_are out "a b frame"
}

test_a_waiting_timer_does_not_keep_the_first_frame_from_a_flood() {
	cat >flood.js <<-'EOF'
		let done = false;
		requestAnimationFrame(() => { done = true; console.log('frame'); });
		setTimeout(() => console.log('timer'));
		(function work() {
			for (let i = 0; i < 1000; i++) performance.now();
			if (!done) scheduler.postTask(work, { priority: 'user-blocking' });
		})();
	EOF
	expect 0 js --clock virtual -d 1s flood.js
	lines_are out "frame timer"
}

test_a_promise_chain_freezes_frames_and_timers_do_not() {
	expect 0 js --clock virtual -d 210ms "$examples/job-storm.js"
	same "$(tail -n 1 out)" "frame 3"
	expect 0 js --clock virtual -d 210ms "$examples/timer-slices.js"
	same "$(tail -n 1 out)" "frame 12"
}

test_each_callback_is_an_item_with_its_name_or_place() {
	cat >page.js <<-'EOF'
		async function load() { await 0; await 0; }
		async function* lines() { await 0; }
		const saved = () => {};
		load();
		lines().next();
		Promise.resolve().then(saved.bind(null));
		queueMicrotask(() => {});
		setTimeout(function gather() { Promise.all([0]); Promise.resolve().finally(saved); });
		scheduler.postTask(async function slice() { await scheduler.yield(); }, { delay: 1 });
		requestAnimationFrame(function draw() {});
		requestIdleCallback(function aNameThatIsLongerThanAnyLabelCanBe() {});
	EOF
	expect 0 js --clock virtual -f order page.js
	lines_are out "page.js load lines saved page.js:7 load gather gather saved saved saved saved \
aNameThatIsLongerThanAnyLabelCa slice slice slice slice slice draw"
}

test_a_long_file_name_gives_way_to_the_line() {
	printf '\n\nsetTimeout(() => {})' >ééééééééééééééééééé.js
	expect 0 js -f order ééééééééééééééééééé.js
	same "$(tail -n 1 out)" "éééééééééééééé:3"
}

test_node_items_have_their_kinds_and_parents() {
	expect 0 js -p node --clock virtual -f jsonl -o events "$examples/phases.js"
	lines_are out "tick promise immediate timer"
	holds events -s '[.[] | select(.type == "start")] | (.[1].id) as $outer
		| map(.queue + ":" + .label) == ["task:phases.js", "task:outer", "tick:tick",
			"job:promise", "task:immediate", "task:timer"] and all(.[2:][]; .parent == $outer)'
}

test_trace_shows_the_queues_between_the_lines() {
	expect 0 js --clock virtual --trace "$examples/order.js"
	grep -A 2 'start .* promise ' out | tr -s ' ' >part
	same "$(sed -n 2p part)" " waiting: jobs [] tasks [timer] frame [frame]"
	same "$(sed -n 3p part)" promise
}

test_trace_orders_tasks_by_rank_and_counts_the_rest() {
	cat >ranks.js <<-'EOF'
		const control = new TaskController({ priority: 'background' });
		for (let i = 0; i < 5; i++) scheduler.postTask(function plain() {});
		scheduler.postTask(function raised() {}, { signal: control.signal });
		control.setPriority('user-blocking');
		clearTimeout(setTimeout(function gone() {}, 5));
		setTimeout(({ 'x\x1b[2J'() {} })['x\x1b[2J'], 5);
		queueMicrotask(function look() {});
	EOF
	expect 0 js --clock virtual --trace ranks.js
	same "$(grep -A 1 'start .* look ' out | tail -n 1 | tr -s ' ')" \
		' waiting: jobs [] tasks [raised, plain, plain, plain, +2] timers [x\x1b[2J]'
}

test_a_recording_explains_a_late_timer() {
	cat >late.js <<-'EOF'
		setTimeout(function blocker() { for (const end = Date.now() + 30; Date.now() < end;); }, 1);
		setTimeout(function victim() {}, 2);
	EOF
	expect 0 js --clock virtual --record late.trace late.js
	expect 0 evsched why late.trace -f json
	holds out '.items[0] | .label == "victim" and (.parts | max_by(.ns).label) == "blocker"'
}

test_ctrl_c_ends_any_endless_script() {
	local endless
	for endless in 'for (;;) try { for (;;); } catch {}' 'setInterval(() => {}, 1e6)' \
		'for (;;) (async () => { for (;;); })()' '(function f() { queueMicrotask(f); })()' \
		'/(a*)*b/.test("a".repeat(99))'; do
		echo "console.log('ready'); $endless" >endless.js
		start script evsched js --engine "$engine" --record endless.trace endless.js
		await has script.out ready
		interrupt script
	done
	expect 0 evsched report endless.trace
	lacks err 'cut short'
}

test_duration_ends_a_script_in_real_time() {
	echo 'for (;;);' >endless.js
	expect 0 js -d 100ms endless.js
}

test_an_open_port_keeps_node_running() {
	echo "new MessageChannel().port1.onmessage = () => {};
		setTimeout(() => { console.log('held'); process.exit(5); }, 9).unref();" >port.js
	expect 5 js -p node port.js
	lines_are out held
}
