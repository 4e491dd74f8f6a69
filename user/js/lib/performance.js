// SPDX-License-Identifier: GPL-2.0
import { DOMException } from './exception.js';
import { expose, host, internalOnly, INTERNAL, isObject } from './host.js';

let entries = [];

function record(name, entryType, startTime, duration) {
	const entry = { name: `${name}`, entryType, startTime, duration };

	entries.push(entry);
	return entry;
}

function timeOf(mark) {
	if (typeof mark === 'number')
		return mark;
	const entry = entries.findLast(({ name, entryType }) => name === mark && entryType === 'mark');

	if (!entry)
		throw new DOMException(`there is no mark '${mark}'`, 'SyntaxError');
	return entry.startTime;
}

const matching = (name, type) => (entry) =>
	(name === undefined || entry.name === name) && (type === undefined || entry.entryType === type);
const select = (name, type) =>
	entries.filter(matching(name, type)).sort((a, b) => a.startTime - b.startTime);

function clear(name, type) {
	const doomed = matching(name, type);

	entries = entries.filter((entry) => !doomed(entry));
}

class Performance {
	constructor(key = undefined) {
		internalOnly(key);
	}

	get timeOrigin() { return host.timeOrigin; }

	mark(name, options = undefined) {
		return record(name, 'mark', options?.startTime ?? host.now(), 0);
	}

	measure(name, start = 0, end = undefined) {
		if (isObject(start))
			({ start = 0, end } = start);
		start = timeOf(start);
		return record(name, 'measure', start, timeOf(end ?? host.now()) - start);
	}

	getEntries() { return select(); }
	getEntriesByName(name, type = undefined) { return select(name, type); }
	getEntriesByType(type) { return select(undefined, type); }
	clearMarks(name = undefined) { clear(name, 'mark'); }
	clearMeasures(name = undefined) { clear(name, 'measure'); }
}

Object.defineProperty(Performance.prototype, 'now',
	{ value: host.now, writable: true, configurable: true });
expose(Performance);
globalThis.performance = new Performance(INTERNAL);
