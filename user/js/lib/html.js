// SPDX-License-Identifier: GPL-2.0
// The html profile: a window without a document.
import { clone, transferList } from './clone.js';
import { printError } from './console.js';
import { placeOf } from './errors.js';
import {
	EventTarget, defineHandler, eventClass, fire, fireFromTask, namesake,
} from './events.js';
import './frames.js';
import {
	apply, expose, host, internalOnly, isObject, needArguments, needFunction, platform,
} from './host.js';
import { inspect } from './inspect.js';
import './performance.js';
import { messageEvent, transport } from './ports.js';
import { load, receiveMessages, runModule, script } from './script.js';

const window = globalThis;

const ErrorEvent = eventClass('ErrorEvent', {
	colno: (value) => value >>> 0,
	error: (value) => value,
	filename: (value = '') => `${value}`,
	lineno: (value) => value >>> 0,
	message: (value = '') => `${value}`,
});

const PromiseRejectionEvent = eventClass('PromiseRejectionEvent', {
	promise(value) {
		if (!isObject(value))
			throw new TypeError('a PromiseRejectionEvent needs a promise');
		return value;
	},
	reason: (value) => value,
});

function queueTask(run, argument, type) {
	host.task(run, argument, namesake(window, type), host.NORMAL, 0);
}

function summary(error) {
	try {
		return isObject(error) && !(error instanceof Error) ? inspect(error, 0) : String(error);
	} catch {
		return 'exception';
	}
}

let reporting = false;

/** Returns false if a listener has dealt with the error. Their own errors are only printed. */
function report(error) {
	const place = placeOf(error);
	let unhandled = true;

	if (!reporting) {
		reporting = true;
		try {
			unhandled = fire(window, new ErrorEvent('error', {
				cancelable: true, error, message: `Uncaught ${summary(error)}`,
				filename: place.file, lineno: place.line, colno: place.column,
			}));
		} finally {
			reporting = false;
		}
	}
	if (unhandled)
		printError('Uncaught ', error, place);
	return unhandled;
}

// The promises whose rejection has been announced, with their reasons.
const announced = new WeakMap();

function announce([promise, reason, place]) {
	if (host.isHandled(promise) || (script.failure && script.failure.error === reason))
		return;
	const event = new PromiseRejectionEvent('unhandledrejection',
		{ cancelable: true, promise, reason });

	fireFromTask(window, event, (unhandled) => {
		if (unhandled)
			printError('Uncaught (in promise) ', reason, placeOf(reason, place));
		if (!host.isHandled(promise))
			announced.set(promise, reason);
	});
}

function retract(promise) {
	fireFromTask(window, new PromiseRejectionEvent('rejectionhandled',
		{ promise, reason: announced.get(promise) }));
}

function failed(error) {
	if (report(error))
		host.setStatus(1);
}

Object.assign(platform, {
	name: 'html',
	listenerThrew: report,
	after: (run, delay) => host.task(run, undefined, undefined, host.NORMAL, delay),
});

Object.assign(transport, {
	opened() {},
	post: (end, run, message, handler) => host.task(run, message, handler, host.NORMAL, 0),
	deliver: (end, event) => fireFromTask(end.port, event),
	close(end) {
		end.closed = true;
		end.stop();
		end.messages.clear();
	},
});

Object.assign(host, {
	uncaught: report,
	refuseCallback: (value) => needFunction(value, 'queueMicrotask'),

	rejections(unhandled, handled) {
		for (const promise of handled)
			if (announced.has(promise))
				queueTask(retract, promise, 'rejectionhandled');
		for (const rejection of unhandled)
			queueTask(announce, rejection, 'unhandledrejection');
	},

	load(path, source, named) {
		receiveMessages(named, (event) => fireFromTask(window, event));
		load(path, source, null, (evaluate) => {
			host.scriptBegins();
			try {
				if (script.isModule)
					runModule(evaluate, failed);
				else
					evaluate();
			} catch (error) {
				failed(error);
			}
		});
	},

	drained: () => false,
});

const { setTimeout, setInterval, clearTimeout, clearInterval, queueMicrotask } = host;

class Window extends EventTarget {
	constructor() {
		internalOnly();
	}
}

expose(Window);
delete window[Symbol.toStringTag];
Object.setPrototypeOf(window, Window.prototype);
Object.assign(window, {
	window, self: window, setTimeout, setInterval, clearTimeout, clearInterval, queueMicrotask,

	reportError(error) {
		needArguments(arguments.length, 1, 'reportError');
		report(error);
	},

	postMessage(message, options = undefined, list = undefined) {
		needArguments(arguments.length, 1, 'postMessage');
		const transfer = transferList(typeof options === 'string' ? list : options);
		const data = clone(message, transfer);

		queueTask(() => fireFromTask(window,
			messageEvent(data, transfer, { source: window, origin: 'null' })), undefined, 'message');
	},

	// As in a worker: the running task and its checkpoint finish, and nothing else starts.
	close() {
		host.afterCheckpoint(host.exit);
	},
});

defineHandler(window, 'unhandledrejection');
defineHandler(window, 'rejectionhandled');
defineHandler(window, 'error', {
	call(handler, target, event) {
		const special = event instanceof ErrorEvent;
		const result = apply(handler, target, special ?
			[event.message, event.filename, event.lineno, event.colno, event.error] : [event]);

		if (result === special)
			event.preventDefault();
	},
});
