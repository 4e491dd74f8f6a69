// SPDX-License-Identifier: GPL-2.0
// The node profile: Node 20's event loop, without its modules.
import './abort.js';
import { EventTarget, fire } from './events.js';
import { apply, host, platform } from './host.js';
import './node_ports.js';
import './node_timers.js';
import './performance.js';
import { process, uncaught } from './process.js';
import { load, receiveMessages, runModule, script } from './script.js';

const asCommonJs = (source) => `(function(exports,module,__filename,__dirname){\n${source}\n})`;

function run(evaluate) {
	const module = { exports: {} };
	const directory = script.path.replace(/\/?[^/]*$/, '') || '.';

	host.scriptBegins();
	// Node evaluates a module from a promise job, so its jobs come before its ticks.
	if (script.isModule)
		host.job(() => runModule(evaluate, uncaught));
	else
		apply(evaluate(), module.exports, [module.exports, module, script.path, directory]);
}

platform.name = 'node';
platform.listenerThrew = (error) => host.nextTick(() => { throw error; });

host.load = (path, source, named, ...words) => {
	const { addEventListener, removeEventListener } = EventTarget.prototype;

	process.argv = ['evsched-js', path, ...words];
	receiveMessages(named, (event) => fire(globalThis, event));
	// Node has none of these, but a script for a named loop should run under either profile.
	if (named)
		Object.assign(globalThis, { addEventListener, removeEventListener });
	else
		delete globalThis.onmessage;
	load(path, source, asCommonJs, run);
};

Object.assign(globalThis, { global: globalThis, process, queueMicrotask: host.queueMicrotask });
