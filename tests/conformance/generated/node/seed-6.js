// Generated from seed 6 for the node profile; every line printed has one possible position.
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
      }));
    }));
    send(held(() => {
      console.log('message 4');
    }));
    console.log('round of messages and immediates 5');
    process.nextTick(held(() => {
      console.log('tick 6');
    }));
    start(7, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 8');
      process.nextTick(held(() => {
        console.log('tick 9');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 10');
          process.nextTick(held(() => {
            console.log('tick 11');
          }));
          start(12, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 13');
          }));
        }));
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 14');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 15');
          }));
          send(held(() => {
            console.log('message 16');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 17');
      }));
      send(held(() => {
        console.log('message 18');
        Promise.reject(0).catch(held(() => {
          console.log('catch 19');
          send(held(() => {
            console.log('message 20');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 21');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 22');
          start(23, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 24');
          }));
        }));
      }));
    }));
  },
  () => {
    start(25, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 26');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 27');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 28');
          process.nextTick(held(() => {
            console.log('tick 29');
          }));
        }));
      }));
    }));
    start(30, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 31');
      process.nextTick(held(() => {
        console.log('tick 32');
      }));
    }));
    console.log('round of timers 33');
    start(34, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 35');
      process.nextTick(held(() => {
        console.log('tick 36');
      }));
      start(37, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
        console.log('timer 38');
        cancel(25);
      }));
    }));
    Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 39');
      start(40, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 41');
      }));
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 42');
    }));
    start(43, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
      console.log('timer 44');
      start(45, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
        console.log('timer 46');
      }));
      process.nextTick(held(() => {
        console.log('tick 47');
        start(48, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 49');
        }));
        start(50, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
          console.log('timer 51');
        }));
      }));
      cancel(50);
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 52');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 53');
        start(54, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 55');
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 56');
    }), 1);
    spin(3);
    console.log('round of timers and immediates 57');
    process.nextTick(held(() => {
      console.log('tick 58');
      process.nextTick(held(() => {
        console.log('tick 59');
        process.nextTick(held(() => {
          console.log('tick 60');
          start(61, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 62');
          }));
          start(63, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 64');
          }));
        }));
        setTimeout(held(() => {
          console.log('timer 65');
          start(66, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 67');
          }));
          start(68, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 69');
          }));
        }), 1);
        spin(3);
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 70');
      start(71, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 72');
        setTimeout(held(() => {
          console.log('timer 73');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 74');
          }));
        }), 1);
        spin(3);
      }));
      setTimeout(held(() => {
        console.log('timer 75');
        process.nextTick(held(() => {
          console.log('tick 76');
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 77');
          process.nextTick(held(() => {
            console.log('tick 78');
          }));
        }));
      }), 1);
      spin(3);
      process.nextTick(held(() => {
        console.log('tick 79');
        start(80, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 81');
        }));
        start(82, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 83');
          process.nextTick(held(() => {
            console.log('tick 84');
          }));
        }));
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 85');
      start(86, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 87');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 88');
          Promise.resolve().then(held(() => {
            console.log('then 89');
          }));
          process.nextTick(held(() => {
            console.log('tick 90');
          }));
        }));
        start(91, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 92');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 93');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 94');
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 95');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 96');
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 97');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 98');
          }));
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 99');
      }));
      process.nextTick(held(() => {
        console.log('tick 100');
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 101');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 102');
      setTimeout(held(() => {
        console.log('timer 103');
        process.nextTick(held(() => {
          console.log('tick 104');
          start(105, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 106');
          }));
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 107');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 108');
          start(109, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 110');
          }));
          process.nextTick(held(() => {
            console.log('tick 111');
          }));
        }));
      }), 1);
      spin(3);
    }));
    start(112, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 113');
      start(114, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 115');
      }));
      start(116, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 117');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 118');
          process.nextTick(held(() => {
            console.log('tick 119');
          }));
          setTimeout(held(() => {
            console.log('timer 120');
          }), 1);
          spin(3);
        }));
      }));
      start(121, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 122');
      }));
    }));
    start(123, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 124');
    }));
  },
  () => {
    start(125, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 126');
      process.nextTick(held(() => {
        console.log('tick 127');
        start(128, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 129');
        }));
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 130');
          cancel(128);
          Promise.reject(0).catch(held(() => {
            console.log('catch 131');
          }));
        }));
      }));
    }));
    start(132, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 133');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 134');
        process.nextTick(held(() => {
          console.log('tick 135');
          process.nextTick(held(() => {
            console.log('tick 136');
          }));
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 137');
      }));
    }));
    console.log('round of timers 138');
    process.nextTick(held(() => {
      console.log('tick 139');
      process.nextTick(held(() => {
        console.log('tick 140');
      }));
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 141');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 142');
          process.nextTick(held(() => {
            console.log('tick 143');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 144');
          process.nextTick(held(() => {
            console.log('tick 145');
          }));
          cancel(125);
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 146');
    }));
    start(147, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 148');
      queueMicrotask(held(() => {
        console.log('microtask 149');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 150');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 151');
          }));
        }));
      }));
      start(152, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 153');
      }));
      process.nextTick(held(() => {
        console.log('tick 154');
      }));
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 155');
    }));
  },
];
held(() => {})();
