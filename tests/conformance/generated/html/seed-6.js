// Generated from seed 6 for the html profile; every line printed has one possible position.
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
      send(held(() => {
        console.log('message 2');
        send(held(() => {
          console.log('message 3');
          send(held(() => {
            console.log('message 4');
          }));
          send(held(() => {
            console.log('message 5');
          }));
        }));
        throw new Error('on purpose');
      }));
    }));
    send(held(() => {
      console.log('message 6');
      send(held(() => {
        console.log('message 7');
        send(held(() => {
          console.log('message 8');
          send(held(() => {
            console.log('message 9');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 10');
        }));
      }));
    }));
    console.log('round of messages 11');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 12');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 13');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 14');
          send(held(() => {
            console.log('message 15');
          }));
          send(held(() => {
            console.log('message 16');
          }));
        }));
        send(held(() => {
          console.log('message 17');
        }));
      }));
      send(held(() => {
        console.log('message 18');
        send(held(() => {
          console.log('message 19');
          send(held(() => {
            console.log('message 20');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 21');
          }));
        }));
        throw new Error('on purpose');
      }));
    }));
    send(held(() => {
      console.log('message 22');
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 23');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 24');
        send(held(() => {
          console.log('message 25');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 26');
      send(held(() => {
        console.log('message 27');
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 28');
      send(held(() => {
        console.log('message 29');
        Promise.race([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 30');
        }));
      }));
      send(held(() => {
        console.log('message 31');
        send(held(() => {
          console.log('message 32');
          Promise.resolve().then().then().then(held(() => {
            console.log('then 33');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 34');
          }));
        }));
        Promise.resolve().then().then().then(held(() => {
          console.log('then 35');
          Promise.reject(0).catch(held(() => {
            console.log('catch 36');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 37');
        send(held(() => {
          console.log('message 38');
        }));
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 39');
          send(held(() => {
            console.log('message 40');
          }));
          send(held(() => {
            console.log('message 41');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 42');
      Promise.reject(0).catch(held(() => {
        console.log('catch 43');
      }));
      send(held(() => {
        console.log('message 44');
      }));
      send(held(() => {
        console.log('message 45');
        send(held(() => {
          console.log('message 46');
          send(held(() => {
            console.log('message 47');
          }));
        }));
        send(held(() => {
          console.log('message 48');
          Promise.reject(0).catch(held(() => {
            console.log('catch 49');
          }));
          send(held(() => {
            console.log('message 50');
          }));
        }));
      }));
      throw new Error('on purpose');
    }));
    console.log('round of messages 51');
    Promise.resolve().then().then().then(held(() => {
      console.log('then 52');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 53');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 54');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 55');
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 56');
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 57');
    }));
  },
  () => {
    start(58, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 59');
      start(60, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 61');
      }));
      start(62, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 63');
        start(64, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 65');
          start(66, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 67');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 68');
          }));
        }));
        Promise.resolve().then().then(held(() => {
          console.log('then 69');
          queueMicrotask(held(() => {
            console.log('microtask 70');
          }));
        }));
      }));
    }));
    start(71, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 72');
    }));
    console.log('round of frames 73');
    Promise.resolve().then(held(() => {
      console.log('then 74');
    }));
    Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 75');
    }));
    cancel(71);
    cancel(71);
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 76');
    }));
  },
  () => {
    send(held(() => {
      console.log('message 77');
      Promise.reject(0).catch(held(() => {
        console.log('catch 78');
        send(held(() => {
          console.log('message 79');
        }));
      }));
      send(held(() => {
        console.log('message 80');
        send(held(() => {
          console.log('message 81');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 82');
          }));
          send(held(() => {
            console.log('message 83');
          }));
          throw new Error('on purpose');
        }));
        send(held(() => {
          console.log('message 84');
        }));
      }));
      send(held(() => {
        console.log('message 85');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 86');
          send(held(() => {
            console.log('message 87');
          }));
        }));
      }));
    }));
    send(held(() => {
      console.log('message 88');
      send(held(() => {
        console.log('message 89');
      }));
      send(held(() => {
        console.log('message 90');
        send(held(() => {
          console.log('message 91');
          send(held(() => {
            console.log('message 92');
          }));
          send(held(() => {
            console.log('message 93');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 94');
      }));
    }));
    console.log('round of messages 95');
    send(held(() => {
      console.log('message 96');
      Promise.reject(0).catch(held(() => {
        console.log('catch 97');
      }));
      send(held(() => {
        console.log('message 98');
      }));
    }));
    Promise.resolve().finally(() => {}).then(held(() => {
      console.log('finally 99');
    }));
  },
];
held(() => {})();
