// The promise of a task settles after the task's own checkpoint, and before the next task.
scheduler.postTask(() => {
  Promise.resolve().then(() => console.log('hop 1')).then(() => console.log('hop 2')).then(() => console.log('hop 3'));
}).then(() => console.log('result'));
scheduler.postTask(() => console.log('next task'));
