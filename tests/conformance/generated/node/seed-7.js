// Generated from seed 7 for the node profile; every line printed has one possible position.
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
      queueMicrotask(held(() => {
        console.log('microtask 3');
        Promise.resolve().then().then(held(() => {
          console.log('then 4');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 5');
          }));
        }));
      }));
    }));
    start(6, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 7');
    }));
    console.log('round of immediates 8');
    Promise.resolve().then().then(held(() => {
      console.log('then 9');
    }));
    cancel(6);
    start(10, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 11');
      process.nextTick(held(() => {
        console.log('tick 12');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 13');
          cancel(10);
        }));
        start(14, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 15');
          start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 17');
          }));
        }));
      }));
      start(18, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 19');
        cancel(14);
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 20');
      queueMicrotask(held(() => {
        console.log('microtask 21');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 22');
      }));
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 23');
        process.nextTick(held(() => {
          console.log('tick 24');
          cancel(10);
        }));
      }));
    }));
  },
  () => {
    start(25, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 26');
      cancel(25);
      start(27, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 28');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 29');
      }));
    }));
    start(30, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 31');
    }));
    console.log('round of immediates 32');
    start(33, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 34');
      Promise.resolve().then().then(held(() => {
        console.log('then 35');
      }));
      process.nextTick(held(() => {
        console.log('tick 36');
        process.nextTick(held(() => {
          console.log('tick 37');
          cancel(33);
        }));
      }));
    }));
    start(38, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 39');
    }));
    start(40, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 41');
      cancel(38);
      start(42, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 43');
      }));
      Promise.resolve().then().then(held(() => {
        console.log('then 44');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 45');
        }));
      }));
    }));
    cancel(30);
  },
  () => {
    send(held(() => {
      console.log('message 46');
    }));
    send(held(() => {
      console.log('message 47');
      process.nextTick(held(() => {
        console.log('tick 48');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 49');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 50');
          send(held(() => {
            console.log('message 51');
          }));
          process.nextTick(held(() => {
            console.log('tick 52');
          }));
        }));
        start(53, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 54');
          start(55, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 56');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 57');
          }));
        }));
      }));
    }));
    console.log('round of messages and immediates 58');
    Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 59');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 60');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 61');
          process.nextTick(held(() => {
            console.log('tick 62');
          }));
          process.nextTick(held(() => {
            console.log('tick 63');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 64');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 65');
          start(66, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 67');
          }));
          send(held(() => {
            console.log('message 68');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 69');
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 70');
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 71');
      start(72, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 73');
      }));
      start(74, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 75');
      }));
      start(76, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 77');
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 78');
    start(79, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 80');
    }));
    start(81, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 82');
    }));
    setTimeout(held(() => {
      console.log('timer 83');
      start(84, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 85');
      }));
      Promise.resolve().then().then(held(() => {
        console.log('then 86');
        process.nextTick(held(() => {
          console.log('tick 87');
        }));
        process.nextTick(held(() => {
          console.log('tick 88');
          start(89, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 90');
          }));
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 91');
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 92');
      process.nextTick(held(() => {
        console.log('tick 93');
      }));
    }), 1);
    spin(3);
  },
];
held(() => {})();
