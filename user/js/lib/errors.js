// SPDX-License-Identifier: GPL-2.0
// Where an error came from, and what the user can do about it.
import { host, platform } from './host.js';

const ONLY = {
	html: `window self requestAnimationFrame cancelAnimationFrame requestIdleCallback
		cancelIdleCallback IdleDeadline scheduler Scheduler TaskController TaskSignal
		TaskPriorityChangeEvent ErrorEvent PromiseRejectionEvent reportError postMessage close
		addEventListener removeEventListener dispatchEvent`,
	node: 'process global setImmediate clearImmediate module exports __filename __dirname',
};
const ABSENT = {
	'no DOM': 'document MutationObserver ResizeObserver IntersectionObserver alert',
	'no network': 'fetch XMLHttpRequest WebSocket',
	'no require: a script is a single file': 'require',
};

function listing(table, name) {
	return Object.keys(table).find((key) => table[key].split(/\s+/).includes(name));
}

// The names stay undefined, rather than throw, so that scripts can test for them with typeof.
export function advice(error) {
	const name = error instanceof ReferenceError &&
		/^(\w+) is not defined$/.exec(error.message)?.[1];
	const profile = name && listing(ONLY, name);
	const lack = name && listing(ABSENT, name);

	if (profile && profile !== platform.name)
		return `${name} belongs to the ${profile} profile: run with --profile ${profile}`;
	return lack ? `evsched js has ${lack}` : '';
}

/** The innermost place in an error's stack. For other values, `fallback` or the last throw. */
export function placeOf(error, fallback) {
	let match = null;

	try {
		match = error instanceof Error &&
			/^ {4}at (?:[^(\n]* \((.+):(\d+):(\d+)\)|(.+):(\d+):(\d+))$/m.exec(error.stack);
	} catch {
		// A revoked proxy, or a getter that throws.
	}
	const [, file, line = 0, column = 0] = match ? match.filter((group) => group !== undefined) :
		/^(.*?)(?::(\d+))?$/s.exec(fallback ?? host.thrownAt());

	return { file, line: +line, column: +column };
}
