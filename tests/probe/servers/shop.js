// SPDX-License-Identifier: GPL-2.0
// node shop.js PORT: the tests' server for Node. Each line is "WORD MILLISECONDS".
'use strict';

function priceBasket(ms) {
	let total = 0;

	for (const end = Date.now() + ms; Date.now() < end;)
		for (let i = 0; i < 1000; i++)
			total += Math.sqrt(i);
	return total;
}

function awaitStock(ms) {
	Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

class Till {
	zählen(ms) {
		const 合計 = () => priceBasket(ms);

		return [ms].map(() => 合計());
	}
}

const handlers = {};

handlers.spin = function checkout(ms) { priceBasket(ms); };
handlers.sleep = function reserve(ms) { awaitStock(ms); };
handlers.kinds = ms => { new Till().zählen(ms); };
handlers.child = function callOut(ms) {
	require('child_process').spawnSync('/bin/sleep', [`${ms / 1000}`], { stdio: 'inherit' });
};
handlers.exit = function leave(ms) {
	awaitStock(ms);
	process.kill(process.pid, 'SIGKILL');
};

function route(line) {
	const [word, ms] = `${line}`.trim().split(' ');

	handlers[word]?.(Number(ms));
}

require('net').createServer({ noDelay: true }, socket => {
	socket.on('error', () => {});
	socket.on('data', line => {
		route(line);
		socket.write('ok\n');
	});
}).listen(Number(process.argv[2]), '127.0.0.1');
