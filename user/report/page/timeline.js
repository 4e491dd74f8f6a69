// SPDX-License-Identifier: GPL-2.0
// The timeline of a trace: its view, its drawing and its selection.

const LANE = { height: 26, axis: 22, names: 116 };
const NARROWEST_VIEW = 200;
// In pixels: how far from a slice a pointer still means it, and how far a click may move.
const REACH = { hover: 2, click: 8, drag: 4 };

// What a slice's colour stands for, in lanes that are not of callbacks.
function laneMeaning({ lane, label }) {
	if (lane.role === 'turn')
		return 'turn';
	return label.startsWith('by ') ? 'preempted' : label;
}

class Timeline {
	constructor(section, main) {
		this.loops = section.loops;
		for (const loop of this.loops) {
			for (const lane of loop.lanes) {
				lane.loop = loop;
				readSlices(lane, section.labels);
			}
		}
		this.canvas = html('canvas', { tabindex: 0, role: 'application', 'aria-label': 'Timeline' });
		this.chooser = html('select', { 'aria-label': 'Loop' },
			...this.loops.map(loop => html('option', {}, loop.name)));
		this.chooser.hidden = this.loops.length < 2;
		this.search = new Search(this, section);
		this.range = html('span', { class: 'note', id: 'range' });
		this.details = html('div', { class: 'card', id: 'details', 'aria-live': 'polite' });
		main.append(html('div', { class: 'controls' }, this.chooser,
			button('+', 'Zoom in', () => this.zoom(0.5)),
			button('−', 'Zoom out', () => this.zoom(2)),
			button('All', 'Show all', () => this.show(0, this.loop.length)),
			...this.search.controls, this.range), this.canvas, this.legend(section), this.details);
		this.listen();
		this.choose(this.loops[0]);
	}

	legend({ busiest, labels, counts }) {
		const entries = new Map(busiest.map(label => [`label ${label}`, label || '(no label)']));

		for (const lane of this.loops.flatMap(loop => [...lanesOf(loop, 'turn'), ...lanesOf(loop, 'off')]))
			for (const name of new Set(lane.slices.map(laneMeaning)))
				entries.set(`series ${name}`, name);
		return legend([...[...entries].map(([meaning, name]) => [name, colourOf(meaning)]),
			...labels.some((label, i) => counts[i] && !busiest.includes(label)) ?
				[['other labels', OTHER_LABELS]] : []]);
	}

	colour(slice) {
		if (slice.lane.role === 'alarm')
			return this.theme.alarm;
		return slice.lane.role === 'callback' ? labelColour(slice.label) : seriesColour(laneMeaning(slice));
	}

	choose(loop) {
		this.chooser.selectedIndex = this.loops.indexOf(loop);
		Object.assign(this, { loop, from: 0, span: Math.max(loop.length, NARROWEST_VIEW) });
		this.select(null);
	}

	select(slice) {
		this.selected = slice;
		this.mark = slice?.count === 1 && slice.wait ? [dueTime(slice), slice.start] : null;
		this.draw();
		this.details.replaceChildren(...slice ? detailsOf(this, slice) : [html('p', { class: 'note' },
			'Click or tap a callback for its figures and causes. With the keyboard: Enter selects, ' +
			'N and P go to the next and the previous, and the up and down arrows change the lane.')]);
	}

	// Selects a slice of any loop, and moves the view if it would be hard to see.
	reveal(slice) {
		const length = slice.end - slice.start;

		if (slice.lane.loop !== this.loop)
			this.choose(slice.lane.loop);

		const span = length ? Math.min(this.span, length * this.width / 8) : this.span;

		if (span < this.span || slice.start < this.from || slice.start > this.from + span)
			this.show(slice.start - Math.max(span - length, span / 5) / 2, span);
		this.select(slice);
	}

	// Moves the selection along its lane or across lanes. Without one, it begins in the middle.
	move(along, across) {
		const { selected, loop: { lanes } } = this;
		let slice;

		if (!selected && lanes.length)
			slice = lanes.map(lane => nearestSlice(lane, this.from + this.span / 2))
				.reduce((a, b) => b.distance < a.distance ? b : a).slice;
		else if (selected && !across)
			slice = selected.lane.slices[selected.lane.slices.indexOf(selected) + along];
		else if (selected && lanes[lanes.indexOf(selected.lane) + across])
			slice = nearestSlice(lanes[lanes.indexOf(selected.lane) + across], selected.start).slice;
		if (slice)
			this.reveal(slice);
	}

	listen() {
		const canvas = this.canvas;
		const keys = {
			'+': () => this.zoom(0.5), '=': () => this.zoom(0.5), '-': () => this.zoom(2),
			arrowleft: () => this.pan(-this.width / 5), arrowright: () => this.pan(this.width / 5),
			arrowup: () => this.move(0, -1), arrowdown: () => this.move(0, 1),
			n: () => this.move(1, 0), p: () => this.move(-1, 0),
			enter: () => this.move(0, 0), escape: () => this.select(null),
		};
		let drag = null;

		this.chooser.onchange = () => this.choose(this.loops[this.chooser.selectedIndex]);
		canvas.onkeydown = event => {
			const action = keys[event.key.toLowerCase()];

			if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
				event.preventDefault();
				action();
			}
		};
		canvas.onpointerdown = event => {
			drag = { x: event.clientX, moved: false };
			if (event.isTrusted)
				canvas.setPointerCapture(event.pointerId);
		};
		canvas.onpointermove = event => {
			if (!drag || !event.buttons || (!drag.moved && Math.abs(event.clientX - drag.x) < REACH.drag))
				return;
			this.pan(drag.x - event.clientX);
			drag = { x: event.clientX, moved: true };
		};
		canvas.onclick = event => {
			if (!drag?.moved)
				this.select(this.sliceAt(event.offsetX, event.offsetY, REACH.click));
			drag = null;
		};
		canvas.addEventListener('wheel', event => {
			event.preventDefault();
			if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
				this.pan(event.deltaX);
			else
				this.zoom(2 ** (event.deltaY / (event.deltaMode ? 10 : 200)),
					Math.max(0, event.offsetX - LANE.names) / this.width);
		}, { passive: false });
		this.updateTip = addTip(canvas, (x, y) => {
			const slice = this.sliceAt(x, y, REACH.hover);

			return slice && sliceWords(slice);
		});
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

	// Frames a wait and marks it, and selects what waited if that has run.
	focus({ stream, from, ns, id, role }) {
		// A search would leave what is shown dimmed.
		this.search.input.value = '';
		this.search.find();
		this.choose(this.loops.find(loop => loop.stream === stream));
		this.select(findSlices(this.loop, role, slice => slice.id === id && dueTime(slice) === from)[0]);
		this.mark = [from, from + ns];
		this.show(from - ns / 2, ns * 2);
		this.canvas.scrollIntoView({ block: 'nearest' });
	}

	sliceAt(x, y, reach) {
		const lane = this.loop.lanes[Math.floor((y - LANE.axis) / LANE.height)];
		const pixel = this.span / this.width;

		if (!lane || x < LANE.names)
			return null;

		const { slice, distance } = nearestSlice(lane, this.from + (x - LANE.names) * pixel);

		return distance <= reach * pixel ? slice : null;
	}

	// Ticks that three digits cannot tell apart count from the first.
	drawAxis(pen, height) {
		const { values } = roundTicks(this.from, this.from + this.span, Math.max(2, this.width / 130));
		const relative = values.length > 1 && values[1] - values[0] < values.at(-1) / 100;

		for (const tick of values) {
			pen.fillStyle = this.theme.rule;
			pen.fillRect(Math.round(this.x(tick)), 4, 1, height);
			pen.fillStyle = this.theme.faint;
			pen.fillText(relative && tick > values[0] ? `+${formats.ns(tick - values[0])}` :
				formats.ns(tick), this.x(tick) + 4, 11);
		}
	}

	// A name that does not fit is cut short.
	drawName(pen, name, x, y, room) {
		const fits = text => pen.measureText(text).width <= room;
		let length = Math.min(name.length, Math.ceil(room / 3));

		pen.fillStyle = '#fff';
		if (room < 12)
			return;
		if (!fits(name)) {
			while (length > 1 && !fits(`${name.slice(0, length)}…`))
				length--;
			name = `${name.slice(0, length)}…`;
		}
		pen.fillText(name, x, y);
	}

	// A slice that is too narrow to see, or stands for many, adds to the columns of pixels under it.
	// Each column is then as high as it was busy, in the colour of its greatest share.
	drawLane(pen, { slices, role }, top) {
		const full = LANE.height - 6, width = this.width, { test } = this.search;
		const scale = width / this.span;
		const columns = Array.from({ length: width + 1 }, () => ({ busy: 0, rank: -1, slice: null }));
		const bar = (slice, left, across, height) => {
			pen.globalAlpha = !test || test(slice) ? 1 : 0.12;
			pen.fillStyle = this.colour(slice);
			pen.fillRect(LANE.names + left, top + 3 + full - height, across, height);
		};

		for (let at = firstSlice(slices, this.from); at < slices.length; at++) {
			const slice = slices[at], left = Math.max(0, (slice.start - this.from) * scale);
			const right = Math.min(width, Math.max(left, (slice.end - this.from) * scale));

			if (left > width)
				break;
			if (slice.count === 1 && right - left > 2) {
				bar(slice, left, right - left - (right - left > 4), full);
				this.drawName(pen, sliceName(slice), LANE.names + left + 4, top + LANE.height / 2,
					right - left - 8);
				continue;
			}
			for (let x = Math.floor(left); x <= right; x++) {
				const covered = Math.min(right, x + 1) - Math.max(left, x);
				const busy = covered * slice.busy / (slice.end - slice.start || 1);
				const rank = busy + (test?.(slice) ? 2 : 0), column = columns[x];

				column.busy += busy;
				if (rank > column.rank) {
					column.rank = rank;
					column.slice = slice;
				}
			}
		}
		// A match and an alarm have the full height, however brief they are.
		columns.forEach(({ busy, rank, slice }, x) => {
			if (slice)
				bar(slice, x, 1, role === 'alarm' || rank >= 2 ? full : Math.round(4 + (full - 4) * busy));
		});
		pen.globalAlpha = 1;
	}

	drawMark(pen, height) {
		const [left, right] = this.mark.map(time =>
			Math.min(Math.max(LANE.names, this.x(time)), LANE.names + this.width));

		pen.fillStyle = this.theme.ink;
		pen.fillRect(left, LANE.axis - 3, right - left, 3);
		pen.globalAlpha = 0.08;
		pen.fillRect(left, LANE.axis, right - left, height);
		pen.globalAlpha = 1;
	}

	drawSelection(pen) {
		const { start, end, lane } = this.selected, left = Math.max(LANE.names, this.x(start));
		const right = Math.min(this.x(end), LANE.names + this.width + 4);

		pen.strokeStyle = this.theme.ink;
		pen.lineWidth = 2;
		if (right >= left)
			pen.strokeRect(left - 1, LANE.axis + this.loop.lanes.indexOf(lane) * LANE.height + 2,
				right - left + 2, LANE.height - 4);
	}

	draw() {
		const { canvas, loop } = this, pen = canvas.getContext('2d');
		const style = getComputedStyle(canvas), height = LANE.axis + loop.lanes.length * LANE.height;

		this.theme = Object.fromEntries(['ink', 'faint', 'rule', 'shade', 'alarm'].map(name =>
			[name, style.getPropertyValue(`--${name}`)]));
		canvas.style.height = `${height}px`;
		canvas.width = canvas.clientWidth * devicePixelRatio;
		canvas.height = height * devicePixelRatio;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = '12px system-ui, sans-serif';
		pen.textBaseline = 'middle';
		loop.lanes.forEach((lane, i) => {
			const top = LANE.axis + i * LANE.height;

			pen.fillStyle = this.theme.shade;
			pen.fillRect(0, top + 1, canvas.clientWidth, LANE.height - 2);
			pen.fillStyle = this.theme.ink;
			pen.fillText(lane.name, 6, top + LANE.height / 2);
		});
		this.drawAxis(pen, height);
		if (this.mark)
			this.drawMark(pen, height);
		loop.lanes.forEach((lane, i) => this.drawLane(pen, lane, LANE.axis + i * LANE.height));
		if (this.selected)
			this.drawSelection(pen);
		this.range.textContent = `${formats.ns(this.span)} of ${formats.ns(loop.length)}. ` +
			'Scroll to zoom, drag to move.' + (loop.grain ? ` Callbacks under ${formats.ns(loop.grain)} ` +
			'are merged, except rare labels and those near the worst waits.' : '');
		this.updateTip();
	}
}

let timeline = null;

sections.timeline = (section, main) => {
	timeline = new Timeline(section, main);
	painters.push(() => timeline.draw());
};
