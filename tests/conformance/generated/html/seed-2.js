// Generated from seed 2 for the html profile; every line printed has one possible position.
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
      Promise.reject(0).catch(held(() => {
        console.log('catch 2');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 3');
          scheduler.postTask(held(() => {
            console.log('posted 4');
            scheduler.yield().then(held(() => {
              console.log('yield 5');
            }));
          }), { signal: controls[1].signal });
        }));
      }));
    }), { signal: controls[1].signal });
    scheduler.postTask(held(() => {
      console.log('posted 6');
      Promise.reject(0).catch(held(() => {
        console.log('catch 7');
        scheduler.postTask(held(() => {
          console.log('posted 8');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 9');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 10');
          }));
        }), { signal: controls[1].signal });
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 11');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 12');
        controls[0].setPriority('background');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 13');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 14');
          }));
        }));
      }));
    }), { signal: controls[1].signal });
    console.log('round of posted tasks 15');
    scheduler.postTask(held(() => {
      console.log('posted 16');
      controls[1].setPriority('user-visible');
      controls[1].setPriority('background');
      Promise.resolve().then(held(() => {
        console.log('then 17');
        scheduler.postTask(held(() => {
          console.log('posted 18');
        }), { signal: controls[1].signal });
      }));
    }));
    controls[0].setPriority('user-blocking');
    controls[0].setPriority('background');
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 19');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 20');
      controls[1].setPriority('user-blocking');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 21');
      }));
    }), { signal: controls[1].signal });
    console.log('round of posted tasks 22');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 23');
    }));
    (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
      console.log('await 24');
      scheduler.postTask(held(() => {
        console.log('posted 25');
        scheduler.postTask(held(() => {
          console.log('posted 26');
          scheduler.yield().then(held(() => {
            console.log('yield 27');
          }));
        }), { signal: controls[0].signal });
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 28');
          Promise.resolve().then().then(held(() => {
            console.log('then 29');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 30');
          }));
        }));
      }));
      controls[1].setPriority('background');
    }));
  },
  () => {
    start(31, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 32');
      Promise.reject(0).catch(held(() => {
        console.log('catch 33');
      }));
      start(34, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 35');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 36');
        Promise.resolve().then().then(held(() => {
          console.log('then 37');
        }));
        Promise.resolve().then(held(() => {
          console.log('then 38');
        }));
      }));
    }));
    start(39, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 40');
      cancel(39);
      start(41, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 42');
      }));
      cancel(31);
    }));
    console.log('round of timers 43');
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 44');
      start(45, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 46');
      }));
      cancel(34);
      start(47, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 48');
        cancel(39);
      }));
    }));
    Promise.resolve().then().then(held(() => {
      console.log('then 49');
      Promise.reject(0).catch(held(() => {
        console.log('catch 50');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 51');
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 52');
          }));
          cancel(34);
        }));
        cancel(39);
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 53');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 54');
          start(55, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 56');
          }));
        }));
        cancel(39);
      }));
    }));
    start(57, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 58');
      throw new Error('on purpose');
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 59');
      cancel(41);
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 60');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 61');
      }));
    }));
  },
];
held(() => {})();
