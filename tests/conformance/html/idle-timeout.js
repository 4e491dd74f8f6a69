// An idle callback whose timeout passes runs as a task, once, with no time remaining.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
let done = false;
requestIdleCallback((deadline) => {
  done = true;
  console.log(`timed out ${deadline.didTimeout}, remaining ${deadline.timeRemaining()}`);
}, { timeout: 10 });
(function busy() {
  spin(2);
  if (done) console.log('work stops'); else scheduler.postTask(busy);
})();
