// SPDX-License-Identifier: BSD-3-Clause
// The HTML report in headless Chromium. make-recording.c has the values. Screenshots stay in
// build/results/report/.
const assert = require('node:assert/strict');
const { execFileSync, execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const build = path.resolve(process.env.O ?? 'build');
const results = path.join(build, 'results/report');
const TOOL = path.join(build, 'bin/uncadapt');

/** @type {import('playwright-core').Browser} */
let browser;

before(async () => {
	fs.rmSync(results, { recursive: true, force: true });
	fs.mkdirSync(results, { recursive: true });
	browser = await chromium.launch({
		executablePath: execSync('command -v chromium').toString().trim(),
	});
});
after(() => browser.close());

/** @param {string} name @param {...(string | number)} words @returns {string} its path */
function record(name, ...words) {
	const file = path.join(results, `${name}.unc`);

	execFileSync(path.join(build, 'selftests/report/make-recording'), words.map(String), {
		stdio: ['ignore', fs.openSync(file, 'w'), 'inherit'],
	});
	return file;
}

/**
 * Fails the test if the page throws, logs an error, or asks for anything but itself.
 * @param {import('node:test').TestContext} t
 * @param {string} name
 * @param {string[]} words for "uncadapt report"
 */
async function open(t, name, words) {
	const file = path.join(results, `${name}.html`);
	const page = await browser.newPage({ viewport: { width: 1400, height: 1500 }, offline: true });
	const url = pathToFileURL(file).href;
	/** @type {string[]} */
	const faults = [];
	const converting = performance.now();

	execFileSync(TOOL, ['report', '--html', '-o', file, ...words], { stdio: 'pipe' });
	page.on('pageerror', error => faults.push(error.message));
	page.on('console', message => message.type() === 'error' && faults.push(message.text()));
	page.on('request', request => request.url() !== url && faults.push(request.url()));
	t.after(async () => {
		await page.screenshot({ path: path.join(results, `${name}.png`) });
		await page.close();
		assert.deepEqual(faults, []);
	});

	const opening = performance.now();

	await page.goto(url);
	await page.waitForSelector('td');
	await page.evaluate(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))));
	const seconds = (performance.now() - opening) / 1000;

	t.diagnostic(
		`${(fs.statSync(file).size / 1e6).toFixed(1)} MB, written in ` +
			`${((opening - converting) / 1000).toFixed(2)} s, drawn in ${seconds.toFixed(2)} s`,
	);
	return { page, seconds };
}

/** @typedef {import('playwright-core').Page} Page */

/** @param {Page} page @param {string} title */
function panel(page, title) {
	return page.locator('section').filter({ has: page.locator('h3', { hasText: title }) });
}

/** @param {Page} page @param {string} title @param {string} label @returns {Promise<string[]>} */
async function row(page, title, label) {
	const rows = await panel(page, title)
		.locator('tr')
		.evaluateAll(all => all.map(line => [...line.children].map(cell => cell.textContent)));

	return rows.find(cells => cells[0] === label)?.slice(1) ?? [];
}

/** @param {Page} page @param {number} from @param {number} to */
async function choose(page, from, to) {
	for (const [id, time] of [
		['#to', to],
		['#from', from],
	]) {
		await page.fill(id, String(time));
		await page.press(id, 'Enter');
	}
}

/**
 * How high the first or second line's colour reaches in a part of a chart, from 0 to 1.
 * @param {Page} page @param {string} title @param {'blue' | 'orange'} hue
 * @param {number} from @param {number} to as parts of the width
 */
function reach(page, title, hue, from, to) {
	return panel(page, title)
		.locator('.u-wrap')
		.first()
		.evaluate(
			(wrap, [sign, left, right]) => {
				const { offsetLeft, offsetTop, offsetWidth, offsetHeight } =
					wrap.querySelector('.u-over');
				const { data, width } = wrap
					.querySelector('canvas')
					.getContext('2d')
					.getImageData(
						offsetLeft + left * offsetWidth,
						offsetTop,
						(right - left) * offsetWidth,
						offsetHeight,
					);

				for (let i = 0; i < data.length; i += 4)
					if (data[i + 3] > 50 && sign * (data[i + 2] - data[i]) > 80)
						return 1 - Math.floor(i / 4 / width) / offsetHeight;
				return 0;
			},
			[hue === 'blue' ? 1 : -1, from, to],
		);
}

test('totals follow the span, and all charts zoom together', async t => {
	const { page } = await open(t, 'small', [record('small', 'n1', 18e8, 10000, 1000, 4, 'solve')]);

	assert.deepEqual(await row(page, 'power.package', 'node0'), [
		'150 W',
		'100 W',
		'200 W',
		'1.5 kJ',
	]);
	assert.equal((await row(page, 'freq.busy', 'all'))[0], '2.818 GHz');
	assert.equal((await row(page, 'core.cycles', 'all'))[3], '3 M');
	assert.deepEqual(await page.locator('h2').allTextContents(), [
		'Packages',
		'CPUs',
		'Regions',
		'Software counters',
	]);

	const box = await panel(page, 'mem.read').locator('.u-over').boundingBox();

	await panel(page, 'power.package').locator('.u-over').click();
	await page.mouse.move(box.x + box.width * 0.1, box.y + 20);
	await page.mouse.down();
	await page.mouse.move(box.x + box.width * 0.2, box.y + 20, { steps: 4 });
	await page.mouse.up();
	for (const [id, time] of [
		['#from', 1],
		['#to', 2],
	])
		assert.ok(
			Math.abs((await page.inputValue(id)) - time) < 0.025,
			`${id} is ${await page.inputValue(id)}`,
		);
	assert.ok((await reach(page, 'power.package', 'orange', 0.22, 0.28)) > 0.9);

	await choose(page, 2, 4);
	assert.equal((await row(page, 'power.package', 'all'))[3], '600 J');
	assert.deepEqual((await row(page, 'Time inside', 'solve')).slice(0, 3), ['1', '1 s', '400 J']);
	assert.equal((await row(page, 'sw:solve', 'pid42'))[3], '1 k');
	await page.click('#later');
	assert.equal(await page.inputValue('#from'), '3');
	await panel(page, 'mem.read').locator('.u-over').dblclick();
	assert.equal(await page.inputValue('#to'), '10');
});

test('a gap has no line, and marks the total', async t => {
	const { page } = await open(t, 'gap', [
		record('gap', 'n1', 18e8, 10000, 1000, 2),
		'-d',
		'node1',
	]);

	assert.equal(await reach(page, 'power.package', 'blue', 0.605, 0.695), 0);
	assert.ok((await reach(page, 'power.package', 'blue', 0.705, 0.71)) > 0.9);
	assert.equal((await row(page, 'power.package', 'node1'))[3], '1.4 kJ*');
	await choose(page, 6.2, 6.8);
	assert.deepEqual(await row(page, 'power.package', 'node1'), ['–', '–', '–', '–']);
});

for (const [name, cpus, ticks] of [
	['long', 2, 1_000_000],
	['wide', 256, 20_000],
]) {
	test(`10 million samples on ${cpus} CPUs open in under 3 s, with their spike`, async t => {
		const { page, seconds } = await open(t, name, [
			record(name, 'n1', 18e8, 1000, ticks, cpus),
		]);

		assert.ok(seconds < 3, `${seconds} s`);
		assert.equal((await row(page, 'mem.read', 'node0'))[2], '90 GB/s');
		assert.ok((await reach(page, 'mem.read', 'blue', 0.32, 0.35)) > 0.9);
		assert.ok((await reach(page, 'mem.read', 'blue', 0.36, 1)) < 0.2);
		assert.equal((await row(page, 'power.package', 'node0'))[3], `${(ticks * 0.15) / 1000} kJ`);
	});
}

test('hosts share a timeline, and names stay text', async t => {
	const name = '</script><!--<script><img src=x onerror="document.title=1">&amp;';
	const { page } = await open(t, 'hosts', [
		record('first', '<b>n1', 18e8, 10000, 1000, 8, name),
		record('second', 'n2', 18e8 + 10, 10000, 1000, 8),
	]);

	assert.equal(await page.textContent('h1'), '<b>n1, n2');
	assert.equal((await row(page, 'Time inside', name))[0], '5');
	assert.equal(await page.locator('img, b').count(), 0);
	assert.equal((await row(page, 'power.package', 'all'))[3], '5.8 kJ*');
	await page.screenshot({ path: path.join(results, 'all-hosts.png') });
	await page.fill('#filter', 'N2');
	await page.waitForSelector('td');
	assert.equal(await reach(page, 'power.package', 'blue', 0, 0.49), 0);
	assert.ok((await reach(page, 'power.package', 'orange', 0.5, 1)) > 0.9);
});

test('a build without the libraries says what is missing', () => {
	const bare = path.join(build, 'bare');

	execFileSync('make', [
		'-s',
		`O=${bare}`,
		'CFLAGS=-O0',
		'WITH_UPLOT=no',
		'WITH_OTF2=no',
		`${bare}/bin/uncadapt`,
	]);
	for (const [option, library] of [
		['--html', /without uPlot/],
		['--otf2', /without libotf2/],
	])
		assert.throws(
			() => execFileSync(`${bare}/bin/uncadapt`, ['report', 'x', option], { stdio: 'pipe' }),
			error => error.status === 1 && library.test(error.stderr),
		);
});
