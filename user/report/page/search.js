// SPDX-License-Identifier: GPL-2.0
// Finds callbacks in all loops of the timeline, by a part of their label or by their id.

class Search {
	constructor(timeline, { labels, counts, bits }) {
		Object.assign(this, { timeline, labels, counts, bits, found: [], at: -1, test: null });
		this.input = html('input', { type: 'search', placeholder: 'Label or id', 'aria-label': 'Search' });
		this.status = html('span', { id: 'matches', role: 'status' });
		this.input.oninput = () => this.find();
		this.input.onkeydown = event => {
			if (event.key === 'Enter')
				this.step(event.shiftKey ? -1 : 1);
		};
		this.controls = [html('span', { class: 'search' }, this.input,
			button('‹', 'Previous match', () => this.step(-1)),
			button('›', 'Next match', () => this.step(1))), this.status];
	}

	// Digits are an id or a part of a label. After "#" or "id " they are only an id.
	find() {
		const wanted = this.input.value.trim().toLowerCase(), { loops } = this.timeline;
		const [, prefix, digits] = wanted.match(/^(#|id )?(\d+)$/) ?? [], id = Number(digits);
		const named = this.labels.map(label => !prefix && label.toLowerCase().includes(wanted));
		const bits = this.bits.reduce((all, bit, i) => named[i] ? all | bit : all, 0);
		const hasLabel = slice => named[slice.index] || (slice.bits & bits) !== 0;

		this.test = wanted ? slice =>
			slice.lane.role === 'callback' && (hasLabel(slice) || slice.id === id) : null;
		this.found = wanted ? loops.flatMap(loop => findSlices(loop, 'callback', this.test)) : [];
		this.total = this.counts.reduce((sum, count, i) => named[i] ? sum + count : sum, 0) +
			this.found.filter(slice => !hasLabel(slice)).length;
		this.hidden = digits !== undefined && loops.some(loop => loop.grain);
		this.at = -1;
		this.report();
		this.timeline.draw();
	}

	report() {
		const places = this.found.length, exact = places === this.total;
		const count = (n, one, many) => `${formats.number(n)} ${n === 1 ? one : many}`;

		this.status.textContent = !this.test ? '' :
			(this.at >= 0 && exact ? `${formats.number(this.at + 1)} of ` : '') +
			count(this.total, 'match', 'matches') +
			(exact ? '' : `, merged into ${count(places, 'place', 'places')}` +
				(this.at >= 0 ? `; this is place ${formats.number(this.at + 1)}` : '')) +
			(this.hidden ? '; merged callbacks have no ids' : '');
	}

	step(by) {
		const { length } = this.found;

		if (!length)
			return;
		this.at = (Math.max(this.at, by < 0 ? 0 : -1) + by + length) % length;
		this.report();
		this.timeline.reveal(this.found[this.at]);
	}
}
