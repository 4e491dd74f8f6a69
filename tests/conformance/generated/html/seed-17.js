// Generated from seed 17 for the html profile; every line printed has one possible position.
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
      Promise.reject(0).catch(held(() => {
        console.log('catch 3');
        start(4, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 5');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 6');
          }));
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 7');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 8');
          start(9, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 10');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 11');
          start(12, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 13');
          }));
        }));
      }));
      start(14, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 15');
        start(16, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 17');
        }));
      }));
    }));
    start(18, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 19');
      start(20, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 21');
        Promise.reject(0).catch(held(() => {
          console.log('catch 22');
          start(23, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 24');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 25');
          }));
        }));
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 26');
          cancel(23);
          cancel(23);
        }));
      }));
    }));
    console.log('round of idle callbacks 27');
    cancel(16);
    Promise.any([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 28');
      start(29, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 30');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 31');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 32');
          }));
          start(33, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 34');
          }));
        }));
      }));
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 35');
      cancel(18);
      start(36, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 37');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 38');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 39');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 40');
          }));
        }));
      }));
    }));
    cancel(36);
  },
  () => {
    send(held(() => {
      console.log('message 41');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 42');
        Promise.resolve().then(held(() => {
          console.log('then 43');
          send(held(() => {
            console.log('message 44');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 45');
      }));
      throw new Error('on purpose');
    }));
    send(held(() => {
      console.log('message 46');
      send(held(() => {
        console.log('message 47');
        throw new Error('on purpose');
      }));
      send(held(() => {
        console.log('message 48');
      }));
    }));
    console.log('round of messages 49');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 50');
      send(held(() => {
        console.log('message 51');
        throw new Error('on purpose');
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 52');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 53');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 54');
          }));
        }));
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 55');
      send(held(() => {
        console.log('message 56');
      }));
    }));
  },
  () => {
    start(57, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 58');
    }));
    start(59, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 60');
      cancel(59);
      start(61, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 62');
        cancel(61);
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 63');
        }));
      }));
    }));
    console.log('round of timers 64');
    start(65, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 66');
      start(67, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 68');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 69');
          queueMicrotask(held(() => {
            console.log('microtask 70');
          }));
        }));
      }));
    }));
    cancel(57);
  },
  () => {
    start(71, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 72');
      start(73, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 74');
        Promise.reject(0).catch(held(() => {
          console.log('catch 75');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 76');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 77');
          }));
        }));
        cancel(73);
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 78');
      }));
    }));
    start(79, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 80');
      cancel(71);
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 81');
        Promise.reject(0).catch(held(() => {
          console.log('catch 82');
          start(83, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 84');
          }));
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 85');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 86');
        }));
      }));
    }));
    console.log('round of idle callbacks 87');
    queueMicrotask(held(() => {
      console.log('microtask 88');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 89');
        cancel(79);
        start(90, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 91');
          queueMicrotask(held(() => {
            console.log('microtask 92');
          }));
        }));
      }));
    }));
    start(93, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 94');
      start(95, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 96');
        start(97, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 98');
          start(99, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 100');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 101');
        }));
      }));
    }));
  },
];
held(() => {})();
