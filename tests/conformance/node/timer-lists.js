// A timer phase finishes one delay's list before the next, whatever the deadlines.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
setTimeout(() => console.log('10 ms, first'), 10);
spin(15);
setTimeout(() => console.log('5 ms'), 5);
spin(15);
setTimeout(() => console.log('10 ms, second'), 10);
spin(15);
