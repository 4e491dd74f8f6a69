// Nothing runs after process.exit(), wherever it is called.
process.exitCode = 1;
queueMicrotask(() => console.log('WRONG: job'));
(async () => { try { console.log('leaving'); process.exit(); } finally { console.log('WRONG: finally'); } })();
console.log('WRONG: rest of the script');
