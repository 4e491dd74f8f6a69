// A poll phase takes a thousand messages from a port, and then the turn goes on.
const { port1, port2 } = new MessageChannel();
let count = 0;
port1.on('message', () => { if (++count < 2500) port2.postMessage(0); else port1.close(); });
port2.postMessage(0);
setImmediate(function turn() { console.log('after ' + count); if (count < 2500) setImmediate(turn); });
