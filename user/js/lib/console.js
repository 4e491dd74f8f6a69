// SPDX-License-Identifier: GPL-2.0
import { placeOf } from './errors.js';
import { defineHidden, host, isObject } from './host.js';
import { format, inspect } from './inspect.js';

const counts = new Map();
const timers = new Map();
let indent = '';

function print(text, toStderr) {
	host.write(`${indent ? text.replace(/^/gm, indent) : text}\n`, toStderr);
}

function printTime(name, values) {
	if (!timers.has(name)) {
		print(`Warning: no timer '${name}'`, true);
		return;
	}
	const ms = host.now() - timers.get(name);
	const time = ms < 1000 ? `${+ms.toFixed(3)}ms` : `${(ms / 1000).toFixed(3)}s`;

	print(format(['%s: %s', name, time, ...values]));
}

function table(data, wanted) {
	const rows = Object.entries(data);
	const keys = wanted ?? [...new Set(rows.flatMap(
		([, row]) => (isObject(row) ? Object.keys(row) : [])))];
	const values = rows.some(([, row]) => !isObject(row));
	const cells = [['(index)', ...keys, ...(values ? ['Values'] : [])], ...rows.map(
		([index, row]) => [index,
			...keys.map((key) => (isObject(row) && key in row ? inspect(row[key], 0) : '')),
			...(values ? [isObject(row) ? '' : inspect(row)] : [])])];
	const widths = cells[0].map(
		(_, i) => cells.reduce((width, row) => Math.max(width, row[i].length), 0));
	const rule = ([left, middle, right]) =>
		left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
	const [head, ...body] = cells.map(
		(row) => `│ ${row.map((cell, i) => cell.padEnd(widths[i])).join(' │ ')} │`);

	return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

function group(...values) {
	if (values.length)
		print(format(values));
	indent += '  ';
}

defineHidden(globalThis, 'console', {
	log(...values) { print(format(values)); },
	info(...values) { print(format(values)); },
	debug(...values) { print(format(values)); },
	warn(...values) { print(format(values), true); },
	error(...values) { print(format(values), true); },
	dir(value, options) {
		print(inspect(value, options?.depth === null ? Infinity : options?.depth));
	},
	table(data, keys) { print(isObject(data) ? table(data, keys) : format([data])); },
	trace(...values) {
		const title = values.length ? `Trace: ${format(values)}` : 'Trace';

		print(`${title}\n${new Error().stack.trimEnd()}`, true);
	},
	assert(condition, ...values) {
		if (!condition)
			print(`Assertion failed${values.length ? `: ${format(values)}` : ''}`, true);
	},
	count(name = 'default') {
		name = `${name}`;
		counts.set(name, (counts.get(name) ?? 0) + 1);
		print(`${name}: ${counts.get(name)}`);
	},
	countReset(name = 'default') { counts.delete(`${name}`); },
	time(name = 'default') {
		if (!timers.has(`${name}`))
			timers.set(`${name}`, host.now());
	},
	timeLog(name = 'default', ...values) { printTime(`${name}`, values); },
	timeEnd(name = 'default') {
		printTime(`${name}`, []);
		timers.delete(`${name}`);
	},
	group,
	groupCollapsed: group,
	groupEnd() { indent = indent.slice(2); },
	clear() {},
});

/** Shows an error that nothing caught, after its place, as a compiler would. */
export function printError(preface, error, place = placeOf(error)) {
	let text = 'a value that cannot be shown';

	try {
		text = inspect(error);
	} catch {
		// Its getters throw. The place still helps.
	}
	host.write(`${place.file}${place.line ? `:${place.line}` : ''}: ${preface}${text}\n`, true);
}
