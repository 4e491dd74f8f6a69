// Generated from seed 14 for the html profile; every line printed has one possible position.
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
    start(1, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 2');
    }));
    start(3, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 4');
      queueMicrotask(held(() => {
        console.log('microtask 5');
      }));
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 6');
        cancel(3);
      }));
    }));
    console.log('round of timers 7');
    start(8, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 9');
    }));
    cancel(3);
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 10');
      start(11, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 12');
        start(13, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 14');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 15');
          }));
          start(16, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
            console.log('timer 17');
          }));
        }));
        throw new Error('on purpose');
      }));
      cancel(16);
    }));
  },
  () => {
    start(18, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 19');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 20');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 21');
          start(22, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 23');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 24');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 25');
          start(26, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 27');
          }));
        }));
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 28');
        start(29, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 30');
        }));
      }));
      start(31, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 32');
      }));
    }));
    start(33, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 34');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 35');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 36');
        }));
        cancel(29);
      }));
    }));
    console.log('round of idle callbacks 37');
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 38');
      start(39, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 40');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 41');
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 42');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 43');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 44');
          }));
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 45');
      Promise.reject(0).catch(held(() => {
        console.log('catch 46');
      }));
      send(held(() => {
        console.log('message 47');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 48');
          send(held(() => {
            console.log('message 49');
          }));
          send(held(() => {
            console.log('message 50');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 51');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 52');
        send(held(() => {
          console.log('message 53');
          Promise.resolve().then(held(() => {
            console.log('then 54');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 55');
          }));
        }));
      }));
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 56');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 57');
          queueMicrotask(held(() => {
            console.log('microtask 58');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 59');
        throw new Error('on purpose');
      }));
    }));
    console.log('round of messages 60');
    send(held(() => {
      console.log('message 61');
    }));
    send(held(() => {
      console.log('message 62');
      send(held(() => {
        console.log('message 63');
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 64');
      send(held(() => {
        console.log('message 65');
        send(held(() => {
          console.log('message 66');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 67');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 68');
      send(held(() => {
        console.log('message 69');
      }));
      send(held(() => {
        console.log('message 70');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 71');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 72');
          }));
          send(held(() => {
            console.log('message 73');
          }));
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 74');
      }));
      throw new Error('on purpose');
    }));
  },
  () => {
    start(75, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
      console.log('timer 76');
      start(77, (f) => setTimeout(f, undefined), (id) => clearTimeout(id), held(() => {
        console.log('timer 78');
        cancel(77);
      }));
      cancel(77);
    }));
    start(79, (f) => setTimeout(f, undefined), (id) => clearTimeout(id), held(() => {
      console.log('timer 80');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 81');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 82');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 83');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 84');
          }));
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 85');
          start(86, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
            console.log('timer 87');
          }));
        }));
      }));
    }));
    console.log('round of timers 88');
    Promise.resolve().then().then().then(held(() => {
      console.log('then 89');
      start(90, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 91');
        queueMicrotask(held(() => {
          console.log('microtask 92');
          throw new Error('on purpose');
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 93');
        cancel(79);
        Promise.resolve().then().then(held(() => {
          console.log('then 94');
          Promise.all([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 95');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 96');
          }));
        }));
      }));
      start(97, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 98');
      }));
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 99');
      start(100, (f) => setTimeout(f, undefined), (id) => clearTimeout(id), held(() => {
        console.log('timer 101');
      }));
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 102');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 103');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 104');
        cancel(86);
      }));
      start(105, (f) => setTimeout(f, 0), (id) => clearTimeout(id), held(() => {
        console.log('timer 106');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 107');
          start(108, (f) => setTimeout(f, undefined), (id) => clearTimeout(id), held(() => {
            console.log('timer 109');
          }));
          queueMicrotask(held(() => {
            console.log('microtask 110');
          }));
        }));
      }));
    }));
  },
];
held(() => {})();
