// Generated from seed 8 for the node profile; every line printed has one possible position.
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
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 3');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 4');
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 5');
          start(6, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 7');
          }));
        }));
      }));
    }));
    start(8, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 9');
      process.nextTick(held(() => {
        console.log('tick 10');
        start(11, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 12');
          start(13, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 14');
          }));
        }));
      }));
    }));
    console.log('round of timers 15');
    start(16, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 17');
    }));
    queueMicrotask(held(() => {
      console.log('microtask 18');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 19');
    }));
    start(20, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 21');
      queueMicrotask(held(() => {
        console.log('microtask 22');
        start(23, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 24');
          process.nextTick(held(() => {
            console.log('tick 25');
          }));
        }));
        start(26, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 27');
          start(28, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 29');
          }));
          start(30, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 31');
          }));
        }));
      }));
      start(32, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 33');
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 34');
      start(35, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 36');
        Promise.reject(0).catch(held(() => {
          console.log('catch 37');
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 38');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 39');
        start(40, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 41');
          Promise.resolve().then(held(() => {
            console.log('then 42');
          }));
          setTimeout(held(() => {
            console.log('timer 43');
          }), 1);
          spin(3);
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 44');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 45');
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 46');
        start(47, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 48');
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 49');
    start(50, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 51');
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 52');
        start(53, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 54');
        }));
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 55');
        }));
      }));
    }));
    start(56, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 57');
      process.nextTick(held(() => {
        console.log('tick 58');
      }));
    }));
    start(59, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 60');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 61');
        start(62, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 63');
          start(64, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 65');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 66');
          }));
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 67');
          setTimeout(held(() => {
            console.log('timer 68');
          }), 1);
          spin(3);
          start(69, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 70');
          }));
        }));
      }));
      start(71, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 72');
        Promise.resolve().then(held(() => {
          console.log('then 73');
        }));
        queueMicrotask(held(() => {
          console.log('microtask 74');
          start(75, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 76');
          }));
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 77');
          }));
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 78');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 79');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 80');
          start(81, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 82');
          }));
          start(83, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 84');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 85');
          Promise.reject(0).catch(held(() => {
            console.log('catch 86');
          }));
          start(87, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 88');
          }));
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 89');
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 90');
      queueMicrotask(held(() => {
        console.log('microtask 91');
      }));
      start(92, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 93');
        process.nextTick(held(() => {
          console.log('tick 94');
          queueMicrotask(held(() => {
            console.log('microtask 95');
          }));
          start(96, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 97');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 98');
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 99');
    process.nextTick(held(() => {
      console.log('tick 100');
      setTimeout(held(() => {
        console.log('timer 101');
      }), 1);
      spin(3);
      start(102, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 103');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 104');
        }));
        start(105, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 106');
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 107');
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 108');
    }));
    setTimeout(held(() => {
      console.log('timer 109');
    }), 1);
    spin(3);
    process.nextTick(held(() => {
      console.log('tick 110');
      queueMicrotask(held(() => {
        console.log('microtask 111');
        queueMicrotask(held(() => {
          console.log('microtask 112');
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 113');
          process.nextTick(held(() => {
            console.log('tick 114');
          }));
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 115');
          }));
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 116');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 117');
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 118');
      send(held(() => {
        console.log('message 119');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 120');
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 121');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 122');
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 123');
          }));
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 124');
          }));
        }));
        send(held(() => {
          console.log('message 125');
          Promise.resolve().then().then(held(() => {
            console.log('then 126');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 127');
        Promise.reject(0).catch(held(() => {
          console.log('catch 128');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 129');
          }));
          send(held(() => {
            console.log('message 130');
          }));
        }));
        start(131, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 132');
          start(133, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 134');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 135');
      process.nextTick(held(() => {
        console.log('tick 136');
        send(held(() => {
          console.log('message 137');
        }));
      }));
    }));
    console.log('round of messages and immediates 138');
    Promise.reject(0).catch(held(() => {
      console.log('catch 139');
      send(held(() => {
        console.log('message 140');
        start(141, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 142');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 143');
      process.nextTick(held(() => {
        console.log('tick 144');
        send(held(() => {
          console.log('message 145');
        }));
      }));
    }));
  },
];
held(() => {})();
