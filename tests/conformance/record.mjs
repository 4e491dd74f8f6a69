#!/usr/bin/env node
// SPDX-License-Identifier: GPL-2.0
// Usage: tests/conformance/record.mjs html|node RUNS FILE.js...
//
// Runs each program RUNS times in real Chromium or Node, and writes FILE.out if all runs agree.
import fs from 'node:fs';
import { runtimes } from './runtimes.mjs';

const [profile, runs, ...files] = process.argv.slice(2);

if (!Object.hasOwn(runtimes, profile) || !(runs >= 1) || !files.length) {
	console.error('usage: record.mjs html|node RUNS FILE.js...');
	process.exit(2);
}
const runtime = await runtimes[profile]();

try {
	for (const file of files) {
		const outputs = new Set();

		for (let i = 0; i < runs; i++)
			outputs.add(await runtime.run(file));
		if (outputs.size === 1) {
			fs.writeFileSync(file.replace(/\.m?js$/, '.out'), [...outputs][0]);
			continue;
		}
		console.error(`${file} has more than one order:`);
		for (const output of outputs)
			console.error(`  ${output.trimEnd().replaceAll('\n', ' | ')}`);
		process.exitCode = 1;
	}
	console.log(`Ran ${files.length} programs in ${runtime.version}.`);
} finally {
	await runtime.close();
}
