// SPDX-License-Identifier: GPL-2.0
// Draws the sections of the page's data. Text enters the document only as text nodes.
'use strict';

const PALETTE = ['#3572c6', '#e08214', '#2e9d63', '#cc3d55', '#8559c4', '#1a9fb0', '#a8762f',
	'#d063ae', '#7c8a1e', '#6b7a90'];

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

function timeUnit(ns) {
	return [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']].find(([size]) => Math.abs(ns) >= size * 0.9995) ??
		[1, 'ns'];
}

const formats = {
	ns(ns) {
		const [size, name] = timeUnit(ns);

		return ns ? `${Number((ns / size).toPrecision(3))} ${name}` : '0';
	},
	number: value => value.toLocaleString('en', Math.abs(value) < 100 ?
		{ maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 }),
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

// Shows describe(x, y) beside the pointer while it is over `node`.
function addTip(node, describe) {
	const tip = document.getElementById('tip');

	node.addEventListener('pointerleave', () => { tip.hidden = true; });
	node.addEventListener('pointermove', event => {
		const box = node.getBoundingClientRect();

		tip.textContent = describe(event.clientX - box.left, event.clientY - box.top) ?? '';
		tip.hidden = !tip.textContent;
		tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
		tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
	});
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
		html(tag, numeric.has(i) ? { class: 'number' } : {},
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
