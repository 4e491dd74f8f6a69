// Generated from seed 11 for the html profile; every line printed has one possible position.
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
    send(held(() => {
      console.log('message 1');
    }));
    send(held(() => {
      console.log('message 2');
      send(held(() => {
        console.log('message 3');
      }));
    }));
    console.log('round of messages 4');
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 5');
      send(held(() => {
        console.log('message 6');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 7');
        }));
      }));
      send(held(() => {
        console.log('message 8');
      }));
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 9');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 10');
        send(held(() => {
          console.log('message 11');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 12');
          }));
          send(held(() => {
            console.log('message 13');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 14');
          send(held(() => {
            console.log('message 15');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 16');
      send(held(() => {
        console.log('message 17');
        Promise.race([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 18');
        }));
        send(held(() => {
          console.log('message 19');
          send(held(() => {
            console.log('message 20');
          }));
          Promise.resolve().then().then(held(() => {
            console.log('then 21');
          }));
        }));
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 22');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 23');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 24');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 25');
      }));
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 26');
        send(held(() => {
          console.log('message 27');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 28');
          }));
        }));
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 29');
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 30');
      send(held(() => {
        console.log('message 31');
      }));
      send(held(() => {
        console.log('message 32');
        throw new Error('on purpose');
      }));
      send(held(() => {
        console.log('message 33');
      }));
    }));
    send(held(() => {
      console.log('message 34');
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 35');
        send(held(() => {
          console.log('message 36');
        }));
      }));
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 37');
        queueMicrotask(held(() => {
          console.log('microtask 38');
        }));
        send(held(() => {
          console.log('message 39');
          send(held(() => {
            console.log('message 40');
          }));
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 41');
          }));
        }));
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 42');
      }));
    }));
    console.log('round of messages 43');
    Promise.reject(0).catch(held(() => {
      console.log('catch 44');
      queueMicrotask(held(() => {
        console.log('microtask 45');
        send(held(() => {
          console.log('message 46');
          throw new Error('on purpose');
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 47');
          send(held(() => {
            console.log('message 48');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 49');
      }));
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 50');
      }));
    }));
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 51');
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 52');
    }));
    send(held(() => {
      console.log('message 53');
      send(held(() => {
        console.log('message 54');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 55');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 56');
          }));
        }));
        throw new Error('on purpose');
      }));
      send(held(() => {
        console.log('message 57');
        send(held(() => {
          console.log('message 58');
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 59');
          }));
        }));
      }));
    }));
  },
  () => {
    start(60, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 61');
      start(62, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 63');
        throw new Error('on purpose');
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 64');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 65');
          cancel(62);
          Promise.resolve().then().then().then(held(() => {
            console.log('then 66');
          }));
        }));
      }));
    }));
    start(67, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 68');
      start(69, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 70');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 71');
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 72');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 73');
        }));
        queueMicrotask(held(() => {
          console.log('microtask 74');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 75');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 76');
          }));
        }));
      }));
    }));
    console.log('round of idle callbacks 77');
    start(78, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 79');
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 80');
      }));
    }));
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 81');
      cancel(62);
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 82');
      (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
        console.log('await 83');
        start(84, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 85');
          start(86, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 87');
          }));
        }));
      }));
      start(88, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 89');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 90');
        Promise.reject(0).catch(held(() => {
          console.log('catch 91');
          start(92, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 93');
          }));
        }));
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 94');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 95');
          }));
        }));
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 96');
    }));
    send(held(() => {
      console.log('message 97');
      send(held(() => {
        console.log('message 98');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 99');
      }));
      send(held(() => {
        console.log('message 100');
        send(held(() => {
          console.log('message 101');
          queueMicrotask(held(() => {
            console.log('microtask 102');
          }));
          send(held(() => {
            console.log('message 103');
          }));
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 104');
        }));
      }));
    }));
    console.log('round of messages 105');
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 106');
      send(held(() => {
        console.log('message 107');
        send(held(() => {
          console.log('message 108');
        }));
        throw new Error('on purpose');
      }));
      send(held(() => {
        console.log('message 109');
      }));
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 110');
      send(held(() => {
        console.log('message 111');
        send(held(() => {
          console.log('message 112');
          send(held(() => {
            console.log('message 113');
          }));
        }));
        send(held(() => {
          console.log('message 114');
          queueMicrotask(held(() => {
            console.log('microtask 115');
          }));
        }));
        throw new Error('on purpose');
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 116');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 117');
      }));
    }));
    Promise.resolve().then(held(() => {
      console.log('then 118');
      Promise.resolve().then().then().then(held(() => {
        console.log('then 119');
      }));
      send(held(() => {
        console.log('message 120');
        send(held(() => {
          console.log('message 121');
          send(held(() => {
            console.log('message 122');
          }));
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 123');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 124');
      }));
    }));
    send(held(() => {
      console.log('message 125');
    }));
    send(held(() => {
      console.log('message 126');
    }));
  },
];
held(() => {})();
