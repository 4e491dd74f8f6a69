// Generated from seed 10 for the node profile; every line printed has one possible position.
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
    start(1, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 2');
      process.nextTick(held(() => {
        console.log('tick 3');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 4');
        }));
      }));
      start(5, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
        console.log('timer 6');
        start(7, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 8');
        }));
        process.nextTick(held(() => {
          console.log('tick 9');
        }));
      }));
    }));
    start(10, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 11');
      process.nextTick(held(() => {
        console.log('tick 12');
        process.nextTick(held(() => {
          console.log('tick 13');
          process.nextTick(held(() => {
            console.log('tick 14');
          }));
          start(15, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 16');
          }));
        }));
        start(17, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 18');
          start(19, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
            console.log('timer 20');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 21');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 22');
          start(23, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 24');
          }));
          start(25, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
            console.log('timer 26');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 27');
          Promise.reject(0).catch(held(() => {
            console.log('catch 28');
          }));
        }));
      }));
    }));
    console.log('round of timers 29');
    cancel(19);
    start(30, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 31');
    }));
    start(32, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 33');
      cancel(23);
      start(34, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
        console.log('timer 35');
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 36');
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 37');
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 38');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 39');
      }));
      process.nextTick(held(() => {
        console.log('tick 40');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 41');
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 42');
          start(43, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 44');
          }));
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 45');
    setTimeout(held(() => {
      console.log('timer 46');
    }), 1);
    spin(3);
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 47');
      queueMicrotask(held(() => {
        console.log('microtask 48');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 49');
          Promise.reject(0).catch(held(() => {
            console.log('catch 50');
          }));
          setTimeout(held(() => {
            console.log('timer 51');
          }), 1);
          spin(3);
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 52');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 53');
        setTimeout(held(() => {
          console.log('timer 54');
          start(55, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 56');
          }));
        }), 1);
        spin(3);
        start(57, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 58');
          Promise.reject(0).catch(held(() => {
            console.log('catch 59');
          }));
          start(60, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 61');
          }));
        }));
      }));
      start(62, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 63');
        start(64, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 65');
        }));
        process.nextTick(held(() => {
          console.log('tick 66');
        }));
      }));
    }));
  },
  () => {
    start(67, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 68');
      process.nextTick(held(() => {
        console.log('tick 69');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 70');
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 71');
        }));
      }));
    }));
    start(72, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 73');
      start(74, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 75');
        process.nextTick(held(() => {
          console.log('tick 76');
          start(77, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 78');
          }));
          start(79, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 80');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 81');
        }));
      }));
    }));
    console.log('round of timers 82');
    start(83, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 84');
      process.nextTick(held(() => {
        console.log('tick 85');
      }));
    }));
    start(86, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 87');
      start(88, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 89');
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 90');
      }));
    }));
  },
  () => {
    start(91, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 92');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 93');
        process.nextTick(held(() => {
          console.log('tick 94');
          process.nextTick(held(() => {
            console.log('tick 95');
          }));
          start(96, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 97');
          }));
        }));
        Promise.resolve().then().then().then(held(() => {
          console.log('then 98');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 99');
          }));
          process.nextTick(held(() => {
            console.log('tick 100');
          }));
        }));
      }));
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 101');
        process.nextTick(held(() => {
          console.log('tick 102');
          start(103, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
            console.log('timer 104');
          }));
        }));
      }));
    }));
    start(105, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 106');
    }));
    console.log('round of timers 107');
    cancel(96);
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 108');
      process.nextTick(held(() => {
        console.log('tick 109');
        start(110, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
          console.log('timer 111');
          start(112, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 113');
          }));
        }));
      }));
      start(114, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
        console.log('timer 115');
        Promise.reject(0).catch(held(() => {
          console.log('catch 116');
        }));
        start(117, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 118');
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 119');
        start(120, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 121');
          Promise.reject(0).catch(held(() => {
            console.log('catch 122');
          }));
          process.nextTick(held(() => {
            console.log('tick 123');
          }));
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 124');
    }));
  },
  () => {
    send(held(() => {
      console.log('message 125');
    }));
    send(held(() => {
      console.log('message 126');
      start(127, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 128');
        queueMicrotask(held(() => {
          console.log('microtask 129');
          send(held(() => {
            console.log('message 130');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 131');
          }));
        }));
      }));
    }));
    console.log('round of messages and immediates 132');
    Promise.reject(0).catch(held(() => {
      console.log('catch 133');
    }));
    Promise.resolve().then(held(() => {
      console.log('then 134');
      start(135, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 136');
        start(137, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 138');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 139');
          }));
          process.nextTick(held(() => {
            console.log('tick 140');
          }));
        }));
      }));
      start(141, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 142');
        process.nextTick(held(() => {
          console.log('tick 143');
          start(144, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 145');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 146');
          }));
        }));
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 147');
          start(148, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 149');
          }));
          start(150, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 151');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 152');
    }));
  },
];
held(() => {})();
