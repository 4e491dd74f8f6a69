// SPDX-License-Identifier: GPL-2.0
// Line charts. A scale has its ticks, their text, and at(value), from 0 to 1.

const CHART = { height: 230, left: 62, right: 22, top: 10, bottom: 38 };

const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const greatest = values => values.reduce((a, b) => Math.max(a, b), -Infinity);

function linearScale(values, text, fromZero) {
	const low = fromZero ? Math.min(0, least(values)) : least(values);
	const top = greatest(values) > low ? greatest(values) : low + Math.max(1, Math.abs(low) / 10);
	const high = fromZero ? low + (top - low) * 1.05 : top;

	return { text, ticks: roundTicks(low, high, 6).values, at: v => (v - low) / (high - low) };
}

// Zero lies on the lower edge.
function logScale(values, text) {
	const low = Math.floor(Math.log10(least(values.filter(v => v > 0))));
	const high = Math.ceil(Math.log10(greatest(values)));

	return {
		text,
		ticks: Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i)),
		at: v => Math.max(0, (Math.log10(v) - low) / (high - low)),
	};
}

function percentileScale(values) {
	const nines = v => -Math.log10(1 - v / 100);
	const high = Math.max(1, Math.ceil(nines(greatest([0, ...values.filter(v => v < 100)])) - 1e-6));
	const ticks = Array.from({ length: high + 1 }, (_, i) => 100 - 10 ** (2 - i));

	if (high < 5)
		ticks.splice(1, 0, 50);
	return { text: formats.percentile, ticks, at: v => Math.min(1, nines(v) / high) };
}

function scaleFor({ unit }, values, fromZero) {
	if (unit === 'percentile')
		return percentileScale(values);
	if (unit === 'ns' && greatest(values) > 100 * least(values.filter(v => v > 0)))
		return logScale(values, formats.ns);

	const scale = linearScale(values, formats[unit], fromZero);

	// No time is finer than a nanosecond.
	return unit === 'number' ? scale : { ...scale, ticks: scale.ticks.filter(Number.isInteger) };
}

function chartScales(chart) {
	const points = chart.series.flatMap(series => series.points);
	const xs = points.map(point => point[0]);
	const ys = points.flatMap(point => point.slice(1)).concat(chart.limits.map(limit => limit.y));

	return [scaleFor(chart.x, xs, false), scaleFor(chart.y, ys, true)];
}

function drawAxes(plot, chart, xScale, yScale, x, y, width) {
	const right = width - CHART.right, bottom = CHART.height - CHART.bottom;
	const text = (tx, ty, anchor, words, more = {}) =>
		plot.append(svg('text', { x: tx, y: ty, 'text-anchor': anchor, ...more }, words));
	let free = -Infinity;

	for (const tick of yScale.ticks) {
		plot.append(svg('line', { class: 'grid', x1: CHART.left, x2: right, y1: y(tick), y2: y(tick) }));
		text(CHART.left - 6, y(tick) + 4, 'end', yScale.text(tick));
	}
	for (const tick of xScale.ticks) {
		const words = xScale.text(tick), half = words.length * 3.3;

		plot.append(svg('line', { class: 'grid', x1: x(tick), x2: x(tick), y1: CHART.top, y2: bottom }));
		if (x(tick) - half > free) {
			text(Math.min(x(tick), width - half), bottom + 15, 'middle', words);
			free = x(tick) + half;
		}
	}
	text((CHART.left + right) / 2, CHART.height - 6, 'middle', chart.x.name);
	text(-(CHART.top + bottom) / 2, 9, 'middle', chart.y.name, { transform: 'rotate(-90)' });
	for (const limit of chart.limits) {
		plot.append(svg('line', { class: 'limit', x1: CHART.left, x2: right, y1: y(limit.y), y2: y(limit.y) }));
		text(right, y(limit.y) - 4, 'end', limit.name, { class: 'limit-name' });
	}
}

// Returns each point's place and description.
function drawChart(plot, chart) {
	const width = plot.clientWidth, inner = width - CHART.left - CHART.right;
	const bottom = CHART.height - CHART.bottom;
	const [xScale, yScale] = chartScales(chart);
	const x = value => CHART.left + xScale.at(value) * inner;
	const y = value => bottom - yScale.at(value) * (bottom - CHART.top);

	plot.replaceChildren();
	drawAxes(plot, chart, xScale, yScale, x, y, width);
	return chart.series.flatMap(({ name, points }) => {
		const colour = seriesColour(name);

		plot.append(svg('polyline', {
			points: points.map(([px, py]) => `${x(px)},${y(py)}`).join(' '),
			fill: 'none', stroke: colour, 'stroke-width': 2,
		}));
		return points.map(([px, py, low, high]) => {
			const cx = x(px), cy = y(py);
			let text = `${name}\n${xScale.text(px)}: ${yScale.text(py)}`;

			if (points.length < (chart.x.unit === 'percentile' ? 2 : 30))
				plot.append(svg('circle', { cx, cy, r: 3, fill: colour }));
			if (low !== undefined) {
				plot.append(svg('path', {
					d: `M${cx - 4} ${y(low)}h8m-4 0V${y(high)}m-4 0h8`,
					fill: 'none', stroke: colour,
				}));
				text += ` (${yScale.text(low)} to ${yScale.text(high)})`;
			}
			return { cx, cy, text };
		});
	});
}

sections.chart = (chart, main) => {
	const figure = html('figure', {}, html('figcaption', {}, chart.title));
	const empty = !chart.series.some(series => series.points.length);

	rowOf(main, 'charts').append(figure);
	if (empty)
		figure.append(html('p', { class: 'note' }, 'No samples.'));
	else if (chart.bars)
		figure.append(html('p', { class: 'note' }, `by ${chart.x.name}`),
			html('div', { class: 'bars' }, ...barChart(chart)));
	else
		addLineChart(figure, chart);
};

function addLineChart(figure, chart) {
	const plot = svg('svg', { height: CHART.height, role: 'img', 'aria-label': chart.title });
	let marks = [];

	figure.append(plot, legend(chart.series.map(({ name }) => [name, seriesColour(name)])));
	painters.push(() => { marks = drawChart(plot, chart); });
	addTip(plot, (x, y) => {
		const distance = mark => Math.hypot(mark.cx - x, (mark.cy - y) / 4);

		return marks.reduce((a, b) => distance(b) < distance(a) ? b : a).text;
	});
}
