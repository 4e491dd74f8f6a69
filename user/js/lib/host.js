// SPDX-License-Identifier: GPL-2.0
// The link to the C files, and the helpers with which interfaces are declared.

export const host = globalThis.host;
delete globalThis.host;

// What differs between the profiles. html.js or node.js fills it in.
export const platform = {
	name: '',
	/** Takes what an event listener threw. @type {(error: unknown) => void} */
	listenerThrew: null,
	/** A timer that the script cannot see. @type {(run: () => void, ms: number) => void} */
	after: null,
};

// A script may replace any of these, and the order of its callbacks must not depend on that.
export const { apply } = Reflect;
export const NativePromise = Promise;

// Passed to the constructors that scripts may not call.
export const INTERNAL = Symbol('internal');

export function internalOnly(key) {
	if (key !== INTERNAL)
		throw new TypeError('Illegal constructor');
}

export function needArguments(given, wanted, what) {
	if (given < wanted)
		throw new TypeError(`${what} needs ${wanted} argument${wanted > 1 ? 's' : ''}`);
}

export function needFunction(value, what) {
	if (typeof value !== 'function')
		throw new TypeError(`the callback of ${what} is not a function`);
}

export function isObject(value) {
	return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

const NO_OPTIONS = Object.freeze({ __proto__: null });

// Web IDL's conversion to a dictionary.
export function dictionary(value, what) {
	if (value === undefined || value === null)
		return NO_OPTIONS;
	if (!isObject(value))
		throw new TypeError(`the options of ${what} are not an object`);
	return value;
}

// Web IDL's conversion to [EnforceRange] unsigned long long.
export function wholeMilliseconds(value, what) {
	const number = Math.trunc(+value);

	if (!(number >= 0 && number <= Number.MAX_SAFE_INTEGER))
		throw new TypeError(`${what} must be a finite number of milliseconds, 0 or more`);
	return number;
}

export function defineHidden(object, key, value) {
	Object.defineProperty(object, key, { value, writable: true, configurable: true });
}

export function tag(...classes) {
	for (const { prototype, name } of classes)
		Object.defineProperty(prototype, Symbol.toStringTag,
			{ value: name, configurable: true });
}

export function expose(...classes) {
	tag(...classes);
	for (const constructor of classes)
		defineHidden(globalThis, constructor.name, constructor);
}
