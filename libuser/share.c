// SPDX-License-Identifier: BSD-3-Clause
/* A region gets of each interval's joules and bytes as much as it had of its time. */
#include <math.h>

#include "session.h"
#include "share.h"
#include "stepper.h"

/* So much of a region's time may lack readings, and then counts like the rest. */
#define UNREAD_PERCENT 1
/* Or this much: a run's power is not known before its counter has stepped twice. */
#define UNREAD_NS (3 * ENERGY_STEP_NS)

static bool is_paused(const struct uncadapt_session *session, const struct series *series)
{
	for (uint32_t i = 0; i < series->term_count; i++)
		if (session->pauses[series->terms[i].stream].since_ns)
			return true;
	return false;
}

/* For each nanosecond. Power has no value for a first interval of under 8 ms, but has a total. */
static double rate_of(const struct meter *meter, const struct uncadapt_session *session,
		      uint32_t series)
{
	struct latest latest = decoder_latest(&session->decoder, series);
	struct uncadapt_value total;

	if (!latest.interval_ns || is_paused(session, &session->layout.series[series]))
		return NAN;
	if (uncadapt_event(session, meter->event)->kind != UNCADAPT_RATE)
		return latest.value / (double)latest.interval_ns;
	if (isnan(latest.value) && !meter->read_ns &&
	    !uncadapt_series_total(session, series, &total) && total.flags == UNCADAPT_VALID)
		latest.value = total.value;
	return latest.value / 1e9;
}

/* A device that has missed this tick goes on at its last rate. */
void meter_advance(struct meter *meter, const struct uncadapt_session *session, uint64_t step_ns)
{
	const struct uncadapt_event *event = &session->layout.events[meter->event].public;
	double rate = 0;

	for (uint32_t i = event->first_series; i < event->first_series + event->series_count; i++)
		if (!session->layout.series[i].public.is_duplicate)
			rate += rate_of(meter, session, i);
	if (isnan(rate)) {
		meter->unread_ns += step_ns;
	} else {
		meter->read_ns += step_ns;
		meter->amount += rate * (double)step_ns;
	}
}

/* Returns what that time brought, or NaN. Unless @is_timely, it was before the meter's. */
double share_add(struct share *share, uint64_t inside_ns, bool is_timely)
{
	const struct meter *meter = share->meter, before = share->before;
	double amount;

	share->before = *meter;
	if (!is_timely || meter->unread_ns != before.unread_ns ||
	    meter->read_ns == before.read_ns) {
		share->unread_ns += inside_ns;
		return NAN;
	}
	amount = (meter->amount - before.amount) * (double)inside_ns /
		 (double)(meter->read_ns - before.read_ns);
	share->read_ns += inside_ns;
	share->amount += amount;
	return amount;
}

double share_total(const struct share *share)
{
	const double read_ns = (double)share->read_ns, unread_ns = (double)share->unread_ns;

	if (unread_ns > UNREAD_NS && unread_ns > read_ns * UNREAD_PERCENT / 100)
		return NAN;
	return share->unread_ns ? share->amount * (read_ns + unread_ns) / read_ns : share->amount;
}
