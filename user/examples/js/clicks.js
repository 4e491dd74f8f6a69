// SPDX-License-Identifier: GPL-2.0
// For --name: draws a frame after the tasks that "evsched submit --to" sends, and ends at "quit".
let unpainted = [];

function paint() {
	console.log(`painted ${unpainted.join(', ')}`);
	unpainted = [];
}

addEventListener('message', function onInput({ data, priority }) {
	console.log(`${data} (${priority})`);
	if (data === 'quit')
		removeEventListener('message', onInput);
	else if (unpainted.push(data) === 1)
		requestAnimationFrame(paint);
});
