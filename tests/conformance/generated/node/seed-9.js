// Generated from seed 9 for the node profile; every line printed has one possible position.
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
      start(3, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 4');
        start(5, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 6');
          start(7, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 8');
          }));
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 9');
          }));
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 10');
        process.nextTick(held(() => {
          console.log('tick 11');
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 12');
          }));
        }));
        start(13, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 14');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 15');
          }));
          start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 17');
          }));
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 18');
        start(19, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 20');
          start(21, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 22');
          }));
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 23');
    process.nextTick(held(() => {
      console.log('tick 24');
      Promise.reject(0).catch(held(() => {
        console.log('catch 25');
      }));
      start(26, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 27');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 28');
          process.nextTick(held(() => {
            console.log('tick 29');
          }));
          start(30, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 31');
          }));
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 32');
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 33');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 34');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 35');
          start(36, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 37');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 38');
      send(held(() => {
        console.log('message 39');
        start(40, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 41');
          queueMicrotask(held(() => {
            console.log('microtask 42');
          }));
        }));
      }));
    }));
    console.log('round of messages and immediates 43');
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 44');
      start(45, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 46');
      }));
      process.nextTick(held(() => {
        console.log('tick 47');
        process.nextTick(held(() => {
          console.log('tick 48');
          send(held(() => {
            console.log('message 49');
          }));
          send(held(() => {
            console.log('message 50');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 51');
        }));
      }));
      start(52, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 53');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 54');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 55');
          }));
          send(held(() => {
            console.log('message 56');
          }));
        }));
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 57');
      process.nextTick(held(() => {
        console.log('tick 58');
      }));
    }));
    Promise.resolve().then(held(() => {
      console.log('then 59');
      start(60, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 61');
        process.nextTick(held(() => {
          console.log('tick 62');
        }));
        start(63, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 64');
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 65');
      start(66, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 67');
        process.nextTick(held(() => {
          console.log('tick 68');
        }));
        start(69, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 70');
        }));
      }));
      start(71, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 72');
        setTimeout(held(() => {
          console.log('timer 73');
        }), 1);
        spin(3);
        process.nextTick(held(() => {
          console.log('tick 74');
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 75');
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 76');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 77');
    process.nextTick(held(() => {
      console.log('tick 78');
    }));
    start(79, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 80');
    }));
    start(81, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 82');
      process.nextTick(held(() => {
        console.log('tick 83');
      }));
      start(84, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 85');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 86');
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 87');
      queueMicrotask(held(() => {
        console.log('microtask 88');
        queueMicrotask(held(() => {
          console.log('microtask 89');
          process.nextTick(held(() => {
            console.log('tick 90');
          }));
        }));
        start(91, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 92');
          setTimeout(held(() => {
            console.log('timer 93');
          }), 1);
          spin(3);
          setTimeout(held(() => {
            console.log('timer 94');
          }), 1);
          spin(3);
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 95');
        process.nextTick(held(() => {
          console.log('tick 96');
          setTimeout(held(() => {
            console.log('timer 97');
          }), 1);
          spin(3);
          start(98, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 99');
          }));
        }));
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 100');
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 101');
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 102');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 103');
    start(104, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 105');
      process.nextTick(held(() => {
        console.log('tick 106');
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 107');
      }));
    }));
    setTimeout(held(() => {
      console.log('timer 108');
      queueMicrotask(held(() => {
        console.log('microtask 109');
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 110');
        }));
        start(111, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 112');
          start(113, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 114');
          }));
        }));
      }));
      start(115, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 116');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 117');
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 118');
      }));
    }), 1);
    spin(3);
    queueMicrotask(held(() => {
      console.log('microtask 119');
    }));
    setTimeout(held(() => {
      console.log('timer 120');
      start(121, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 122');
        Promise.race([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 123');
          queueMicrotask(held(() => {
            console.log('microtask 124');
          }));
          setTimeout(held(() => {
            console.log('timer 125');
          }), 1);
          spin(3);
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 126');
      }));
    }), 1);
    spin(3);
    start(127, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 128');
      start(129, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 130');
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 131');
    }));
    send(held(() => {
      console.log('message 132');
      start(133, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 134');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 135');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 136');
          Promise.reject(0).catch(held(() => {
            console.log('catch 137');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 138');
          }));
        }));
      }));
      start(139, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 140');
      }));
    }));
    console.log('round of messages and immediates 141');
    start(142, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 143');
    }));
    process.nextTick(held(() => {
      console.log('tick 144');
      start(145, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 146');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 147');
          send(held(() => {
            console.log('message 148');
          }));
          Promise.resolve().then().then(held(() => {
            console.log('then 149');
          }));
        }));
      }));
      start(150, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 151');
        start(152, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 153');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 154');
          }));
        }));
      }));
    }));
  },
];
held(() => {})();
