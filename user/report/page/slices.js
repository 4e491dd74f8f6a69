// SPDX-License-Identifier: GPL-2.0
// A loop's slices, and what follows from them. Times count from the loop's first event.
// ../lane.h describes a slice's members.

// Turns a lane's rows into objects, once.
function readSlices(lane, labels) {
	let end = 0;

	if (!Array.isArray(lane.slices[0]))
		return;
	lane.slices = lane.slices.map(([gap, length = 0, index = 0, wait = 0, id = 0, pid = 0,
		parent = 0, poster = 0, more = 0, idle = 0, bits = 0, unfinished = 0, early = 0]) => {
		const start = end + gap;

		end = start + length;
		return {
			lane, start, end, index, label: labels[index], wait, id, pid, parent, poster,
			count: more + 1, busy: length - idle, bits, unfinished, early,
		};
	});
}

// The place of the first slice that ends at or after `time`.
function firstSlice(slices, time) {
	let low = 0, high = slices.length;

	while (low < high) {
		const middle = (low + high) >> 1;

		if (slices[middle].end < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

// The slice that is nearest to `time`, and its distance.
function nearestSlice({ slices }, time) {
	const at = firstSlice(slices, time);

	return [slices[at], slices[at - 1]].filter(Boolean)
		.map(slice => ({ slice, distance: Math.max(0, slice.start - time, time - slice.end) }))
		.reduce((a, b) => b.distance < a.distance ? b : a);
}

const lanesOf = (loop, role) => loop.lanes.filter(lane => lane.role === role);
const dueTime = slice => slice.start - slice.early - slice.wait;
const runTime = slice => slice.end - slice.start + slice.early;

// The slices in lanes of that role which pass the test, in the order of time.
function findSlices(loop, role, test) {
	return lanesOf(loop, role).flatMap(lane => lane.slices.filter(test))
		.sort((a, b) => a.start - b.start);
}

// An attached loop's items have their turn for a parent.
const parentRole = loop => loop.attached ? 'turn' : 'callback';

function isParent(parent, child) {
	return parent.count === 1 && child.parent === parent.id && parent !== child &&
		parent.start <= child.start && (!child.poster || child.poster === parent.start + 1);
}

function parentOf(loop, child) {
	return findSlices(loop, parentRole(loop), slice => isParent(slice, child)).at(-1);
}

function childrenOf(loop, parent) {
	return parent.lane.role === parentRole(loop) ?
		findSlices(loop, 'callback', slice => isParent(parent, slice)) : [];
}

// How lanes of that role spent the time: { slice, ns, count } for each label, the largest first.
// Merged slices are summed apart, by the part of them that lies within the time.
function spentIn(loop, role, from, to) {
	const sums = new Map();

	for (const { slices } of lanesOf(loop, role)) {
		for (let at = firstSlice(slices, from); slices[at]?.start < to; at++) {
			const slice = slices[at], key = slice.count > 1 ? -1 : slice.index;
			const part = (Math.min(to, slice.end) - Math.max(from, slice.start)) /
				(slice.end - slice.start);

			if (!(part > 0))
				continue;
			if (!sums.has(key))
				sums.set(key, { slice, ns: 0, count: 0 });
			sums.get(key).ns += Math.round(part * slice.busy);
			sums.get(key).count += Math.ceil(part * slice.count);
		}
	}
	return [...sums.values()].sort((a, b) => b.ns - a.ns);
}

function sliceName({ lane, label }) {
	return lane.role === 'off' ? label.replace(/^by /, 'preempted by ') : label || '(no label)';
}

function runWords(slice, time = formats.ns) {
	if (!slice.unfinished)
		return `ran ${time(runTime(slice))}`;
	return runTime(slice) ? `ran at least ${time(runTime(slice))}, with no end in the trace` :
		'has no end in the trace';
}

// A slice in two lines.
function sliceWords(slice) {
	const { count, id, wait } = slice, name = sliceName(slice);
	const when = `at ${formats.ns(slice.start)}`, length = formats.ns(slice.end - slice.start);

	if (count > 1)
		return `${formats.number(count)} merged ${when}, busy ${formats.ns(slice.busy)} of ${length}\n` +
			`longest: ${name}` + (id ? `; worst wait: ${formats.ns(wait)}, id ${id}` : '');
	return id ? `${name}, id ${id}, ${when}\nwaited ${formats.ns(wait)}, ${runWords(slice)}` :
		`${name}\n${length} ${when}`;
}
