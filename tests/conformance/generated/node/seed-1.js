// Generated from seed 1 for the node profile; every line printed has one possible position.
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
      cancel(1);
      start(3, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 4');
        Promise.reject(0).catch(held(() => {
          console.log('catch 5');
        }));
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 6');
        cancel(3);
      }));
    }));
    start(7, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 8');
      process.nextTick(held(() => {
        console.log('tick 9');
      }));
    }));
    console.log('round of timers 10');
    start(11, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 12');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 13');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 14');
      }));
      process.nextTick(held(() => {
        console.log('tick 15');
        process.nextTick(held(() => {
          console.log('tick 16');
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 17');
    }));
    start(18, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 19');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 20');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 21');
          process.nextTick(held(() => {
            console.log('tick 22');
          }));
          start(23, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 24');
          }));
        }));
        start(25, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 26');
          start(27, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 28');
          }));
          process.nextTick(held(() => {
            console.log('tick 29');
          }));
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 30');
      send(held(() => {
        console.log('message 31');
      }));
    }));
    send(held(() => {
      console.log('message 32');
      process.nextTick(held(() => {
        console.log('tick 33');
        Promise.reject(0).catch(held(() => {
          console.log('catch 34');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 35');
          }));
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 36');
          }));
        }));
        start(37, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 38');
          start(39, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 40');
          }));
          process.nextTick(held(() => {
            console.log('tick 41');
          }));
        }));
      }));
    }));
    console.log('round of messages and immediates 42');
    send(held(() => {
      console.log('message 43');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 44');
      }));
      start(45, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 46');
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 47');
    }));
    send(held(() => {
      console.log('message 48');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 49');
      }));
      send(held(() => {
        console.log('message 50');
        process.nextTick(held(() => {
          console.log('tick 51');
        }));
      }));
      send(held(() => {
        console.log('message 52');
      }));
    }));
  },
  () => {
    start(53, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 54');
      cancel(53);
      process.nextTick(held(() => {
        console.log('tick 55');
        process.nextTick(held(() => {
          console.log('tick 56');
        }));
        start(57, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
          console.log('timer 58');
          cancel(53);
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 59');
        start(60, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 61');
        }));
        start(62, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 63');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 64');
          }));
        }));
      }));
    }));
    start(65, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 66');
      process.nextTick(held(() => {
        console.log('tick 67');
        process.nextTick(held(() => {
          console.log('tick 68');
          start(69, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 70');
          }));
        }));
        cancel(62);
      }));
    }));
    console.log('round of timers 71');
    process.nextTick(held(() => {
      console.log('tick 72');
      start(73, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
        console.log('timer 74');
        queueMicrotask(held(() => {
          console.log('microtask 75');
        }));
        start(76, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 77');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 78');
          }));
        }));
      }));
    }));
    start(79, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 80');
    }));
    start(81, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 82');
      start(83, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
        console.log('timer 84');
        start(85, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
          console.log('timer 86');
        }));
      }));
    }));
    start(87, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
      console.log('timer 88');
    }));
    cancel(83);
  },
  () => {
    start(89, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 90');
      Promise.resolve().then().then(held(() => {
        console.log('then 91');
        Promise.reject(0).catch(held(() => {
          console.log('catch 92');
          start(93, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 94');
          }));
          start(95, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 96');
          }));
        }));
      }));
      start(97, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 98');
        process.nextTick(held(() => {
          console.log('tick 99');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 100');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 101');
          process.nextTick(held(() => {
            console.log('tick 102');
          }));
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 103');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 104');
          Promise.resolve().then().then(held(() => {
            console.log('then 105');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 106');
          cancel(93);
          queueMicrotask(held(() => {
            console.log('microtask 107');
          }));
        }));
      }));
    }));
    start(108, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 109');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 110');
        process.nextTick(held(() => {
          console.log('tick 111');
          Promise.resolve().then(held(() => {
            console.log('then 112');
          }));
        }));
        start(113, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 114');
        }));
      }));
      start(115, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 116');
        start(117, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 118');
          start(119, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 120');
          }));
          process.nextTick(held(() => {
            console.log('tick 121');
          }));
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 122');
          queueMicrotask(held(() => {
            console.log('microtask 123');
          }));
        }));
      }));
    }));
    console.log('round of timers 124');
    cancel(117);
    start(125, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 126');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 127');
        start(128, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 129');
          cancel(128);
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 130');
          }));
        }));
      }));
    }));
  },
];
held(() => {})();
