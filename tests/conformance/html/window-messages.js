// postMessage on the window delivers copies, in order, each in a task.
const sent = { list: [1] };
onmessage = (event) => {
  console.log(`${JSON.stringify(event.data)} from self ${event.source === window}`);
  queueMicrotask(() => console.log('job'));
};
postMessage(sent, '*');
sent.list.push(2);
postMessage(sent);
console.log('script');
