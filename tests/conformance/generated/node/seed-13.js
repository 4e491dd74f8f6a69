// Generated from seed 13 for the node profile; every line printed has one possible position.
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
      start(3, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 4');
      }));
    }));
    start(5, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 6');
      start(7, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 8');
        start(9, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 10');
        }));
        cancel(5);
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 11');
      }));
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 12');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 13');
          queueMicrotask(held(() => {
            console.log('microtask 14');
          }));
        }));
      }));
    }));
    console.log('round of immediates 15');
    start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 17');
    }));
    start(18, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 19');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 20');
        cancel(18);
        start(21, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 22');
        }));
      }));
    }));
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 23');
    }));
  },
  () => {
    send(held(() => {
      console.log('message 24');
      send(held(() => {
        console.log('message 25');
        send(held(() => {
          console.log('message 26');
          start(27, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 28');
          }));
          process.nextTick(held(() => {
            console.log('tick 29');
          }));
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 30');
        send(held(() => {
          console.log('message 31');
          start(32, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 33');
          }));
          start(34, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 35');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 36');
          queueMicrotask(held(() => {
            console.log('microtask 37');
          }));
          start(38, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 39');
          }));
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 40');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 41');
          process.nextTick(held(() => {
            console.log('tick 42');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 43');
          send(held(() => {
            console.log('message 44');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 45');
      start(46, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 47');
        start(48, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 49');
        }));
      }));
    }));
    console.log('round of messages and immediates 50');
    start(51, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 52');
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 53');
      send(held(() => {
        console.log('message 54');
        send(held(() => {
          console.log('message 55');
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 56');
        process.nextTick(held(() => {
          console.log('tick 57');
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 58');
      start(59, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 60');
      }));
      start(61, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 62');
      }));
      process.nextTick(held(() => {
        console.log('tick 63');
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 64');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 65');
    Promise.reject(0).catch(held(() => {
      console.log('catch 66');
    }));
    setTimeout(held(() => {
      console.log('timer 67');
    }), 1);
    spin(3);
  },
];
held(() => {})();
