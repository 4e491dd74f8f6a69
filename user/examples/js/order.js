// SPDX-License-Identifier: GPL-2.0
// Asks for a timer, a frame and a promise, and gets the promise, the timer and the frame.
setTimeout(function timer() { console.log('timer'); }, 0);
requestAnimationFrame(function frame() { console.log('frame'); });
Promise.resolve().then(function promise() { console.log('promise'); });
