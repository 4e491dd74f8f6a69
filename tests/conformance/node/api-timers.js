// Arguments, results and the receiver of the scheduling functions.
const show = (name, run) => { try { console.log(name + ' gives ' + run()); } catch (e) { console.log(name + ' throws ' + e.name + ' ' + e.code); } };
for (const schedule of [setTimeout, setInterval, setImmediate, queueMicrotask, process.nextTick])
  for (const value of [undefined, 'text']) show(`${schedule.name} ${value}`, () => schedule(value));
show('clear nothing', () => [clearTimeout(), clearTimeout(null), clearInterval({}), clearTimeout(12345), clearImmediate()]);
clearTimeout(+setTimeout(() => console.log('WRONG: cleared by number')));
clearInterval(`${+setTimeout(() => console.log('WRONG: cleared by string'))}`);
setTimeout(() => console.log('WRONG: closed')).close().refresh();
process.on('warning', (warning) => console.log(warning.name));
setTimeout(() => console.log('too long is 1 ms'), 2 ** 31);
const timer = setTimeout(function (...values) {
  console.log(`${this.constructor.name} ${this === timer} ${values}`);
  const immediate = setImmediate(function (...more) {
    console.log(`${this.constructor.name} ${this === immediate} ${more} ${this.hasRef()}`);
  }, 3, 4);
  console.log('hasRef ' + immediate.hasRef());
}, 1.9, 1, 2);
var local = 1;
console.log(`module scope: ${globalThis.local} ${this === module.exports} ${typeof window}`);
