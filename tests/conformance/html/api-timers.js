// Arguments, results and the receiver of the timer functions.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
show('no callback', () => setTimeout());
show('no interval callback', () => setInterval());
show('symbol delay', () => setTimeout(() => {}, Symbol()));
show('bigint delay', () => setTimeout(() => {}, 1n));
show('symbol callback', () => setTimeout(Symbol()));
show('other receiver', () => setTimeout.call({}, () => {}));
show('window', () => [window, window instanceof EventTarget]);
show('lengths', () => [setTimeout, setInterval, clearTimeout, clearInterval].map((f) => f.length));
show('clear nothing', () => [clearTimeout(), clearInterval(null), clearTimeout(-1), clearTimeout('x'), clearTimeout(1e9)]);
show('handles', () => { const a = setTimeout(() => {}), b = setInterval(() => {}); clearTimeout(b); return [typeof a, a > 0, b > a]; });
clearTimeout(String(setTimeout(() => console.log('WRONG: cleared by a string'))));
setTimeout(function () { 'use strict'; const values = [...arguments]; console.log(`this is window ${this === window}, values ${values}`); }, 0, 1, 'two');
setTimeout("console.log('source text, global ' + (this === window))");
setTimeout({ toString() { setTimeout("console.log('set by toString')"); return "console.log('converted')"; } });
for (const delay of [2 ** 31, 2 ** 32, -(2 ** 32), Infinity, NaN, 0.9]) setTimeout(() => console.log('delay ' + delay), delay);
setTimeout(() => {
  const id = setInterval((word) => { console.log('interval ' + word); clearInterval(id); }, 2 ** 32, 'wrapped');
}, 1);
