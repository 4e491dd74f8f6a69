// Generated from seed 15 for the node profile; every line printed has one possible position.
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
      start(3, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 4');
        start(5, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 6');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 7');
          }));
        }));
      }));
      cancel(5);
      start(8, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 9');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 10');
          start(11, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 12');
          }));
        }));
      }));
    }));
    start(13, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 14');
      cancel(5);
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 15');
        Promise.reject(0).catch(held(() => {
          console.log('catch 16');
          start(17, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 18');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 19');
          }));
        }));
        process.nextTick(held(() => {
          console.log('tick 20');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 21');
          }));
        }));
      }));
    }));
    console.log('round of timers 22');
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 23');
      Promise.reject(0).catch(held(() => {
        console.log('catch 24');
      }));
      start(25, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 26');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 27');
        queueMicrotask(held(() => {
          console.log('microtask 28');
        }));
        start(29, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 30');
        }));
      }));
    }));
    start(31, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 32');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 33');
        process.nextTick(held(() => {
          console.log('tick 34');
        }));
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 35');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 36');
          start(37, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 38');
          }));
          Promise.resolve().then().then(held(() => {
            console.log('then 39');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 40');
      }));
    }));
    start(41, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 42');
      start(43, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 44');
      }));
    }));
    cancel(41);
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 45');
      cancel(41);
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 46');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 47');
        start(48, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 49');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 50');
          }));
        }));
      }));
      start(51, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 52');
        setTimeout(held(() => {
          console.log('timer 53');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 54');
          }));
          Promise.resolve().then(held(() => {
            console.log('then 55');
          }));
        }), 1);
        spin(3);
        start(56, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 57');
          start(58, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 59');
          }));
          setTimeout(held(() => {
            console.log('timer 60');
          }), 1);
          spin(3);
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 61');
      Promise.reject(0).catch(held(() => {
        console.log('catch 62');
      }));
      start(63, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 64');
      }));
      start(65, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 66');
        setTimeout(held(() => {
          console.log('timer 67');
          start(68, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 69');
          }));
        }), 1);
        spin(3);
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 70');
    process.nextTick(held(() => {
      console.log('tick 71');
    }));
    queueMicrotask(held(() => {
      console.log('microtask 72');
      process.nextTick(held(() => {
        console.log('tick 73');
        process.nextTick(held(() => {
          console.log('tick 74');
        }));
      }));
    }));
    start(75, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 76');
      start(77, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 78');
        process.nextTick(held(() => {
          console.log('tick 79');
          start(80, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 81');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 82');
          }));
        }));
        setTimeout(held(() => {
          console.log('timer 83');
          start(84, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 85');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 86');
          }));
        }), 1);
        spin(3);
      }));
    }));
  },
  () => {
    start(87, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 88');
      start(89, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 90');
        start(91, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 92');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 93');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 94');
          }));
        }));
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 95');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 96');
          }));
          process.nextTick(held(() => {
            console.log('tick 97');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 98');
        start(99, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 100');
        }));
      }));
    }));
    start(101, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 102');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 103');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 104');
      }));
      process.nextTick(held(() => {
        console.log('tick 105');
      }));
    }));
    console.log('round of immediates 106');
    start(107, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 108');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 109');
      }));
    }));
    start(110, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 111');
      start(112, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 113');
        queueMicrotask(held(() => {
          console.log('microtask 114');
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 115');
      start(116, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 117');
      }));
    }));
  },
  () => {
    start(118, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 119');
      start(120, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 121');
      }));
      start(122, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 123');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 124');
          start(125, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 126');
          }));
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 127');
        start(128, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 129');
          start(130, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 131');
          }));
        }));
      }));
    }));
    start(132, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 133');
      start(134, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 135');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 136');
        }));
      }));
      process.nextTick(held(() => {
        console.log('tick 137');
        start(138, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 139');
          start(140, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 141');
          }));
          start(142, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 143');
          }));
        }));
        start(144, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 145');
        }));
      }));
    }));
    console.log('round of immediates 146');
    start(147, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 148');
      queueMicrotask(held(() => {
        console.log('microtask 149');
        start(150, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 151');
          start(152, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 153');
          }));
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 154');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 155');
        process.nextTick(held(() => {
          console.log('tick 156');
          process.nextTick(held(() => {
            console.log('tick 157');
          }));
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 158');
          }));
        }));
      }));
      cancel(152);
    }));
    cancel(144);
    start(159, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 160');
    }));
  },
  () => {
    setTimeout(held(() => {
      console.log('timer 161');
      process.nextTick(held(() => {
        console.log('tick 162');
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 163');
      }));
      start(164, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 165');
        start(166, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 167');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 168');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 169');
          }));
        }));
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 170');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 171');
          }));
        }));
      }));
    }), 1);
    spin(3);
    setTimeout(held(() => {
      console.log('timer 172');
      start(173, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 174');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 175');
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 176');
          }));
        }));
        start(177, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 178');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 179');
          }));
        }));
      }));
    }), 1);
    spin(3);
    console.log('round of timers and immediates 180');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 181');
      process.nextTick(held(() => {
        console.log('tick 182');
        process.nextTick(held(() => {
          console.log('tick 183');
        }));
        start(184, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
          console.log('immediate 185');
        }));
      }));
    }));
    process.nextTick(held(() => {
      console.log('tick 186');
    }));
    setTimeout(held(() => {
      console.log('timer 187');
      process.nextTick(held(() => {
        console.log('tick 188');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 189');
        }));
      }));
    }), 1);
    spin(3);
    start(190, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
      console.log('immediate 191');
      start(192, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 193');
      }));
      process.nextTick(held(() => {
        console.log('tick 194');
        process.nextTick(held(() => {
          console.log('tick 195');
          start(196, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
            console.log('immediate 197');
          }));
        }));
      }));
      start(198, (f) => setImmediate(f), (id) => clearImmediate(id), held(() => {
        console.log('immediate 199');
      }));
    }));
  },
];
held(() => {})();
