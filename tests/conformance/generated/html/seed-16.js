// Generated from seed 16 for the html profile; every line printed has one possible position.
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
      controls[1].setPriority('user-blocking');
      scheduler.postTask(held(() => {
        console.log('posted 2');
        scheduler.postTask(held(() => {
          console.log('posted 3');
        }), { priority: 'user-blocking' });
      }), { signal: controls[0].signal });
      scheduler.postTask(held(() => {
        console.log('posted 4');
        (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
          console.log('await 5');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 6');
          }));
        }));
      }), { signal: controls[0].signal });
    }), { signal: controls[0].signal });
    scheduler.postTask(held(() => {
      console.log('posted 7');
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 8');
        Promise.reject(0).catch(held(() => {
          console.log('catch 9');
          queueMicrotask(held(() => {
            console.log('microtask 10');
          }));
          controls[1].setPriority('background');
        }));
      }));
      Promise.all([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 11');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 12');
          scheduler.postTask(held(() => {
            console.log('posted 13');
          }), { signal: controls[1].signal });
        }));
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 14');
          (async () => Promise.resolve())().then(held(() => {
            console.log('adopted 15');
          }));
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 16');
          }));
        }));
      }));
      queueMicrotask(held(() => {
        console.log('microtask 17');
      }));
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 18');
    scheduler.postTask(held(() => {
      console.log('posted 19');
    }), { signal: controls[1].signal });
    controls[0].setPriority('background');
  },
  () => {
    start(20, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 21');
      cancel(20);
      Promise.resolve().then().then().then(held(() => {
        console.log('then 22');
        start(23, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
          console.log('timer 24');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 25');
          }));
        }));
      }));
      start(26, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 27');
      }));
    }));
    start(28, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 29');
      start(30, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
        console.log('timer 31');
        cancel(20);
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 32');
      }));
    }));
    console.log('round of timers 33');
    start(34, (f) => setTimeout(f, 2), (id) => clearTimeout(id), held(() => {
      console.log('timer 35');
    }));
    cancel(23);
  },
  () => {
    start(36, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 37');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 38');
        start(39, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 40');
          start(41, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 42');
          }));
        }));
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 43');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 44');
        }));
      }));
    }));
    start(45, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 46');
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 47');
        start(48, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 49');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 50');
          }));
        }));
      }));
      start(51, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 52');
        start(53, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 54');
          cancel(53);
          queueMicrotask(held(() => {
            console.log('microtask 55');
          }));
          throw new Error('on purpose');
        }));
      }));
      start(56, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 57');
        Promise.reject(0).catch(held(() => {
          console.log('catch 58');
        }));
      }));
    }));
    console.log('round of idle callbacks 59');
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 60');
      start(61, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
        console.log('idle 62');
      }));
    }));
    cancel(48);
    start(63, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
      console.log('idle 64');
      queueMicrotask(held(() => {
        console.log('microtask 65');
        start(66, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 67');
          queueMicrotask(held(() => {
            console.log('microtask 68');
          }));
        }));
        start(69, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
          console.log('idle 70');
          start(71, (f) => requestIdleCallback(f), (id) => cancelIdleCallback(id), held(() => {
            console.log('idle 72');
          }));
        }));
      }));
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 73');
      Promise.resolve().then().then().then(held(() => {
        console.log('then 74');
      }));
      controls[1].setPriority('user-blocking');
      scheduler.postTask(held(() => {
        console.log('posted 75');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 76');
          scheduler.postTask(held(() => {
            console.log('posted 77');
          }), { signal: controls[1].signal });
          Promise.resolve().then().then().then(held(() => {
            console.log('then 78');
          }));
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 79');
        }));
      }), { priority: 'background' });
    }));
    scheduler.postTask(held(() => {
      console.log('posted 80');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 81');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 82');
        scheduler.yield().then(held(() => {
          console.log('yield 83');
        }));
      }), { signal: controls[0].signal });
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 84');
      }));
    }), { priority: 'user-blocking' });
    console.log('round of posted tasks 85');
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 86');
      scheduler.postTask(held(() => {
        console.log('posted 87');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 88');
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 89');
        }));
      }), { priority: 'background' });
      scheduler.postTask(held(() => {
        console.log('posted 90');
        scheduler.postTask(held(() => {
          console.log('posted 91');
        }), { priority: 'user-blocking' });
      }), { priority: 'background' });
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 92');
      }));
    }));
    scheduler.postTask(held(() => {
      console.log('posted 93');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 94');
        (async (f) => { await 0; await 0; f(); })(held(() => {
          console.log('await 95');
        }));
        controls[1].setPriority('user-blocking');
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 96');
        scheduler.postTask(held(() => {
          console.log('posted 97');
          scheduler.postTask(held(() => {
            console.log('posted 98');
            scheduler.yield().then(held(() => {
              console.log('yield 99');
            }));
          }), { priority: 'user-visible' });
        }), { signal: controls[1].signal });
      }));
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 100');
      }));
    }));
    Promise.race([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 101');
    }));
  },
  () => {
    start(102, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 103');
      (async (f) => { await 0; await 0; f(); })(held(() => {
        console.log('await 104');
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 105');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 106');
          }));
        }));
      }));
      Promise.any([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 107');
        (async (f) => { await 0; f(); })(held(() => {
          console.log('await 108');
          start(109, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 110');
          }));
          (async (f) => { await 0; await 0; await 0; f(); })(held(() => {
            console.log('await 111');
          }));
        }));
        start(112, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 113');
          start(114, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 115');
          }));
        }));
      }));
      start(116, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 117');
        start(118, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 119');
        }));
        start(120, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 121');
        }));
      }));
    }));
    start(122, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 123');
      cancel(118);
      Promise.resolve().then(held(() => {
        console.log('then 124');
        start(125, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 126');
          start(127, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 128');
          }));
        }));
        Promise.reject(0).catch(held(() => {
          console.log('catch 129');
        }));
      }));
      cancel(127);
      throw new Error('on purpose');
    }));
    console.log('round of frames 130');
    Promise.resolve().then().then(held(() => {
      console.log('then 131');
      Promise.reject(0).catch(held(() => {
        console.log('catch 132');
      }));
    }));
    start(133, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 134');
      Promise.reject(0).catch(held(() => {
        console.log('catch 135');
      }));
      start(136, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 137');
        start(138, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 139');
        }));
        throw new Error('on purpose');
      }));
    }));
  },
];
held(() => {})();
