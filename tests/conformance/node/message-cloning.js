// A message is copied when it is sent.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
const { port1, port2 } = new MessageChannel();
const inner = new MessageChannel();
const buffer = new Uint8Array([1, 2, 3]).buffer;
const value = { map: new Map([[1, new Set('ab')]]), date: new Date(5), pattern: /x/g, error: new RangeError('r'), buffer, port: inner.port1, big: 2n };
value.self = value;
show('function', () => port2.postMessage(() => {}));
show('symbol', () => port2.postMessage({ deep: Symbol() }));
show('nothing', () => port2.postMessage());
show('own port', () => port2.postMessage(0, [port2]));
port2.postMessage(value, [buffer, inner.port1]);
value.map.clear();
console.log('left behind ' + buffer.byteLength);
inner.port2.postMessage('through the transferred port');
port1.onmessage = ({ data, ports }) => {
  console.log([data !== value, data.self === data, ...data.map.get(1), +data.date, data.pattern, data.error, new Uint8Array(data.buffer), data.big, ports.length].join(' '));
  data.port.onmessage = (event) => { console.log(event.data); data.port.close(); port1.close(); };
};
