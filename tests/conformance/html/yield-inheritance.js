// A yield takes the priority of the task that called then(), not of the one that resolved.
const rank = async (name) => {
  const seen = [];
  const others = ['user-blocking', 'user-visible'].map((priority) => scheduler.postTask(() => seen.push(priority), { priority }));
  await scheduler.yield();
  console.log(`${name}: after ${seen.length}`);
  await Promise.all(others);
};
const background = (run) => scheduler.postTask(run, { priority: 'background' });
(async () => {
  await rank('script');
  await background(() => rank('direct'));
  await scheduler.postTask(() => rank('urgent'), { priority: 'user-blocking' });
  await background(async () => { await new Promise((go) => setTimeout(go)); await rank('across a timer'); });
  await background(() => new Promise((go) => queueMicrotask(() => go(rank('microtask')))));
  await background(() => new Promise((go) => setTimeout(() => go(rank('in a timer')))));
  await new Promise((go) => requestIdleCallback(() => go(rank('idle'))));
  let open;
  const waiter = new Promise((go) => { open = go; }).then(() => rank('resolved by another'));
  background(() => open());
  await waiter;
  const control = new TaskController();
  await scheduler.postTask(async () => { await 0; control.setPriority('background'); await rank('changed'); }, { signal: control.signal });
  console.log('end');
})();
