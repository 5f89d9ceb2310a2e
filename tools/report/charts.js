// SPDX-License-Identifier: BSD-3-Clause
// The two kinds of chart, on uPlot: lines, and rows of colour.

/**
 * @typedef {object} View what all charts share
 * @property {Span} span
 * @property {(from: number, to: number) => void} zoom
 * @property {() => void} reset
 *
 * @typedef {{plot: uPlot, draw: () => void}} Chart
 * @typedef {{colour: string, figures: (span: Span) => Figures}} Line
 * @typedef {{label: string, colour: string, level: (span: Span) => number}} Row 0 to 1, or NaN
 */

const COLOURS = [
	'#1f66c1',
	'#e2711d',
	'#1a936f',
	'#c2366b',
	'#7653c4',
	'#0f9bb5',
	'#a08200',
	'#6b7280',
];
const AXIS_WIDTH = 96;
const AXIS = {
	stroke: '#5b6675',
	font: '11px system-ui, sans-serif',
	grid: { stroke: '#edf0f4', width: 1 },
	ticks: { show: false },
};

/**
 * @param {HTMLElement} parent
 * @param {View} view
 * @param {Pick<uPlot.Options, 'height' | 'series' | 'bands' | 'hooks'>} options
 * @param {uPlot.Scale} y
 * @param {uPlot.Axis} yAxis
 */
function newPlot(parent, view, options, y, yAxis) {
	const plot = new uPlot(
		{
			...options,
			width: parent.clientWidth,
			padding: [8, 14, 0, 0],
			legend: { show: false },
			cursor: {
				y: false,
				points: { show: false },
				drag: { setScale: false },
				/* The other charts show a drag, but only this one ends it. */
				sync: {
					key: 'time',
					filters: { pub: type => type === 'mousemove' || type === 'mouseleave' },
				},
			},
			scales: {
				x: { time: false, range: () => [timeOf(view.span.first), timeOf(view.span.end)] },
				y,
			},
			axes: [
				{
					...AXIS,
					size: 24,
					gap: 7,
					space: 80,
					values: (_, times) => times.map(time => `${Number(time.toFixed(9))} s`),
				},
				{ ...AXIS, size: AXIS_WIDTH, gap: 8, ...yAxis },
			],
		},
		/** @type {uPlot.AlignedData} */ (options.series.map(() => /** @type {number[]} */ ([]))),
		parent,
	);

	plot.hooks.setSelect = [
		() => {
			const { left, width } = plot.select;

			if (width > 2) view.zoom(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
		},
	];
	plot.over.addEventListener('dblclick', view.reset);
	return plot;
}

/** @param {uPlot} plot @param {Span} span @param {number} top @param {number} height */
function fillSpan(plot, span, top, height) {
	const [left, right] = [span.first, span.end].map(column =>
		Math.round(plot.valToPos(timeOf(column), 'x', true)),
	);

	plot.ctx.fillRect(left, top, Math.max(right - left, 1), height);
}

/** @param {uPlot} plot @param {Span} span @returns {Span[]} each at least a pixel wide */
function pixelSpans(plot, span) {
	return divide(span, plot.width - AXIS_WIDTH - 14);
}

const STRIPES = (() => {
	const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
		new OffscreenCanvas(6, 6).getContext('2d')
	);

	context.fillStyle = '#eef0f3';
	context.fillRect(0, 0, 6, 6);
	context.fillStyle = '#c3c9d2';
	for (let i = 0; i < 6; i++) context.fillRect(i, 5 - i, 1, 1);
	return /** @type {CanvasPattern} */ (context.createPattern(context.canvas, 'repeat'));
})();

/**
 * @param {HTMLElement} parent
 * @param {View} view
 * @param {Line[]} lines
 * @param {string} unit
 * @param {boolean} breaksAtGaps false for a line that pools many series
 * @returns {Chart}
 */
function lineChart(parent, view, lines, unit, breaksAtGaps) {
	/** @type {Span[]} */
	let gaps = [];
	const points = { show: false };
	const plot = newPlot(
		parent,
		view,
		{
			height: 116,
			series: [
				{},
				...lines.flatMap(({ colour }) => [
					{ stroke: `${colour}70`, width: 1, points },
					{ stroke: `${colour}70`, width: 1, points },
					{ stroke: colour, width: 1.5, points },
				]),
			],
			bands: lines.map(({ colour }, i) => ({
				series: [3 * i + 1, 3 * i + 2],
				fill: `${colour}28`,
			})),
			hooks: {
				drawClear: [
					self => {
						self.ctx.save();
						self.ctx.fillStyle = STRIPES;
						for (const span of gaps)
							fillSpan(self, span, self.bbox.top, self.bbox.height);
						self.ctx.restore();
					},
				],
			},
		},
		{
			range: (_, min, max) => [
				Math.min(min * 1.05, 0),
				Math.max(max * 1.05, 0) || (min < 0 ? 0 : 1),
			],
		},
		{ space: 24, values: (_, splits) => splits.map(value => quantity(value, unit)) },
	);

	function draw() {
		const spans = pixelSpans(plot, view.span);
		const table = lines.map(line => spans.map(line.figures));
		/* Two points for each span make steps, which end exactly where a gap begins. */
		const steps = (/** @type {number} */ value) =>
			Number.isNaN(value) ? [null, null] : [value, value];

		gaps = spans.filter((_, i) => table.some(row => row[i].hasGap));
		plot.setData([
			spans.flatMap(span => [timeOf(span.first), timeOf(span.end)]),
			...table.flatMap(row => [
				row.flatMap(figures => steps(figures.max)),
				row.flatMap(figures => steps(figures.min)),
				row.flatMap(figures => steps(figures.hasGap && breaksAtGaps ? NaN : figures.mean)),
			]),
		]);
	}
	return { plot, draw };
}

/** @param {HTMLElement} parent @param {View} view @param {Row[]} rows @returns {Chart} */
function rowChart(parent, view, rows) {
	const rowHeight = Math.min(18, Math.max(190 / rows.length, 1));
	const labelStep = Math.ceil(14 / rowHeight);
	const shorten = (/** @type {string} */ text) =>
		text.length > 13 ? `…${text.slice(-12)}` : text;

	/** @param {uPlot} self */
	function paint(self) {
		const spans = pixelSpans(self, view.span);
		const height = self.bbox.height / rows.length;

		self.ctx.save();
		rows.forEach((row, index) => {
			const top = Math.round(self.bbox.top + index * height);
			const bottom = Math.round(self.bbox.top + (index + 1) * height) - (height > 8 ? 2 : 0);

			for (const span of spans) {
				const level = row.level(span);

				if (level === 0) continue;
				self.ctx.fillStyle = Number.isNaN(level) ? STRIPES : row.colour;
				self.ctx.globalAlpha = Number.isNaN(level) ? 1 : Math.min(0.12 + 0.88 * level, 1);
				fillSpan(self, span, top, bottom - top);
			}
		});
		self.ctx.restore();
	}

	const plot = newPlot(
		parent,
		view,
		{
			height: 32 + Math.ceil(rowHeight * rows.length),
			series: [{}, {}],
			hooks: { draw: [paint] },
		},
		{ dir: -1, range: () => [0, rows.length] },
		{
			grid: { show: false },
			space: 1,
			splits: () => rows.map((_, i) => i + 0.5).filter((_, i) => i % labelStep === 0),
			values: (_, splits) => splits.map(split => shorten(rows[Math.floor(split)].label)),
		},
	);

	return {
		plot,
		draw: () =>
			plot.setData([
				[timeOf(view.span.first), timeOf(view.span.end)],
				[null, null],
			]),
	};
}
