// SPDX-License-Identifier: GPL-2.0
// The timeline of a trace, and the explanations that point into it. Times count from a loop's
// first event. ../timeline.c describes the slices.

const LANE = { height: 26, axis: 22, names: 116 };
const SLICE = { start: 0, length: 1, busy: 2, count: 3, label: 4, wait: 5, id: 6, size: 7 };
const NARROWEST_VIEW = 200;

const labelColours = new Map();

// Labels take the palette in the order that they are first asked for.
function labelColour(label) {
	if (!labelColours.has(label))
		labelColours.set(label, PALETTE[labelColours.size % PALETTE.length]);
	return labelColours.get(label);
}

class Timeline {
	constructor({ loops, labels }, main) {
		this.loops = loops;
		this.labels = labels;
		this.canvas = html('canvas', { tabindex: 0, role: 'img', 'aria-label': 'Timeline' });
		this.chooser = html('select', { 'aria-label': 'Loop' },
			...loops.map(loop => html('option', {}, loop.name)));
		this.chooser.hidden = loops.length < 2;
		this.search = html('input', { type: 'search', placeholder: 'Highlight a label' });
		this.range = html('span', { class: 'note', id: 'range' });
		main.append(html('div', { class: 'controls' }, this.chooser,
			this.button('+', 'Zoom in', () => this.zoom(0.5)),
			this.button('−', 'Zoom out', () => this.zoom(2)),
			this.button('All', 'Show all', () => this.show(0, this.loop.length)),
			this.search, this.range), this.canvas);
		this.listen();
		this.choose(0);
	}

	button(text, title, onclick) {
		return Object.assign(html('button', { title }, text), { onclick });
	}

	choose(index) {
		this.chooser.selectedIndex = index;
		this.loop = this.loops[index];
		this.mark = null;
		this.show(0, this.loop.length);
	}

	listen() {
		const canvas = this.canvas;
		const keys = {
			'+': () => this.zoom(0.5), '=': () => this.zoom(0.5), '-': () => this.zoom(2),
			ArrowLeft: () => this.pan(-this.width / 5), ArrowRight: () => this.pan(this.width / 5),
		};

		this.chooser.onchange = () => this.choose(this.chooser.selectedIndex);
		this.search.oninput = () => this.draw();
		canvas.onkeydown = event => keys[event.key]?.();
		canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
		canvas.onpointermove = event => event.buttons && this.pan(-event.movementX);
		canvas.addEventListener('wheel', event => {
			event.preventDefault();
			if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
				this.pan(event.deltaX);
			else
				this.zoom(2 ** (event.deltaY / (event.deltaMode ? 10 : 200)),
					Math.max(0, event.offsetX - LANE.names) / this.width);
		}, { passive: false });
		addTip(canvas, (x, y) => this.describe(x, y));
	}

	get width() {
		return Math.max(1, this.canvas.clientWidth - LANE.names);
	}

	x(time) {
		return LANE.names + (time - this.from) / this.span * this.width;
	}

	show(from, span) {
		const whole = Math.max(this.loop.length, NARROWEST_VIEW);

		this.span = Math.min(whole, Math.max(span, NARROWEST_VIEW));
		this.from = Math.max(0, Math.min(from, whole - this.span));
		this.draw();
	}

	zoom(factor, around = 0.5) {
		const span = Math.max(this.span * factor, NARROWEST_VIEW);

		this.show(this.from + (this.span - span) * around, span);
	}

	pan(pixels) {
		this.show(this.from + pixels / this.width * this.span, this.span);
	}

	// Frames a wait and marks it.
	focus({ stream, from, ns }) {
		this.choose(this.loops.findIndex(loop => loop.stream === stream));
		this.mark = [from, from + ns];
		this.show(from - ns / 2, ns * 2);
		this.canvas.scrollIntoView({ block: 'nearest' });
	}

	// The offset of the first slice that ends at or after `time`.
	firstSlice(slices, time) {
		let low = 0, high = slices.length / SLICE.size;

		while (low < high) {
			const middle = (low + high) >> 1, at = middle * SLICE.size;

			if (slices[at + SLICE.start] + slices[at + SLICE.length] < time)
				low = middle + 1;
			else
				high = middle;
		}
		return low * SLICE.size;
	}

	drawAxis(pen, colours, height) {
		const { step, values } = roundTicks(this.from, this.from + this.span, this.width / 130);
		const [size, unit] = timeUnit(this.from + this.span);
		const digits = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));

		for (const tick of values) {
			pen.fillStyle = colours.rule;
			pen.fillRect(Math.round(this.x(tick)), 4, 1, height);
			pen.fillStyle = colours.faint;
			pen.fillText(`${(tick / size).toFixed(digits)} ${unit}`, this.x(tick) + 4, 11);
		}
	}

	// A slice that is too narrow to see, or stands for many, adds to the columns of pixels under it.
	// Each column is then as high as it was busy, in the colour of its greatest share.
	drawLane(pen, colours, { slices, alarm }, top, matches) {
		const full = LANE.height - 6, width = this.width;
		const columns = Array.from({ length: width + 1 }, () => ({ busy: 0, rank: -1, index: 0 }));
		const bar = (index, left, across, height) => {
			pen.globalAlpha = matches[index] ? 1 : 0.12;
			pen.fillStyle = alarm ? colours.alarm : labelColour(this.labels[index]);
			pen.fillRect(LANE.names + left, top + 3 + full - height, across, height);
		};

		for (let at = this.firstSlice(slices, this.from); at < slices.length; at += SLICE.size) {
			const start = slices[at + SLICE.start], length = slices[at + SLICE.length];
			const left = Math.max(0, this.x(start) - LANE.names);
			const right = Math.min(width, Math.max(left, this.x(start + length) - LANE.names));
			const index = slices[at + SLICE.label], label = this.labels[index];

			if (left > width)
				break;
			if (slices[at + SLICE.count] === 1 && right - left > 2) {
				bar(index, left, right - left - (right - left > 4), full);
				pen.fillStyle = '#fff';
				if (right - left > pen.measureText(label).width + 8)
					pen.fillText(label, LANE.names + left + 4, top + LANE.height / 2);
				continue;
			}
			for (let x = Math.floor(left); x <= right; x++) {
				const covered = Math.min(right, x + 1) - Math.max(left, x);
				const busy = covered * slices[at + SLICE.busy] / (length || 1);
				const rank = busy + 2 * matches[index], column = columns[x];

				column.busy += busy;
				if (rank > column.rank)
					Object.assign(column, { rank, index });
			}
		}
		columns.forEach(({ busy, rank, index }, x) => {
			if (rank >= 0)
				bar(index, x, 1, alarm ? full : Math.round(4 + (full - 4) * busy));
		});
		pen.globalAlpha = 1;
	}

	drawMark(pen, colours, height) {
		const [left, right] = this.mark.map(time =>
			Math.min(Math.max(LANE.names, this.x(time)), LANE.names + this.width));

		pen.fillStyle = colours.alarm;
		pen.fillRect(left, LANE.axis - 3, right - left, 3);
		pen.globalAlpha = 0.1;
		pen.fillRect(left, LANE.axis, right - left, height);
		pen.globalAlpha = 1;
	}

	draw() {
		const { canvas, loop } = this, pen = canvas.getContext('2d');
		const style = getComputedStyle(canvas), height = LANE.axis + loop.lanes.length * LANE.height;
		const colours = Object.fromEntries(['ink', 'faint', 'rule', 'shade', 'alarm'].map(name =>
			[name, style.getPropertyValue(`--${name}`)]));
		const wanted = this.search.value.toLowerCase();
		const matches = this.labels.map(label => label.toLowerCase().includes(wanted));

		canvas.style.height = `${height}px`;
		canvas.width = canvas.clientWidth * devicePixelRatio;
		canvas.height = height * devicePixelRatio;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = '12px system-ui, sans-serif';
		pen.textBaseline = 'middle';
		loop.lanes.forEach((lane, i) => {
			const top = LANE.axis + i * LANE.height;

			pen.fillStyle = colours.shade;
			pen.fillRect(0, top + 1, canvas.clientWidth, LANE.height - 2);
			pen.fillStyle = colours.ink;
			pen.fillText(lane.name, 6, top + LANE.height / 2);
		});
		this.drawAxis(pen, colours, height);
		if (this.mark)
			this.drawMark(pen, colours, height);
		loop.lanes.forEach((lane, i) =>
			this.drawLane(pen, colours, lane, LANE.axis + i * LANE.height, matches));
		this.range.textContent = `${formats.ns(this.span)} of ${formats.ns(loop.length)}. ` +
			'Scroll to zoom, drag to move.' + (loop.grain ?
			` Callbacks under ${formats.ns(loop.grain)} are merged, except near the worst waits.` : '');
	}

	describe(x, y) {
		const lane = this.loop.lanes[Math.floor((y - LANE.axis) / LANE.height)];
		const pixel = this.span / this.width, time = this.from + (x - LANE.names) * pixel;

		if (!lane || x < LANE.names)
			return null;
		// The slice under the pointer, or else one that is nearly so.
		const at = [0, 2 * pixel].map(slack => [this.firstSlice(lane.slices, time - slack), slack])
			.find(([found, slack]) => lane.slices[found + SLICE.start] <= time + slack)?.[0];
		if (at === undefined)
			return null;

		const [start, length, busy, count, index, wait, id] = lane.slices.slice(at, at + SLICE.size);
		const label = this.labels[index], when = `at ${formats.ns(start)}`;

		if (count > 1)
			return `${formats.number(count)} ${when}, busy ${formats.ns(busy)} of ${formats.ns(length)}\n` +
				`longest: ${label}` + (id ? `\nworst wait: ${formats.ns(wait)}, id ${id}` : '');
		return id ? `${label}, id ${id}, ${when}\nwaited ${formats.ns(wait)}, ran ${formats.ns(length)}` :
			`${label}\n${formats.ns(length)} ${when}`;
	}
}

let timeline = null;

sections.timeline = (section, main) => {
	const legend = section.busiest.map(label => html('span', {}, swatch(labelColour(label)), label));

	timeline = new Timeline(section, main);
	main.append(html('div', { class: 'legend' }, ...legend));
	painters.push(() => timeline.draw());
};

sections.explanation = (wait, main) => {
	const colour = line => line.label === undefined ? 'var(--faint)' : labelColour(line.label);
	const header = html('header', {}, html('b', {}, wait.title));
	const shares = wait.lines.filter(line => !line.within).map(line =>
		html('span', { style: `flex: ${line.ns / wait.ns}; background: ${colour(line)}` }));
	const rows = wait.lines.map(line => html('tr', line.within ? { class: 'within' } : {},
		html('td', { class: 'number' }, formats.ns(line.ns)),
		html('td', { class: 'number' }, `${Math.round(100 * line.ns / wait.ns)}%`),
		html('td', {}, line.within ? '' : swatch(colour(line)), line.text)));

	if (timeline?.loops.some(loop => loop.stream === wait.stream))
		header.append(timeline.button('Show', 'Show in the timeline', () => timeline.focus(wait)));
	rowOf(main, 'cards').append(html('div', { class: 'card' }, header,
		html('div', { class: 'shares' }, ...shares), html('table', {}, ...rows)));
};
