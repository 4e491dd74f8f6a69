// Generated from seed 18 for the html profile; every line printed has one possible position.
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
      scheduler.postTask(held(() => {
        console.log('posted 2');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 3');
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 4');
          Promise.reject(0).catch(held(() => {
            console.log('catch 5');
          }));
        }));
      }), { priority: 'background' });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 6');
      controls[1].setPriority('user-blocking');
    }), { priority: 'user-blocking' });
    console.log('round of posted tasks 7');
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 8');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 9');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 10');
        }));
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 11');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 12');
        scheduler.postTask(held(() => {
          console.log('posted 13');
          scheduler.postTask(held(() => {
            console.log('posted 14');
          }), { signal: controls[1].signal });
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 15');
          }));
          scheduler.yield().then(held(() => {
            console.log('yield 16');
          }));
        }), { signal: controls[1].signal });
        scheduler.postTask(held(() => {
          console.log('posted 17');
          scheduler.postTask(held(() => {
            console.log('posted 18');
          }));
          scheduler.yield().then(held(() => {
            console.log('yield 19');
          }));
        }), { priority: 'user-visible' });
      }));
      scheduler.postTask(held(() => {
        console.log('posted 20');
        scheduler.yield().then(held(() => {
          console.log('yield 21');
          scheduler.postTask(held(() => {
            console.log('posted 22');
          }), { priority: 'user-visible' });
        }));
      }), { priority: 'user-visible' });
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 23');
        queueMicrotask(held(() => {
          console.log('microtask 24');
        }));
      }));
    }), { priority: 'background' });
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 25');
      controls[1].setPriority('user-blocking');
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 26');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 27');
        }));
        controls[1].setPriority('background');
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 28');
    }));
    scheduler.postTask(held(() => {
      console.log('posted 29');
      scheduler.yield().then(held(() => {
        console.log('yield 30');
        scheduler.postTask(held(() => {
          console.log('posted 31');
          scheduler.postTask(held(() => {
            console.log('posted 32');
            scheduler.yield().then(held(() => {
              console.log('yield 33');
            }));
          }), { signal: controls[0].signal });
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 34');
          }));
        }), { priority: 'user-visible' });
      }));
    }), { priority: 'user-visible' });
  },
  () => {
    start(35, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 36');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 37');
        start(38, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 39');
          Promise.resolve().then(held(() => {
            console.log('then 40');
          }));
        }));
      }));
    }));
    start(41, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 42');
      queueMicrotask(held(() => {
        console.log('microtask 43');
        start(44, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 45');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 46');
          }));
        }));
        cancel(35);
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 47');
      }));
    }));
    console.log('round of frames 48');
    Promise.resolve().then().then().then(held(() => {
      console.log('then 49');
      start(50, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 51');
        start(52, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 53');
          (async (f) => { await 0; f(); })(held(() => {
            console.log('await 54');
          }));
          start(55, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 56');
          }));
        }));
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 57');
        }));
      }));
    }));
    cancel(41);
  },
  () => {
    start(58, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 59');
      start(60, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 61');
        cancel(58);
        start(62, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 63');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 64');
          }));
        }));
      }));
    }));
    start(65, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 66');
    }));
    console.log('round of frames 67');
    Promise.resolve().then().then(held(() => {
      console.log('then 68');
      queueMicrotask(held(() => {
        console.log('microtask 69');
      }));
    }));
    start(70, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 71');
    }));
    Promise.resolve().then().then().then(held(() => {
      console.log('then 72');
    }));
    start(73, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 74');
      start(75, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 76');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 77');
        }));
        Promise.resolve().then(held(() => {
          console.log('then 78');
          cancel(73);
          start(79, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 80');
          }));
        }));
      }));
    }));
    start(81, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 82');
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 83');
      }));
    }));
  },
  () => {
    send(held(() => {
      console.log('message 84');
    }));
    send(held(() => {
      console.log('message 85');
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 86');
        queueMicrotask(held(() => {
          console.log('microtask 87');
          Promise.reject(0).catch(held(() => {
            console.log('catch 88');
          }));
          Promise.resolve().then(held(() => {
            console.log('then 89');
          }));
        }));
        send(held(() => {
          console.log('message 90');
        }));
      }));
    }));
    console.log('round of messages 91');
    send(held(() => {
      console.log('message 92');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 93');
      }));
      send(held(() => {
        console.log('message 94');
        throw new Error('on purpose');
      }));
    }));
    send(held(() => {
      console.log('message 95');
      send(held(() => {
        console.log('message 96');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 97');
        }));
      }));
    }));
    send(held(() => {
      console.log('message 98');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 99');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 100');
          send(held(() => {
            console.log('message 101');
          }));
        }));
        send(held(() => {
          console.log('message 102');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 103');
          }));
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 104');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 105');
        send(held(() => {
          console.log('message 106');
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 107');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 108');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 109');
          }));
        }));
      }));
    }));
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 110');
    }));
    send(held(() => {
      console.log('message 111');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 112');
        send(held(() => {
          console.log('message 113');
        }));
      }));
    }));
  },
];
held(() => {})();
