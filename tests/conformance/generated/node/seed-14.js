// Generated from seed 14 for the node profile; every line printed has one possible position.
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
    start(1, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 2');
      Promise.reject(0).catch(held(() => {
        console.log('catch 3');
        start(4, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 5');
        }));
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 6');
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 7');
      }));
      process.nextTick(held(() => {
        console.log('tick 8');
        process.nextTick(held(() => {
          console.log('tick 9');
        }));
      }));
    }));
    start(10, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 11');
      cancel(1);
      start(12, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 13');
        start(14, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 15');
          start(16, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 17');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 18');
          }));
        }));
        start(19, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 20');
          process.nextTick(held(() => {
            console.log('tick 21');
          }));
        }));
      }));
    }));
    console.log('round of timers 22');
    cancel(14);
    cancel(16);
    Promise.resolve().then().then(held(() => {
      console.log('then 23');
      start(24, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 25');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 26');
        start(27, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 28');
          start(29, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 30');
          }));
        }));
      }));
    }));
  },
  () => {
    start(31, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 32');
      start(33, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 34');
        start(35, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 36');
          process.nextTick(held(() => {
            console.log('tick 37');
          }));
          Promise.resolve().then().then().then(held(() => {
            console.log('then 38');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 39');
        start(40, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 41');
          Promise.reject(0).catch(held(() => {
            console.log('catch 42');
          }));
        }));
      }));
    }));
    start(43, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 44');
      start(45, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 46');
      }));
      start(47, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 48');
        start(49, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 50');
          start(51, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 52');
          }));
          start(53, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 54');
          }));
        }));
        start(55, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 56');
          start(57, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 58');
          }));
        }));
      }));
    }));
    console.log('round of immediates 59');
    cancel(55);
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 60');
      process.nextTick(held(() => {
        console.log('tick 61');
        start(62, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 63');
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 64');
          }));
          start(65, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 66');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 67');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 68');
          cancel(62);
        }));
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 69');
          Promise.resolve().then().then(held(() => {
            console.log('then 70');
          }));
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 71');
      start(72, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 73');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 74');
          start(75, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 76');
          }));
          process.nextTick(held(() => {
            console.log('tick 77');
          }));
        }));
      }));
    }));
    start(78, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 79');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 80');
    }));
  },
  () => {
    send(held(() => {
      console.log('message 81');
    }));
    send(held(() => {
      console.log('message 82');
    }));
    console.log('round of messages and immediates 83');
    send(held(() => {
      console.log('message 84');
    }));
    process.nextTick(held(() => {
      console.log('tick 85');
      start(86, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 87');
        send(held(() => {
          console.log('message 88');
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 89');
          }));
        }));
      }));
      start(90, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 91');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 92');
        }));
      }));
      start(93, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 94');
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 95');
      Promise.reject(0).catch(held(() => {
        console.log('catch 96');
        start(97, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 98');
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 99');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 100');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 101');
    }));
    setTimeout(held(() => {
      console.log('timer 102');
      start(103, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 104');
        process.nextTick(held(() => {
          console.log('tick 105');
        }));
      }));
      start(106, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 107');
      }));
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 108');
      }));
    }), 1);
    spin(3);
  },
];
held(() => {})();
