// Generated from seed 8 for the html profile; every line printed has one possible position.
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
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 3');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 4');
      }));
      Promise.resolve().then(held(() => {
        console.log('then 5');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 6');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 7');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 8');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 9');
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 10');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 11');
          }));
        }));
      }));
      scheduler.postTask(held(() => {
        console.log('posted 12');
      }));
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 13');
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 14');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 15');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 16');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 17');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 18');
            scheduler.yield().then(held(() => {
              console.log('yield 19');
            }));
          }), { priority: 'user-blocking' });
        }));
        queueMicrotask(held(() => {
          console.log('microtask 20');
          Promise.reject(0).catch(held(() => {
            console.log('catch 21');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 22');
          }));
        }));
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 23');
      }));
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 24');
        Promise.reject(0).catch(held(() => {
          console.log('catch 25');
        }));
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 26');
      scheduler.postTask(held(() => {
        console.log('posted 27');
        controls[1].setPriority('user-blocking');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 28');
          scheduler.postTask(held(() => {
            console.log('posted 29');
            scheduler.yield().then(held(() => {
              console.log('yield 30');
            }));
          }), { priority: 'user-visible' });
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 31');
          }));
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 32');
        }));
      }), { priority: 'background' });
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 33');
        controls[1].setPriority('background');
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 34');
          scheduler.postTask(held(() => {
            console.log('posted 35');
          }), { signal: controls[1].signal });
          controls[1].setPriority('user-visible');
        }));
      }));
    }), { signal: controls[1].signal });
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 36');
      scheduler.postTask(held(() => {
        console.log('posted 37');
      }), { signal: controls[0].signal });
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 38');
      scheduler.postTask(held(() => {
        console.log('posted 39');
      }), { signal: controls[0].signal });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 40');
    }));
    console.log('round of posted tasks 41');
    Promise.resolve().then(held(() => {
      console.log('then 42');
      queueMicrotask(held(() => {
        console.log('microtask 43');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 44');
        scheduler.postTask(held(() => {
          console.log('posted 45');
          scheduler.postTask(held(() => {
            console.log('posted 46');
            scheduler.yield().then(held(() => {
              console.log('yield 47');
            }));
          }), { signal: controls[0].signal });
          controls[0].setPriority('user-visible');
        }), { signal: controls[0].signal });
        scheduler.postTask(held(() => {
          console.log('posted 48');
        }));
      }));
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 49');
      controls[0].setPriority('background');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 50');
      scheduler.postTask(held(() => {
        console.log('posted 51');
        scheduler.yield().then(held(() => {
          console.log('yield 52');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 53');
          }));
          controls[0].setPriority('user-visible');
        }));
      }), { signal: controls[1].signal });
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 54');
    }));
  },
  () => {
    start(55, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 56');
      start(57, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 58');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 59');
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 60');
          }));
        }));
      }));
      start(61, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 62');
        start(63, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 64');
        }));
      }));
    }));
    start(65, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 66');
    }));
    console.log('round of timers 67');
    cancel(63);
    start(68, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 69');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 70');
        cancel(57);
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 71');
          start(72, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 73');
          }));
          cancel(65);
        }));
      }));
      start(74, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 75');
        start(76, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 77');
          cancel(72);
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 78');
        start(79, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 80');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 81');
          }));
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 82');
          }));
        }));
        start(83, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 84');
          start(85, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 86');
          }));
        }));
      }));
    }));
  },
];
held(() => {})();
