// SPDX-License-Identifier: BSD-3-Clause
// A panel for each event and one for the regions, all on one span. Users' names are only ever text.

/**
 * @typedef {{charts: Chart[], tabulate: () => void}} Content
 * @typedef {{build: () => Content, content?: Content, isVisible?: boolean, isStale?: boolean}} Panel
 */

/** More series than this are rows of colour. Past MAX_ROWS, the filter has to choose. */
const MAX_LINES = COLOURS.length;
const MAX_ROWS = 512;
const SCOPES = { package: 'Packages', cpu: 'CPUs', process: 'Software counters' };

/** @type {Map<Element, Panel>} */
const panels = new Map();
const collator = new Intl.Collator('en', { numeric: true });

/** @type {View} */
const view = {
	span: { first: 0, end: data.columns },
	zoom: (from, to) => show(Math.round(columnAt(from)), Math.round(columnAt(to))),
	reset: () => show(0, data.columns),
};

/** @param {string} id */
function byId(id) {
	return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {Element} parent @param {string} tag @param {...(string | Node)} children */
function add(parent, tag, ...children) {
	const child = parent.appendChild(document.createElement(tag));

	child.append(...children);
	return child;
}

/** @param {Series} series */
function labelOf(series) {
	return data.recordings.length > 1 ? `${series.host} ${series.device}` : series.device;
}

/**
 * @param {HTMLElement} parent
 * @param {string[]} headings
 * @param {{cells: string[], colour?: string, isSum?: boolean}[]} rows
 */
function fillTable(parent, headings, rows) {
	parent.replaceChildren();
	const table = add(parent, 'table');
	const head = add(table, 'tr');

	for (const heading of headings) add(head, 'th', heading);
	for (const { cells, colour, isSum } of rows) {
		const row = add(table, 'tr');
		const label = add(row, 'td');

		row.classList.toggle('all', Boolean(isSum));
		if (colour) add(label, 'i').style.background = colour;
		label.append(cells[0]);
		for (const cell of cells.slice(1)) add(row, 'td', cell);
	}
}

/** @param {HTMLElement} section @param {string} title @param {string} note */
function frame(section, title, note) {
	const left = add(section, 'div');
	const heading = add(left, 'h3', title);
	const figures = add(section, 'div');

	add(heading, 'span', note);
	figures.className = 'figures';
	return { readout: add(heading, 'output'), plots: add(left, 'div'), figures };
}

/**
 * @param {Chart} chart
 * @param {HTMLElement} readout
 * @param {(span: Span, row: number) => string} describe what is under the pointer
 */
function follow({ plot }, readout, describe) {
	plot.over.addEventListener('mousemove', ({ offsetX, offsetY }) => {
		const time = plot.posToVal(offsetX, 'x');
		const span = pixelSpans(plot, view.span).findLast(part => timeOf(part.first) <= time);

		readout.textContent = span
			? describe(span, Math.max(Math.floor(plot.posToVal(offsetY, 'y')), 0))
			: '';
	});
	plot.over.addEventListener('mouseleave', () => readout.replaceChildren());
}

/** @param {Series[]} group @param {boolean} isWhole no filter has split a core */
function eventRows(group, isWhole) {
	const [{ totalUnit, scope }] = group;
	const unit = heightUnit(group[0]);
	const each = group.map(series => figuresOf(series, view.span));
	/** @param {string} label @param {Figures} figures */
	const cells = (label, { mean, min, max, sum, weight, hasGap }) => {
		const star = weight && hasGap ? '*' : '';

		return [
			label,
			quantity(mean, unit) + star,
			quantity(min, unit),
			quantity(max, unit),
			totalUnit ? quantity(weight ? sum : NaN, totalUnit) + star : '',
		];
	};
	const rows = group.slice(0, MAX_ROWS).map((series, i) => ({
		cells: cells(labelOf(series), each[i]),
		colour: group.length <= MAX_LINES ? COLOURS[i] : '',
	}));

	if (
		group.length < 2 ||
		(data.repeatsHost && scope !== 'process') ||
		(!isWhole && group.some(series => series.isDuplicate))
	)
		return rows;
	const all = pool(each.filter((_, i) => !group[i].isDuplicate));
	/* Hosts and processes come and go, so a sum's mean is over the whole span. */
	const mean =
		scope === 'process' || data.recordings.length > 1
			? all.sum / (timeOf(view.span.end) - timeOf(view.span.first))
			: each.reduce((sum, figures, i) => sum + (group[i].isDuplicate ? 0 : figures.mean), 0);
	const adds = group[0].kind === 'amount' || group[0].kind === 'rate';

	return [
		{ cells: cells('all', adds ? { ...all, mean, min: NaN, max: NaN } : all), isSum: true },
		...rows,
	];
}

/** @param {HTMLElement} section @param {Series[]} group @param {boolean} isWhole @returns {Content} */
function eventPanel(section, group, isWhole) {
	const unit = heightUnit(group[0]);
	const isMany = group.length > MAX_LINES;
	const notes = [
		group[0].isEstimate && 'estimate',
		isMany && `mean and range of ${group.length}`,
		group.length > MAX_ROWS && `rows for the first ${MAX_ROWS}`,
	];
	const { readout, plots, figures } = frame(
		section,
		group[0].name,
		notes.filter(Boolean).join(', '),
	);
	/** @type {Line[]} */
	const lines = isMany
		? [
				{
					colour: COLOURS[0],
					figures: span => pool(group.map(series => figuresOf(series, span))),
				},
			]
		: group.map((series, i) => ({
				colour: COLOURS[i],
				figures: span => figuresOf(series, span),
			}));
	const charts = [lineChart(plots, view, lines, unit, !isMany)];

	follow(charts[0], readout, span =>
		lines.map(line => quantity(line.figures(span).mean, unit)).join(' · '),
	);
	if (isMany) {
		const shown = group.slice(0, MAX_ROWS);
		/* By means, since one spike would leave all else pale. */
		const top =
			shown.reduce(
				(most, series) =>
					series.sum.reduce(
						(high, sum, i) =>
							series.weight[i]
								? Math.max(high, Math.abs(sum / series.weight[i]))
								: high,
						most,
					),
				0,
			) || 1;

		charts.push(
			rowChart(
				plots,
				view,
				shown.map(series => ({
					label: labelOf(series),
					colour: COLOURS[0],
					level(span) {
						const { mean, hasGap } = figuresOf(series, span);

						return hasGap ? NaN : Math.abs(mean) / top || 0;
					},
				})),
			),
		);
		follow(charts[1], readout, (span, row) =>
			shown[row]
				? `${labelOf(shown[row])}: ${quantity(figuresOf(shown[row], span).mean, unit)}`
				: '',
		);
	}
	return {
		charts,
		tabulate: () =>
			fillTable(
				figures,
				['', 'mean', 'min', 'max', group[0].totalUnit ? 'total' : ''],
				eventRows(group, isWhole),
			),
	};
}

/** @param {HTMLElement} section @param {Series[]} all @returns {Content} */
function regionPanel(section, all) {
	const partOf = (/** @type {Series} */ series) =>
		series.name.slice(`region:${series.region}:`.length);
	const regions = [...Map.groupBy(all, series => series.region ?? '')]
		.slice(0, MAX_ROWS)
		.map(([name, group], i) => ({
			name,
			colour: COLOURS[(i + 2) % COLOURS.length],
			isShort: group.some(series => series.isShort),
			parts: Map.groupBy(group, partOf),
			processes: new Set(group.map(labelOf)).size,
		}));
	const headings = [...new Set(['calls', 'time', ...all.map(partOf)])];
	const { readout, plots, figures } = frame(
		section,
		'Time inside',
		[
			regions.length === MAX_ROWS && `the first ${MAX_ROWS}`,
			regions.some(region => region.processes > 1) &&
				'calls are summed over processes, the rest is their mean',
			regions.some(region => region.isShort) &&
				'(short): shorter than the period, so only calls and time are exact',
		]
			.filter(Boolean)
			.join('; '),
	);
	/** @param {typeof regions[0]} region @param {string} part @param {Span} span */
	const measure = (region, part, span) =>
		pool((region.parts.get(part) ?? []).map(series => figuresOf(series, span)));
	/** @type {Row[]} */
	const rows = regions.map(region => ({
		label: region.name,
		colour: region.colour,
		level: span =>
			measure(region, 'time', span).sum /
				region.processes /
				(timeOf(span.end) - timeOf(span.first)) || 0,
	}));
	const chart = rowChart(plots, view, rows);

	/** @param {typeof regions[0]} region @param {string} part */
	function cell(region, part) {
		const { sum, hasGap } = measure(region, part, view.span);
		const unit = region.parts.get(part)?.[0].unit;

		if (!unit || (hasGap && !sum)) return '–';
		return (
			quantity(part === 'calls' ? Math.round(sum) : sum / region.processes, unit) +
			(hasGap ? '*' : '')
		);
	}

	figures.classList.add(headings.length > 4 ? 'wide' : 'regions');
	follow(chart, readout, (span, row) =>
		rows[row] ? `${rows[row].label}: ${quantity(100 * rows[row].level(span), '%', 2)}` : '',
	);
	return {
		charts: [chart],
		tabulate: () =>
			fillTable(
				figures,
				['', ...headings],
				regions.map(region => ({
					cells: [
						region.name + (region.isShort ? ' (short)' : ''),
						...headings.map(part => cell(region, part)),
					],
					colour: region.colour,
				})),
			),
	};
}

/** Only what is in sight is drawn, since a job can have thousands of counters. */
function refresh() {
	for (const panel of panels.values()) {
		if (!panel.isVisible || !panel.isStale) continue;
		panel.isStale = false;
		panel.content ??= panel.build();
		for (const { plot, draw } of panel.content.charts) {
			plot.setSize({
				width: plot.root.parentElement?.clientWidth ?? plot.width,
				height: plot.height,
			});
			plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
			draw();
		}
		panel.content.tabulate();
	}
}

const watcher = new IntersectionObserver(
	entries => {
		for (const { target, isIntersecting } of entries)
			Object.assign(panels.get(target) ?? {}, { isVisible: isIntersecting });
		refresh();
	},
	{ rootMargin: '200px' },
);

/** @param {number} first @param {number} end */
function show(first, end) {
	const length = Math.min(Math.max(end - first, 1), data.columns);

	first = Math.min(Math.max(first, 0), data.columns - length);
	view.span = { first, end: first + length };
	byId('from').value = String(Number(timeOf(view.span.first).toFixed(6)));
	byId('to').value = String(Number(timeOf(view.span.end).toFixed(6)));
	for (const panel of panels.values()) panel.isStale = true;
	refresh();
}

/** @param {Series} series @param {string[]} terms each is a device, a host, or both */
function isChosen(series, terms) {
	const names = [series.host, series.device, `${series.host} ${series.device}`];

	return !terms.length || names.some(name => terms.includes(name.toLowerCase()));
}

function layOut() {
	const main = /** @type {HTMLElement} */ (document.querySelector('main'));
	const terms = byId('filter')
		.value.toLowerCase()
		.split(',')
		.map(term => term.trim())
		.filter(Boolean);
	const chosen = data.series.filter(series => isChosen(series, terms));
	const regions = chosen.filter(series => series.region !== undefined);
	/** @param {(section: HTMLElement) => Content} build */
	const addPanel = build => {
		const section = add(main, 'section');

		panels.set(section, { build: () => build(section), isStale: true });
		watcher.observe(section);
	};

	for (const panel of panels.values())
		panel.content?.charts.forEach(chart => chart.plot.destroy());
	panels.clear();
	watcher.disconnect();
	main.replaceChildren();
	for (const [scope, title] of Object.entries(SCOPES)) {
		const groups = Map.groupBy(
			chosen.filter(series => series.scope === scope && series.region === undefined),
			series => JSON.stringify([series.name, series.unit, series.kind]),
		);

		if (scope === 'process' && regions.length) {
			add(main, 'h2', 'Regions');
			addPanel(section => regionPanel(section, regions));
		}
		if (groups.size) add(main, 'h2', title);
		for (const group of groups.values())
			addPanel(section =>
				eventPanel(
					section,
					group.toSorted((a, b) => collator.compare(labelOf(a), labelOf(b))),
					!terms.length,
				),
			);
	}
	if (!chosen.length)
		add(
			main,
			'p',
			terms.length ? 'No device or host has that name.' : 'The recording has no values.',
		);
}

function describeRun() {
	const { recordings } = data;
	const distinct = (/** @type {string[]} */ texts) => [...new Set(texts)].join(', ');
	const title =
		recordings.length > 4
			? `${recordings.length} hosts`
			: distinct(recordings.map(({ host }) => host));
	const period = Math.min(...recordings.map(recording => recording.period));

	document.title = `${title} – uncadapt report`;
	document.querySelector('h1')?.replaceChildren(title);
	byId('about').textContent = [
		distinct(recordings.map(({ chip }) => chip)),
		data.startUnix &&
			new Date(data.startUnix * 1000).toISOString().replace(/T(.{8}).*/, ' $1 UTC'),
		quantity(data.to - data.from, 's'),
		period &&
			`sampled every ${distinct(recordings.map(recording => quantity(recording.period, 's')))}`,
	]
		.filter(Boolean)
		.join(' · ');
	if (data.width > period)
		byId('resolution').textContent =
			`This page zooms down to ${quantity(data.width, 's')}. For more detail, give uncadapt report a span with --from and --to.`;
	for (const { host, start, notices, lost, isTruncated } of recordings)
		for (const notice of [
			...notices,
			lost && `${lost} ticks were lost or throttled, which costs resolution but no counts`,
			isTruncated && 'the recording ends before its run did',
		])
			if (notice)
				add(
					byId('notices'),
					'li',
					`${host}${start ? ` (its 0 is at ${quantity(start, 's')})` : ''}: ${notice}`,
				);
}

function connectControls() {
	/* How far each button moves the two ends, in lengths of the span. */
	const moves = {
		earlier: [-0.5, -0.5],
		later: [0.5, 0.5],
		closer: [0.25, -0.25],
		wider: [-0.5, 0.5],
	};

	for (const [id, move] of Object.entries(moves)) {
		byId(id).addEventListener('click', () => {
			const { first, end } = view.span;
			const [left, right] = move.map(
				part => Math.sign(part) * Math.ceil(Math.abs(part) * (end - first)),
			);

			show(first + left, end + right);
		});
	}
	for (const id of ['from', 'to'])
		byId(id).addEventListener('change', () => {
			const [from, to] = [byId('from').valueAsNumber, byId('to').valueAsNumber];

			view.zoom(Math.max(from || 0, data.base), to > from ? to : data.to);
		});
	byId('whole').addEventListener('click', view.reset);
	byId('filter').addEventListener('input', layOut);
	addEventListener('resize', () => show(view.span.first, view.span.end));
	addEventListener('beforeprint', () => {
		for (const panel of panels.values()) panel.isVisible = true;
		refresh();
	});
}

describeRun();
connectControls();
layOut();
view.reset();
