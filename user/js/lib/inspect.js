// SPDX-License-Identifier: GPL-2.0
// Values as text, laid out as Node's console does it.
import { advice } from './errors.js';
import { host, isObject } from './host.js';

const WIDTH = 80;
const MOST_ITEMS = 100;
const ESCAPES = { '\n': '\\n', '\t': '\\t', '\r': '\\r', '\b': '\\b', '\f': '\\f', '\\': '\\\\' };

function quote(text) {
	const mark = ["'", '"', '`'].find((candidate) => !text.includes(candidate)) ?? "'";
	const escaped = text.replace(/[\x00-\x1f\x7f-\x9f\\]/g, (character) => ESCAPES[character] ??
		`\\x${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);

	return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

function primitive(value) {
	if (typeof value === 'string')
		return quote(value);
	if (typeof value === 'bigint')
		return `${value}n`;
	return Object.is(value, -0) ? '-0' : String(value);
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function className(object) {
	for (let link = object; link; link = Object.getPrototypeOf(link)) {
		const { value } = Object.getOwnPropertyDescriptor(link, 'constructor') ?? {};

		if (typeof value === 'function' && value.name && link !== object)
			return value.name;
	}
	return null;
}

function functionText(value) {
	const { name } = value;

	if (/^class\b/.test(Function.prototype.toString.call(value))) {
		const parent = Object.getPrototypeOf(value).name;

		return `[class ${name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
	}
	return `[${className(value) ?? 'Function'}${name ? `: ${name}` : ' (anonymous)'}]`;
}

function errorText(error) {
	const head = Error.prototype.toString.call(error);
	const stack = typeof error.stack === 'string' ? error.stack.trimEnd() : '';
	const help = advice(error);

	return (stack ? `${head}\n${stack}` : `[${head}]`) + (help && `\n  ${help}`);
}

// Sets many short entries in as many columns as give a block of pleasing shape.
function columns(entries, extra, numeric, indent) {
	const widths = entries.map((entry) => entry.length + 2);
	const widest = Math.max(...widths);
	const total = widths.reduce((sum, width) => sum + width);

	if (widest * 3 + indent >= WIDTH || (total / widest <= 5 && widest > 8))
		return entries;
	const slack = Math.sqrt(widest - total / (entries.length + extra));
	const cell = Math.max(widest - 3 - slack, 1);
	const count = Math.min(Math.round(Math.sqrt(2.5 * cell * entries.length) / cell),
		Math.floor((WIDTH - indent) / widest), 12);
	const rows = [];

	if (count <= 1)
		return entries;
	const sizes = Array.from({ length: count },
		(_, column) => Math.max(...widths.filter((width, i) => i % count === column)));

	for (let i = 0; i < entries.length; i += count)
		rows.push(entries.slice(i, i + count).map((entry, column) => (numeric ?
			`${entry}, `.padStart(sizes[column]) : `${entry}, `.padEnd(sizes[column])))
			.join('').replace(/, *$/, ''));
	return rows;
}

class Inspector {
	#parents = [];
	#cycles = new Map();
	#indent = 0;
	#deepest = 0;

	constructor(depth) {
		this.depth = depth;
	}

	value(value) {
		if (!isObject(value))
			return primitive(value);
		if (this.#parents.includes(value)) {
			if (!this.#cycles.has(value))
				this.#cycles.set(value, this.#cycles.size + 1);
			return `[Circular *${this.#cycles.get(value)}]`;
		}
		const text = this.#object(value);

		return this.#cycles.has(value) ? `<ref *${this.#cycles.get(value)}> ${text}` : text;
	}

	#property(object, key) {
		const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(object, key);
		const name = typeof key === 'symbol' || !enumerable ? `[${String(key)}]` :
			/^[a-z_][a-z_\d]*$/i.test(key) ? key : quote(key);
		const accessors = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');

		return `${name}: ${accessors ? `[${accessors}]` : this.value(value)}`;
	}

	#elements(array, indices) {
		const entries = [];
		let next = 0;
		const skipTo = (index) => {
			if (index > next)
				entries.push(`<${plural(index - next, 'empty item')}>`);
			next = index;
		};

		for (const index of indices.slice(0, MOST_ITEMS)) {
			skipTo(+index);
			entries.push(this.value(array[next++]));
		}
		if (indices.length > MOST_ITEMS)
			entries.push(`... ${plural(array.length - next, 'more item')}`);
		else
			skipTo(array.length);
		return entries;
	}

	// The text before the braces or instead of them, and the entries that are not properties.
	#shape(value, name, keys) {
		const tag = value[Symbol.toStringTag];
		const title = (size = '') => (name === null ? '[Object: null prototype]' : name) + size +
			(typeof tag === 'string' && tag && tag !== name ? ` [${tag}]` : '');
		const promise = host.promiseState(value);
		const some = (list, show) => () => [...list].map(show);

		if (Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView))) {
			const named = keys.findIndex((key) => typeof key !== 'string' || !/^\d+$/.test(key));
			const indices = keys.splice(0, named < 0 ? keys.length : named);

			return { prefix: name === 'Array' ? '' : title(`(${value.length})`), list: true,
				inner: () => this.#elements(value, indices), size: value.length };
		}
		if (value instanceof Map)
			return { prefix: title(`(${value.size})`), size: value.size, inner: some(value,
				([key, member]) => `${this.value(key)} => ${this.value(member)}`) };
		if (value instanceof Set)
			return { prefix: title(`(${value.size})`), size: value.size,
				inner: some(value, (member) => this.value(member)) };
		if (promise)
			return { prefix: title(), size: 1, inner: some([promise], ([state, result]) =>
				(state ? (state === 2 ? '<rejected> ' : '') + this.value(result) : '<pending>')) };
		if (value instanceof WeakMap || value instanceof WeakSet)
			return { prefix: title(), size: 1, inner: () => ['<items unknown>'] };
		if (typeof value === 'function')
			return { base: functionText(value) };
		if (value instanceof Error) {
			keys.push(...['cause', 'errors'].filter(
				(key) => Object.hasOwn(value, key) && !keys.includes(key)));
			return { base: errorText(value).replaceAll('\n', `\n${' '.repeat(this.#indent)}`) };
		}
		if (value instanceof Date)
			return { base: Number.isNaN(+value) ? 'Invalid Date' : value.toISOString() };
		if (value instanceof RegExp)
			return { base: String(value) };
		if ([Number, String, Boolean, BigInt, Symbol].some((kind) => value instanceof kind)) {
			keys.splice(0, value.length ?? 0);
			return { base: `[${name}: ${primitive(value.valueOf())}]` };
		}
		return { prefix: name === 'Object' && !tag ? '' : title() };
	}

	#object(value) {
		const name = className(value);
		const keys = Reflect.ownKeys(value).filter(
			(key) => Object.prototype.propertyIsEnumerable.call(value, key));
		const { prefix, base, list, inner, size } = this.#shape(value, name, keys);
		const lead = base ?? prefix;
		const open = (lead && `${lead} `) + (list ? '[' : '{');
		const close = list ? ']' : '}';
		const level = this.#parents.length;

		if (!size && !keys.length)
			return base ?? open + close;
		if (level > this.depth)
			return `[${name ?? 'Object: null prototype'}]`;
		this.#parents.push(value);
		this.#indent += 2;
		this.#deepest = level;
		const entries = [...inner?.() ?? [], ...keys.map((key) => this.#property(value, key))];

		this.#indent -= 2;
		this.#parents.pop();
		return this.#layOut(open, entries, close, level, list && value);
	}

	#layOut(open, entries, close, level, array) {
		const margin = `\n${' '.repeat(this.#indent)}`;
		const length = entries.reduce((sum, entry) => sum + entry.length + 2, open.length);
		let lines = entries;

		if (array && entries.length > 6) {
			const extra = array.length > MOST_ITEMS ? 1 : 0;
			const numeric = entries.every(
				(_, i) => typeof array[i] === 'number' || typeof array[i] === 'bigint');

			lines = [...columns(entries.slice(0, entries.length - extra), extra, numeric,
				this.#indent), ...entries.slice(entries.length - extra)];
		}
		if (lines.length === entries.length && this.#deepest - level < 3 &&
		    length + this.#indent + 10 <= WIDTH && !(open + entries.join('')).includes('\n'))
			return `${open} ${entries.join(', ')} ${close}`;
		return `${open}${margin}  ${lines.join(`,${margin}  `)}${margin}${close}`;
	}
}

export function inspect(value, depth = 2) {
	return isObject(value) ? new Inspector(depth).value(value) : primitive(value);
}

const plain = (value) => (typeof value === 'string' ? value : inspect(value));
const numeric = (convert) => (value) =>
	primitive(typeof value === 'bigint' ? value : typeof value === 'symbol' ? NaN : convert(value));

const SPECIFIERS = {
	s: (value) => (isObject(value) && typeof value !== 'function' &&
		/\[native code\]/.test(value.toString) ? inspect(value, 0) :
		isObject(value) ? String(value) : plain(value)),
	d: numeric(Number),
	i: numeric(parseInt),
	f: numeric(parseFloat),
	j: (value) => JSON.stringify(value),
	o: (value) => inspect(value, 4),
	O: (value) => inspect(value),
	c: () => '',
};

/** The arguments of console.log() as a line. */
export function format(values) {
	let next = 1;

	if (values.length < 2)
		return values.length ? plain(values[0]) : '';
	let text = typeof values[0] !== 'string' || !values[0].includes('%') ? plain(values[0]) :
		values[0].replace(/%([sdifjoOc%])/g, (whole, letter) => (letter === '%' ? '%' :
			next < values.length ? SPECIFIERS[letter](values[next++]) : whole));

	while (next < values.length)
		text += ` ${plain(values[next++])}`;
	return text;
}
