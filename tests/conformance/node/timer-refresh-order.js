// refresh() moves a timer to the back of its list, even when it is already due.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
const a = setTimeout(() => console.log('a'), 5);
setTimeout(() => { console.log('b'); c.refresh(); setImmediate(() => console.log('immediate')); }, 5);
const c = setTimeout(() => console.log('c'), 5);
a.refresh();
spin(10);
