// SPDX-License-Identifier: GPL-2.0
// Appended to a page, with what a person can do to it. see() leaves what was seen as JSON in #seen.
const canvas = document.querySelector('canvas');
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const text = selector => document.querySelector(selector)?.innerText;
const click = selector => document.querySelector(selector)?.click();
const press = title => click(`button[title="${title}"]`);
const range = () => text('#range').split('. ')[0];
const keys = (...names) => names.forEach(key => canvas.dispatchEvent(new KeyboardEvent('keydown', { key })));

// The place that is `across` of the way along a lane.
function place(lane, across) {
	const box = canvas.getBoundingClientRect();

	return {
		clientX: box.left + LANE.names + across * (box.width - LANE.names),
		clientY: box.top + LANE.axis + (lane + 0.5) * LANE.height,
	};
}

function point(lane, across) {
	canvas.dispatchEvent(new PointerEvent('pointermove', place(lane, across)));
	return document.getElementById('tip').textContent;
}

function drag(lane, from, to, pointerType = 'mouse') {
	for (const [type, across] of [['pointerdown', from], ['pointermove', to], ['pointerup', to], ['click', to]])
		canvas.dispatchEvent(new PointerEvent(type, { ...place(lane, across), pointerType, buttons: 1 }));
}

function search(words) {
	const input = document.querySelector('input');

	input.value = words;
	input.dispatchEvent(new Event('input'));
	return text('#matches');
}

const selection = () => ({
	title: text('#details b'), figures: texts('#details dd'), parent: text('#parent'),
	children: texts('#children button'),
	causes: all('#details tr').map(row => [...row.cells].map(cell => cell.textContent).join(' ')),
	frames: texts('#details .flame button'),
});

function timed(action) {
	const began = performance.now();

	action();
	return performance.now() - began;
}

// For each colour of a legend or a bar, the names that it stands for.
function meanings() {
	const named = [...all('.legend .swatch').map(node => [node, node.parentNode]),
		...all('.bar').map(bar => [bar.querySelector('i'), bar.firstChild])];

	return Object.values(Object.groupBy(named, ([node]) => node.style.background))
		.map(group => [...new Set(group.map(([, name]) => name.textContent))]);
}

function tour() {
	const tips = across => timeline.loop.lanes.map((_, lane) => point(lane, across)).filter(Boolean);
	const whole = canvas.toDataURL(), seen = { drawMs: timed(() => press('Show all')) };

	seen.lanes = timeline.loop.lanes.map(lane => lane.name);
	seen.loops = texts('option');
	seen.whole = range();
	canvas.dispatchEvent(new WheelEvent('wheel', { ...place(0, 0.5), deltaY: -400 }));
	seen.zoomed = range();
	seen.redrawn = canvas.toDataURL() !== whole;

	const from = timeline.from;

	drag(0, 0.5, 0.4);
	seen.moved = timeline.from > from && !timeline.selected;
	press('Show in the timeline');
	seen.focused = range();
	seen.worst = selection();
	seen.tipsAtWait = tips(0.5);
	keys('Escape');
	press('Show all');
	seen.restored = range();
	return seen;
}

function see(more) {
	const main = document.querySelector('main');
	const seen = {
		ready: document.body.dataset.ready === 'yes',
		loadMs: performance.now(),
		title: document.title,
		headings: texts('h2'),
		notes: texts('main > .note'),
		warnings: texts('.warning'),
		charts: texts('figure:has(polyline) figcaption'),
		cards: texts('.cards .card'),
		cells: texts('.scroll td:first-child'),
		meanings: meanings(),
		...canvas && tour(),
		...more(),
		injected: all('#own, img').length,
		badNumbers: /NaN|Infinity|undefined/.test(main.innerHTML),
		misspelt: main.innerText.match(/\d (ns|us|ms|s)\b|µs|\.\d{3,}m?s\b/g),
		overflows: [document.documentElement, ...innerWidth < 600 ? all('.scroll') : []]
			.some(node => node.scrollWidth > node.clientWidth),
	};

	parent.document.getElementById('seen').textContent = encodeURIComponent(JSON.stringify(seen));
}
