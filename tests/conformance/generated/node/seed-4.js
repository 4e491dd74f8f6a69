// Generated from seed 4 for the node profile; every line printed has one possible position.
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
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 7');
          }));
          start(8, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 9');
          }));
        }));
        setTimeout(held(() => {
          console.log('timer 10');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 11');
          }));
        }), 1);
        spin(3);
      }));
      process.nextTick(held(() => {
        console.log('tick 12');
      }));
      start(13, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 14');
        Promise.resolve().then(held(() => {
          console.log('then 15');
        }));
        start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 17');
          process.nextTick(held(() => {
            console.log('tick 18');
          }));
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 19');
    process.nextTick(held(() => {
      console.log('tick 20');
      setTimeout(held(() => {
        console.log('timer 21');
        process.nextTick(held(() => {
          console.log('tick 22');
          process.nextTick(held(() => {
            console.log('tick 23');
          }));
          Promise.resolve().then(held(() => {
            console.log('then 24');
          }));
        }));
        start(25, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 26');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 27');
          }));
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 28');
          }));
        }));
      }), 1);
      spin(3);
      start(29, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 30');
      }));
      process.nextTick(held(() => {
        console.log('tick 31');
        Promise.resolve().then().then(held(() => {
          console.log('then 32');
          start(33, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 34');
          }));
        }));
      }));
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 35');
      queueMicrotask(held(() => {
        console.log('microtask 36');
        setTimeout(held(() => {
          console.log('timer 37');
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 38');
          }));
        }), 1);
        spin(3);
      }));
      start(39, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 40');
      }));
    }));
    start(41, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 42');
      setTimeout(held(() => {
        console.log('timer 43');
      }), 1);
      spin(3);
    }));
  },
  () => {
    start(44, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 45');
      Promise.resolve().then(held(() => {
        console.log('then 46');
      }));
    }));
    start(47, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 48');
      cancel(47);
    }));
    console.log('round of timers 49');
    cancel(47);
    process.nextTick(held(() => {
      console.log('tick 50');
      start(51, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 52');
      }));
      cancel(47);
    }));
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 53');
    }));
    start(54, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 55');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 56');
      }));
      start(57, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 58');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 59');
          start(60, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 61');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 62');
          }));
        }));
      }));
    }));
    start(63, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 64');
      start(65, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 66');
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 67');
      }));
    }));
  },
  () => {
    start(68, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 69');
    }));
    start(70, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 71');
    }));
    console.log('round of immediates 72');
    start(73, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 74');
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 75');
      cancel(68);
      cancel(73);
      start(76, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 77');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 78');
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 79');
      start(80, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 81');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 82');
          setTimeout(held(() => {
            console.log('timer 83');
          }), 1);
          spin(3);
        }));
      }));
      start(84, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 85');
        process.nextTick(held(() => {
          console.log('tick 86');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 87');
          }));
          setTimeout(held(() => {
            console.log('timer 88');
          }), 1);
          spin(3);
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 89');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 90');
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 91');
        start(92, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 93');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 94');
          }));
        }));
      }));
      start(95, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 96');
        setTimeout(held(() => {
          console.log('timer 97');
        }), 1);
        spin(3);
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 98');
    setTimeout(held(() => {
      console.log('timer 99');
    }), 1);
    spin(3);
    start(100, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 101');
    }));
    start(102, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 103');
      queueMicrotask(held(() => {
        console.log('microtask 104');
        process.nextTick(held(() => {
          console.log('tick 105');
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 106');
          start(107, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 108');
          }));
          start(109, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 110');
          }));
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 111');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 112');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 113');
          start(114, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 115');
          }));
          process.nextTick(held(() => {
            console.log('tick 116');
          }));
        }));
      }));
      start(117, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 118');
        setTimeout(held(() => {
          console.log('timer 119');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 120');
          }));
          start(121, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 122');
          }));
        }), 1);
        spin(3);
        setTimeout(held(() => {
          console.log('timer 123');
          start(124, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 125');
          }));
        }), 1);
        spin(3);
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 126');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 127');
        Promise.resolve().then(held(() => {
          console.log('then 128');
          queueMicrotask(held(() => {
            console.log('microtask 129');
          }));
          start(130, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 131');
          }));
        }));
      }));
      start(132, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 133');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 134');
          process.nextTick(held(() => {
            console.log('tick 135');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 136');
          setTimeout(held(() => {
            console.log('timer 137');
          }), 1);
          spin(3);
          start(138, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 139');
          }));
        }));
      }));
      start(140, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 141');
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 142');
    start(143, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 144');
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 145');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 146');
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 147');
      queueMicrotask(held(() => {
        console.log('microtask 148');
        Promise.reject(0).catch(held(() => {
          console.log('catch 149');
        }));
        start(150, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 151');
          start(152, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 153');
          }));
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 154');
          }));
        }));
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 155');
        queueMicrotask(held(() => {
          console.log('microtask 156');
        }));
        process.nextTick(held(() => {
          console.log('tick 157');
          setTimeout(held(() => {
            console.log('timer 158');
          }), 1);
          spin(3);
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 159');
      }));
    }));
  },
];
held(() => {})();
