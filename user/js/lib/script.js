// SPDX-License-Identifier: GPL-2.0
// Compiling the script, running it as the first task, and the messages of other processes.
import { printError } from './console.js';
import { MessageEvent, defineHandler, makeTarget, watchListeners } from './events.js';
import { apply, host } from './host.js';

const { then } = Promise.prototype;

export const script = {
	path: '',
	isModule: false,
	/** A module's top level has not finished. */
	awaiting: false,
	/** What it threw: QuickJS also leaves a rejection with this reason. @type {?{error}} */
	failure: null,
};

let firstTask = null;

/**
 * As a classic script if it is one, and otherwise as a module: many snippets await at the top
 * level. If it is neither, the error is that of the attempt that got further.
 */
function compile(source, wrap) {
	const asModule = () => {
		script.isModule = true;
		return host.compile(source, true);
	};

	if (script.path.endsWith('.mjs'))
		return asModule();
	try {
		return host.compile(wrap?.(source) ?? source, false, !!wrap);
	} catch {
		try {
			return asModule();
		} catch (moduleError) {
			try {
				host.compile(source, false);
			} catch (error) {
				if (error.lineNumber >= moduleError.lineNumber)
					throw error;
			}
			throw moduleError;
		}
	}
}

/** Evaluates a module, and gives `failed` what its top level throws, now or after an await. */
export function runModule(evaluate, failed) {
	const promise = evaluate();

	script.awaiting = true;
	apply(then, promise, [() => { script.awaiting = false; }, (error) => {
		script.awaiting = false;
		script.failure = { error };
		failed(error);
	}]);
}

/** Posts `run(evaluate)`. `wrap`, if given, puts a line before a classic script. */
export function load(path, source, wrap, run) {
	let evaluate;

	script.path = path;
	try {
		evaluate = compile(source.replace(/^#!/, '//'), wrap);
	} catch (error) {
		printError('', error);
		host.setStatus(1);
		host.exit();
	}
	const start = () => {
		firstTask = null;
		run(evaluate);
	};

	firstTask = { start, task: host.task(start, undefined, undefined, host.NORMAL, 0) };
}

/** Makes the global object a target, which keeps a named loop running while it listens. */
export function receiveMessages(named, deliver) {
	makeTarget(globalThis);
	defineHandler(globalThis, 'message');
	watchListeners(globalThis, (type, any) => {
		if (named && type === 'message')
			host.hold(any);
	});
	host.message = (data, details) => {
		const event = Object.assign(new MessageEvent('message', { data }), details);

		if (!firstTask) {
			deliver(event);
			return;
		}
		// An urgent message has overtaken the script, which has no listener yet.
		firstTask.task.cancel();
		host.afterCheckpoint(() => host.job(() => deliver(event)));
		firstTask.start();
	};
}
