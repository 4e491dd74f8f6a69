// Generated from seed 9 for the html profile; every line printed has one possible position.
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
        scheduler.postTask(held(() => {
          console.log('posted 3');
        }), { priority: 'user-visible' });
        scheduler.yield().then(held(() => {
          console.log('yield 4');
          scheduler.postTask(held(() => {
            console.log('posted 5');
          }), { signal: controls[0].signal });
        }));
      }), { signal: controls[1].signal });
    }), { signal: controls[1].signal });
    scheduler.postTask(held(() => {
      console.log('posted 6');
    }), { signal: controls[1].signal });
    console.log('round of posted tasks 7');
    scheduler.postTask(held(() => {
      console.log('posted 8');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 9');
      }));
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 10');
      }));
    }), { signal: controls[0].signal });
    scheduler.postTask(held(() => {
      console.log('posted 11');
    }), { signal: controls[0].signal });
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 12');
      controls[1].setPriority('user-visible');
      scheduler.postTask(held(() => {
        console.log('posted 13');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 14');
        }));
      }), { priority: 'user-visible' });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 15');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 16');
        Promise.resolve().then(held(() => {
          console.log('then 17');
        }));
      }));
    }), { priority: 'user-blocking' });
    console.log('round of posted tasks 18');
    scheduler.postTask(held(() => {
      console.log('posted 19');
      scheduler.postTask(held(() => {
        console.log('posted 20');
        scheduler.yield().then(held(() => {
          console.log('yield 21');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 22');
          }));
        }));
      }), { signal: controls[0].signal });
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 23');
        scheduler.postTask(held(() => {
          console.log('posted 24');
          controls[0].setPriority('background');
          scheduler.postTask(held(() => {
            console.log('posted 25');
          }), { signal: controls[1].signal });
          scheduler.yield().then(held(() => {
            console.log('yield 26');
          }));
        }), { signal: controls[1].signal });
      }));
      controls[1].setPriority('background');
    }), { signal: controls[1].signal });
    controls[1].setPriority('user-visible');
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 27');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 28');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 29');
        controls[0].setPriority('user-visible');
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 30');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 31');
          controls[1].setPriority('background');
        }));
      }));
    }), { priority: 'background' });
    scheduler.postTask(held(() => {
      console.log('posted 32');
      scheduler.postTask(held(() => {
        console.log('posted 33');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 34');
          Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 35');
          }));
          Promise.resolve().then(held(() => {
            console.log('then 36');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 37');
          controls[1].setPriority('user-visible');
          controls[0].setPriority('user-visible');
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 38');
          scheduler.postTask(held(() => {
            console.log('posted 39');
            scheduler.yield().then(held(() => {
              console.log('yield 40');
            }));
          }), { priority: 'background' });
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 41');
          }));
        }));
      }), { priority: 'user-visible' });
      scheduler.postTask(held(() => {
        console.log('posted 42');
        Promise.reject(0).catch(held(() => {
          console.log('catch 43');
          scheduler.postTask(held(() => {
            console.log('posted 44');
            scheduler.yield().then(held(() => {
              console.log('yield 45');
            }));
          }), { signal: controls[1].signal });
        }));
      }), { priority: 'user-visible' });
      scheduler.postTask(held(() => {
        console.log('posted 46');
        scheduler.yield().then(held(() => {
          console.log('yield 47');
          scheduler.postTask(held(() => {
            console.log('posted 48');
            scheduler.yield().then(held(() => {
              console.log('yield 49');
            }));
          }), { priority: 'user-visible' });
          scheduler.postTask(held(() => {
            console.log('posted 50');
            scheduler.yield().then(held(() => {
              console.log('yield 51');
            }));
          }), { signal: controls[1].signal });
        }));
      }), { signal: controls[1].signal });
    }), { priority: 'user-visible' });
    console.log('round of posted tasks 52');
    Promise.resolve().then().then(held(() => {
      console.log('then 53');
      scheduler.postTask(held(() => {
        console.log('posted 54');
        scheduler.postTask(held(() => {
          console.log('posted 55');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 56');
          }));
        }), { priority: 'user-visible' });
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 57');
        }));
      }), { signal: controls[1].signal });
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 58');
        controls[0].setPriority('user-visible');
        scheduler.postTask(held(() => {
          console.log('posted 59');
          scheduler.postTask(held(() => {
            console.log('posted 60');
            scheduler.yield().then(held(() => {
              console.log('yield 61');
            }));
          }), { priority: 'background' });
          Promise.reject(0).catch(held(() => {
            console.log('catch 62');
          }));
          scheduler.yield().then(held(() => {
            console.log('yield 63');
          }));
        }), { priority: 'user-visible' });
      }));
    }));
  },
  () => {
    start(64, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 65');
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 66');
        Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 67');
        }));
      }));
    }));
    start(68, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 69');
      start(70, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 71');
        throw new Error('on purpose');
      }));
      start(72, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 73');
      }));
    }));
    console.log('round of timers 74');
    cancel(72);
    queueMicrotask(held(() => {
      console.log('microtask 75');
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 76');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 77');
        start(78, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 79');
          Promise.resolve().then().then(held(() => {
            console.log('then 80');
          }));
          cancel(70);
        }));
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 81');
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 82');
      }));
    }));
  },
  () => {
    start(83, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 84');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 85');
        cancel(83);
        start(86, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 87');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 88');
          }));
          cancel(86);
        }));
      }));
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 89');
        cancel(83);
      }));
    }));
    start(90, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 91');
    }));
    console.log('round of timers 92');
    start(93, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 94');
      cancel(90);
      start(95, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 96');
      }));
      start(97, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 98');
      }));
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 99');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 100');
        start(101, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 102');
        }));
      }));
      start(103, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 104');
      }));
    }));
  },
];
held(() => {})();
