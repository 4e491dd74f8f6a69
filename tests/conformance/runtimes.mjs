// SPDX-License-Identifier: GPL-2.0
// Real Node and real Chromium. Each gives run(file), for the program's standard output, and close().
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const LIMIT_MS = 30000;
const QUIET_MS = 700;

function node() {
	return {
		version: `Node ${process.versions.node}`,
		run(file) {
			const wanted = path.basename(file).startsWith('fatal-') ? 1 : 0;
			const { status, signal, stdout, stderr } =
				spawnSync(process.execPath, [file], { encoding: 'utf8', timeout: LIMIT_MS });

			if (status !== wanted)
				throw new Error(`${file} ended with ${status ?? signal}:\n${stderr}`);
			return stdout;
		},
		close() {},
	};
}

// The DevTools protocol over a pipe, which needs no package beyond Chromium itself.
function connect(browser, onEvent) {
	const replies = new Map();
	let lastId = 0;
	let partial = '';

	browser.stdio[4].setEncoding('utf8').on('data', (chunk) => {
		const texts = (partial + chunk).split('\0');

		partial = texts.pop();
		for (const message of texts.map((text) => JSON.parse(text)))
			(replies.get(message.id) ?? onEvent)(message);
	});
	return (method, params, sessionId) => new Promise((resolve, reject) => {
		replies.set(++lastId, ({ id, result, error }) => {
			replies.delete(id);
			if (error)
				reject(new Error(`${method}: ${error.message}`));
			else
				resolve(result);
		});
		browser.stdio[3].write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
	});
}

async function chromium() {
	const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'evsched-conformance-'));
	const browser = spawn(process.env.CHROMIUM ?? 'chromium', [
		'--headless', '--disable-gpu', '--disable-quic', '--no-first-run',
		'--disable-background-networking', '--disable-component-update', '--disable-sync',
		'--remote-debugging-pipe', `--user-data-dir=${scratch}/profile`,
		...(process.getuid() === 0 ? ['--no-sandbox'] : []), 'about:blank',
	], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
	const exited = once(browser, 'exit');
	let lines = [];
	let lastLine = 0;
	const send = connect(browser, ({ method, params }) => {
		if (method === 'Runtime.consoleAPICalled' && params.type === 'log') {
			lines.push(params.args.map((arg) => String(arg.value)).join(' '));
			lastLine = Date.now();
		} else if (params?.exceptionDetails?.exception?.className === 'SyntaxError') {
			console.error(params.exceptionDetails.exception.description);
		}
	});
	const { product } = await send('Browser.getVersion');
	const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
	const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
	let pages = 0;

	await send('Runtime.enable', {}, sessionId);
	return {
		version: product.replace(/.*\//, 'Chromium '),
		// A page never says that it is done: a last line "end" does, or else silence.
		async run(file) {
			const page = path.join(scratch, `${++pages}.html`);
			const source = fs.readFileSync(file, 'utf8');
			const hasEnd = source.includes("console.log('end')");

			fs.writeFileSync(page,
				`<!doctype html><meta charset="utf-8"><body><script>${source}</script>`);
			lines = [];
			await send('Page.navigate', { url: pathToFileURL(page).href }, sessionId);
			const start = lastLine = Date.now();

			while (hasEnd ? lines.at(-1) !== 'end' :
				!lines.length || Date.now() - lastLine < QUIET_MS) {
				if (Date.now() - start > LIMIT_MS)
					throw new Error(`${file} does not end:\n${lines.join('\n')}`);
				await sleep(10);
			}
			return lines.map((line) => `${line}\n`).join('');
		},
		async close() {
			send('Browser.close');
			await exited;
			fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
		},
	};
}

export const runtimes = { html: chromium, node };
