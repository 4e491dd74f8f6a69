// A module's top level runs in a job, so its jobs come before its ticks.
process.nextTick(() => console.log('tick'));
queueMicrotask(() => console.log('job'));
console.log('top level');
await new Promise((go) => setImmediate(go));
console.log('after await');
