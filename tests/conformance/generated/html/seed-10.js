// Generated from seed 10 for the html profile; every line printed has one possible position.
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
    start(1, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 2');
    }));
    start(3, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 4');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 5');
        cancel(3);
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 6');
        cancel(1);
      }));
      start(7, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 8');
        throw new Error('on purpose');
      }));
    }));
    console.log('round of idle callbacks 9');
    start(10, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 11');
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 12');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 13');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 14');
          start(15, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 16');
          }));
        }));
      }));
      cancel(10);
    }));
    start(17, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 18');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 19');
        start(20, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 21');
          Promise.reject(0).catch(held(() => {
            console.log('catch 22');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 23');
          }));
        }));
      }));
    }));
    start(24, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 25');
    }));
  },
  () => {
    start(26, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 27');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 28');
      }));
      start(29, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 30');
        start(31, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 32');
          start(33, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 34');
          }));
        }));
        start(35, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 36');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 37');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 38');
          }));
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 39');
      }));
    }));
    start(40, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 41');
    }));
    console.log('round of frames 42');
    cancel(33);
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 43');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 44');
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 45');
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 46');
      send(held(() => {
        console.log('message 47');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 48');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 49');
      queueMicrotask(held(() => {
        console.log('microtask 50');
      }));
    }));
    console.log('round of messages 51');
    send(held(() => {
      console.log('message 52');
      send(held(() => {
        console.log('message 53');
        send(held(() => {
          console.log('message 54');
          send(held(() => {
            console.log('message 55');
          }));
          send(held(() => {
            console.log('message 56');
          }));
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 57');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 58');
          }));
        }));
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 59');
      }));
    }));
    send(held(() => {
      console.log('message 60');
    }));
  },
  () => {
    start(61, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 62');
      start(63, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 64');
        queueMicrotask(held(() => {
          console.log('microtask 65');
        }));
      }));
      cancel(61);
    }));
    start(66, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 67');
      throw new Error('on purpose');
    }));
    console.log('round of timers 68');
    cancel(61);
    start(69, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 70');
      start(71, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 72');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 73');
        Promise.reject(0).catch(held(() => {
          console.log('catch 74');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 75');
          }));
          start(76, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 77');
          }));
        }));
      }));
    }));
    start(78, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 79');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 80');
        start(81, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 82');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 83');
          }));
          cancel(71);
        }));
      }));
    }));
    start(84, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 85');
      queueMicrotask(held(() => {
        console.log('microtask 86');
        start(87, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 88');
          start(89, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 90');
          }));
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 91');
          }));
        }));
      }));
      cancel(87);
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 92');
      }));
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 93');
      controls[1].setPriority('user-blocking');
      controls[1].setPriority('background');
      scheduler.postTask(held(() => {
        console.log('posted 94');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 95');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 96');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 97');
          }), { priority: 'user-visible' });
        }));
        scheduler.postTask(held(() => {
          console.log('posted 98');
          queueMicrotask(held(() => {
            console.log('microtask 99');
          }));
        }));
      }), { priority: 'background' });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 100');
      scheduler.postTask(held(() => {
        console.log('posted 101');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 102');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 103');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 104');
          }), { priority: 'background' });
        }));
        scheduler.postTask(held(() => {
          console.log('posted 105');
        }));
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 106');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 107');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 108');
          scheduler.postTask(held(() => {
            console.log('posted 109');
          }), { signal: controls[1].signal });
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 110');
          }));
        }));
        scheduler.postTask(held(() => {
          console.log('posted 111');
        }), { signal: controls[1].signal });
      }));
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 112');
    Promise.resolve().then(held(() => {
      console.log('then 113');
      controls[1].setPriority('background');
      scheduler.postTask(held(() => {
        console.log('posted 114');
      }), { priority: 'user-visible' });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 115');
      Promise.resolve().then().then().then(held(() => {
        console.log('then 116');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 117');
      }), { priority: 'background' });
    }), { signal: controls[1].signal });
  },
];
held(() => {})();
