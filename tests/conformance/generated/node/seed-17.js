// Generated from seed 17 for the node profile; every line printed has one possible position.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
async function* once() { yield 0; }
const { port1, port2 } = new MessageChannel();
const inbox = [];
port1.onmessage = () => inbox.shift()();
const send = (f) => { inbox.push(f); port2.postMessage(0); };
const waiting = new Map();
let open = 0;
const release = () => {
  if (--open > 0) return;
  if (rounds.length) setImmediate(held(rounds.shift()));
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
    setTimeout(held(() => {
      console.log('timer 1');
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 2');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 3');
    start(4, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 5');
      queueMicrotask(held(() => {
        console.log('microtask 6');
        start(7, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 8');
          start(9, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 10');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 11');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 12');
          process.nextTick(held(() => {
            console.log('tick 13');
          }));
          setTimeout(held(() => {
            console.log('timer 14');
          }), 1);
          spin(3);
        }));
      }));
      setTimeout(held(() => {
        console.log('timer 15');
        start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 17');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 18');
          }));
        }));
      }), 1);
      spin(3);
    }));
    setTimeout(held(() => {
      console.log('timer 19');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 20');
        start(21, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 22');
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 23');
          }));
        }));
        start(24, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 25');
        }));
      }));
      start(26, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 27');
        setTimeout(held(() => {
          console.log('timer 28');
        }), 1);
        spin(3);
      }));
    }), 1);
    spin(3);
  },
  () => {
    start(29, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 30');
      cancel(29);
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 31');
        process.nextTick(held(() => {
          console.log('tick 32');
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 33');
        }));
      }));
    }));
    start(34, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 35');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 36');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 37');
          start(38, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 39');
          }));
        }));
      }));
      cancel(38);
    }));
    console.log('round of immediates 40');
    Promise.reject(0).catch(held(() => {
      console.log('catch 41');
      start(42, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 43');
      }));
    }));
    Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 44');
      start(45, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 46');
        process.nextTick(held(() => {
          console.log('tick 47');
          process.nextTick(held(() => {
            console.log('tick 48');
          }));
        }));
      }));
      start(49, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 50');
        start(51, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 52');
          Promise.reject(0).catch(held(() => {
            console.log('catch 53');
          }));
          start(54, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 55');
          }));
        }));
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 56');
    }));
    cancel(45);
    queueMicrotask(held(() => {
      console.log('microtask 57');
    }));
  },
  () => {
    start(58, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 59');
    }));
    start(60, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 61');
    }));
    console.log('round of immediates 62');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 63');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 64');
    }));
    start(65, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 66');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 67');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 68');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 69');
          start(70, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 71');
          }));
        }));
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 72');
        }));
      }));
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 73');
      start(74, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 75');
        cancel(65);
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 76');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 77');
        }));
      }));
      start(78, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 79');
      }));
    }));
  },
];
held(() => {})();
