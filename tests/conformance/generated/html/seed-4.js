// Generated from seed 4 for the html profile; every line printed has one possible position.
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
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 3');
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 4');
        Promise.reject(0).catch(held(() => {
          console.log('catch 5');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 6');
          }));
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 7');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 8');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 9');
          }));
        }));
      }));
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 10');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 11');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 12');
        Promise.resolve().then(held(() => {
          console.log('then 13');
        }));
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 14');
    }));
    controls[0].setPriority('user-visible');
    scheduler.postTask(held(() => {
      console.log('posted 15');
      scheduler.postTask(held(() => {
        console.log('posted 16');
        scheduler.postTask(held(() => {
          console.log('posted 17');
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 18');
        }));
      }), { signal: controls[1].signal });
      scheduler.yield().then(held(() => {
        console.log('yield 19');
      }));
    }), { priority: 'background' });
  },
  () => {
    start(20, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 21');
      Promise.resolve().then().then().then(held(() => {
        console.log('then 22');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 23');
        }));
        Promise.resolve().then().then().then(held(() => {
          console.log('then 24');
          start(25, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 26');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 27');
            throw new Error('on purpose');
          }));
        }));
      }));
      start(28, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 29');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 30');
        }));
      }));
    }));
    start(31, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 32');
      start(33, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 34');
      }));
    }));
    console.log('round of idle callbacks 35');
    start(36, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 37');
    }));
    queueMicrotask(held(() => {
      console.log('microtask 38');
    }));
    cancel(28);
    start(39, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 40');
      start(41, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 42');
      }));
      Promise.resolve().then().then(held(() => {
        console.log('then 43');
        start(44, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 45');
          Promise.resolve().then(held(() => {
            console.log('then 46');
          }));
        }));
      }));
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 47');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 48');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 49');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 50');
          scheduler.postTask(held(() => {
            console.log('posted 51');
          }));
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 52');
        }));
      }));
    }), { priority: 'user-visible' });
    console.log('round of posted tasks 53');
    scheduler.postTask(held(() => {
      console.log('posted 54');
      Promise.resolve().then().then(held(() => {
        console.log('then 55');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 56');
      }), { priority: 'user-visible' });
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 57');
        scheduler.postTask(held(() => {
          console.log('posted 58');
          scheduler.yield().then(held(() => {
            console.log('yield 59');
          }));
        }), { signal: controls[1].signal });
      }));
    }), { priority: 'user-blocking' });
    scheduler.postTask(held(() => {
      console.log('posted 60');
    }), { signal: controls[0].signal });
    Promise.resolve().then().then(held(() => {
      console.log('then 61');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 62');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 63');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 64');
          }));
        }));
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 65');
      controls[1].setPriority('background');
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 66');
      scheduler.postTask(held(() => {
        console.log('posted 67');
      }), { priority: 'background' });
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 68');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 69');
        scheduler.postTask(held(() => {
          console.log('posted 70');
          scheduler.postTask(held(() => {
            console.log('posted 71');
            scheduler.yield().then(held(() => {
              console.log('yield 72');
            }));
          }), { signal: controls[1].signal });
          scheduler.yield().then(held(() => {
            console.log('yield 73');
          }));
        }), { priority: 'user-blocking' });
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 74');
        }));
      }), { priority: 'user-visible' });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 75');
    }), { priority: 'user-blocking' });
    console.log('round of posted tasks 76');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 77');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 78');
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 79');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 80');
        queueMicrotask(held(() => {
          console.log('microtask 81');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 82');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 83');
            scheduler.yield().then(held(() => {
              console.log('yield 84');
            }));
          }), { signal: controls[1].signal });
        }));
        scheduler.postTask(held(() => {
          console.log('posted 85');
        }), { priority: 'user-visible' });
      }));
      queueMicrotask(held(() => {
        console.log('microtask 86');
        scheduler.postTask(held(() => {
          console.log('posted 87');
          controls[1].setPriority('user-blocking');
          controls[0].setPriority('user-blocking');
        }), { signal: controls[1].signal });
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 88');
        }));
      }));
    }), { signal: controls[0].signal });
    controls[0].setPriority('user-visible');
  },
];
held(() => {})();
