// SPDX-License-Identifier: GPL-2.0
// For --profile node: from a timer, the order is tick, promise, immediate, timer.
setTimeout(function outer() {
	setTimeout(function timer() { console.log('timer'); }, 0);
	setImmediate(function immediate() { console.log('immediate'); });
	Promise.resolve().then(function promise() { console.log('promise'); });
	process.nextTick(function tick() { console.log('tick'); });
}, 0);
