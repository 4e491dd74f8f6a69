// Generated from seed 12 for the node profile; every line printed has one possible position.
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
    start(1, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 2');
      process.nextTick(held(() => {
        console.log('tick 3');
        Promise.reject(0).catch(held(() => {
          console.log('catch 4');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 5');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 6');
          start(7, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 8');
          }));
          start(9, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 10');
          }));
        }));
      }));
    }));
    start(11, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 12');
      start(13, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 14');
      }));
    }));
    console.log('round of timers 15');
    start(16, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 17');
      start(18, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 19');
        process.nextTick(held(() => {
          console.log('tick 20');
          start(21, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 22');
          }));
          start(23, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 24');
          }));
        }));
      }));
    }));
    start(25, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 26');
      start(27, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 28');
        cancel(21);
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 29');
        start(30, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 31');
          queueMicrotask(held(() => {
            console.log('microtask 32');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 33');
          cancel(21);
          start(34, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 35');
          }));
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 36');
      cancel(25);
      start(37, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 38');
      }));
      start(39, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 40');
        start(41, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 42');
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 43');
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 44');
        queueMicrotask(held(() => {
          console.log('microtask 45');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 46');
    }));
    console.log('round of messages and immediates 47');
    send(held(() => {
      console.log('message 48');
      send(held(() => {
        console.log('message 49');
        send(held(() => {
          console.log('message 50');
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 51');
        }));
      }));
      start(52, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 53');
        start(54, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 55');
        }));
        start(56, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 57');
        }));
      }));
      send(held(() => {
        console.log('message 58');
        send(held(() => {
          console.log('message 59');
        }));
        send(held(() => {
          console.log('message 60');
          queueMicrotask(held(() => {
            console.log('microtask 61');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 62');
          }));
        }));
      }));
    }));
    Promise.any([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 63');
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 64');
      start(65, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 66');
        process.nextTick(held(() => {
          console.log('tick 67');
          process.nextTick(held(() => {
            console.log('tick 68');
          }));
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 69');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 70');
    start(71, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 72');
      start(73, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 74');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 75');
          process.nextTick(held(() => {
            console.log('tick 76');
          }));
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 77');
        setTimeout(held(() => {
          console.log('timer 78');
        }), 1);
        spin(3);
      }));
    }));
    setTimeout(held(() => {
      console.log('timer 79');
      start(80, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 81');
        start(82, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 83');
          start(84, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 85');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 86');
          }));
        }));
      }));
      start(87, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 88');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 89');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 90');
          process.nextTick(held(() => {
            console.log('tick 91');
          }));
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 92');
        }));
      }));
    }), 1);
    spin(3);
  },
];
held(() => {})();
