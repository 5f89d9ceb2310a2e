// SPDX-License-Identifier: BSD-3-Clause
/*
 * Dividing an energy counter's growth by the sampling period gives zeros and
 * spikes. Its steps are nearly regular, though: so predict when the last one
 * was, correct that by what the samples show, and divide by the time between
 * steps.
 */
#include <math.h>

#include "stepper.h"

/* Fewer counts than this would show the counter's resolution as noise. */
#define MIN_COUNTS	64
#define MAX_PATIENCE_NS (50 * NS_PER_MS)
/* A correction can be a whole sampling period, so it is spread over this many spans. */
#define SPREAD 8

/* One step more or less, which nothing shows at first, would be a spike in a shorter span. */
#define MIN_BLIND_STEPS 8

void stepper_start(struct stepper *stepper, uint64_t now_ns)
{
	*stepper = (struct stepper){ .since_ns = now_ns, .patience_ns = MAX_PATIENCE_NS };
}

static double clamp(double value, double low, double high)
{
	return fmin(fmax(value, low), high);
}

/* The last step was at most @window_ns ago. */
static double follow(struct stepper *stepper, double counts, double elapsed_ns, double window_ns)
{
	const double to_now = stepper->lag_ns + elapsed_ns;
	/* Where the samples allow two numbers of steps, believe the one that keeps the power. */
	const double steps = fmax(
		1, round(clamp(counts / stepper->counts_per_step,
			       (to_now - window_ns) / ENERGY_STEP_NS, to_now / ENERGY_STEP_NS)));
	const double predicted_lag = to_now - steps * ENERGY_STEP_NS;
	double paid;

	stepper->lag_ns = clamp(predicted_lag, 0, window_ns);
	stepper->owed_ns += predicted_lag - stepper->lag_ns;
	paid = fmax(stepper->owed_ns / SPREAD, -ENERGY_STEP_NS / 2);
	stepper->owed_ns -= paid;
	return steps * ENERGY_STEP_NS + paid;
}

/*
 * @counts is the growth since the last span, and @moved whether any of it came
 * after the sample at @previous_ns. Returns the nanoseconds that it took, or 0
 * if it is too early to say.
 */
double stepper_span(struct stepper *stepper, uint64_t counts, bool moved, uint64_t previous_ns,
		    uint64_t now_ns)
{
	const uint64_t elapsed_ns = now_ns - stepper->since_ns;
	const double window_ns =
		moved ? fmin((double)(now_ns - previous_ns), ENERGY_STEP_NS) : ENERGY_STEP_NS;
	/* An earlier step would have shown, so where the window allows two numbers, it is the lower. */
	const bool was_still = !stepper->has_moved && previous_ns != stepper->since_ns;
	double span_ns;

	stepper->has_moved |= moved;
	if (!(moved && counts >= MIN_COUNTS) && elapsed_ns < stepper->patience_ns)
		return 0;
	if (counts && !stepper->counts_per_step && previous_ns == stepper->since_ns &&
	    window_ns == ENERGY_STEP_NS && (double)elapsed_ns < MIN_BLIND_STEPS * ENERGY_STEP_NS)
		return 0;

	if (counts && stepper->counts_per_step) {
		span_ns = follow(stepper, (double)counts, (double)elapsed_ns, window_ns);
	} else {
		const double step_ns = (double)elapsed_ns - (was_still ? window_ns : window_ns / 2);

		span_ns = ENERGY_STEP_NS * fmax(1, ceil(step_ns / ENERGY_STEP_NS));
		stepper->lag_ns = window_ns / 2;
		stepper->owed_ns = 0;
	}

	stepper->since_ns = now_ns;
	stepper->has_moved = false;
	stepper->counts_per_step = (double)counts * ENERGY_STEP_NS / span_ns;
	/* Twice as long as the next span should take: after that, the load has dropped. */
	stepper->patience_ns =
		counts ? (uint64_t)fmin(2 * ENERGY_STEP_NS *
						(1 + MIN_COUNTS / stepper->counts_per_step),
					MAX_PATIENCE_NS) :
			 0;
	return span_ns;
}
