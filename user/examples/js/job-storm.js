// SPDX-License-Identifier: GPL-2.0
// After three frames, an endless promise chain begins, and no further frame is drawn.
// timer-slices.js does the same work without that. End either with Ctrl-C or --duration.
let frames = 0;

function crunch() {
	const until = performance.now() + 1;

	while (performance.now() < until);
	Promise.resolve().then(crunch);
}

requestAnimationFrame(function draw() {
	console.log(`frame ${++frames}`);
	requestAnimationFrame(draw);
	if (frames === 3)
		setTimeout(crunch, 0);
});
