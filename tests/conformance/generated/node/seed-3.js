// Generated from seed 3 for the node profile; every line printed has one possible position.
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
      start(2, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 3');
        send(held(() => {
          console.log('message 4');
          queueMicrotask(held(() => {
            console.log('microtask 5');
          }));
          send(held(() => {
            console.log('message 6');
          }));
        }));
        send(held(() => {
          console.log('message 7');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 8');
          }));
          process.nextTick(held(() => {
            console.log('tick 9');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 10');
    }));
    console.log('round of messages and immediates 11');
    start(12, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 13');
    }));
    start(14, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 15');
      Promise.resolve().then(held(() => {
        console.log('then 16');
        start(17, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 18');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 19');
          }));
        }));
        Promise.resolve().then().then(held(() => {
          console.log('then 20');
          queueMicrotask(held(() => {
            console.log('microtask 21');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 22');
      }));
    }));
    start(23, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 24');
    }));
  },
  () => {
    start(25, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 26');
      process.nextTick(held(() => {
        console.log('tick 27');
        process.nextTick(held(() => {
          console.log('tick 28');
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 29');
      }));
      cancel(25);
    }));
    start(30, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 31');
    }));
    console.log('round of timers 32');
    cancel(30);
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 33');
    }));
    process.nextTick(held(() => {
      console.log('tick 34');
      start(35, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 36');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 37');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 38');
          start(39, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 40');
          }));
        }));
        start(41, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 42');
          cancel(30);
        }));
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 43');
      cancel(41);
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 44');
      start(45, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 46');
      }));
    }));
  },
  () => {
    start(47, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 48');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 49');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 50');
      }));
      process.nextTick(held(() => {
        console.log('tick 51');
      }));
    }));
    start(52, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 53');
      process.nextTick(held(() => {
        console.log('tick 54');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 55');
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 56');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 57');
        cancel(47);
        start(58, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 59');
          start(60, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 61');
          }));
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 62');
      }));
    }));
    console.log('round of timers 63');
    process.nextTick(held(() => {
      console.log('tick 64');
    }));
    start(65, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 66');
      process.nextTick(held(() => {
        console.log('tick 67');
        start(68, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 69');
          start(70, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
            console.log('timer 71');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 72');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 73');
          }));
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 74');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 75');
      }));
    }));
  },
  () => {
    start(76, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 77');
      cancel(76);
    }));
    start(78, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 79');
      Promise.reject(0).catch(held(() => {
        console.log('catch 80');
        start(81, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 82');
          start(83, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 84');
          }));
          process.nextTick(held(() => {
            console.log('tick 85');
          }));
        }));
      }));
      cancel(81);
      process.nextTick(held(() => {
        console.log('tick 86');
      }));
    }));
    console.log('round of immediates 87');
    start(88, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 89');
      process.nextTick(held(() => {
        console.log('tick 90');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 91');
        }));
      }));
      cancel(76);
      start(92, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 93');
        start(94, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 95');
        }));
      }));
    }));
    cancel(83);
    process.nextTick(held(() => {
      console.log('tick 96');
      start(97, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 98');
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 99');
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 100');
      start(101, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 102');
        Promise.reject(0).catch(held(() => {
          console.log('catch 103');
        }));
        setTimeout(held(() => {
          console.log('timer 104');
          start(105, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 106');
          }));
        }), 1);
        spin(3);
      }));
      start(107, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 108');
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 109');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 110');
    start(111, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 112');
      start(113, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 114');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 115');
          process.nextTick(held(() => {
            console.log('tick 116');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 117');
          }));
        }));
      }));
      setTimeout(held(() => {
        console.log('timer 118');
        start(119, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 120');
          queueMicrotask(held(() => {
            console.log('microtask 121');
          }));
          setTimeout(held(() => {
            console.log('timer 122');
          }), 1);
          spin(3);
        }));
      }), 1);
      spin(3);
      start(123, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 124');
        process.nextTick(held(() => {
          console.log('tick 125');
          start(126, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 127');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 128');
          start(129, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 130');
          }));
        }));
      }));
    }));
    setTimeout(held(() => {
      console.log('timer 131');
    }), 1);
    spin(3);
    start(132, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 133');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 134');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 135');
        }));
        start(136, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 137');
          setTimeout(held(() => {
            console.log('timer 138');
          }), 1);
          spin(3);
        }));
      }));
      start(139, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 140');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 141');
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 142');
      setTimeout(held(() => {
        console.log('timer 143');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 144');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 145');
          }));
          start(146, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 147');
          }));
        }));
      }), 1);
      spin(3);
    }));
  },
];
held(() => {})();
