// SPDX-License-Identifier: GPL-2.0
// The structured clone that messages undergo.
import { DOMException } from './exception.js';
import { defineHidden, dictionary, host, isObject, needArguments } from './host.js';

const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError,
	URIError };
const WRAPPERS = [Boolean, Number, String, BigInt];
const UNCLONEABLE = [Promise, WeakMap, WeakSet, WeakRef, Symbol];

// Sender and receiver share one realm, so a port that is transferred stays the object that it is.
export const ports = new WeakSet();

function refuse(what) {
	throw new DOMException(`${what} could not be cloned.`, 'DataCloneError');
}

function copyError(error, copy, copies) {
	const result = error instanceof DOMException ? new DOMException(error.message, error.name) :
		new (ERRORS[error.name] ?? Error)(error.message);

	copies.set(error, result);
	defineHidden(result, 'stack', error.stack);
	if (Object.hasOwn(error, 'cause'))
		defineHidden(result, 'cause', copy(error.cause));
	return result;
}

// The copy of an object whose own properties do not count, or undefined.
function copyWhole(value, copy) {
	if (value instanceof Date)
		return new Date(value.getTime());
	if (value instanceof RegExp)
		return new RegExp(value.source, value.flags);
	if (value instanceof ArrayBuffer)
		return value.slice(0);
	if (value instanceof DataView)
		return new DataView(copy(value.buffer), value.byteOffset, value.byteLength);
	if (ArrayBuffer.isView(value))
		return new globalThis[value[Symbol.toStringTag]](copy(value.buffer), value.byteOffset,
			value.length);
	if (WRAPPERS.some((wrapper) => value instanceof wrapper))
		return Object(value.valueOf());
	if (ports.has(value) || UNCLONEABLE.some((kind) => value instanceof kind))
		refuse(`#<${value[Symbol.toStringTag]}>`);
}

function copyObject(value, copy, copies) {
	if (value instanceof Error)
		return copyError(value, copy, copies);
	const whole = copyWhole(value, copy);
	const result = whole ?? (value instanceof Map ? new Map() : value instanceof Set ? new Set() :
		Array.isArray(value) ? new Array(value.length) : {});

	copies.set(value, result);
	if (value instanceof Map) {
		for (const [key, member] of [...value])
			result.set(copy(key), copy(member));
	} else if (value instanceof Set) {
		for (const member of [...value])
			result.add(copy(member));
	} else if (!whole) {
		for (const key of Object.keys(value))
			Object.defineProperty(result, key, { value: copy(value[key]), writable: true,
				enumerable: true, configurable: true });
	}
	return result;
}

/** The transfer list of postMessage(), which takes the list itself or options that hold it. */
export function transferList(options) {
	options = dictionary(options, 'postMessage');
	return [...(options[Symbol.iterator] ? options : options.transfer ?? [])];
}

export function clone(root, transfer) {
	if (!isObject(root) && typeof root !== 'symbol' && !transfer.length)
		return root;
	const copies = new Map();
	const copy = (value) => {
		if (typeof value === 'function' || typeof value === 'symbol')
			refuse(String(value));
		return isObject(value) ? copies.get(value) ?? copyObject(value, copy, copies) : value;
	};

	for (const object of transfer) {
		if (!isObject(object))
			throw new TypeError('a transfer list holds only objects');
		if (copies.has(object) || !(ports.has(object) || object instanceof ArrayBuffer))
			refuse('An object of the transfer list');
		copies.set(object, ports.has(object) ? object : object.slice(0));
	}
	const result = copy(root);

	for (const object of transfer)
		host.detach(object);
	return result;
}

Object.assign(globalThis, {
	structuredClone(value, options = undefined) {
		needArguments(arguments.length, 1, 'structuredClone');
		return clone(value, [...dictionary(options, 'structuredClone').transfer ?? []]);
	},
});
