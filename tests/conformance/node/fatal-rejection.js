// A rejection without a handler ends the program once the checkpoint is over.
process.on('exit', (code) => console.log('exit ' + code));
const saved = Promise.reject(new Error('handled by a tick'));
Promise.reject(new Error('fatal'));
queueMicrotask(() => process.nextTick(() => saved.catch(() => console.log('caught'))));
setImmediate(() => console.log('WRONG: immediate'));
