// SPDX-License-Identifier: GPL-2.0
// Message ports in Node's poll and close phases.
import { Event, fire, namesake, watchListeners } from './events.js';
import { defineHidden, host } from './host.js';
import { MessagePort, endOf, transport } from './ports.js';
import { emitterMethods } from './process.js';

// A poll phase takes no more of the messages that are sent to a port while it drains that port.
const MOST_PER_TURN = 1000;

let lastOrdinal = 0;
let draining = { end: null, turn: 0 };

const isDraining = () => draining.turn === host.pollTurn();

function refer(end, referenced) {
	referenced &&= !end.closed;
	if (end.referenced !== referenced)
		host.hold(end.referenced = referenced);
}

// A poll phase visits the ports in the order of their making, and each one once.
function post(end, run, message, handler) {
	let turn = host.pollTurn();
	const late = isDraining() && (end.ordinal < draining.end.ordinal || end.turn > turn ||
		(end.turn === turn && end.count >= MOST_PER_TURN));

	turn += late;
	end.count = end.turn === turn ? end.count + 1 : 1;
	end.turn = turn;
	return host.phase(run, message, handler, host.POLL, !late);
}

function shut(end) {
	if (end.closed)
		return;
	end.closed = true;
	refer(end, false);
	if (namesake(end.port, 'close'))
		host.phase(() => fire(end.port, new Event('close')), undefined,
			namesake(end.port, 'close'), host.CLOSE, false);
}

// The other end closes too, once it has had the messages that were sent before.
function shutIfDrained(end) {
	if (end.peer.closed && !end.messages.size)
		shut(end);
}

Object.assign(transport, {
	post,

	opened(end) {
		Object.assign(end, { ordinal: ++lastOrdinal, referenced: false, turn: 0, count: 0 });
		watchListeners(end.port, (type, any) => {
			if (type !== 'message')
				return;
			refer(end, any);
			if (any)
				end.start();
			else
				end.stop();
		});
	},

	deliver(end, event) {
		draining = { end, turn: host.pollTurn() };
		fire(end.port, event);
		shutIfDrained(end);
	},

	close(end) {
		if (!isDraining() || draining.end !== end) {
			end.stop();
			end.messages.clear();
		}
		shut(end);
		shutIfDrained(end.peer);
	},
});

for (const [name, method] of Object.entries({
	...emitterMethods((port) => port),
	ref() { refer(endOf(this), true); },
	unref() { refer(endOf(this), false); },
	hasRef() { return endOf(this).referenced; },
}))
	defineHidden(MessagePort.prototype, name, method);
