// Abort rejects a task until its callback and that checkpoint are over, and a yield until it resumes.
const settled = async (name, promise) => {
  try { console.log(name + ' gives ' + await promise); } catch (e) { console.log(name + ' rejects ' + (e?.name ?? e)); }
};
const withSignal = (name, run, options) => {
  const control = new TaskController();
  return settled(name, scheduler.postTask(() => run(control), { signal: control.signal, ...options }));
};
(async () => {
  await withSignal('within', (control) => { control.abort(); return 1; });
  await withSignal('from its job', (control) => { queueMicrotask(() => control.abort()); return 1; });
  await withSignal('after await', async (control) => { await new Promise((go) => setTimeout(go)); control.abort(); return 1; });
  await withSignal('waiting yield', async (control) => {
    await 0;
    scheduler.postTask(() => control.abort('stop'), { priority: 'user-blocking' });
    await scheduler.yield();
  });
  await withSignal('yield after abort', async (control) => { await scheduler.yield(); control.abort(); await scheduler.yield(); });
  const control = new AbortController();
  const delayed = scheduler.postTask(() => console.log('WRONG: aborted'), { signal: control.signal, delay: 60000 });
  control.abort();
  await settled('delayed', delayed);
  console.log('end');
})();
