// Generated from seed 7 for the html profile; every line printed has one possible position.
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
        start(5, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 6');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 7');
          }));
        }));
        start(8, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 9');
          queueMicrotask(held(() => {
            console.log('microtask 10');
          }));
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 11');
        start(12, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 13');
        }));
        start(14, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 15');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 16');
          }));
        }));
      }));
      start(17, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 18');
        cancel(5);
        cancel(17);
      }));
    }));
    start(19, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 20');
      start(21, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 22');
        start(23, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 24');
          queueMicrotask(held(() => {
            console.log('microtask 25');
          }));
        }));
        Promise.resolve().then().then(held(() => {
          console.log('then 26');
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 27');
      }));
    }));
    console.log('round of idle callbacks 28');
    start(29, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 30');
    }));
    start(31, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 32');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 33');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 34');
          cancel(31);
          start(35, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 36');
          }));
        }));
        start(37, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 38');
        }));
      }));
      start(39, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 40');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 41');
          cancel(31);
          queueMicrotask(held(() => {
            console.log('microtask 42');
          }));
        }));
        throw new Error('on purpose');
      }));
      start(43, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 44');
        start(45, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 46');
        }));
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 47');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 48');
        Promise.reject(0).catch(held(() => {
          console.log('catch 49');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 50');
          }));
        }));
        start(51, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 52');
        }));
      }));
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 53');
        cancel(51);
      }));
    }));
  },
  () => {
    start(54, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 55');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 56');
        start(57, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 58');
          Promise.reject(0).catch(held(() => {
            console.log('catch 59');
          }));
        }));
        cancel(57);
      }));
    }));
    start(60, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 61');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 62');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 63');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 64');
        }));
      }));
      cancel(57);
    }));
    console.log('round of timers 65');
    start(66, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 67');
      cancel(54);
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 68');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 69');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 70');
          cancel(54);
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 71');
          }));
        }));
        start(72, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 73');
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 74');
      }));
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 75');
        start(76, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 77');
        }));
        start(78, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 79');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 80');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 81');
          }));
        }));
      }));
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 82');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 83');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 84');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 85');
          }));
        }));
      }));
    }), { priority: 'user-visible' });
    scheduler.postTask(held(() => {
      console.log('posted 86');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 87');
        controls[1].setPriority('background');
        controls[1].setPriority('background');
      }));
      controls[0].setPriority('user-visible');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 88');
        scheduler.postTask(held(() => {
          console.log('posted 89');
          scheduler.yield().then(held(() => {
            console.log('yield 90');
          }));
        }), { priority: 'background' });
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 91');
          queueMicrotask(held(() => {
            console.log('microtask 92');
          }));
        }));
      }));
    }));
    console.log('round of posted tasks 93');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 94');
      scheduler.postTask(held(() => {
        console.log('posted 95');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 96');
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 97');
        }));
      }), { signal: controls[0].signal });
      controls[1].setPriority('user-blocking');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 98');
        scheduler.postTask(held(() => {
          console.log('posted 99');
          scheduler.postTask(held(() => {
            console.log('posted 100');
            scheduler.yield().then(held(() => {
              console.log('yield 101');
            }));
          }), { signal: controls[1].signal });
          scheduler.yield().then(held(() => {
            console.log('yield 102');
          }));
        }), { signal: controls[0].signal });
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 103');
          scheduler.postTask(held(() => {
            console.log('posted 104');
          }), { signal: controls[1].signal });
        }));
      }));
    }));
    controls[1].setPriority('background');
    queueMicrotask(held(() => {
      console.log('microtask 105');
    }));
    controls[0].setPriority('background');
    Promise.resolve().then().then().then(held(() => {
      console.log('then 106');
      scheduler.postTask(held(() => {
        console.log('posted 107');
        Promise.reject(0).catch(held(() => {
          console.log('catch 108');
          scheduler.postTask(held(() => {
            console.log('posted 109');
          }));
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 110');
          scheduler.postTask(held(() => {
            console.log('posted 111');
          }));
        }));
      }), { signal: controls[1].signal });
      scheduler.postTask(held(() => {
        console.log('posted 112');
      }), { priority: 'user-blocking' });
    }));
  },
];
held(() => {})();
