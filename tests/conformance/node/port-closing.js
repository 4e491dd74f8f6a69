// Messages sent before the other end closes arrive; close events follow the check phase.
const { port1, port2 } = new MessageChannel();
console.log('referenced ' + port1.hasRef());
port1.on('message', (data) => { console.log('got ' + data); setImmediate(() => console.log('immediate ' + data)); });
port1.on('close', () => console.log('closed'));
console.log('referenced ' + port1.hasRef());
port2.postMessage(1);
port2.postMessage(2);
port2.close();
port2.postMessage(3);
const idle = new MessageChannel();
idle.port1.onmessage = () => {};
idle.port1.unref();
