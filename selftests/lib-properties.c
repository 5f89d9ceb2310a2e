// SPDX-License-Identifier: BSD-3-Clause
/*
 * Seeded properties of the library's arithmetic, which needs no module.
 * machines: host
 */
#include "ktap.h"

/* The library exports only its public names. */
#include "arena.c"
#include "codec.c"
#include "stepper.c"

#define SEED 20270104

static uint64_t random_bits(void)
{
	const uint64_t bits = (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();

	return bits >> lrand48() % 64;
}

static void change(struct uad_record *record, const struct stream_layout *stream)
{
	const bool odd = !(lrand48() % 8);

	record->tick += odd ? random_bits() - random_bits() : 1;
	record->time_ns += random_bits();
	record->flags = odd ? random_bits() : 0;
	record->gaps[lrand48() % 2] += !(lrand48() % 16);
	record->data[lrand48() % valid_words(stream)] ^= lrand48() % 16 ? 0 : random_bits();
	for (uint32_t i = 0; i < stream->column_count; i++)
		record->data[valid_words(stream) + i] += random_bits() - random_bits();
}

static bool survives_storing(uint32_t columns)
{
	struct stream_layout stream = { .column_count = columns };
	struct layout layout = { .streams = &stream, .stream_count = 1 };
	struct history *writer = histories_new(&layout), *reader = histories_new(&layout);
	struct uad_record *record = arena_array(&layout.arena, 1, record_size(&stream));
	uint8_t *buffer = arena_array(&layout.arena, 2, record_max_size(writer));
	struct history *cut = histories_new(&layout);
	bool right = true;

	for (int i = 0; i < 500 && right; i++) {
		const uint8_t *in = buffer, *end, *cut_in;
		uint64_t tag;

		change(record, &stream);
		end = record_encode(buffer, writer, 5 << TAG_BITS, record);
		right = (size_t)(end - buffer) <= record_max_size(writer) &&
			varint_decode(&in, end, &tag) && tag >> TAG_BITS == 5;
		cut_in = in;
		right = right && !record_decode(&cut_in, in + lrand48() % (end - in), cut, tag) &&
			record_decode(&in, end, reader, tag) && in == end &&
			!memcmp(reader->record, record, record_size(&stream));
	}
	arena_free(&layout.arena);
	return right;
}

struct meter {
	double step_ns;
	double counts_per_step;
	double period_ns;
};

/* The largest error in percent after @settle_ns, with samples that are late and now and then missed. */
static double worst_error(const struct meter *meter, double settle_ns, double *mean_error)
{
	const double phase = drand48() * meter->step_ns,
		     rate = meter->counts_per_step / meter->step_ns;
	uint64_t previous_ns = 0, previous = 0, base = 0;
	double worst = 0, spans_ns = 0;
	struct stepper stepper;

	stepper_start(&stepper, 0);
	for (int tick = 1; tick * meter->period_ns < 2e9; tick += 1 + !(lrand48() % 20)) {
		const uint64_t now = tick * meter->period_ns + drand48() * 5000;
		const uint64_t count =
			floor((now + phase) / meter->step_ns) * meter->counts_per_step;
		const double span =
			stepper_span(&stepper, count - base, count != previous, previous_ns, now);

		if (span && now > settle_ns)
			worst = fmax(worst, fabs((count - base) / span / rate - 1));
		spans_ns += span;
		base = span ? count : base;
		previous = count;
		previous_ns = now;
	}
	*mean_error = 100 * fabs(base / spans_ns / rate - 1);
	return 100 * worst;
}

static void test_steady(const char *name, struct meter meter, double settle_ns, double percent)
{
	double worst = 0, worst_mean = 0, mean;

	for (int run = 0; run < 20; run++) {
		worst = fmax(worst, worst_error(&meter, settle_ns, &mean));
		worst_mean = fmax(worst_mean, mean);
	}
	ktap_note("worst %.2f %%, mean %.2f %%", worst, worst_mean);
	ktap_ok(worst < percent && worst_mean < 0.2, "%s reads steady to %g %%, and unbiased", name,
		percent);
}

static void test_first_step(void)
{
	int wrong = 0;

	for (uint64_t step_at = 1000; step_at < ENERGY_STEP_NS; step_at += 5000) {
		for (uint64_t first_at = 1000; first_at < 100000; first_at += 5000) {
			struct stepper stepper;
			double span = 0;

			stepper_start(&stepper, 0);
			for (uint64_t now = first_at, before = 0; !span;
			     before = now, now += 100000)
				span = stepper_span(&stepper, now < step_at ? 0 : 1600,
						    now >= step_at, before, now);
			wrong += span != ENERGY_STEP_NS;
		}
	}
	ktap_equal(wrong, 0, "the first step counts as one, wherever it falls among the samples");
}

static void test_load_stops(void)
{
	struct stepper stepper;
	uint64_t now = 0;

	stepper_start(&stepper, 0);
	for (int i = 0; i < 10; i++, now += NS_PER_MS)
		stepper_span(&stepper, 1600, true, now, now + NS_PER_MS);
	while (!stepper_span(&stepper, 0, false, now, now + 100000))
		now += 100000;
	ktap_ok(now < 13 * NS_PER_MS, "power is held for at most 3 ms after the counter stops");
}

static void test_periods(void)
{
	static const struct {
		const char *text;
		uint64_t ns;
	} cases[] = {
		{ "50us", 50000 },
		{ "1.001s", 1001000000 },
		{ " 10 MS", 10000000 },
		{ ".5ms", 500000 },
		{ "0" },
		{ "0ms" },
		{ "10" },
		{ "-1s" },
		{ "1e3ms" },
		{ "1,5s" },
		{ "s" },
		{ "" },
		{ "86401s" },
		{ "99999999999999999999s" },
		{ "0.1ns" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t ns = 0;
		const int err = uncadapt_parse_period(cases[i].text, &ns, NULL);

		ktap_ok(!err == !!cases[i].ns && ns == cases[i].ns, "period '%s'", cases[i].text);
	}
}

static void test_name_lengths(void)
{
	ktap_equal(uncadapt_name_length("ipc,aperf"), 3, "a comma ends a name");
	ktap_equal(uncadapt_name_length("cpu/event=1,umask=2/,ipc"), 20, "but not in slashes");
	ktap_equal(uncadapt_name_length("imc[0,4]::X,ipc"), 11, "or in brackets");
}

int main(void)
{
	static const uint32_t widths[] = { 1, 8, 64, 65, 512 };

	ktap_note("seed %d", SEED);
	srand48(SEED);
	for (size_t i = 0; i < ARRAY_SIZE(widths); i++)
		ktap_ok(survives_storing(widths[i]),
			"records of %u columns come back whole, or not at all", widths[i]);

	test_steady("1024 steps a second at 100 us", (struct meter){ ENERGY_STEP_NS, 1600, 1e5 }, 0,
		    2);
	test_steady("1000 steps a second at 100 us", (struct meter){ 1e6, 1600, 1e5 }, 0, 3);
	test_steady("1000 steps a second at 70 us", (struct meter){ 1e6, 1600, 7e4 }, 0, 3);
	test_steady("a period of 1 ms", (struct meter){ ENERGY_STEP_NS, 1600, 1e6 }, 1e8, 2);
	test_steady("a period of 10 ms", (struct meter){ ENERGY_STEP_NS, 1600, 1e7 }, 1e8, 2);
	test_steady("a counter in whole joules", (struct meter){ ENERGY_STEP_NS, 0.4, 1e5 }, 0, 10);
	test_first_step();
	test_load_stops();
	test_periods();
	test_name_lengths();
	return ktap_done();
}
