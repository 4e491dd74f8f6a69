// Generated from seed 5 for the node profile; every line printed has one possible position.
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
        Promise.resolve().then().then(held(() => {
          console.log('then 4');
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 5');
        start(6, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 7');
          start(8, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 9');
          }));
        }));
      }));
    }));
    start(10, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 11');
    }));
    console.log('round of timers 12');
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 13');
      queueMicrotask(held(() => {
        console.log('microtask 14');
      }));
      start(15, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 16');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 17');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 18');
          }));
        }));
      }));
    }));
    start(19, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 20');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 21');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 22');
        }));
        process.nextTick(held(() => {
          console.log('tick 23');
        }));
      }));
    }));
    start(24, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 25');
      start(26, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 27');
        start(28, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 29');
        }));
      }));
      start(30, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 31');
        start(32, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 33');
        }));
        cancel(26);
      }));
      process.nextTick(held(() => {
        console.log('tick 34');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 35');
          start(36, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 37');
          }));
          start(38, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 39');
          }));
        }));
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 40');
          process.nextTick(held(() => {
            console.log('tick 41');
          }));
        }));
      }));
    }));
  },
  () => {
    start(42, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 43');
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 44');
        process.nextTick(held(() => {
          console.log('tick 45');
          start(46, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 47');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 48');
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 49');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 50');
          start(51, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 52');
          }));
          start(53, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 54');
          }));
        }));
      }));
    }));
    start(55, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 56');
      start(57, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 58');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 59');
        cancel(57);
        start(60, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 61');
        }));
      }));
      start(62, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 63');
      }));
    }));
    console.log('round of immediates 64');
    start(65, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 66');
      cancel(55);
      process.nextTick(held(() => {
        console.log('tick 67');
        start(68, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 69');
        }));
      }));
      Promise.resolve().then().then(held(() => {
        console.log('then 70');
      }));
    }));
    start(71, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 72');
    }));
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 73');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 74');
      }));
      start(75, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 76');
        start(77, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 78');
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 79');
          }));
          cancel(71);
        }));
      }));
    }));
  },
  () => {
    start(80, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 81');
      process.nextTick(held(() => {
        console.log('tick 82');
        start(83, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 84');
        }));
      }));
    }));
    start(85, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 86');
      process.nextTick(held(() => {
        console.log('tick 87');
        Promise.reject(0).catch(held(() => {
          console.log('catch 88');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 89');
          }));
        }));
      }));
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 90');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 91');
        }));
      }));
      cancel(80);
    }));
    console.log('round of immediates 92');
    start(93, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 94');
    }));
    (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
      console.log('await 95');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 96');
        start(97, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 98');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 99');
          }));
          process.nextTick(held(() => {
            console.log('tick 100');
          }));
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 101');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 102');
          }));
          cancel(80);
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 103');
    }));
    send(held(() => {
      console.log('message 104');
      process.nextTick(held(() => {
        console.log('tick 105');
        start(106, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 107');
          start(108, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 109');
          }));
          start(110, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 111');
          }));
        }));
        start(112, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 113');
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 114');
        send(held(() => {
          console.log('message 115');
          send(held(() => {
            console.log('message 116');
          }));
          send(held(() => {
            console.log('message 117');
          }));
        }));
      }));
    }));
    console.log('round of messages and immediates 118');
    send(held(() => {
      console.log('message 119');
      send(held(() => {
        console.log('message 120');
        process.nextTick(held(() => {
          console.log('tick 121');
          start(122, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 123');
          }));
          start(124, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 125');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 126');
        start(127, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 128');
          start(129, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 130');
          }));
          Promise.resolve().then().then(held(() => {
            console.log('then 131');
          }));
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 132');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 133');
          start(134, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 135');
          }));
        }));
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 136');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 137');
          }));
          send(held(() => {
            console.log('message 138');
          }));
        }));
      }));
    }));
    start(139, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 140');
    }));
  },
];
held(() => {})();
