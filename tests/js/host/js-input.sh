# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# What evsched js makes of bad scripts, and of good ones however they were saved.

# A script's end frees nothing. test_long_runs_keep_nothing looks for what leaks before that.
export ASAN_OPTIONS=detect_leaks=0

js() {
	evsched js --engine user "$@"
}

test_marks_line_ends_and_interpreter_lines_change_nothing() {
	local profile form
	printf 'console.log(`é\nx`.length);\nsetTimeout(() => console.log("later"));\n' >clean.js
	{ printf '\xef\xbb\xbf' && cat clean.js; } >mark.js
	sed 's/$/\r/' clean.js >crlf.js
	{ echo '#!/usr/bin/env node' && cat clean.js; } >line.js
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' line.js; } >all.js
	iconv -t UTF-16 -f UTF-8 crlf.js >wide.js
	{ cat clean.js && printf '// caf\xe9'; } >latin.js
	for profile in html node; do
		for form in clean mark crlf line all wide latin; do
			expect 0 js -p $profile $form.js
			lines_are out "3 later"
		done
	done
}

test_standard_input_and_arguments() {
	expect 0 js -p node - -- one --two <<<'console.log(process.argv.slice(1).join(" "))'
	lines_are out "stdin one --two"
	expect 0 js /dev/null
}

test_a_syntax_error_has_its_place() {
	local profile
	printf '#!/bin/x\r\nconsole.log(1);\r\nlet = = 2;\r\n' >bad.js
	printf 'await 0;\n\n(]\n' >module.js
	printf 'if (1) {\n' >open.js
	for profile in html node; do
		refuses 1 '^bad.js:3: SyntaxError' js -p $profile bad.js
		refuses 1 '^module.js:3: SyntaxError' js -p $profile module.js
		refuses 1 '^open.js:2: SyntaxError' js -p $profile open.js
	done
}

test_an_uncaught_error_has_its_place_and_stack() {
	cat >throws.js <<-'EOF'
		function inner() { null.x; }
		setTimeout(function outer() { inner(); });
		setTimeout(() => console.log('goes on'));
	EOF
	expect 0 js throws.js
	lines_are out "goes on"
	mv err html.err
	refuses 1 '^throws.js:1: Uncaught TypeError' js -p node throws.js
	has err '^    at inner \(throws.js:1:'
	has err '^    at outer \(throws.js:2:'
	cmp err html.err
}

test_values_without_a_stack_have_a_place_too() {
	printf '\nPromise.reject("no");\nsetTimeout(() => {\nthrow { code: 5 };\n});\n' >plain.js
	expect 0 js plain.js
	has err "^plain.js:2: Uncaught \(in promise\) 'no'"
	has err '^plain.js:4: Uncaught \{ code: 5 \}'
	refuses 1 "^plain.js:2: Uncaught \(in promise\) .*'no'" js -p node plain.js
	echo 'const p = Proxy.revocable({}, {}); p.revoke(); throw p.proxy;' >proxy.js
	refuses 1 '^proxy.js:1: Uncaught' js proxy.js
	refuses 1 '^proxy.js:1: Uncaught' js -p node proxy.js
}

test_a_page_whose_top_level_throws_goes_on_and_fails() {
	echo 'setTimeout(() => console.log("timer")); throw new Error("top");' >top.js
	expect 1 js top.js
	lines_are out timer
	expect 0 js - <<<'onerror = () => true; throw 1;'
}

test_top_level_await() {
	local profile
	for profile in html node; do
		expect 0 js -p $profile - <<<'await new Promise((go) => setTimeout(go)); console.log(1)'
		lines_are out 1
		refuses 1 'Uncaught Error: late' js -p $profile - <<<'await 0; throw new Error("late")'
		same "$(grep -c Uncaught err)" 1
		echo 'throw new Error("early")' >early.mjs
		refuses 1 'Uncaught Error: early' js -p $profile early.mjs
		same "$(grep -c Uncaught err)" 1
	done
	expect 13 js -p node - <<<'await new Promise(() => {})'
}

test_node_exit_statuses() {
	expect 3 js -p node - <<<'process.exitCode = 3'
	expect 4 js -p node - <<<'process.on("exit", () => { process.exitCode = 4; }); throw 1'
	expect 7 js -p node - <<<'process.on("uncaughtException", () => { throw 2; }); throw 1'
}

test_the_other_profile_is_named() {
	local name
	for name in setImmediate process; do
		refuses 1 "$name belongs to the node profile: run with --profile node" js - <<<$name
	done
	for name in requestAnimationFrame scheduler window; do
		refuses 1 "$name belongs to the html profile" js -p node - <<<$name
	done
	expect 0 js - <<<'console.log(typeof process, typeof setImmediate, typeof host)'
	lines_are out "undefined undefined undefined"
}

test_what_is_missing_is_named() {
	refuses 1 'has no DOM' js - <<<'document.body'
	refuses 1 'has no network' js - <<<'fetch("x")'
	refuses 1 'has no require' js -p node - <<<'require("fs")'
	refuses 1 "cannot import 'host.js'" js - <<<'import { host } from "host.js"'
}

test_deep_recursion_is_a_range_error() {
	local deep
	for deep in '(function f() { f(); })()' '(async function f() { await f(); })()' \
		'const t = new EventTarget(); t.addEventListener("x", () => t.dispatchEvent(new Event("x")));
		t.dispatchEvent(new Event("x"))' \
		'let a = []; for (let i = 0; i < 1e5; i++) a = [a]; structuredClone(a)'; do
		refuses 1 'RangeError: Maximum call stack size exceeded' js -p node - <<<"$deep"
		[ "$(wc -l <err)" -lt 25 ]
	done
	ulimit -s 512
	refuses 1 'RangeError' js - <<<'(function f() { f(); })()'
}

test_exhausted_memory_is_an_error() {
	ulimit -v 600000
	refuses 1 'out of memory' "$top/build/bin/evsched-js" --engine user - \
		<<<'const all = []; for (;;) try { all.push(new ArrayBuffer(1e7)); } catch {}'
}

test_long_runs_keep_nothing() {
	cat >churn.js <<-'EOF'
		const control = new AbortController();
		const { port1, port2 } = new MessageChannel();
		const big = () => { const held = new ArrayBuffer(1e5); return () => held; };
		const later = globalThis.setImmediate ?? ((f) => scheduler.postTask(f, control));
		(async () => {
			for (let i = 0; i < 4000; i++) {
				clearTimeout(setTimeout(big(), 9, big()));
				globalThis.cancelAnimationFrame?.(requestAnimationFrame(big()));
				await Promise.reject(big()).catch(big());
				await new Promise((go) => setTimeout(go, 0, big()));
				await new Promise((go) => later(go.bind(null, big())));
				await new Promise((go) => { port1.onmessage = go; port2.postMessage(big()()); });
			}
			port1.close();
			console.log('done');
		})();
	EOF
	ulimit -v 250000
	for profile in html node; do
		expect 0 "$top/build/bin/evsched-js" --engine user --clock virtual -p $profile churn.js
		lines_are out "done"
	done
}

test_bad_command_lines() {
	refuses 2 "cannot read 'missing.js': No such file" js missing.js
	refuses 2 "cannot read '.': Is a directory" js .
	refuses 2 'at most' js /dev/zero
	refuses 2 'node' js --profile nod /dev/null
	refuses 2 "cannot write 'no/where'" js --record no/where /dev/null
	refuses 3 "cannot write '/dev/full'" js --record /dev/full /dev/null
}

test_a_closed_pipe_ends_it_and_a_full_disk_is_an_error() {
	echo 'for (;;) console.log("line")' >lines.js
	set -o pipefail
	js lines.js 2>err | head -n 1 >out
	lines_are out line
	[ ! -s err ]
	expect 3 sh -c 'evsched js --engine user lines.js >/dev/full'
}

test_the_runner_is_found_beside_the_command() {
	mkdir bin
	cp "$top/build/bin/evsched" bin
	ln -s bin/evsched link
	refuses 3 'without QuickJS' ./link js /dev/null
	cp "$top/build/bin/evsched-js" bin
	expect 0 ./link js --engine user - <<<'console.log("found")'
	lines_are out found
}

test_checkpoints_still_end_after_many_quiet_tasks() {
	cat >late.js <<-'EOF'
		const later = (step) => {
			for (let i = 0; i < 500; i++)
				setTimeout(() => {}, 1);
			setTimeout(step, 1);
		};
		onunhandledrejection = (event) => {
			event.preventDefault();
			console.log(event.reason);
			later(() => { close(); });
			setTimeout(console.log, 2, 'after close');
		};
		later(() => { Promise.reject('rejected'); });
	EOF
	expect 0 js late.js
	lines_are out rejected
}

test_a_task_that_overtakes_many_early_timers_starts_the_frame_clock() {
	cat >early.js <<-'EOF'
		requestAnimationFrame(() => console.log('frame'));
		for (let i = 0; i < 500; i++)
			setTimeout(() => {});
		setTimeout(() => scheduler.postTask(() => {}, { priority: 'user-blocking' }));
		setTimeout(() => { for (const end = Date.now() + 20; Date.now() < end;); });
		setTimeout(console.log, 0, 'timer');
	EOF
	expect 0 js early.js
	lines_are out 'frame timer'
}
