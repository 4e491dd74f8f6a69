// Generated from seed 2 for the node profile; every line printed has one possible position.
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
    start(1, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 2');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 3');
        start(4, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 5');
          cancel(4);
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 6');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 7');
          process.nextTick(held(() => {
            console.log('tick 8');
          }));
        }));
      }));
      start(9, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 10');
        start(11, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 12');
          start(13, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 14');
          }));
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 15');
      }));
    }));
    start(16, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 17');
    }));
    console.log('round of immediates 18');
    cancel(13);
    cancel(16);
    process.nextTick(held(() => {
      console.log('tick 19');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 20');
        start(21, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 22');
          process.nextTick(held(() => {
            console.log('tick 23');
          }));
        }));
      }));
      cancel(16);
    }));
    Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 24');
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 25');
      }));
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 26');
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 27');
      start(28, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 29');
        process.nextTick(held(() => {
          console.log('tick 30');
          start(31, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 32');
          }));
          setTimeout(held(() => {
            console.log('timer 33');
          }), 1);
          spin(3);
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 34');
    start(35, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 36');
      Promise.resolve().then(held(() => {
        console.log('then 37');
        setTimeout(held(() => {
          console.log('timer 38');
          queueMicrotask(held(() => {
            console.log('microtask 39');
          }));
        }), 1);
        spin(3);
      }));
      setTimeout(held(() => {
        console.log('timer 40');
        start(41, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 42');
          start(43, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 44');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 45');
          }));
        }));
      }), 1);
      spin(3);
      Promise.reject(0).catch(held(() => {
        console.log('catch 46');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 47');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 48');
          }));
          setTimeout(held(() => {
            console.log('timer 49');
          }), 1);
          spin(3);
        }));
      }));
    }));
    start(50, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 51');
      process.nextTick(held(() => {
        console.log('tick 52');
      }));
    }));
    Promise.all([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 53');
      setTimeout(held(() => {
        console.log('timer 54');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 55');
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 56');
          start(57, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 58');
          }));
        }));
      }), 1);
      spin(3);
    }));
  },
  () => {
    start(59, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 60');
      Promise.resolve().then().then().then(held(() => {
        console.log('then 61');
        Promise.resolve().then(held(() => {
          console.log('then 62');
          start(63, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 64');
          }));
        }));
        start(65, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
          console.log('timer 66');
        }));
      }));
      start(67, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 68');
        cancel(67);
        process.nextTick(held(() => {
          console.log('tick 69');
          cancel(67);
          Promise.reject(0).catch(held(() => {
            console.log('catch 70');
          }));
        }));
      }));
    }));
    start(71, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 72');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 73');
        process.nextTick(held(() => {
          console.log('tick 74');
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 75');
        start(76, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 77');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 78');
          }));
          start(79, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 80');
          }));
        }));
      }));
      start(81, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
        console.log('timer 82');
      }));
    }));
    console.log('round of timers 83');
    start(84, (f) => setTimeout(f, 1), (id) => clearTimeout(id), held(() => {
      console.log('timer 85');
      cancel(79);
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 86');
      start(87, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 88');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 89');
          start(90, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
            console.log('timer 91');
          }));
          start(92, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 93');
          }));
        }));
      }));
    }));
  },
  () => {
    start(94, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 95');
      start(96, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 97');
      }));
      start(98, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 99');
        Promise.reject(0).catch(held(() => {
          console.log('catch 100');
        }));
      }));
      start(101, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 102');
        cancel(94);
        process.nextTick(held(() => {
          console.log('tick 103');
          start(104, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 105');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 106');
          }));
        }));
      }));
    }));
    start(107, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 108');
    }));
    console.log('round of immediates 109');
    start(110, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 111');
      process.nextTick(held(() => {
        console.log('tick 112');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 113');
        }));
        Promise.resolve().then().then(held(() => {
          console.log('then 114');
          start(115, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 116');
          }));
          start(117, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 118');
          }));
        }));
      }));
      cancel(110);
      start(119, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 120');
      }));
    }));
    start(121, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 122');
    }));
    process.nextTick(held(() => {
      console.log('tick 123');
    }));
  },
  () => {
    start(124, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 125');
      start(126, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 127');
        Promise.resolve().then(held(() => {
          console.log('then 128');
          queueMicrotask(held(() => {
            console.log('microtask 129');
          }));
        }));
      }));
    }));
    start(130, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 131');
    }));
    console.log('round of timers 132');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 133');
      cancel(126);
      Promise.resolve().then(held(() => {
        console.log('then 134');
        cancel(130);
      }));
      start(135, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 136');
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 137');
      Promise.reject(0).catch(held(() => {
        console.log('catch 138');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 139');
          start(140, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 141');
          }));
        }));
        start(142, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 143');
          start(144, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 145');
          }));
        }));
      }));
      Promise.resolve().then().then().then(held(() => {
        console.log('then 146');
      }));
    }));
  },
];
held(() => {})();
