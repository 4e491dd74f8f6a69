// SPDX-License-Identifier: GPL-2.0
// Node's Timeout and Immediate objects.
import { apply, host, platform } from './host.js';
import { checkCallback, process } from './process.js';

const LONGEST = 2 ** 31 - 1;

// The timers that have been converted to a number, by which they can then be cleared.
const numbered = new Map();
let lastNumber = 0;
let clearTimer;

function wholeDelay(value) {
	const delay = value * 1;

	if (delay > LONGEST)
		process.emitWarning(`${delay} does not fit into a 32-bit signed integer; ` +
			'the delay is 1 ms.', 'TimeoutOverflowWarning');
	return delay >= 1 && delay <= LONGEST ? Math.trunc(delay) : 1;
}

class Timeout {
	#callback;
	#values;
	#delay;
	#repeats;
	#task = null;
	#referenced = true;
	#number = 0;

	constructor(callback, delay, values, repeats) {
		checkCallback(callback);
		this.#callback = callback;
		this.#values = values;
		this.#delay = wholeDelay(delay);
		this.#repeats = repeats;
		this.#arm();
	}

	// The new item comes first, so that a list of one is not dropped and made anew.
	#arm(start) {
		const old = this.#task;

		if (!this.#callback)
			return;
		this.#task = host.timer(Timeout.#run, this, this.#callback, this.#delay, start);
		old?.cancel();
		if (!this.#referenced)
			this.#task.setReferenced(false);
	}

	static #run(timer) {
		const start = timer.#repeats ? host.timerClock() : undefined;

		timer.#task = null;
		try {
			apply(timer.#callback, timer, timer.#values);
		} finally {
			if (timer.#repeats)
				timer.#arm(start);
			else if (timer.#number && !timer.#task)
				numbered.delete(`${timer.#number}`);
		}
	}

	static {
		clearTimer = (timer) => {
			if (typeof timer === 'number' || typeof timer === 'string')
				timer = numbered.get(`${timer}`);
			if (Object(timer) !== timer || !(#task in timer))
				return;
			timer.#task?.cancel();
			timer.#task = timer.#callback = null;
			if (timer.#number)
				numbered.delete(`${timer.#number}`);
		};
	}

	#refer(referenced) {
		this.#referenced = referenced;
		this.#task?.setReferenced(referenced);
		return this;
	}

	ref() { return this.#refer(true); }
	unref() { return this.#refer(false); }
	hasRef() { return this.#referenced; }

	refresh() {
		this.#arm();
		return this;
	}

	close() {
		clearTimer(this);
		return this;
	}

	[Symbol.toPrimitive]() {
		if (!this.#number)
			numbered.set(`${this.#number = ++lastNumber}`, this);
		return this.#number;
	}
}

let clearImmediateObject;

class Immediate {
	#callback;
	#values;
	#task;
	#referenced = true;

	constructor(callback, values) {
		checkCallback(callback);
		this.#callback = callback;
		this.#values = values;
		this.#task = host.phase(Immediate.#run, this, callback, host.CHECK, false);
	}

	static #run(immediate) {
		immediate.#task = null;
		apply(immediate.#callback, immediate, immediate.#values);
	}

	static {
		clearImmediateObject = (immediate) => {
			if (Object(immediate) !== immediate || !(#task in immediate))
				return;
			immediate.#task?.cancel();
			immediate.#task = null;
		};
	}

	#refer(referenced) {
		this.#referenced = referenced;
		this.#task?.setReferenced(referenced);
		return this;
	}

	ref() { return this.#refer(true); }
	unref() { return this.#refer(false); }
	hasRef() { return this.#referenced && this.#task !== null; }
}

platform.after = (run, delay) => new Timeout(run, delay, [], false).unref();

Object.assign(globalThis, {
	setTimeout(callback, delay, ...values) { return new Timeout(callback, delay, values, false); },
	setInterval(callback, delay, ...values) { return new Timeout(callback, delay, values, true); },
	setImmediate(callback, ...values) { return new Immediate(callback, values); },
	clearTimeout(timer) { clearTimer(timer); },
	clearInterval(timer) { clearTimer(timer); },
	clearImmediate(immediate) { clearImmediateObject(immediate); },
});
