// Generated from seed 12 for the html profile; every line printed has one possible position.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
async function* once() { yield 0; }
const { port1, port2 } = new MessageChannel();
const inbox = [];
port1.onmessage = () => inbox.shift()();
const send = (f) => { inbox.push(f); port2.postMessage(0); };
const controls = [new TaskController(), new TaskController()];
const waiting = new Map();
let open = 0;
const release = () => {
  if (--open > 0) return;
  if (rounds.length) send(held(rounds.shift()));
  else { console.log('end'); port1.close(); }
};
const held = (f) => { open++; return () => { try { f(); } finally { release(); } }; };
const start = (key, set, clear, f) => {
  const id = set(() => { waiting.delete(key); f(); });
  waiting.set(key, () => clear(id));
};
const cancel = (key) => {
  if (!waiting.has(key)) return;
  waiting.get(key)();
  waiting.delete(key);
  console.log('cancelled ' + key);
  release();
};
const rounds = [
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 1');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 2');
      controls[0].setPriority('user-blocking');
      scheduler.postTask(held(() => {
        console.log('posted 3');
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 4');
        }));
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 5');
          Promise.reject(0).catch(held(() => {
            console.log('catch 6');
          }));
        }));
      }), { priority: 'background' });
    }), { priority: 'background' });
    console.log('round of posted tasks 7');
    scheduler.postTask(held(() => {
      console.log('posted 8');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 9');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 10');
          scheduler.postTask(held(() => {
            console.log('posted 11');
          }), { priority: 'background' });
        }));
      }));
      scheduler.postTask(held(() => {
        console.log('posted 12');
      }), { signal: controls[0].signal });
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 13');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 14');
      }));
      controls[1].setPriority('background');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 15');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 16');
        scheduler.postTask(held(() => {
          console.log('posted 17');
          scheduler.postTask(held(() => {
            console.log('posted 18');
          }));
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 19');
          }));
          scheduler.yield().then(held(() => {
            console.log('yield 20');
          }));
        }), { priority: 'background' });
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 21');
        }));
      }));
    }), { signal: controls[0].signal });
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 22');
    }), { signal: controls[0].signal });
    scheduler.postTask(held(() => {
      console.log('posted 23');
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 24');
    controls[1].setPriority('user-blocking');
    scheduler.postTask(held(() => {
      console.log('posted 25');
      scheduler.postTask(held(() => {
        console.log('posted 26');
        Promise.reject(0).catch(held(() => {
          console.log('catch 27');
        }));
      }));
      scheduler.yield().then(held(() => {
        console.log('yield 28');
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 29');
        }));
      }));
    }), { signal: controls[1].signal });
  },
  () => {
    start(30, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 31');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 32');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 33');
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 34');
          start(35, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 36');
          }));
        }));
      }));
    }));
    start(37, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 38');
    }));
    console.log('round of timers 39');
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 40');
      cancel(30);
    }));
    start(41, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 42');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 43');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 44');
        Promise.race([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 45');
        }));
        queueMicrotask(held(() => {
          console.log('microtask 46');
          start(47, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 48');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 49');
          }));
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 50');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 51');
        cancel(35);
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 52');
        start(53, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 54');
          throw new Error('on purpose');
        }));
      }));
    }));
    cancel(41);
  },
];
held(() => {})();
