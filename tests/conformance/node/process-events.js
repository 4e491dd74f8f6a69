// Listeners can take over uncaught errors and rejections, and the end of the process.
process.on('uncaughtException', (error, origin) => console.log(`${origin}: ${error.code ?? error.message}`));
process.once('unhandledRejection', (reason, promise) => {
  console.log('rejection ' + reason);
  setImmediate(() => promise.catch(() => {}));
});
process.on('rejectionHandled', () => { console.log('handled late'); setTimeout(() => { throw new Error('timer'); }); });
let rounds = 0;
process.on('beforeExit', (code) => {
  console.log('beforeExit ' + code);
  if (++rounds === 1) setImmediate(() => Promise.reject(5));
  else process.nextTick(() => console.log('a tick is no reason to go on'));
});
process.on('exit', (code) => { console.log('exit ' + code); setTimeout(() => console.log('WRONG: after exit')); });
Promise.reject('first');
