# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# A script's loop, as other processes see and reach it.

examples=$top/user/examples/js

test_submitted_tasks_are_message_events() {
	local profile
	cat >inbox.js <<-'EOF'
		addEventListener('message', function listener({ data, kind, priority, payload, pid }) {
			console.log(data, kind, priority, payload, pid > 0);
			queueMicrotask(() => console.log('job'));
			if (data === 'quit') removeEventListener('message', listener);
		});
		console.log('ready');
	EOF
	for profile in html node; do
		start page evsched js -p $profile --name page inbox.js
		await has page.out ready
		evsched submit --to page task:quit,payload=7 task:click,prio=urgent >/dev/null
		ended page
		lines_are page.out "ready click task urgent 0n true job quit task normal 7n true job"
	done
}

test_messages_get_through_endless_immediates() {
	echo "process.on('message', (data) => { console.log(data); process.exit(); });
		(function spin() { setImmediate(spin); })(); console.log('ready');" >busy.js
	start busy evsched js -p node --name busy busy.js
	await has busy.out ready
	evsched submit --to busy task:reply >/dev/null
	ended busy
	lines_are busy.out "ready reply"
}

test_a_name_alone_does_not_keep_a_script_running() {
	expect 0 evsched js --name page "$examples/order.js"
	lines_are out "promise timer frame"
}

test_hiding_pauses_frames() {
	start page evsched js --name page "$examples/clicks.js"
	await evsched set page hidden=1
	evsched submit --to page --wait task:click >/dev/null
	evsched submit --to page --wait task:late,after=100ms >/dev/null
	lacks page.out painted
	evsched set page hidden=0
	await has page.out 'painted click, late'
	evsched submit --to page task:quit >/dev/null
	ended page
}

test_a_promise_chain_raises_job_storm_with_its_name() {
	start alerts evsched stat --alerts
	start page evsched js --name page "$examples/job-storm.js"
	await has alerts.out 'job-storm.*crunch'
	interrupt page
	same "$(tail -n 1 page.out)" "frame 3"
}

test_a_chain_through_the_engines_own_jobs_is_named_too() {
	echo '(function again() { return Promise.all([0]).finally().then(() => { again(); }); })()' >all.js
	start alerts evsched stat --alerts
	start page evsched js --name page all.js
	await has alerts.out 'job-storm'
	interrupt page
	same "$(grep job-storm alerts.out | grep -cv 'again\|all.js:1')" 0
}

test_the_same_work_in_timers_keeps_frames_going() {
	start page evsched js --name page "$examples/timer-slices.js"
	await has page.out 'frame 20'
	interrupt page
}

test_callbacks_can_be_listed_and_cancelled_from_outside() {
	local profile id
	echo "setTimeout(function doomed() { console.log('WRONG'); }, 1e8);
		setInterval(function doomed() {}, 1e8); console.log('ready');" >wait.js
	for profile in html node; do
		start page evsched js -p $profile --name page wait.js
		await has page.out ready
		await sh -c 'evsched stat page --pending | grep doomed'
		for id in $(evsched stat page --pending -f json |
			jq '.. | objects | select(.label == "doomed").id'); do
			evsched cancel page "$id" >/dev/null
		done
		ended page
		lines_are page.out ready
	done
}

test_latency_speaks_of_the_scripts_functions() {
	start page evsched js --name page "$examples/timer-slices.js"
	await has page.out 'frame 4'
	await sh -c 'evsched latency page --by label -d 500ms | grep crunch'
	interrupt page
}
