// The number of jobs that each way of ending an async generator or a for await loop takes.
let hops = 0;
const note = (text) => () => console.log(`${text} after ${hops}`);
async function* inner() { try { yield 1; yield 2; } finally { await 0; } }
async function* outer() { yield* inner(); }
const closable = (name, result) => ({
  [Symbol.asyncIterator]() { return this; },
  count: 0,
  async next() { return { done: this.count++ > 0 }; },
  return() { console.log(name + ' closed'); return result; },
});
const cases = {
  'requests after return': () => { const g = inner(); g.return(); g.next(); return g.throw(1); },
  'requests after the end': () => { const g = inner(); return Promise.all([1, 2, 3, 4, 5].map(() => g.next())); },
  'return through yield*': () => { const g = outer(); return g.next().then(() => g.return(1)); },
  'throw through yield*': () => { const g = outer(); return g.next().then(() => g.throw(1)); },
  'break': async () => { for await (const _ of inner()) break; },
  'break from an array': async () => { for await (const _ of [1, 2]) break; },
  'return': async () => { for await (const _ of inner()) try { return 1; } finally { await 0; } },
  'labelled continue': async () => { next: for (const _ of [1, 2]) for await (const _ of inner()) continue next; },
  'throw': async () => { for await (const _ of inner()) throw 1; },
  'throw, closing fails': async () => { try { for await (const _ of closable('twice', Promise.reject('WRONG'))) throw 'first'; } catch (e) { console.log(e); } },
  'throw, no return': async () => { for await (const _ of { ...closable(), return: undefined }) throw 1; },
  'throw from nested loops': async () => { for await (const a of inner()) for (const b of [1]) for await (const c of inner()) try { throw 1; } finally { await 0; } },
  'continue': async () => { const seen = []; for await (const x of inner()) { seen.push(() => x); if (x) continue; } console.log(seen.map((f) => f()).join()); },
  'return at a yield': () => { const g = (async function* () { for await (const x of inner()) [0, yield x]; })(); return g.next().then(() => g.return()); },
  'end': async () => { for await (const _ of closable('WRONG: end', {})); },
  'closing fails': async () => { for await (const _ of closable('failing', Promise.resolve(5))) break; },
  'return within for of': () => (async function* () { for (const _ of new Set([1]).values()) return 1; })().next(),
  'return within for await': () => (async function* () { for await (const _ of inner()) return 1; })().next(),
};
for (const [name, run] of Object.entries(cases)) run().then(note(name), note(name + ' rejects'));
(function hop() { if (++hops < 60) queueMicrotask(hop); })();
