// Listeners: their order, options and removal, and the state of an event.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
const target = new EventTarget();
const note = (text) => () => console.log(text);
const twice = note('added twice, called once');
const removed = note('WRONG: removed during dispatch');
const control = new AbortController();
target.addEventListener('x', function (event) {
  console.log(`this ${this === target}, current ${event.currentTarget === target}, phase ${event.eventPhase}, trusted ${event.isTrusted}`);
  target.removeEventListener('x', removed);
  event.preventDefault();
}, { once: true });
target.addEventListener('x', removed);
target.addEventListener('x', twice);
target.addEventListener('x', twice);
target.addEventListener('x', { name: 'object', handleEvent() { console.log(this.name); } }, { signal: control.signal });
const event = new Event('x', { cancelable: true });
show('first', () => target.dispatchEvent(event));
control.abort();
show('second', () => target.dispatchEvent(new Event('x')));
show('afterwards', () => [event.target === target, event.currentTarget, event.eventPhase, event.defaultPrevented]);
show('no type', () => new Event());
show('no event', () => target.dispatchEvent({ type: 'x' }));
show('no listener', () => target.addEventListener('x'));
show('bad listener', () => target.addEventListener('x', 5));
show('bad signal', () => target.addEventListener('x', twice, { signal: 5 }));
show('detail', () => new CustomEvent('x', { detail: 7 }).detail);
