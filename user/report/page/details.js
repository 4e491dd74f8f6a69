// SPDX-License-Identifier: GPL-2.0
// What the page says of the selected slice: its figures, its causes and its relatives.

const LISTED = { causes: 8, children: 50 };

const exactTime = ns => Math.abs(ns) < 1000 ? formats.ns(ns) :
	`${formats.ns(ns)} (${ns.toLocaleString('en')}ns)`;

function figuresOf(slice) {
	const { lane, id, pid } = slice, started = slice.start - slice.early;
	const rows = id ? [
		lane.role === 'callback' && ['Queue', lane.name],
		pid && ['Process', `pid ${pid}`],
		['Due', exactTime(dueTime(slice))],
		['Started', exactTime(started)],
		['Waited', exactTime(slice.wait)],
		['Ran', runWords(slice, exactTime).replace(/^(ran|has) /, '')],
	] : [pid && ['Process', `pid ${pid}`], ['Began', exactTime(started)],
		['Lasted', exactTime(runTime(slice))]];

	return html('dl', {}, ...rows.filter(Boolean).flatMap(([name, value]) =>
		[html('dt', {}, name), html('dd', {}, value)]));
}

// The lines of an explanation, for the time from `from` to `to` in lanes of one role.
function linesOf(timeline, role, from, to, verb) {
	const sums = spentIn(timeline.loop, role, from, to), rest = sums.splice(LISTED.causes);
	const lines = sums.map(({ slice, ns, count }) => slice.count > 1 ?
		{ ns, text: `${verb}about ${formats.number(count)} merged slices`, colour: OTHER_LABELS } : {
			ns, colour: timeline.colour(slice),
			text: verb + sliceName(slice) + (count > 1 ? ` (${formats.number(count)} times)` : ''),
		});

	if (rest.length)
		lines.push({ ns: sumOf(rest), text: `${verb}${rest.length} others`, colour: OTHER_LABELS });
	return lines;
}

function withRest(lines, ns, text) {
	const rest = ns - sumOf(lines);

	return { ns, lines: rest > 0 ? [...lines, { ns: rest, text }] : lines };
}

// A worst wait has its full explanation. Any other is split by what the timeline has meanwhile.
function causesOf(timeline, slice) {
	const { loop } = timeline, from = dueTime(slice), to = from + slice.wait, parts = [];
	const told = explanations.find(wait => wait.stream === loop.stream && wait.id === slice.id &&
		wait.role === slice.lane.role && wait.from === from);
	const addOffCpu = (heading, begin, end) => {
		const lines = linesOf(timeline, 'off', begin, end, '');

		if (lines.length)
			parts.push(html('h3', {}, heading),
				...explanationParts(withRest(lines, end - begin, 'on the CPU, or not known')));
	};

	if (told) {
		parts.push(html('h3', {}, told.role === 'turn' ? 'Why it took so long' : 'Why it waited'),
			...explanationParts(told));
	} else if (slice.wait) {
		const lines = linesOf(timeline, parentRole(loop), from, to, 'behind ');
		const lost = lanesOf(loop, 'alarm').some(lane => lane.name === 'lost' &&
			lane.slices[firstSlice(lane.slices, from + 1)]?.start < to);
		const rest = lost ? 'unknown: events were lost' : from < 0 ?
			'before the trace began, or outside any callback' :
			`not split: outside any ${parentRole(loop)}; 'evsched why' tells more`;

		parts.push(html('h3', {}, 'Why it waited'), ...explanationParts(withRest(lines, slice.wait, rest)));
		addOffCpu('Its thread meanwhile', from, to);
	}
	if (told?.role !== 'turn')
		addOffCpu('While it ran', slice.start, slice.end);
	return parts;
}

function relativesOf(timeline, slice) {
	const { loop } = timeline, parts = [];
	const link = other => button(`${sliceName(other)}, id ${other.id}`, 'Select', () => {
		timeline.reveal(other);
		timeline.canvas.focus({ preventScroll: true });
	});
	const parent = slice.parent && parentOf(loop, slice), children = childrenOf(loop, slice);
	const unlisted = children.splice(LISTED.children).length;

	if (slice.parent)
		parts.push(html('h3', {}, loop.attached ? 'Ran in' : 'Posted by'), html('p', { id: 'parent' },
			parent ? link(parent) : `id ${slice.parent}, which ` +
				(loop.grain ? 'is merged with others or ' : '') + 'is not in the trace'));
	if (children.length)
		parts.push(html('h3', {}, loop.attached ? 'Served' : 'Posted'),
			html('p', { id: 'children', class: 'controls' }, ...children.map(link),
				unlisted ? `and ${formats.number(unlisted)} more` : ''));
	if (loop.grain)
		parts.push(html('p', { class: 'note' }, 'Merged callbacks are not linked.'));
	return parts;
}

function detailsOf(timeline, slice) {
	if (slice.count > 1)
		return sliceWords(slice).split('\n').map(line => html('p', {}, line));

	const title = html('b', {}, swatch(timeline.colour(slice)), sliceName(slice),
		slice.id ? `, id ${slice.id}` : '');

	return [html('div', {}, title, figuresOf(slice), ...slice.id ? relativesOf(timeline, slice) : []),
		html('div', {}, ...slice.id ? causesOf(timeline, slice) : [])];
}
