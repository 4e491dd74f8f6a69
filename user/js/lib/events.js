// SPDX-License-Identifier: GPL-2.0
// Events without a tree: each has one target, and neither captures nor bubbles through others.
import { DOMException } from './exception.js';
import {
	apply, dictionary, expose, host, isObject, needArguments, platform,
} from './host.js';

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

let stateOf;

export class Event {
	#state;

	constructor(type, init = undefined) {
		needArguments(arguments.length, 1, 'Event');
		type = `${type}`;
		init = dictionary(init, 'Event');
		this.#state = {
			type, bubbles: !!init.bubbles, cancelable: !!init.cancelable,
			composed: !!init.composed, time: host.now(), target: null, trusted: false,
			dispatching: false, cancelled: false, stopped: false, ended: false,
			passive: false,
		};
	}

	static {
		stateOf = (event) => {
			if (!isObject(event) || !(#state in event))
				throw new TypeError('the argument of dispatchEvent is not an Event');
			return event.#state;
		};
	}

	get type() { return this.#state.type; }
	get target() { return this.#state.target; }
	get srcElement() { return this.#state.target; }
	get currentTarget() { return this.#state.dispatching ? this.#state.target : null; }
	get eventPhase() { return this.#state.dispatching ? PHASES.AT_TARGET : PHASES.NONE; }
	get bubbles() { return this.#state.bubbles; }
	get cancelable() { return this.#state.cancelable; }
	get composed() { return this.#state.composed; }
	get defaultPrevented() { return this.#state.cancelled; }
	get isTrusted() { return this.#state.trusted; }
	get timeStamp() { return this.#state.time; }
	get returnValue() { return !this.#state.cancelled; }
	set returnValue(value) { if (!value) cancel(this.#state); }
	get cancelBubble() { return this.#state.stopped; }
	set cancelBubble(value) { this.#state.stopped ||= !!value; }

	composedPath() { return this.#state.dispatching ? [this.#state.target] : []; }
	preventDefault() { cancel(this.#state); }
	stopPropagation() { this.#state.stopped = true; }
	stopImmediatePropagation() { this.#state.stopped = this.#state.ended = true; }
}

for (const [name, value] of Object.entries(PHASES))
	for (const holder of [Event, Event.prototype])
		Object.defineProperty(holder, name, { value, enumerable: true });

function cancel(state) {
	state.cancelled ||= state.cancelable && !state.passive;
}

/** Declares a kind of event. Each member of `fields` converts its value from the dictionary. */
export function eventClass(name, fields) {
	const names = Object.keys(fields);
	const { [name]: Class } = {
		[name]: class extends Event {
			#values;

			constructor(type, init = undefined) {
				needArguments(arguments.length, 1, name);
				super(type, init);
				init = dictionary(init, name);
				this.#values = names.map((field) => fields[field](init[field]));
			}

			static {
				names.forEach((field, i) => Object.defineProperty(this.prototype, field, {
					get() { return this.#values[i]; },
					enumerable: true,
					configurable: true,
				}));
			}
		},
	};

	expose(Class);
	return Class;
}

/**
 * For each target: its listeners by type, its onTYPE handlers, and who is told of changes.
 * @type {WeakMap<object, {types: Map<string, Set<object>>, handlers: object, watch: ?Function}>}
 */
const targets = new WeakMap();

// The signals of abort.js, which is built on this file.
export const signals = { check: null, whenAborted: null };

export function makeTarget(target) {
	targets.set(target, { types: new Map(), handlers: { __proto__: null }, watch: null });
}

function recordOf(target) {
	const record = targets.get(target);

	if (!record)
		throw new TypeError('Illegal invocation');
	return record;
}

/** Calls `watch(type, any)` when a type gets its first listener or loses its last. */
export function watchListeners(target, watch) {
	recordOf(target).watch = watch;
}

/** A listener has a `callback`, and may have `capture`, `once`, `passive` and its own `call`. */
export function listen(target, type, listener) {
	const { types, watch } = recordOf(target);

	if (types.has(type)) {
		types.get(type).add(listener);
	} else {
		types.set(type, new Set([listener]));
		watch?.(type, true);
	}
}

export function unlisten(target, type, listener) {
	const { types, watch } = recordOf(target);
	const listeners = types.get(type);

	if (!listeners?.delete(listener))
		return;
	listener.removed = true;
	listener.forgetSignal?.();
	if (!listeners.size) {
		types.delete(type);
		watch?.(type, false);
	}
}

export function listenersOf(target, type) {
	return [...recordOf(target).types.get(type) ?? []];
}

// The function after which an item that fires this event is named.
export function namesake(target, type) {
	for (const { callback } of recordOf(target).types.get(type) ?? [])
		return callback;
}

function findListener(target, type, callback, capture) {
	for (const listener of recordOf(target).types.get(type) ?? [])
		if (listener.callback === callback && listener.capture === capture)
			return listener;
}

function callListener(listener, event, state) {
	const { callback } = listener;

	if (listener.once)
		unlisten(state.target, state.type, listener);
	state.passive = listener.passive;
	try {
		if (listener.call)
			listener.call(event);
		else if (typeof callback === 'function')
			apply(callback, state.target, [event]);
		else
			callback.handleEvent(event);
	} catch (error) {
		platform.listenerThrew(error);
	}
	state.passive = false;
}

// Yields each listener whose turn has come, so that the caller decides what runs in between.
function* dispatch(target, event, state) {
	state.dispatching = true;
	state.target = target;
	for (const capture of [true, false]) {
		if (state.stopped)
			break;
		for (const listener of listenersOf(target, state.type))
			if (!!listener.capture === capture && !listener.removed && !state.ended)
				yield listener;
	}
	state.dispatching = state.stopped = state.ended = false;
}

/** Dispatches at once. Returns false if a listener cancelled the event. */
export function fire(target, event, trusted = true) {
	const state = stateOf(event);

	if (state.dispatching)
		throw new DOMException('the event is already being dispatched', 'InvalidStateError');
	state.trusted = trusted;
	for (const listener of dispatch(target, event, state))
		callListener(listener, event, state);
	return !state.cancelled;
}

/**
 * Dispatches as a browser does from a task: no script is on the stack, so a checkpoint follows
 * each listener. Every listener but the first is a job of its own.
 */
export function fireFromTask(target, event, done) {
	const state = stateOf(event);
	const turns = dispatch(target, event, state);
	const call = (listener) => {
		callListener(listener, event, state);
		host.afterCheckpoint(() => next(false));
	};
	const next = (first) => {
		const { value: listener } = turns.next();

		if (!listener)
			done?.(!state.cancelled);
		else if (first)
			call(listener);
		else
			host.job(() => call(listener), listener.callback);
	};

	state.trusted = true;
	next(true);
}

function checkCallback(callback) {
	if (callback !== undefined && callback !== null && !isObject(callback))
		throw new TypeError('an event listener must be a function or an object');
}

export class EventTarget {
	constructor() {
		makeTarget(this);
	}

	addEventListener(type, callback, options = undefined) {
		const target = this ?? globalThis;

		needArguments(arguments.length, 2, 'addEventListener');
		type = `${type}`;
		checkCallback(callback);
		const { capture, once, passive, signal } =
			isObject(options) ? options : { capture: options };
		const listener = { callback, capture: !!capture, once: !!once, passive: !!passive };

		if (signal !== undefined)
			signals.check(signal, 'addEventListener');
		if (findListener(target, type, callback, !!capture) || !callback || signal?.aborted)
			return;
		listen(target, type, listener);
		if (signal)
			listener.forgetSignal =
				signals.whenAborted(signal, () => unlisten(target, type, listener));
	}

	removeEventListener(type, callback, options = undefined) {
		const target = this ?? globalThis;

		needArguments(arguments.length, 2, 'removeEventListener');
		type = `${type}`;
		checkCallback(callback);
		unlisten(target, type, findListener(target, type, callback,
			!!(isObject(options) ? options.capture : options)));
	}

	dispatchEvent(event) {
		recordOf(this ?? globalThis);
		return fire(this ?? globalThis, event, false);
	}
}

function callHandler(handler, target, event) {
	if (apply(handler, target, [event]) === false)
		cancel(stateOf(event));
}

/** Defines the attribute onTYPE. Its listener keeps its place when the function is replaced. */
export function defineHandler(holder, type, { call = callHandler, onSet } = {}) {
	Object.defineProperty(holder, `on${type}`, {
		enumerable: true,
		configurable: true,
		get() {
			return recordOf(this ?? globalThis).handlers[type]?.callback ?? null;
		},
		set(callback) {
			const target = this ?? globalThis;
			const { handlers } = recordOf(target);

			if (!isObject(callback)) {
				unlisten(target, type, handlers[type]);
				handlers[type] = undefined;
			} else if (handlers[type]) {
				handlers[type].callback = callback;
			} else {
				listen(target, type, handlers[type] = {
					callback,
					call(event) {
						if (typeof this.callback === 'function')
							call(this.callback, target, event);
					},
				});
			}
			onSet?.(target);
		},
	});
}

expose(Event, EventTarget);
eventClass('CustomEvent', { detail: (value = null) => value });

export const MessageEvent = eventClass('MessageEvent', {
	data: (value = null) => value,
	lastEventId: (value = '') => `${value}`,
	origin: (value = '') => `${value}`,
	ports: (value = []) => Object.freeze([...value]),
	source: (value = null) => value,
});
