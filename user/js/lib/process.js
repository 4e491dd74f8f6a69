// SPDX-License-Identifier: GPL-2.0
// Node's process object, and how a script ends there.
import { printError } from './console.js';
import { placeOf } from './errors.js';
import { listen, listenersOf, makeTarget, unlisten } from './events.js';
import { apply, defineHidden, host } from './host.js';
import { inspect } from './inspect.js';
import { script } from './script.js';

const STATUS_HANDLER_THREW = 7;
const STATUS_STILL_AWAITING = 13;

export function invalidType(name, wanted, value) {
	return Object.assign(new TypeError(
		`The "${name}" argument must be of type ${wanted}. Received ${inspect(value, 0)}`),
	{ code: 'ERR_INVALID_ARG_TYPE' });
}

export function checkCallback(value, name = 'callback') {
	if (typeof value !== 'function')
		throw invalidType(name, 'function', value);
}

/**
 * The methods of an EventEmitter, over the listeners of the event target `targetOf(this, type)`.
 * When a message event is fired there, such a listener gets its data.
 */
export function emitterMethods(targetOf) {
	const adder = (once) => function(type, callback) {
		checkCallback(callback, 'listener');
		listen(targetOf(this, type), type, { callback, once,
			call: (event) => apply(callback, this, type === 'message' ? [event.data] : []) });
		return this;
	};
	const methods = {
		on: adder(false),
		once: adder(true),
		off(type, callback) {
			const target = targetOf(this, type);

			unlisten(target, type,
				listenersOf(target, type).findLast((each) => each.callback === callback));
			return this;
		},
		removeAllListeners(type) {
			for (const listener of listenersOf(targetOf(this, type), type))
				unlisten(targetOf(this, type), type, listener);
			return this;
		},
		listenerCount(type) {
			return listenersOf(targetOf(this, type), type).length;
		},
	};

	return { ...methods, addListener: methods.on, removeListener: methods.off };
}

// The messages of other processes are fired at the global object.
const targetOf = (emitter, type) => (type === 'message' ? globalThis : process);

function emit(type, ...values) {
	const listeners = listenersOf(targetOf(process, type), type);

	for (const listener of listeners) {
		if (listener.once)
			unlisten(targetOf(process, type), type, listener);
		apply(listener.callback, process, values);
	}
	return listeners.length > 0;
}

let exitCode;
let exiting = false;

function exit(code = undefined) {
	if (code !== undefined)
		process.exitCode = code;
	if (!exiting) {
		exiting = true;
		emit('exit', exitCode ?? 0);
	}
	host.setStatus(exitCode & 0xff);
	host.exit();
}

const stream = (toStderr) => ({
	write(text, callback = undefined) {
		if (typeof text !== 'string')
			throw invalidType('chunk', 'string', text);
		host.write(text, toStderr);
		if (typeof callback === 'function')
			host.nextTick(callback);
		return true;
	},
});

function hrtime([seconds, nanoseconds] = [0, 0]) {
	const time = Math.round(host.now() * 1e6) - seconds * 1e9 - nanoseconds;

	return [Math.floor(time / 1e9), time % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(host.now() * 1e6));

let environment;

export const process = {
	...emitterMethods(targetOf),
	emit,
	exit,
	hrtime,
	nextTick: host.nextTick,
	argv: [],
	pid: host.pid,
	platform: 'linux',
	stdout: stream(false),
	stderr: stream(true),
	uptime: () => host.now() / 1000,

	get env() {
		return environment ??= Object.fromEntries(
			host.environment().map((entry) => entry.split(/=(.*)/s, 2)));
	},

	get exitCode() { return exitCode; },
	set exitCode(code) {
		if (code !== undefined && code !== null && !Number.isInteger(+code))
			throw invalidType('code', 'number', code);
		exitCode = code ?? undefined;
	},

	emitWarning(message, name = 'Warning') {
		const warning = message instanceof Error ? message :
			Object.assign(new Error(message), { name });

		host.nextTick(() => {
			host.write(`${warning.name}: ${warning.message}\n`, true);
			emit('warning', warning);
		});
	},
};

makeTarget(process);
defineHidden(process, Symbol.toStringTag, 'process');

export function uncaught(error, origin = 'uncaughtException', place = placeOf(error)) {
	try {
		emit('uncaughtExceptionMonitor', error, origin);
		if (emit('uncaughtException', error, origin))
			return;
	} catch (second) {
		printError('Uncaught ', second);
		host.setStatus(STATUS_HANDLER_THREW);
		host.exit();
	}
	printError(origin === 'uncaughtException' ? 'Uncaught ' : 'Uncaught (in promise) ', error,
		place);
	try {
		exit(1);
	} catch {
		exit(); // an exit listener threw, and is not called again
	}
}

function asError(reason) {
	if (reason instanceof Error)
		return reason;
	const error = new Error(`a promise was rejected with ${inspect(reason)} and has no handler`);

	delete error.stack;
	return Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION' });
}

const announced = new WeakSet();

function guarded(run) {
	try {
		run();
	} catch (error) {
		uncaught(error);
	}
}

Object.assign(host, {
	uncaught,
	refuseCallback: checkCallback,

	rejections(unhandled, handled) {
		for (const promise of handled)
			if (announced.delete(promise))
				guarded(() => emit('rejectionHandled', promise));
		for (const [promise, reason, place] of unhandled) {
			if (host.isHandled(promise) || (script.failure && script.failure.error === reason))
				continue;
			announced.add(promise);
			guarded(() => emit('unhandledRejection', reason, promise) ||
				uncaught(asError(reason), 'unhandledRejection', placeOf(reason, place)));
		}
	},
});

let startedAtBeforeExit = null;

// Nothing is left to run. Returns whether the loop must be run again, for what a listener posted.
host.drained = () => {
	if (startedAtBeforeExit === host.started() || !process.listenerCount('beforeExit')) {
		guarded(() => exit(exitCode ?? (script.awaiting ? STATUS_STILL_AWAITING : undefined)));
		exit();
	}
	startedAtBeforeExit = host.started();
	guarded(() => emit('beforeExit', exitCode ?? 0));
	return true;
};
