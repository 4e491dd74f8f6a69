// With nothing referenced, even an overdue timer does not run.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
setTimeout(() => console.log('WRONG: timer'), 1).unref();
setImmediate(() => console.log('WRONG: immediate')).unref();
spin(5);
console.log('script');
