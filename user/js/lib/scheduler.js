// SPDX-License-Identifier: GPL-2.0
// Prioritized task scheduling. Its six ranks are the loop's own.
import {
	AbortController, AbortSignal, follow, signalList, stateOf, whenAborted,
} from './abort.js';
import { defineHandler, eventClass, fire, signals } from './events.js';
import { DOMException } from './exception.js';
import {
	INTERNAL, NativePromise, dictionary, expose, host, internalOnly, isObject, needFunction,
	wholeMilliseconds,
} from './host.js';

const RANKS = {
	__proto__: null,
	'user-blocking': host.URGENT,
	'user-visible': host.NORMAL,
	'background': host.BACKGROUND,
};

function toPriority(value) {
	value = `${value}`;
	if (!(value in RANKS))
		throw new TypeError(`'${value}' is not a priority: ` +
			'use user-blocking, user-visible or background');
	return value;
}

/**
 * A priority source is what a task takes its rank from. One that can change has the `tasks` that
 * follow it, and the signals that depend on it or the `root` that it depends on.
 */
const fixedSource = (priority) => ({ priority, tasks: null });
const changingSource = (priority, root) =>
	({ priority, tasks: new Map(), root, dependents: [], changing: false });

// What scheduler.yield() inherits where there is no posted task to inherit from.
const DEFAULT_STATE = { source: fixedSource('user-visible'), signal: undefined };
export const IDLE_STATE = { source: fixedSource('background'), signal: undefined };

const TaskPriorityChangeEvent =
	eventClass('TaskPriorityChangeEvent', { previousPriority: toPriority });

let sourceOf;

class TaskSignal extends AbortSignal {
	#source;

	constructor(key = undefined, source = undefined) {
		super(key);
		this.#source = source;
	}

	static {
		sourceOf = (signal) => (isObject(signal) && #source in signal ? signal.#source : null);
	}

	get priority() { return this.#source.priority; }

	static any(list, init = undefined) {
		list = signalList(list);
		const { priority = 'user-visible' } = dictionary(init, 'TaskSignal.any');
		const given = sourceOf(priority) ?? fixedSource(toPriority(priority));
		const root = given.tasks && (given.root ?? given);
		const signal = new TaskSignal(INTERNAL,
			root ? changingSource(given.priority, root) : given);

		root?.dependents.push(signal);
		return follow(signal, list);
	}
}

function changePriority(signal, priority) {
	const source = sourceOf(signal);
	const previousPriority = source.priority;

	if (source.changing)
		throw new DOMException('the priority cannot change during a prioritychange event',
			'NotAllowedError');
	if (priority === previousPriority)
		return;
	source.changing = true;
	source.priority = priority;
	for (const [task, lane] of source.tasks)
		task.move(RANKS[priority] | lane);
	fire(signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
	for (const dependent of [...source.dependents])
		changePriority(dependent, priority);
	source.changing = false;
}

class TaskController extends AbortController {
	#signal;

	constructor(init = undefined) {
		const { priority = 'user-visible' } = dictionary(init, 'TaskController');
		const signal = new TaskSignal(INTERNAL, changingSource(toPriority(priority)));

		super(INTERNAL, signal);
		this.#signal = signal;
	}

	setPriority(priority) {
		changePriority(this.#signal, toPriority(priority));
	}
}

// Posts a task with a callback, or a continuation without one.
function post(entry, lane, delay) {
	const { source, signal } = entry.state;

	if (signal && stateOf(signal).aborted)
		throw stateOf(signal).reason;
	entry.task = host.task(run, entry, entry.callback, RANKS[source.priority] | lane, delay);
	source.tasks?.set(entry.task, lane);
	entry.forgetSignal = signal && whenAborted(signal, (reason) => {
		entry.task.cancel();
		source.tasks?.delete(entry.task);
		entry.reject(reason);
	});
}

function run(entry) {
	const { callback, state } = entry;
	let settle = entry.resolve;
	let result;

	state.source.tasks?.delete(entry.task);
	if (!callback) {
		entry.forgetSignal?.();
		settle();
		return;
	}
	host.setState(state);
	try {
		result = callback();
	} catch (error) {
		settle = entry.reject;
		result = error;
	}
	// The callback's checkpoint is part of its call: an abort from there still rejects.
	host.afterCheckpoint(() => {
		entry.forgetSignal?.();
		settle(result);
	});
}

function readOptions(options) {
	const { delay: givenDelay = 0 } = options;
	const delay = wholeMilliseconds(givenDelay, 'the delay of postTask');
	const { priority } = options;
	const fixed = priority === undefined ? null : fixedSource(toPriority(priority));
	const { signal } = options;

	if (signal !== undefined)
		signals.check(signal, 'postTask');
	return { delay, signal, source: fixed ?? sourceOf(signal) ?? DEFAULT_STATE.source };
}

// As for any operation that returns a promise, bad arguments reject it.
class Scheduler {
	constructor(key = undefined) {
		internalOnly(key);
	}

	postTask(callback, options = undefined) {
		return new NativePromise((resolve, reject) => {
			checkScheduler(this);
			needFunction(callback, 'postTask');
			const state = readOptions(dictionary(options, 'postTask'));

			post({ callback, state, resolve, reject }, 0, state.delay);
		});
	}

	yield() {
		return new NativePromise((resolve, reject) => {
			checkScheduler(this);
			post({ state: host.state() ?? DEFAULT_STATE, resolve, reject },
				host.CONTINUATION, 0);
		});
	}
}

const scheduler = new Scheduler(INTERNAL);

function checkScheduler(object) {
	if (object !== scheduler)
		throw new TypeError('Illegal invocation');
}

defineHandler(TaskSignal.prototype, 'prioritychange');
expose(Scheduler, TaskController, TaskSignal);
globalThis.scheduler = scheduler;
