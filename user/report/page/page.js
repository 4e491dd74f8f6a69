// SPDX-License-Identifier: GPL-2.0
// Draws the sections of the page's data. Text enters the document only as text nodes.
'use strict';

// Red is for alarms and grey for other labels, so neither is here.
const PALETTE = ['#3572c6', '#d9790f', '#2e9d63', '#8559c4', '#1a9fb0', '#8c5a2b', '#d063ae',
	'#7c8a1e', '#27408b', '#14614a', '#c9a400', '#6a1b6a', '#6fb1f2', '#86c944', '#f2a68a', '#b9a0ee'];
const OTHER_LABELS = '#7d8796';
const colours = new Map();

// Each meaning has a colour of its own. Past the palette, hues follow by the golden angle.
function colourOf(meaning) {
	const next = colours.size;

	if (!colours.has(meaning))
		colours.set(meaning, PALETTE[next] ??
			`hsl(${(30 + next * 183.4 % 297).toFixed(1)} 55% ${38 + next % 3 * 12}%)`);
	return colours.get(meaning);
}

const seriesColour = name => colourOf(`series ${name}`);
// Only the labels of the timeline's legend have been given a colour.
const labelColour = label => colours.get(`label ${label}`) ?? OTHER_LABELS;

// For each type of section, a function (section, main) that appends it.
const sections = {};

function fill(node, attributes, children) {
	for (const [name, value] of Object.entries(attributes))
		node.setAttribute(name, value);
	node.append(...children);
	return node;
}

function html(tag, attributes = {}, ...children) {
	return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
	return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function swatch(colour) {
	return html('span', { class: 'swatch', style: `background: ${colour}` });
}

function legend(entries) {
	return html('div', { class: 'legend' },
		...entries.map(([name, colour]) => html('span', {}, swatch(colour), name)));
}

function button(text, title, onclick) {
	return Object.assign(html('button', { title }, text), { onclick });
}

const TIME_UNITS = [[1, 'ns'], [1e3, 'us'], [1e6, 'ms'], [1e9, 's'], [60e9, 'min'], [3600e9, 'h'],
	[86400e9, 'd']];

function timeUnit(ns) {
	return TIME_UNITS.find(([size]) => Math.abs(ns) < 999.5 * size) ?? TIME_UNITS.at(-1);
}

const formats = {
	// As time_text() spells the times in the page's sentences.
	ns(ns) {
		const [size, name] = timeUnit(ns);
		let scaled = Math.trunc(Math.abs(ns)) / size, decimals = 0;

		for (; size > 1 && decimals < 2 && scaled < 99.95; decimals++)
			scaled *= 10;
		return `${ns < 0 ? '-' : ''}${(Math.round(scaled) / 10 ** decimals).toFixed(decimals)}${name}`;
	},
	number: value => value.toLocaleString('en', Math.abs(value) < 1000 ?
		{ maximumSignificantDigits: Math.abs(value) < 100 ? 3 : 4 } : { maximumFractionDigits: 0 }),
	elapsed: ns => formats.ns(ns),
	percentile: value => `p${Number((100 - Number((100 - value).toPrecision(2))).toFixed(8))}`,
};

// The multiples of a round step between low and high; about `count` of them.
function roundTicks(low, high, count) {
	const rough = (high - low) / count;
	const power = 10 ** Math.floor(Math.log10(rough));
	const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
	const first = Math.ceil(low / step);
	const length = Math.floor(high / step) - first + 1;

	return { step, values: Array.from({ length }, (_, i) => (first + i) * step) };
}

// Shows describe(x, y) beside the pointer while it is over `node`. Returns what to call when
// the picture under the pointer has changed.
function addTip(node, describe) {
	const tip = document.getElementById('tip');
	let pointer = null;
	const update = () => {
		if (!pointer)
			return;

		const box = node.getBoundingClientRect(), { clientX: x, clientY: y } = pointer;

		tip.textContent = describe(x - box.left, y - box.top) ?? '';
		tip.hidden = !tip.textContent;
		tip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - tip.offsetWidth - 20))}px`;
		tip.style.top = `${Math.min(y + 14, innerHeight - tip.offsetHeight - 4)}px`;
	};

	node.addEventListener('pointerleave', () => {
		pointer = null;
		tip.hidden = true;
	});
	node.addEventListener('pointermove', event => {
		pointer = event;
		update();
	});
	return update;
}

// Neighbouring sections of one type share a row.
function rowOf(main, name) {
	if (main.lastChild.className !== name)
		main.append(html('div', { class: name }));
	return main.lastChild;
}

// What must be drawn again when the page's width changes.
const painters = [];

sections.heading = ({ text }, main) => main.append(html('h2', {}, text));
sections.note = ({ text }, main) => main.append(html('p', { class: 'note' }, text));
sections.warning = ({ text }, main) => main.append(html('p', { class: 'warning' }, text));

sections.table = ({ columns, cells }, main) => {
	const numeric = new Set(cells.flatMap((cell, i) => Array.isArray(cell) ? i % columns.length : []));
	const row = (tag, values) => html('tr', {}, ...values.map((value, i) =>
		html(tag, { class: numeric.has(i) ? 'number' : '', 'data-column': columns[i] },
			Array.isArray(value) ? formats[value[0]](value[1]) : value)));
	const table = html('table', {}, row('th', columns));

	for (let i = 0; i < cells.length; i += columns.length)
		table.append(row('td', cells.slice(i, i + columns.length)));
	main.append(html('div', { class: 'scroll' }, table));
};

function showPage() {
	const page = JSON.parse(document.getElementById('data').textContent);
	const main = document.querySelector('main');
	const paint = () => painters.forEach(painter => painter());

	document.title = page.title;
	document.body.append(html('div', { id: 'tip', hidden: '' }));
	main.append(html('h1', {}, page.title));
	for (const section of page.sections)
		sections[section.type](section, main);
	paint();
	addEventListener('resize', paint);
	matchMedia('(prefers-color-scheme: dark)').addEventListener('change', paint);
	document.body.dataset.ready = 'yes';
}
