// Generated from seed 18 for the node profile; every line printed has one possible position.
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
      Promise.resolve().then(held(() => {
        console.log('then 7');
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 8');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 9');
          start(10, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 11');
          }));
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 12');
          queueMicrotask(held(() => {
            console.log('microtask 13');
          }));
        }));
      }));
      start(14, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 15');
      }));
    }));
    console.log('round of immediates 16');
    cancel(3);
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 17');
      queueMicrotask(held(() => {
        console.log('microtask 18');
        process.nextTick(held(() => {
          console.log('tick 19');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 20');
          }));
        }));
      }));
      cancel(5);
      start(21, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 22');
        queueMicrotask(held(() => {
          console.log('microtask 23');
        }));
        start(24, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 25');
          queueMicrotask(held(() => {
            console.log('microtask 26');
          }));
        }));
      }));
    }));
    Promise.all([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 27');
      start(28, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 29');
        Promise.race([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 30');
          start(31, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 32');
          }));
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 33');
          }));
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 34');
        start(35, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 36');
        }));
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 37');
      start(38, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 39');
        start(40, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 41');
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 42');
    }));
    send(held(() => {
      console.log('message 43');
      send(held(() => {
        console.log('message 44');
      }));
    }));
    console.log('round of messages and immediates 45');
    start(46, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 47');
      start(48, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 49');
        send(held(() => {
          console.log('message 50');
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 51');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 52');
          }));
        }));
      }));
    }));
    start(53, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 54');
      process.nextTick(held(() => {
        console.log('tick 55');
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 56');
      start(57, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 58');
        process.nextTick(held(() => {
          console.log('tick 59');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 60');
          }));
        }));
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 61');
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 62');
        process.nextTick(held(() => {
          console.log('tick 63');
          start(64, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 65');
          }));
        }));
      }));
      start(66, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 67');
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 68');
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 69');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 70');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 71');
      process.nextTick(held(() => {
        console.log('tick 72');
        process.nextTick(held(() => {
          console.log('tick 73');
        }));
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 74');
          Promise.resolve().then().then(held(() => {
            console.log('then 75');
          }));
          setTimeout(held(() => {
            console.log('timer 76');
          }), 1);
          spin(3);
        }));
      }));
      start(77, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 78');
      }));
      start(79, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 80');
        setTimeout(held(() => {
          console.log('timer 81');
          start(82, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 83');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 84');
          }));
        }), 1);
        spin(3);
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 85');
      start(86, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 87');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 88');
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 89');
      start(90, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 91');
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 92');
      start(93, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 94');
      }));
      start(95, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 96');
        process.nextTick(held(() => {
          console.log('tick 97');
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 98');
      }));
    }));
  },
];
held(() => {})();
