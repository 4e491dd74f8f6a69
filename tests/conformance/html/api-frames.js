// Arguments and results of frame and idle requests.
const outcome = (run) => { try { return 'gives ' + run(); } catch (e) { return 'throws ' + e.name; } };
const show = (name, run) => console.log(name + ' ' + outcome(run));
show('frame without callback', () => requestAnimationFrame());
show('frame with text', () => requestAnimationFrame('1'));
show('cancel frame without handle', () => cancelAnimationFrame());
show('cancel unknown frame', () => cancelAnimationFrame(99));
show('idle without callback', () => requestIdleCallback({}));
show('idle with bad options', () => requestIdleCallback(() => {}, 5));
show('cancel idle without handle', () => cancelIdleCallback());
show('new IdleDeadline', () => new IdleDeadline());
const first = requestAnimationFrame((...values) => {
  console.log(`frame gets ${values.map((value) => typeof value)}`);
  cancelAnimationFrame(second);
  throw new Error('on purpose');
});
const second = requestAnimationFrame(() => console.log('WRONG: cancelled within the frame'));
console.log(`frame handles ${first} ${second}`);
requestAnimationFrame(() => {
  console.log('the frame goes on');
  requestIdleCallback((...values) => console.log(`idle gets ${values}`));
});
