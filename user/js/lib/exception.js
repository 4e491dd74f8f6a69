// SPDX-License-Identifier: GPL-2.0
import { defineHidden, expose } from './host.js';

const CODES = {
	__proto__: null,
	IndexSizeError: 1, HierarchyRequestError: 3, WrongDocumentError: 4,
	InvalidCharacterError: 5, NoModificationAllowedError: 7, NotFoundError: 8,
	NotSupportedError: 9, InUseAttributeError: 10, InvalidStateError: 11, SyntaxError: 12,
	InvalidModificationError: 13, NamespaceError: 14, InvalidAccessError: 15,
	TypeMismatchError: 17, SecurityError: 18, NetworkError: 19, AbortError: 20,
	URLMismatchError: 21, QuotaExceededError: 22, TimeoutError: 23, InvalidNodeTypeError: 24,
	DataCloneError: 25,
};

export class DOMException extends Error {
	#name;

	constructor(message = '', name = 'Error') {
		super();
		defineHidden(this, 'message', `${message}`);
		this.#name = `${name}`;
	}

	get name() { return this.#name; }
	get code() { return CODES[this.#name] ?? 0; }
}

for (const holder of [DOMException, DOMException.prototype])
	Object.defineProperties(holder, {
		INVALID_STATE_ERR: { value: CODES.InvalidStateError },
		ABORT_ERR: { value: CODES.AbortError },
		TIMEOUT_ERR: { value: CODES.TimeoutError },
		DATA_CLONE_ERR: { value: CODES.DataCloneError },
	});
expose(DOMException);
