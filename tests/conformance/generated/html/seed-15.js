// Generated from seed 15 for the html profile; every line printed has one possible position.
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
    start(1, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
      console.log('timer 2');
    }));
    start(3, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 4');
      start(5, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 6');
        start(7, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 8');
        }));
        Promise.resolve().then().then().then(held(() => {
          console.log('then 9');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 10');
          }));
          start(11, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 12');
          }));
        }));
      }));
    }));
    console.log('round of timers 13');
    (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
      console.log('await 14');
      start(15, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
        console.log('timer 16');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 17');
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 18');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 19');
          }));
        }));
        start(20, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
          console.log('timer 21');
        }));
      }));
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 22');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 23');
        start(24, (f) => setTimeout(f, -1), (id) => clearTimeout(id), held(() => {
          console.log('timer 25');
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 26');
          }));
        }));
        start(27, (f) => setTimeout(f, undefined), (id) => clearTimeout(id), held(() => {
          console.log('timer 28');
        }));
      }));
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 29');
    }), { priority: 'user-visible' });
    scheduler.postTask(held(() => {
      console.log('posted 30');
    }));
    console.log('round of posted tasks 31');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 32');
      queueMicrotask(held(() => {
        console.log('microtask 33');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 34');
      }), { priority: 'user-visible' });
    }));
    controls[1].setPriority('background');
    controls[0].setPriority('user-blocking');
  },
  () => {
    start(35, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 36');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 37');
      }));
      cancel(35);
    }));
    start(38, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 39');
    }));
    console.log('round of frames 40');
    start(41, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 42');
      Promise.resolve().then(held(() => {
        console.log('then 43');
        start(44, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 45');
        }));
      }));
      throw new Error('on purpose');
    }));
    cancel(38);
  },
  () => {
    start(46, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 47');
      Promise.resolve().then().then(held(() => {
        console.log('then 48');
      }));
      start(49, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 50');
        start(51, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 52');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 53');
          }));
          Promise.resolve().then().then(held(() => {
            console.log('then 54');
          }));
        }));
        throw new Error('on purpose');
      }));
    }));
    start(55, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 56');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 57');
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 58');
          start(59, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 60');
          }));
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 61');
          }));
        }));
        cancel(55);
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 62');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 63');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 64');
          }));
        }));
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 65');
        }));
      }));
      start(66, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 67');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 68');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 69');
          }));
          Promise.resolve().then().then().then(held(() => {
            console.log('then 70');
          }));
        }));
        Promise.resolve().then().then(held(() => {
          console.log('then 71');
        }));
      }));
    }));
    console.log('round of timers 72');
    cancel(66);
    Promise.resolve().then().then().then(held(() => {
      console.log('then 73');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 74');
      }));
      start(75, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 76');
        start(77, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 78');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 79');
          }));
          start(80, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
            console.log('timer 81');
          }));
        }));
      }));
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 82');
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 83');
    }));
    send(held(() => {
      console.log('message 84');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 85');
      }));
    }));
    console.log('round of messages 86');
    queueMicrotask(held(() => {
      console.log('microtask 87');
      send(held(() => {
        console.log('message 88');
        send(held(() => {
          console.log('message 89');
          queueMicrotask(held(() => {
            console.log('microtask 90');
            throw new Error('on purpose');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 91');
          }));
        }));
        send(held(() => {
          console.log('message 92');
          send(held(() => {
            console.log('message 93');
          }));
          send(held(() => {
            console.log('message 94');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 95');
        Promise.resolve().then().then(held(() => {
          console.log('then 96');
          Promise.resolve().then(held(() => {
            console.log('then 97');
          }));
          send(held(() => {
            console.log('message 98');
          }));
        }));
        Promise.resolve().then(held(() => {
          console.log('then 99');
          queueMicrotask(held(() => {
            console.log('microtask 100');
          }));
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 101');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 102');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 103');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 104');
      send(held(() => {
        console.log('message 105');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 106');
        }));
      }));
    }));
  },
];
held(() => {})();
