// SPDX-License-Identifier: BSD-3-Clause
// The data that html.c writes, and arithmetic on it. Times are in seconds.

/**
 * One event on one device. Its arrays go by column; a region has only sums.
 * @typedef {object} Series
 * @property {string} host
 * @property {string} device
 * @property {'package' | 'cpu' | 'process'} scope
 * @property {string} name
 * @property {'amount' | 'rate' | 'ratio' | 'level'} kind
 * @property {string} unit
 * @property {string} [totalUnit] of its sum, if it adds up
 * @property {string} [region]
 * @property {boolean} isDuplicate another series has the same core's counters
 * @property {boolean} isEstimate
 * @property {boolean} isShort of a region: its mean stay is under the period
 * @property {number[]} sum over the weight, the mean; an amount's is for each second
 * @property {number[]} weight 0 where there is no value
 * @property {number[]} min
 * @property {number[]} max
 * @property {number[]} gaps the columns with time that could not be read, rising
 *
 * @typedef {object} Recording
 * @property {string} host
 * @property {string} chip
 * @property {number} start the times in its notices count from there
 * @property {number} period
 * @property {number} lost ticks
 * @property {boolean} isTruncated
 * @property {string[]} notices
 *
 * @typedef {object} Data
 * @property {number} startUnix
 * @property {number} from
 * @property {number} to
 * @property {number} base where column 0 starts
 * @property {number} width of a column
 * @property {number} columns
 * @property {boolean} repeatsHost
 * @property {Recording[]} recordings
 * @property {Series[]} series
 *
 * @typedef {{first: number, end: number}} Span columns, without `end`
 * @typedef {{sum: number, weight: number, mean: number, min: number, max: number,
 *            hasGap: boolean}} Figures NaN where there is none
 */

/** @type {Data} */
const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @param {number} column @returns {number} when it starts */
function timeOf(column) {
	if (column >= data.columns) return data.to;
	return Math.min(Math.max(data.base + column * data.width, data.from), data.to);
}

/** @param {number} time @returns {number} with a fraction */
function columnAt(time) {
	return time >= data.to ? data.columns : (time - data.base) / data.width;
}

/** @param {number[]} gaps @param {Span} span */
function hasGapIn(gaps, { first, end }) {
	let low = 0;

	for (let high = gaps.length; low < high;) {
		const middle = (low + high) >> 1;

		if (gaps[middle] < first) low = middle + 1;
		else high = middle;
	}
	return gaps[low] < end;
}

/** @param {Series} series @param {Span} span @returns {Figures} */
function figuresOf(series, span) {
	let sum = 0,
		weight = 0,
		min = NaN,
		max = NaN;

	for (let i = span.first; i < span.end; i++) {
		sum += series.sum[i];
		if (!series.weight[i]) continue;
		min = min <= series.min[i] ? min : series.min[i];
		max = max >= series.max[i] ? max : series.max[i];
		weight += series.weight[i];
	}
	return { sum, weight, mean: sum / weight, min, max, hasGap: hasGapIn(series.gaps, span) };
}

/**
 * Several series as one: the mean by weight, and the extremes of any of them.
 * @param {Figures[]} parts
 * @returns {Figures}
 */
function pool(parts) {
	let sum = 0,
		weight = 0,
		min = NaN,
		max = NaN,
		hasGap = false;

	for (const part of parts) {
		hasGap ||= part.hasGap;
		sum += part.sum;
		if (!part.weight) continue;
		min = min <= part.min ? min : part.min;
		max = max >= part.max ? max : part.max;
		weight += part.weight;
	}
	return { sum, weight, mean: sum / weight, min, max, hasGap };
}

/** @param {Span} span @param {number} most @returns {Span[]} equal parts, but for the last */
function divide({ first, end }, most) {
	const step = Math.ceil((end - first) / Math.max(most, 1));

	return Array.from({ length: Math.ceil((end - first) / step) }, (_, i) => ({
		first: first + i * step,
		end: Math.min(first + (i + 1) * step, end),
	}));
}

const PREFIXES = ['n', 'µ', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
/** A unit's symbol, and the powers of 1000 that it is scaled between. */
const UNITS = new Map(
	/** @type {[string, [string, number, number]][]} */ ([
		['W', ['W', -1, 6]],
		['J', ['J', -2, 6]],
		['J/s', ['W', -1, 6]],
		['B', ['B', 0, 6]],
		['B/s', ['B/s', 0, 6]],
		['Hz', ['Hz', 0, 6]],
		['1/s', ['/s', 0, 6]],
		['s', ['s', -3, 0]],
		['count', ['', 0, 6]],
		['count/s', ['/s', 0, 6]],
		['1', ['', 0, 0]],
		['degC', ['°C', 0, 0]],
	]),
);

/** @param {number} value @param {string} unit @param {number} [digits] */
function quantity(value, unit, digits = 4) {
	if (!Number.isFinite(value)) return '–';
	const [symbol, least, most] = UNITS.get(unit) ?? [unit, 0, 0];
	const rounded = Number(value.toPrecision(digits));
	const power = value
		? Math.min(Math.max(Math.floor(Math.log10(Math.abs(rounded)) / 3), least), most)
		: 0;

	return `${Number((rounded / 1000 ** power).toPrecision(digits))} ${PREFIXES[power + 3]}${symbol}`.trim();
}

/** @param {Series} series @returns {string} the unit of its mean */
function heightUnit(series) {
	return series.kind === 'amount' ? `${series.unit}/s` : series.unit;
}
