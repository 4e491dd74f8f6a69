// An uncaught error reaches onerror and error listeners, with its place.
onerror = (message, file, line, column, error) => { console.log(`onerror: ${message}, line ${line}, ${error?.name ?? error}`); return true; };
addEventListener('error', (event) => console.log(`${event}, cancelable ${event.cancelable}, prevented ${event.defaultPrevented}, trusted ${event.isTrusted}`));
setTimeout(() => { queueMicrotask(() => console.log('job of the thrower')); throw new TypeError('first'); });
setTimeout(() => { throw 'second'; });
setTimeout(() => {
  const target = new EventTarget();
  target.addEventListener('x', () => { throw new RangeError('third'); });
  target.addEventListener('x', () => console.log('next listener'));
  target.dispatchEvent(new Event('x'));
  reportError(new Error('fourth'));
});
setTimeout(() => { onerror = () => { console.log('called once'); throw new Error('in the handler'); }; throw new Error('fifth'); });
