// Whether anything is referenced is asked between turns, so the last turn finishes.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
setImmediate(() => {
  console.log('immediate');
  setTimeout(() => {
    console.log('unreferenced timer of the last turn');
    setImmediate(() => console.log('WRONG: no further turn')).unref();
  }, 1).unref();
  spin(5);
});
setImmediate(() => console.log('unreferenced immediate')).unref();
