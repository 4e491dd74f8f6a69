// postTask reports bad arguments through its promise, and passes on results and errors.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
const settled = async (name, promise) => {
  try { console.log(name + ' gives ' + await promise); } catch (e) { console.log(name + ' rejects ' + (e?.name ?? e)); }
};
(async () => {
  const one = () => 1;
  await settled('no callback', scheduler.postTask());
  await settled('bad options', scheduler.postTask(one, 5));
  await settled('null options', scheduler.postTask(one, null));
  await settled('bad priority', scheduler.postTask(one, { priority: 'urgent' }));
  await settled('bad signal', scheduler.postTask(one, { signal: {} }));
  await settled('null signal', scheduler.postTask(one, { signal: null }));
  for (const delay of [-1, NaN, Infinity, '2', 1.5]) await settled('delay ' + delay, scheduler.postTask(one, { delay }));
  await settled('wrong receiver', scheduler.postTask.call({}, one));
  await settled('throws', scheduler.postTask(() => { throw new RangeError(); }));
  await settled('promise', scheduler.postTask(async () => 'inner'));
  await settled('arguments', scheduler.postTask((...values) => values.length));
  await settled('yield', scheduler.yield());
  const start = performance.now();
  await settled('waited', scheduler.postTask(() => performance.now() - start >= 9, { delay: 10 }));
  show('new Scheduler', () => new Scheduler());
  show('new TaskSignal', () => new TaskSignal());
  show('bad controller', () => new TaskController({ priority: 'x' }));
  show('bad setPriority', () => new TaskController().setPriority());
  show('default', () => new TaskController().signal.priority);
  show('kinds', () => [new TaskController() instanceof AbortController, new TaskController().signal instanceof AbortSignal, scheduler]);
  show('event without priority', () => new TaskPriorityChangeEvent('x', {}));
  show('replaceable', () => { scheduler = 5; return window.scheduler; });
  console.log('end');
})();
