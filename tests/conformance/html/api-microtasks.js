// queueMicrotask takes only a function, passes it nothing, and reports what it throws.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
for (const value of [undefined, null, 0, 'text', { handleEvent() {} }]) show('queue ' + typeof value, () => queueMicrotask(value));
show('queue nothing', () => queueMicrotask());
show('result', () => queueMicrotask(function () { 'use strict'; console.log(`${arguments.length} arguments, this ${this}`); }, 1, 2));
const error = new Error('boom');
addEventListener('error', (event) => { console.log('reported the same error ' + (event.error === error)); event.preventDefault(); });
queueMicrotask(() => { throw error; });
queueMicrotask(() => console.log('next job'));
