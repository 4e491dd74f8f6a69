// SPDX-License-Identifier: GPL-2.0
// Message channels. The profile decides which item delivers a message, and what closing does.
import { clone, ports, transferList } from './clone.js';
import { EventTarget, MessageEvent, defineHandler, namesake } from './events.js';
import { DOMException } from './exception.js';
import { INTERNAL, expose, internalOnly, needArguments } from './host.js';

export const transport = {
	/** @type {(end: End) => void} */
	opened: null,
	/** Returns a task's handle. @type {(end: End, run, message, namesake) => object} */
	post: null,
	/** @type {(end: End, event: MessageEvent) => void} */
	deliver: null,
	/** @type {(end: End) => void} */
	close: null,
};

export function messageEvent(data, transfer, init) {
	return new MessageEvent('message',
		{ ...init, data, ports: transfer.filter((object) => ports.has(object)) });
}

// The inside of a port.
class End {
	messages = new Set();
	started = false;
	closed = false;
	peer = null;

	constructor(port) {
		this.port = port;
	}

	#post(message) {
		message.task = transport.post(this, End.#deliver, message, namesake(this.port, 'message'));
	}

	static #deliver(message) {
		message.end.messages.delete(message);
		transport.deliver(message.end, messageEvent(message.data, message.transfer));
	}

	receive(data, transfer) {
		const message = { end: this, data, transfer, task: null };

		this.messages.add(message);
		if (this.started)
			this.#post(message);
	}

	start() {
		if (this.started || this.closed)
			return;
		this.started = true;
		for (const message of this.messages)
			this.#post(message);
	}

	// The messages stay, for the next start.
	stop() {
		this.started = false;
		for (const { task } of this.messages)
			task?.cancel();
	}
}

export let endOf;

export class MessagePort extends EventTarget {
	#end = new End(this);

	constructor(key = undefined) {
		internalOnly(key);
		super();
		ports.add(this);
		transport.opened(this.#end);
	}

	static {
		endOf = (port) => port.#end;
	}

	postMessage(message, options = undefined) {
		const end = this.#end;

		needArguments(arguments.length, 1, 'postMessage');
		const transfer = transferList(options);

		if (transfer.includes(this))
			throw new DOMException('a port cannot be sent through itself', 'DataCloneError');
		const data = clone(message, transfer);

		if (!end.closed && !end.peer.closed)
			end.peer.receive(data, transfer);
	}

	start() {
		this.#end.start();
	}

	close() {
		if (!this.#end.closed)
			transport.close(this.#end);
	}
}

class MessageChannel {
	#port1 = new MessagePort(INTERNAL);
	#port2 = new MessagePort(INTERNAL);

	constructor() {
		endOf(this.#port1).peer = endOf(this.#port2);
		endOf(this.#port2).peer = endOf(this.#port1);
	}

	get port1() { return this.#port1; }
	get port2() { return this.#port2; }
}

defineHandler(MessagePort.prototype, 'message', {
	onSet(port) {
		if (port.onmessage)
			endOf(port).start();
	},
});
defineHandler(MessagePort.prototype, 'messageerror');
expose(MessagePort, MessageChannel);
