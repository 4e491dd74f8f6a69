// SPDX-License-Identifier: GPL-2.0
// Animation frames and idle callbacks.
import {
	INTERNAL, dictionary, expose, host, internalOnly, needArguments, needFunction,
} from './host.js';
import { IDLE_STATE } from './scheduler.js';

// Gives the items of one kind the numbers by which a script cancels them.
class Requests {
	#tasks = new Map();
	#last = 0;

	constructor(post, call) {
		this.post = post;
		this.run = ({ handle, callback }, time) => {
			this.#tasks.delete(handle);
			call(callback, time);
		};
	}

	add(callback, timeout) {
		const handle = ++this.#last;

		this.#tasks.set(handle, this.post(this.run, { handle, callback }, callback, timeout));
		return handle;
	}

	cancel(handle) {
		this.#tasks.get(handle)?.cancel();
		this.#tasks.delete(handle);
	}
}

class IdleDeadline {
	#until;

	constructor(key = undefined, until = undefined) {
		internalOnly(key);
		this.#until = until;
	}

	get didTimeout() { return this.#until === null; }

	timeRemaining() {
		return this.#until === null ? 0 : Math.max(0, this.#until - host.now());
	}
}

const frames = new Requests(host.frame, (callback, time) => callback(time));
const idlers = new Requests(host.idle, (callback, until) => {
	host.setState(IDLE_STATE);
	callback(new IdleDeadline(INTERNAL, until));
});

expose(IdleDeadline);
Object.assign(globalThis, {
	requestAnimationFrame(callback) {
		needFunction(callback, 'requestAnimationFrame');
		return frames.add(callback);
	},

	cancelAnimationFrame(handle) {
		needArguments(arguments.length, 1, 'cancelAnimationFrame');
		frames.cancel(handle >>> 0);
	},

	requestIdleCallback(callback, options = undefined) {
		needFunction(callback, 'requestIdleCallback');
		return idlers.add(callback, dictionary(options, 'requestIdleCallback').timeout >>> 0);
	},

	cancelIdleCallback(handle) {
		needArguments(arguments.length, 1, 'cancelIdleCallback');
		idlers.cancel(handle >>> 0);
	},
});
