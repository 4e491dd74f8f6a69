// prioritychange fires at once, cannot nest, and reaches the signals that depend on the source.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
const control = new TaskController();
const child = TaskSignal.any([], { priority: control.signal });
const grandchild = TaskSignal.any([], { priority: child });
const sibling = TaskSignal.any([], { priority: control.signal });
const fixed = TaskSignal.any([control.signal], { priority: 'user-blocking' });
for (const [name, signal] of Object.entries({ sibling, grandchild, child, fixed, source: control.signal }))
  signal.onprioritychange = (event) => console.log(`${name}: ${event.previousPriority} to ${event.target.priority}`);
control.signal.addEventListener('prioritychange', () => show('nested', () => control.setPriority('user-visible')), { once: true });
scheduler.postTask(() => console.log('follows the grandchild'), { signal: grandchild });
scheduler.postTask(() => console.log('plain'));
control.setPriority('user-visible');
control.setPriority('background');
console.log('default ' + TaskSignal.any([control.signal]).priority);
scheduler.postTask(() => console.log('fixed'), { signal: fixed });
