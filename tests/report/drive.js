// SPDX-License-Identifier: GPL-2.0
// Appended to a page, uses it as a person would, and leaves what it saw as JSON in #seen.
{
	const canvas = document.querySelector('canvas');
	const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
	const click = title => document.querySelector(`button[title="${title}"]`)?.click();
	const range = () => document.getElementById('range').textContent.split('. ')[0];
	const seen = {
		ready: document.body.dataset.ready === 'yes',
		loadMs: performance.now(),
		title: document.title,
		injected: document.querySelectorAll('#own, img').length,
		warnings: texts('.warning'),
		charts: texts('figure:has(polyline) figcaption'),
		badNumbers: /NaN|Infinity/.test(document.querySelector('main').innerHTML),
		cards: texts('.card'),
		cells: texts('.scroll td:first-child'),
	};

	// The place that is `across` of the way along a lane.
	const place = (lane, across) => {
		const box = canvas.getBoundingClientRect();

		return {
			clientX: box.left + LANE.names + across * (box.width - LANE.names),
			clientY: box.top + LANE.axis + (lane + 0.5) * LANE.height,
		};
	};
	const tips = across => timeline.loop.lanes.map((_, lane) => {
		canvas.dispatchEvent(new PointerEvent('pointermove', place(lane, across)));
		return document.getElementById('tip').textContent;
	}).filter(Boolean);

	if (canvas) {
		const whole = canvas.toDataURL(), began = performance.now();

		click('Show all');
		seen.drawMs = performance.now() - began;
		seen.lanes = timeline.loop.lanes.map(lane => lane.name);
		seen.loops = texts('option');
		seen.whole = range();
		seen.tipsAtMiddle = tips(0.5);
		canvas.dispatchEvent(new WheelEvent('wheel', { ...place(0, 0.5), deltaY: -400 }));
		seen.zoomed = range();
		seen.redrawn = canvas.toDataURL() !== whole;

		const from = timeline.from;

		canvas.dispatchEvent(new PointerEvent('pointermove', { buttons: 1, movementX: -100 }));
		seen.moved = timeline.from > from;
		click('Show in the timeline');
		seen.focused = range();
		seen.tipsAtWait = tips(0.5);
		click('Show all');
		seen.restored = range();
	}
	document.body.replaceChildren(Object.assign(document.createElement('pre'),
		{ id: 'seen', textContent: encodeURIComponent(JSON.stringify(seen)) }));
}
