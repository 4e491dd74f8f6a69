// A checkpoint follows each listener of an event from a task, but not of one that a script dispatches.
const { port1, port2 } = new MessageChannel();
for (const name of ['a', 'b', 'c']) {
  port1.addEventListener('message', (event) => {
    console.log(`${name} gets ${event.data}`);
    queueMicrotask(() => { console.log('job of ' + name); if (name === 'b') event.stopImmediatePropagation(); });
  });
}
port2.postMessage('sent');
port1.dispatchEvent(new MessageEvent('message', { data: 'dispatched' }));
setTimeout(() => { console.log('nothing came before start()'); port1.start(); }, 5);
