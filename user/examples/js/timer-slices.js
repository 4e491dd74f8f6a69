// SPDX-License-Identifier: GPL-2.0
// The endless work of job-storm.js, split into timers: the frames go on between the slices.
// End it with Ctrl-C or --duration.
let frames = 0;

function crunch() {
	const until = performance.now() + 1;

	while (performance.now() < until);
	setTimeout(crunch, 0);
}

requestAnimationFrame(function draw() {
	console.log(`frame ${++frames}`);
	requestAnimationFrame(draw);
	if (frames === 3)
		setTimeout(crunch, 0);
});
