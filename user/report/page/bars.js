// SPDX-License-Identifier: GPL-2.0
// Bars, and a comparison's verdicts. A bar is a row of its own, with its name and its figure.

function barChart({ categories, series, y }) {
	const text = formats[y.unit];
	const top = greatest(series.flatMap(({ points }) => points.flatMap(point => point.slice(1)))) || 1;
	const share = value => `${100 * value / top}%`;
	const row = (name, [, value, low, high]) => {
		const spread = low === undefined ? '' : ` (${text(low)} to ${text(high)})`;

		return html('div', { class: 'bar' }, html('span', {}, name),
			html('span', { class: 'track' },
				html('i', { style: `width: ${share(value)}; background: ${seriesColour(name)}` }),
				spread && html('u', { style: `left: ${share(low)}; width: ${share(high - low)}` })),
			html('span', { class: 'number' }, text(value) + spread));
	};

	return categories.flatMap((category, x) => {
		const rows = series.flatMap(({ name, points }) =>
			points.filter(point => point[0] === x).map(point => row(name || category, point)));

		return rows.length && series[0].name ? [html('p', {}, category), ...rows] : rows;
	});
}

sections.verdict = ({ name, meaning, differs, count, figures }, main) => {
	const items = figures.map(figure => html('li', {}, html('b', {}, figure.name),
		` ${figure.first} → ${figure.second} ${figure.change}`));

	if (count > figures.length)
		items.push(html('li', {}, `and ${formats.number(count - figures.length)} more, under All figures`));
	if (count)
		main.append(html('details', { class: 'verdict', ...differs && { open: '' } },
			html('summary', {}, html('b', {}, `${name}: ${count} figure${count > 1 ? 's' : ''}. `), meaning),
			html('ul', {}, ...items)));
};
