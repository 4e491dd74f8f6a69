// Generated from seed 5 for the html profile; every line printed has one possible position.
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
    start(1, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 2');
      start(3, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 4');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 5');
        start(6, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 7');
          cancel(6);
          start(8, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 9');
          }));
        }));
        Promise.resolve().then(held(() => {
          console.log('then 10');
          start(11, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 12');
          }));
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 13');
        start(14, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 15');
        }));
      }));
    }));
    start(16, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 17');
    }));
    console.log('round of idle callbacks 18');
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 19');
      queueMicrotask(held(() => {
        console.log('microtask 20');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 21');
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 22');
        }));
      }));
      cancel(16);
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 23');
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 24');
      start(25, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 26');
        throw new Error('on purpose');
      }));
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 27');
      scheduler.postTask(held(() => {
        console.log('posted 28');
      }), { priority: 'background' });
    }), { priority: 'user-blocking' });
    scheduler.postTask(held(() => {
      console.log('posted 29');
      controls[1].setPriority('background');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 30');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 31');
          scheduler.postTask(held(() => {
            console.log('posted 32');
          }), { signal: controls[0].signal });
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 33');
          }));
        }));
        scheduler.postTask(held(() => {
          console.log('posted 34');
        }), { signal: controls[0].signal });
      }));
    }), { priority: 'user-visible' });
    console.log('round of posted tasks 35');
    scheduler.postTask(held(() => {
      console.log('posted 36');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 37');
      Promise.reject(0).catch(held(() => {
        console.log('catch 38');
        controls[1].setPriority('user-blocking');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 39');
        controls[0].setPriority('user-visible');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 40');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 41');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 42');
          }), { signal: controls[0].signal });
        }));
      }));
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 43');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 44');
        }));
      }));
      scheduler.yield().then(held(() => {
        console.log('yield 45');
        controls[0].setPriority('user-visible');
      }));
    }), { priority: 'background' });
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 46');
      Promise.resolve().then().then(held(() => {
        console.log('then 47');
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 48');
        queueMicrotask(held(() => {
          console.log('microtask 49');
          throw new Error('on purpose');
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 50');
        }));
      }));
      scheduler.postTask(held(() => {
        console.log('posted 51');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 52');
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 53');
          controls[1].setPriority('user-visible');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 54');
          }));
        }));
      }), { signal: controls[1].signal });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 55');
    }), { signal: controls[1].signal });
    console.log('round of posted tasks 56');
    Promise.reject(0).catch(held(() => {
      console.log('catch 57');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 58');
    }), { priority: 'background' });
  },
  () => {
    start(59, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 60');
    }));
    start(61, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 62');
    }));
    console.log('round of idle callbacks 63');
    Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 64');
    }));
    queueMicrotask(held(() => {
      console.log('microtask 65');
    }));
  },
  () => {
    start(66, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 67');
    }));
    start(68, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 69');
    }));
    console.log('round of timers 70');
    cancel(68);
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 71');
      Promise.resolve().then(held(() => {
        console.log('then 72');
      }));
      cancel(66);
    }));
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 73');
    }));
    start(74, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 75');
    }));
  },
];
held(() => {})();
