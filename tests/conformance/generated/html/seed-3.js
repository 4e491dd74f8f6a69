// Generated from seed 3 for the html profile; every line printed has one possible position.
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
    start(1, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 2');
      start(3, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 4');
        start(5, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 6');
        }));
      }));
      Promise.resolve().then().then(held(() => {
        console.log('then 7');
        queueMicrotask(held(() => {
          console.log('microtask 8');
        }));
        start(9, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 10');
        }));
      }));
      throw new Error('on purpose');
    }));
    start(11, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 12');
      cancel(9);
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 13');
      }));
    }));
    console.log('round of frames 14');
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 15');
    }));
    Promise.reject(0).catch(held(() => {
      console.log('catch 16');
      start(17, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 18');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 19');
        Promise.resolve({ then(go) { go(); } }).then(held(() => {
          console.log('thenable 20');
          start(21, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 22');
          }));
        }));
        cancel(11);
      }));
    }));
    (async () => Promise.resolve())().then(held(() => {
      console.log('adopted 23');
      start(24, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 25');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 26');
        }));
      }));
    }));
    queueMicrotask(held(() => {
      console.log('microtask 27');
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 28');
        cancel(17);
      }));
    }));
    start(29, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 30');
      cancel(29);
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 31');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 32');
        }));
      }));
      throw new Error('on purpose');
    }));
  },
  () => {
    scheduler.postTask(held(() => {
      console.log('posted 33');
      Promise.reject(0).catch(held(() => {
        console.log('catch 34');
      }));
      scheduler.postTask(held(() => {
        console.log('posted 35');
        Promise.resolve().finally(() => {}).then(held(() => {
          console.log('finally 36');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 37');
          }));
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 38');
          }));
        }));
        scheduler.postTask(held(() => {
          console.log('posted 39');
        }), { signal: controls[1].signal });
        scheduler.yield().then(held(() => {
          console.log('yield 40');
          Promise.race([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 41');
          }));
          scheduler.postTask(held(() => {
            console.log('posted 42');
          }), { priority: 'background' });
        }));
      }), { signal: controls[0].signal });
    }), { signal: controls[0].signal });
    scheduler.postTask(held(() => {
      console.log('posted 43');
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 44');
        Promise.resolve().then(held(() => {
          console.log('then 45');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 46');
          }));
          Promise.resolve().then().then().then(held(() => {
            console.log('then 47');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 48');
          Promise.reject(0).catch(held(() => {
            console.log('catch 49');
          }));
        }));
      }));
    }), { signal: controls[0].signal });
    console.log('round of posted tasks 50');
    controls[0].setPriority('user-visible');
    scheduler.postTask(held(() => {
      console.log('posted 51');
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 52');
        controls[1].setPriority('background');
      }));
      queueMicrotask(held(() => {
        console.log('microtask 53');
        scheduler.postTask(held(() => {
          console.log('posted 54');
          (async (f) => { for await (const _ of once()) f(); })(held(() => {
            console.log('generator 55');
          }));
          scheduler.yield().then(held(() => {
            console.log('yield 56');
          }));
        }), { priority: 'user-visible' });
      }));
      scheduler.postTask(held(() => {
        console.log('posted 57');
        (async () => Promise.resolve())().then(held(() => {
          console.log('adopted 58');
        }));
        scheduler.yield().then(held(() => {
          console.log('yield 59');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 60');
          }));
        }));
      }), { signal: controls[1].signal });
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 61');
      controls[0].setPriority('background');
    }));
    (async (f) => { await 0; await 0; f(); })(held(() => {
      console.log('await 62');
    }));
  },
  () => {
    send(held(() => {
      console.log('message 63');
      send(held(() => {
        console.log('message 64');
        send(held(() => {
          console.log('message 65');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 66');
          }));
        }));
        Promise.resolve().then().then().then(held(() => {
          console.log('then 67');
          send(held(() => {
            console.log('message 68');
            throw new Error('on purpose');
          }));
        }));
      }));
      send(held(() => {
        console.log('message 69');
        send(held(() => {
          console.log('message 70');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 71');
          }));
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 72');
          }));
        }));
        send(held(() => {
          console.log('message 73');
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 74');
          }));
          send(held(() => {
            console.log('message 75');
          }));
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 76');
      }));
    }));
    send(held(() => {
      console.log('message 77');
      (async (f) => { await 0; f(); })(held(() => {
        console.log('await 78');
      }));
    }));
    console.log('round of messages 79');
    send(held(() => {
      console.log('message 80');
      send(held(() => {
        console.log('message 81');
        queueMicrotask(held(() => {
          console.log('microtask 82');
          send(held(() => {
            console.log('message 83');
          }));
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 84');
          }));
        }));
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 85');
        Promise.all([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 86');
          Promise.resolve().then(held(() => {
            console.log('then 87');
          }));
        }));
        send(held(() => {
          console.log('message 88');
          send(held(() => {
            console.log('message 89');
          }));
        }));
      }));
      throw new Error('on purpose');
    }));
    send(held(() => {
      console.log('message 90');
    }));
    (async (f) => { for await (const _ of once()) f(); })(held(() => {
      console.log('generator 91');
      send(held(() => {
        console.log('message 92');
        queueMicrotask(held(() => {
          console.log('microtask 93');
          send(held(() => {
            console.log('message 94');
          }));
          Promise.reject(0).catch(held(() => {
            console.log('catch 95');
          }));
        }));
        throw new Error('on purpose');
      }));
    }));
  },
  () => {
    start(96, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 97');
      cancel(96);
      (async (f) => { for await (const _ of once()) f(); })(held(() => {
        console.log('generator 98');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 99');
      }));
    }));
    start(100, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 101');
      start(102, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 103');
      }));
      start(104, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 105');
        Promise.resolve().then().then().then(held(() => {
          console.log('then 106');
          start(107, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 108');
            throw new Error('on purpose');
          }));
        }));
        cancel(104);
      }));
      Promise.resolve({ then(go) { go(); } }).then(held(() => {
        console.log('thenable 109');
        cancel(107);
        start(110, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 111');
        }));
      }));
    }));
    console.log('round of frames 112');
    cancel(107);
    Promise.any([0, Promise.resolve().then()]).then(held(() => {
      console.log('combined 113');
      start(114, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 115');
        cancel(107);
        cancel(102);
      }));
      cancel(110);
    }));
    start(116, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
      console.log('frame 117');
      Promise.allSettled([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 118');
      }));
      start(119, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
        console.log('frame 120');
        start(121, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
          console.log('frame 122');
          Promise.resolve({ then(go) { go(); } }).then(held(() => {
            console.log('thenable 123');
          }));
          start(124, (f) => requestAnimationFrame(f), (id) => cancelAnimationFrame(id), held(() => {
            console.log('frame 125');
            throw new Error('on purpose');
          }));
        }));
        queueMicrotask(held(() => {
          console.log('microtask 126');
        }));
      }));
    }));
  },
  () => {
    start(127, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 128');
      Promise.resolve().finally(() => {}).then(held(() => {
        console.log('finally 129');
      }));
      (async () => Promise.resolve())().then(held(() => {
        console.log('adopted 130');
        Promise.any([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 131');
          Promise.resolve().finally(() => {}).then(held(() => {
            console.log('finally 132');
          }));
          (async (f) => { await 0; await 0; f(); })(held(() => {
            console.log('await 133');
          }));
        }));
        start(134, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 135');
        }));
      }));
      Promise.race([0, Promise.resolve().then()]).then(held(() => {
        console.log('combined 136');
      }));
    }));
    start(137, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 138');
    }));
    console.log('round of timers 139');
    (async (f) => { await 0; f(); })(held(() => {
      console.log('await 140');
      start(141, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 142');
        Promise.race([0, Promise.resolve().then()]).then(held(() => {
          console.log('combined 143');
          cancel(137);
          cancel(134);
        }));
      }));
    }));
    Promise.resolve({ then(go) { go(); } }).then(held(() => {
      console.log('thenable 144');
      start(145, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
        console.log('timer 146');
      }));
      Promise.reject(0).catch(held(() => {
        console.log('catch 147');
        start(148, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
          console.log('timer 149');
        }));
        (async (f) => { for await (const _ of once()) f(); })(held(() => {
          console.log('generator 150');
          Promise.any([0, Promise.resolve().then()]).then(held(() => {
            console.log('combined 151');
          }));
        }));
      }));
      cancel(145);
    }));
    start(152, (f) => setTimeout(f, 5), (id) => clearTimeout(id), held(() => {
      console.log('timer 153');
    }));
  },
];
held(() => {})();
