// Generated from seed 16 for the node profile; every line printed has one possible position.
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
    send(held(() => {
      console.log('message 1');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 2');
      }));
      process.nextTick(held(() => {
        console.log('tick 3');
        send(held(() => {
          console.log('message 4');
          Promise.reject(0).catch(held(() => {
            console.log('catch 5');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 6');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 7');
        send(held(() => {
          console.log('message 8');
          start(9, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 10');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 11');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 12');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 13');
      Promise.resolve().then().then(held(() => {
        console.log('then 14');
      }));
      process.nextTick(held(() => {
        console.log('tick 15');
        send(held(() => {
          console.log('message 16');
          process.nextTick(held(() => {
            console.log('tick 17');
          }));
        }));
        start(18, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 19');
        }));
      }));
      send(held(() => {
        console.log('message 20');
        start(21, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 22');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 23');
          }));
        }));
      }));
    }));
    console.log('round of messages and immediates 24');
    send(held(() => {
      console.log('message 25');
      Promise.reject(0).catch(held(() => {
        console.log('catch 26');
        start(27, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 28');
        }));
      }));
    }));
    (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
      console.log('await 29');
      start(30, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 31');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 32');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 33');
        }));
      }));
      start(34, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 35');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 36');
          send(held(() => {
            console.log('message 37');
          }));
          send(held(() => {
            console.log('message 38');
          }));
        }));
      }));
    }));
  },
  () => {
    start(39, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 40');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 41');
      }));
      start(42, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 43');
        start(44, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 45');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 46');
          }));
        }));
      }));
    }));
    start(47, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 48');
    }));
    console.log('round of timers 49');
    start(50, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 51');
      process.nextTick(held(() => {
        console.log('tick 52');
        cancel(42);
      }));
      cancel(47);
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 53');
        process.nextTick(held(() => {
          console.log('tick 54');
          start(55, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 56');
          }));
        }));
        cancel(47);
      }));
    }));
    start(57, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 58');
      Promise.resolve().then().then().then(held(() => {
        console.log('then 59');
      }));
      start(60, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 61');
        start(62, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 63');
          process.nextTick(held(() => {
            console.log('tick 64');
          }));
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 65');
        start(66, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 67');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 68');
          }));
          start(69, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 70');
          }));
        }));
      }));
    }));
    Promise.resolve().then(held(() => {
      console.log('then 71');
      start(72, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 73');
        start(74, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 75');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 76');
          }));
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 77');
      start(78, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 79');
        setTimeout(held(() => {
          console.log('timer 80');
          start(81, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 82');
          }));
        }), 1);
        spin(3);
        setTimeout(held(() => {
          console.log('timer 83');
          Promise.reject(0).catch(held(() => {
            console.log('catch 84');
          }));
          start(85, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 86');
          }));
        }), 1);
        spin(3);
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 87');
        Promise.reject(0).catch(held(() => {
          console.log('catch 88');
        }));
        start(89, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 90');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 91');
          }));
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 92');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 93');
    start(94, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 95');
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 96');
      start(97, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 98');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 99');
          start(100, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 101');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 102');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 103');
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 104');
      start(105, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 106');
      }));
      process.nextTick(held(() => {
        console.log('tick 107');
        setTimeout(held(() => {
          console.log('timer 108');
        }), 1);
        spin(3);
      }));
    }));
  },
];
held(() => {})();
