// SPDX-License-Identifier: GPL-2.0
import { Event, EventTarget, defineHandler, fire, fireFromTask, signals } from './events.js';
import { DOMException } from './exception.js';
import {
	INTERNAL, expose, internalOnly, isObject, needArguments, platform, wholeMilliseconds,
} from './host.js';

export let stateOf;

export class AbortSignal extends EventTarget {
	// A signal made by any() has `sources`; the others have `dependents`.
	#state = { aborted: false, reason: undefined, steps: new Set(), sources: null,
		dependents: new Set() };

	constructor(key = undefined) {
		internalOnly(key);
		super();
	}

	static {
		stateOf = (signal) => signal.#state;
		signals.check = (signal, what) => {
			if (!isObject(signal) || !(#state in signal))
				throw new TypeError(`the signal of ${what} is not an AbortSignal`);
		};
	}

	get aborted() { return this.#state.aborted; }
	get reason() { return this.#state.reason; }

	throwIfAborted() {
		if (this.#state.aborted)
			throw this.#state.reason;
	}

	static abort(reason = undefined) {
		const signal = new AbortSignal(INTERNAL);

		abort(signal, reason);
		return signal;
	}

	static timeout(milliseconds) {
		const signal = new AbortSignal(INTERNAL);

		needArguments(arguments.length, 1, 'AbortSignal.timeout');
		platform.after(() => {
			abort(signal, new DOMException('signal timed out', 'TimeoutError'),
				platform.name === 'html' ? fireFromTask : fire);
		}, wholeMilliseconds(milliseconds, 'the timeout'));
		return signal;
	}

	static any(list) {
		return follow(new AbortSignal(INTERNAL), signalList(list));
	}
}

/** Runs `step` when the signal is aborted. Returns the function that withdraws it. */
export function whenAborted(signal, step) {
	const { steps } = stateOf(signal);

	steps.add(step);
	return () => steps.delete(step);
}
signals.whenAborted = whenAborted;

export function signalList(list) {
	if (!isObject(list))
		throw new TypeError('any() takes a list of signals');
	list = [...list];
	for (const signal of list)
		signals.check(signal, 'any()');
	return list;
}

// A dependent signal hangs directly on the original sources, which fixes the order of events.
export function follow(signal, list) {
	const state = stateOf(signal);
	const aborted = list.map(stateOf).find((source) => source.aborted);

	if (aborted) {
		state.aborted = true;
		state.reason = aborted.reason;
		return signal;
	}
	state.sources = new Set(list.flatMap((source) => [...stateOf(source).sources ?? [source]]));
	for (const source of state.sources)
		stateOf(source).dependents.add(signal);
	return signal;
}

function defaultReason() {
	return new DOMException(platform.name === 'html' ? 'signal is aborted without reason' :
		'This operation was aborted', 'AbortError');
}

function abort(signal, reason, fireFirst = fire) {
	if (stateOf(signal).aborted)
		return;
	const all = [signal, ...stateOf(signal).dependents];

	if (reason === undefined)
		reason = defaultReason();
	for (const each of all) {
		const state = stateOf(each);

		state.aborted = true;
		state.reason = reason;
		for (const source of state.sources ?? [])
			stateOf(source).dependents.delete(each);
	}
	for (const each of all) {
		const { steps } = stateOf(each);

		for (const step of steps)
			step(reason);
		steps.clear();
		(all.length === 1 ? fireFirst : fire)(each, new Event('abort'));
	}
}

export class AbortController {
	#signal;

	constructor(key = undefined, signal = undefined) {
		this.#signal = key === INTERNAL ? signal : new AbortSignal(INTERNAL);
	}

	get signal() { return this.#signal; }

	abort(reason = undefined) {
		abort(this.#signal, reason);
	}
}

defineHandler(AbortSignal.prototype, 'abort');
expose(AbortSignal, AbortController);
