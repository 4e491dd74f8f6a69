// unhandledrejection comes in a task after the checkpoint; rejectionhandled follows a late handler.
addEventListener('unhandledrejection', (event) => {
  console.log(`unhandled ${event.reason}, cancelable ${event.cancelable}, same promise ${event.promise === late}`);
  event.preventDefault();
  if (event.promise === late) setTimeout(() => late.catch(() => console.log('caught late')));
  else event.promise.catch(() => {});
});
onrejectionhandled = (event) => console.log(`handled ${event.reason}, cancelable ${event.cancelable}`);
const soon = Promise.reject('WRONG: handled within the checkpoint');
(async () => { throw 'async'; })();
const late = Promise.reject('late');
Promise.resolve().then().then().then(() => soon.catch(() => console.log('caught in time')));
