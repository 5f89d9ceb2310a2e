// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>

#include "tally.h"
#include "util.h"

#define BATCH 256

/* A series is live for this long after a sample: a timer can be late, and a floor skips ticks. */
#define LIVE_PERIODS  3
#define LIVE_SLACK_NS (500 * NS_PER_MS)

struct account {
	long double total;
	long double last; /* the newest sample, or NaN */
	uint64_t last_ns;
	double peak;
	uint64_t peak_interval; /* which one @peak belongs to */
};

struct tally {
	struct uncadapt_session *session;
	struct uncadapt_snapshot *begin; /* of the interval that ended last */
	struct uncadapt_snapshot *end;
	uint64_t interval; /* counts from 1 */
	uint64_t now_ns;
	struct account accounts[]; /* by series */
};

struct tally *tally_new(struct uncadapt_session *session)
{
	const uint32_t count = uncadapt_info(session)->series_count;
	struct tally *tally = xcalloc(1, sizeof(*tally) + count * sizeof(struct account));
	struct uncadapt_error error;

	tally->session = session;
	tally->interval = 1;
	tally->begin = uncadapt_snapshot_new(session, &error);
	tally->end = uncadapt_snapshot_new(session, &error);
	if (!tally->begin || !tally->end) {
		say("%s", error.message);
		tally_free(tally);
		return NULL;
	}
	uncadapt_snapshot_latest(tally->end);
	for (uint32_t i = 0; i < count; i++)
		tally->accounts[i] = (struct account){ .last = NAN, .peak = NAN };
	return tally;
}

void tally_free(struct tally *tally)
{
	if (!tally)
		return;
	uncadapt_snapshot_free(tally->begin);
	uncadapt_snapshot_free(tally->end);
	free(tally);
}

static const struct uncadapt_event *event_of(const struct tally *tally, uint32_t series)
{
	return uncadapt_event(tally->session, uncadapt_series(tally->session, series)->event);
}

static void add_sample(struct tally *tally, const struct uncadapt_value *value)
{
	const struct uncadapt_event *event = event_of(tally, value->series);
	struct account *account = &tally->accounts[value->series];
	double height = value->value;

	account->last_ns = value->time_ns;
	account->last = value->value;
	if (value->flags & UNCADAPT_VALID && event->is_integer)
		account->last = value->integer;
	if (value->flags & UNCADAPT_VALID && event->kind == UNCADAPT_AMOUNT) {
		account->total += account->last;
		height *= (double)NS_PER_S / (double)value->interval_ns;
	}

	/* A sample that a start or a pause cut short is noisier than the rest. */
	if (value->interval_ns < uncadapt_info(tally->session)->period_ns / 2)
		return;
	account->peak =
		account->peak_interval == tally->interval ? fmax(account->peak, height) : height;
	account->peak_interval = tally->interval;
}

int tally_drain(struct tally *tally)
{
	struct uncadapt_value values[BATCH];
	struct uncadapt_error error;
	int count;

	while ((count = uncadapt_drain(tally->session, values, BATCH, &error)) > 0) {
		for (int i = 0; i < count; i++)
			add_sample(tally, &values[i]);
	}
	return count ? fail("%s", error.message) : 0;
}

void tally_end_interval(struct tally *tally, uint64_t now_ns)
{
	struct uncadapt_snapshot *spare = tally->begin;
	struct uncadapt_value whole;

	tally->begin = tally->end;
	tally->end = spare;
	uncadapt_snapshot_latest(tally->end);
	tally->now_ns = now_ns;
	tally->interval++;

	/* Samples of power are smoothed, and only the library's total is exact. */
	for (uint32_t i = 0; !uncadapt_series_total(tally->session, i, &whole); i++) {
		struct account *account = &tally->accounts[i];

		/* Rounding must not take a total down, which would read as a restart. */
		if (event_of(tally, i)->kind == UNCADAPT_RATE)
			account->total = fmaxl(account->total,
					       whole.value * (double)whole.interval_ns / NS_PER_S);
	}
}

long double tally_figure(const struct tally *tally, uint32_t series, enum figure figure)
{
	const uint64_t period_ns = uncadapt_info(tally->session)->period_ns;
	const struct account *account = &tally->accounts[series];
	struct uncadapt_value mean;

	if (account->last_ns + LIVE_PERIODS * period_ns + LIVE_SLACK_NS < tally->now_ns)
		return NAN;
	if (figure == FIGURE_PEAK)
		return account->peak;
	if (figure == FIGURE_TOTAL)
		return isnan(account->last) ? NAN : account->total;

	uncadapt_series_between(tally->begin, tally->end, series, &mean);
	if (event_of(tally, series)->kind == UNCADAPT_LEVEL || !mean.interval_ns)
		return account->last;
	return mean.value;
}
