// Generated from seed 1 for the html profile; every line printed has one possible position.
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
async function* once() { yield 0; }
const { port1, port2 } = new MessageChannel();
const inbox = [];
port1.onmessage = () => inbox.shift()();
const send = (f) => { inbox.push(f); port2.postMessage(0); };
const controls = [new TaskController(), new TaskController()];
const waiting = new Map();
let open = 0;
const release = () => {
  if (--open > 0) return;
  if (rounds.length) send(held(rounds.shift()));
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
    scheduler.postTask(held(() => {
      console.log('posted 1');
    }), { signal: controls[0].signal });
    scheduler.postTask(held(() => {
      console.log('posted 2');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 3');
      }));
    }));
    console.log('round of posted tasks 4');
    queueMicrotask(held(() => {
      console.log('microtask 5');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 6');
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 7');
      controls[0].setPriority('background');
      scheduler.postTask(held(() => {
        console.log('posted 8');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 9');
          scheduler.postTask(held(() => {
            console.log('posted 10');
            scheduler.yield().then(held(() => {
              console.log('yield 11');
            }));
          }), { signal: controls[1].signal });
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 12');
          }));
        }));
        controls[1].setPriority('user-blocking');
        scheduler.yield().then(held(() => {
          console.log('yield 13');
        }));
      }), { signal: controls[1].signal });
      scheduler.postTask(held(() => {
        console.log('posted 14');
        scheduler.yield().then(held(() => {
          console.log('yield 15');
          scheduler.postTask(held(() => {
            console.log('posted 16');
            scheduler.yield().then(held(() => {
              console.log('yield 17');
            }));
          }), { signal: controls[0].signal });
        }));
      }), { signal: controls[1].signal });
    }), { priority: 'user-visible' });
    controls[0].setPriority('user-blocking');
    Promise.resolve().then().then().then(held(() => {
      console.log('then 18');
      scheduler.postTask(held(() => {
        console.log('posted 19');
        scheduler.yield().then(held(() => {
          console.log('yield 20');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 21');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 22');
          }));
        }));
      }), { signal: controls[1].signal });
    }));
  },
  () => {
    start(23, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 24');
    }));
    start(25, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 26');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 27');
        start(28, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 29');
        }));
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 30');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 31');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 32');
          }));
        }));
      }));
      start(33, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 34');
      }));
    }));
    console.log('round of idle callbacks 35');
    Promise.resolve().then(held(() => {
      console.log('then 36');
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 37');
    }));
    start(38, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 39');
      start(40, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 41');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 42');
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 43');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 44');
        }));
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 45');
          start(46, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 47');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 48');
          }));
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 49');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 50');
        Promise.reject(0).catch(held(() => {
          console.log('catch 51');
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 52');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 53');
        start(54, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 55');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 56');
          }));
          start(57, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 58');
          }));
        }));
      }));
    }));
    cancel(40);
  },
  () => {
    start(59, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 60');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 61');
      }));
    }));
    start(62, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 63');
      start(64, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 65');
      }));
    }));
    console.log('round of idle callbacks 66');
    start(67, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 68');
      start(69, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 70');
        throw new Error('on purpose');
      }));
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 71');
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 72');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 73');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 74');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 75');
          }));
        }));
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 76');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 77');
          }));
          start(78, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 79');
          }));
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 80');
        queueMicrotask(held(() => {
          console.log('microtask 81');
          cancel(62);
        }));
      }));
    }));
  },
  () => {
    start(82, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 83');
    }));
    start(84, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 85');
      cancel(82);
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 86');
        start(87, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 88');
        }));
        start(89, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 90');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 91');
          }));
          cancel(87);
        }));
      }));
    }));
    console.log('round of idle callbacks 92');
    start(93, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 94');
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 95');
      start(96, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 97');
      }));
      start(98, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 99');
      }));
      start(100, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 101');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 102');
          Promise.reject(0).catch(held(() => {
            console.log('catch 103');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 104');
        }));
      }));
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 105');
    }));
  },
  () => {
    start(106, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 107');
      Promise.reject(0).catch(held(() => {
        console.log('catch 108');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 109');
      }));
    }));
    start(110, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 111');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 112');
        Promise.resolve().then().then(held(() => {
          console.log('then 113');
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 114');
          }));
          cancel(110);
        }));
      }));
    }));
    console.log('round of idle callbacks 115');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 116');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 117');
        start(118, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 119');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 120');
          }));
        }));
      }));
    }));
    start(121, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 122');
      start(123, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 124');
        queueMicrotask(held(() => {
          console.log('microtask 125');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 126');
          }));
        }));
        start(127, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 128');
          Promise.resolve().then().then(held(() => {
            console.log('then 129');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 130');
          }));
        }));
      }));
      cancel(127);
      start(131, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 132');
      }));
    }));
  },
];
held(() => {})();
