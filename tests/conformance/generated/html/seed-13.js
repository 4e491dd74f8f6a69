// Generated from seed 13 for the html profile; every line printed has one possible position.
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
    }), { priority: 'background' });
    scheduler.postTask(held(() => {
      console.log('posted 2');
      queueMicrotask(held(() => {
        console.log('microtask 3');
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 4');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 5');
        scheduler.yield().then(held(() => {
          console.log('yield 6');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 7');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 8');
          }));
        }));
      }), { priority: 'user-blocking' });
    }));
    console.log('round of posted tasks 9');
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 10');
      Promise.reject(0).catch(held(() => {
        console.log('catch 11');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 12');
        }));
        scheduler.postTask(held(() => {
          console.log('posted 13');
          scheduler.yield().then(held(() => {
            console.log('yield 14');
          }));
        }), { priority: 'user-visible' });
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 15');
        controls[0].setPriority('background');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 16');
        }));
      }));
      controls[1].setPriority('user-visible');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 17');
      Promise.reject(0).catch(held(() => {
        console.log('catch 18');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 19');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 20');
        }));
      }));
    }), { priority: 'user-blocking' });
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 21');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 22');
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 23');
    controls[0].setPriority('user-blocking');
    scheduler.postTask(held(() => {
      console.log('posted 24');
    }), { signal: controls[0].signal });
    queueMicrotask(held(() => {
      console.log('microtask 25');
      queueMicrotask(held(() => {
        console.log('microtask 26');
      }));
      controls[1].setPriority('background');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 27');
      }));
    }));
    controls[1].setPriority('user-blocking');
  },
  () => {
    start(28, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 29');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 30');
        Promise.reject(0).catch(held(() => {
          console.log('catch 31');
        }));
      }));
    }));
    start(32, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 33');
    }));
    console.log('round of timers 34');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 35');
      cancel(28);
    }));
    queueMicrotask(held(() => {
      console.log('microtask 36');
      start(37, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 38');
        start(39, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 40');
          throw new Error('on purpose');
        }));
        cancel(32);
      }));
    }));
    start(41, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 42');
      Promise.reject(0).catch(held(() => {
        console.log('catch 43');
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 44');
        queueMicrotask(held(() => {
          console.log('microtask 45');
          start(46, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 47');
          }));
          Promise.resolve().then().then(held(() => {
            console.log('then 48');
          }));
        }));
      }));
    }));
  },
  () => {
    start(49, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 50');
      start(51, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 52');
        start(53, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 54');
          start(55, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 56');
          }));
          start(57, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 58');
          }));
        }));
      }));
      Promise.resolve().then().then(held(() => {
        console.log('then 59');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 60');
          start(61, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 62');
          }));
        }));
      }));
    }));
    start(63, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 64');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 65');
      }));
      start(66, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 67');
        start(68, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 69');
          start(70, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 71');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 72');
          }));
        }));
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 73');
          cancel(70);
          start(74, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 75');
          }));
        }));
      }));
    }));
    console.log('round of idle callbacks 76');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 77');
      Promise.resolve().then(held(() => {
        console.log('then 78');
        start(79, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 80');
        }));
      }));
    }));
    start(81, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 82');
    }));
  },
  () => {
    start(83, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 84');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 85');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 86');
        }));
        Promise.resolve().then().then(held(() => {
          console.log('then 87');
          start(88, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 89');
          }));
        }));
      }));
    }));
    start(90, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 91');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 92');
        start(93, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 94');
        }));
        queueMicrotask(held(() => {
          console.log('microtask 95');
          start(96, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 97');
            throw new Error('on purpose');
          }));
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 98');
          }));
        }));
      }));
    }));
    console.log('round of timers 99');
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 100');
      cancel(88);
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 101');
        cancel(96);
      }));
    }));
    cancel(88);
  },
];
held(() => {})();
