// Clearing the head of a list leaves the list's place among the others.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
const head = setTimeout(() => console.log('WRONG: cleared'), 10);
spin(15);
setTimeout(() => console.log('2 ms'), 2);
spin(5);
setTimeout(() => console.log('10 ms'), 10);
clearTimeout(head);
spin(15);
