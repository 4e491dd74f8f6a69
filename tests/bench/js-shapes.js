// SPDX-License-Identifier: GPL-2.0
// The JavaScript workloads. tests/bench/js puts SHAPE, SIZE and ROUNDS before this text, which runs
// on evsched and on stock qjs alike. Each shape calls step() SIZE times.
const { setTimeout, clearTimeout } = globalThis.os ?? globalThis;
let left = 0;
let rounds = 0;

function step() {
	if (--left === 0)
		begin();
}

const shapes = {
	'promise-chain'() {
		let more = SIZE;

		Promise.resolve().then(function link() {
			if (--more)
				Promise.resolve().then(link);
			step();
		});
	},
	'promise-burst'() {
		for (let i = 0; i < SIZE; i++)
			Promise.resolve().then(step);
	},
	async await() {
		for (let i = 0; i < SIZE; i++) {
			await i;
			step();
		}
	},
	'timers-zero'() {
		for (let i = 0; i < SIZE; i++)
			setTimeout(step, 0);
	},
	'timers-spread'() {
		for (let i = 0; i < SIZE; i++)
			setTimeout(step, i * 7919 % 100);
	},
	'timers-second'() {
		for (let i = 0; i < SIZE; i++)
			setTimeout(step, i * 7919 % 1000);
	},
	// Most timeouts never fire. Half of these are cleared, in a scattered order.
	'timers-cleared'() {
		const timers = Array.from({ length: SIZE }, () => setTimeout(step, 1));

		for (let i = 0; i < SIZE / 2; i++) {
			clearTimeout(timers[i * 7919 % SIZE]);
			step();
		}
	},
	'post-task'() {
		const options = ['user-blocking', 'user-visible', 'background'].map(
			(priority) => ({ priority }));

		for (let i = 0; i < SIZE; i++)
			scheduler.postTask(step, options[i % 3]);
	},
	frames() {
		for (let i = 0; i < SIZE; i++)
			requestAnimationFrame(step);
	},
	messages() {
		const { port1, port2 } = new MessageChannel();

		port1.onmessage = step;
		for (let i = 0; i < SIZE; i++)
			port2.postMessage(i);
	},
	'node-ticks'() {
		for (let i = 0; i < SIZE; i++)
			process.nextTick(step);
	},
	'node-immediates'() {
		for (let i = 0; i < SIZE; i++)
			setImmediate(step);
	},
	'node-timers'() {
		shapes['timers-spread']();
	},
};

function begin() {
	if (rounds++ === ROUNDS) {
		console.log('done');
		return;
	}
	left = SIZE;
	shapes[SHAPE]();
}

begin();
