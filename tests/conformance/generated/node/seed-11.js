// Generated from seed 11 for the node profile; every line printed has one possible position.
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
    start(1, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 2');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 3');
      }));
      process.nextTick(held(() => {
        console.log('tick 4');
        start(5, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 6');
          cancel(5);
          start(7, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 8');
          }));
        }));
      }));
      cancel(5);
    }));
    start(9, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 10');
    }));
    console.log('round of immediates 11');
    start(12, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 13');
      start(14, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 15');
        start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 17');
          Promise.resolve().then(held(() => {
            console.log('then 18');
          }));
          start(19, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 20');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 21');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 22');
          }));
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 23');
        cancel(16);
        start(24, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 25');
          process.nextTick(held(() => {
            console.log('tick 26');
          }));
          start(27, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 28');
          }));
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 29');
        cancel(14);
        cancel(24);
      }));
    }));
    start(30, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 31');
      start(32, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 33');
        start(34, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 35');
          start(36, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 37');
          }));
        }));
      }));
      start(38, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 39');
      }));
    }));
  },
  () => {
    start(40, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 41');
      start(42, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
        console.log('timer 43');
        start(44, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 45');
        }));
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 46');
          start(47, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 48');
          }));
          start(49, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
            console.log('timer 50');
          }));
        }));
      }));
    }));
    start(51, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
      console.log('timer 52');
      queueMicrotask(held(() => {
        console.log('microtask 53');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 54');
        }));
        start(55, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 56');
          cancel(47);
        }));
      }));
    }));
    console.log('round of timers 57');
    Promise.reject(0).catch(held(() => {
      console.log('catch 58');
      process.nextTick(held(() => {
        console.log('tick 59');
        queueMicrotask(held(() => {
          console.log('microtask 60');
        }));
        start(61, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
          console.log('timer 62');
          start(63, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 64');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 65');
          }));
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 66');
        start(67, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 68');
          start(69, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 70');
          }));
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 71');
      start(72, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 73');
        setTimeout(held(() => {
          console.log('timer 74');
        }), 1);
        spin(3);
        process.nextTick(held(() => {
          console.log('tick 75');
          start(76, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 77');
          }));
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 78');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 79');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 80');
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 81');
    (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
      console.log('await 82');
      start(83, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 84');
      }));
      start(85, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 86');
        start(87, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 88');
        }));
        setTimeout(held(() => {
          console.log('timer 89');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 90');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 91');
          }));
        }), 1);
        spin(3);
      }));
    }));
    start(92, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 93');
      start(94, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 95');
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 96');
      setTimeout(held(() => {
        console.log('timer 97');
        start(98, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 99');
        }));
      }), 1);
      spin(3);
    }));
  },
];
held(() => {})();
