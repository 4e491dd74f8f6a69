// SPDX-License-Identifier: GPL-2.0
// A wait, split into its causes: as a bar, a table, and a flame graph of its stacks.

const explanations = [];

// Time that is no label's has a pattern, so that it takes no colour's meaning.
const NO_LABEL = 'repeating-linear-gradient(45deg, var(--faint) 0 1px, transparent 1px 4px)';

const sumOf = parts => parts.reduce((sum, part) => sum + part.ns, 0);
const percent = (part, whole) => `${(100 * part / whole).toFixed(1)}%`;

function flameTree(stacks) {
	const root = { name: 'all stacks', ns: sumOf(stacks), children: new Map() };

	for (const { path, ns } of stacks) {
		path.reduce((parent, name) => {
			if (!parent.children.has(name))
				parent.children.set(name, { name, ns: 0, parent, children: new Map() });
			parent.children.get(name).ns += ns;
			return parent.children.get(name);
		}, root);
	}
	return root;
}

// Callers are above their callees. A frame that is chosen takes the whole width.
function flameGraph(wait) {
	const graph = html('div', { class: 'flame' }), caption = html('p', { class: 'note' });
	const words = node => `${node.name}: ${formats.ns(node.ns)}, ${percent(node.ns, wait.ns)}`;
	const frame = node => (node.button = button(node.name, words(node), () => {
		zoom(node);
		node.button.focus({ preventScroll: true });
	}));
	const branch = (node, whole) => html('div', { style: `width: ${100 * node.ns / whole}%` },
		frame(node), html('div', { class: 'callees' }, ...[...node.children.values()]
			.sort((a, b) => b.ns - a.ns).map(child => branch(child, node.ns))));
	const callers = ({ parent }) => parent ? [...callers(parent), frame(parent)] : [];

	function zoom(node) {
		graph.replaceChildren(...callers(node), branch(node, node.ns));
		caption.textContent = words(node);
	}

	zoom(flameTree(wait.stacks));
	return [graph, caption];
}

function explanationParts(wait) {
	const colour = line => line.colour ?? (!line.busy ? NO_LABEL :
		wait.attached ? seriesColour('turn') : labelColour(line.label));
	const shares = wait.lines.filter(line => !line.within).map(line =>
		html('span', { style: `flex: ${line.ns / wait.ns}; background: ${colour(line)}` }));
	const rows = wait.lines.map(line => html('tr', line.within ? { class: 'within' } : {},
		html('td', { class: 'number' }, formats.ns(line.ns)),
		html('td', { class: 'number' }, percent(line.ns, wait.ns)),
		html('td', {}, line.within ? '' : swatch(colour(line)), line.text)));

	return [html('div', { class: 'shares' }, ...shares), html('table', {}, ...rows),
		...wait.stacks?.length ? flameGraph(wait) : []];
}

sections.explanation = (wait, main) => {
	const header = html('header', {}, html('b', {}, wait.title));

	explanations.push(wait);
	if (timeline?.loops.some(loop => loop.stream === wait.stream))
		header.append(button('Show', 'Show in the timeline', () => timeline.focus(wait)));
	rowOf(main, 'cards').append(html('div', { class: 'card' }, header, ...explanationParts(wait)));
};
