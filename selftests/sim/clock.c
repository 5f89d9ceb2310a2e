// SPDX-License-Identifier: GPL-2.0-only
/* The lock, the clock, and counts that grow with it. */
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/spinlock.h>

#include "sim.h"

#define TWO_RAPL_PERIODS (2 * NSEC_PER_SEC / 1024)
#define RATE_SCALE	 (SIM_ONE * NSEC_PER_SEC)

static DEFINE_RAW_SPINLOCK(lock);
static u64 now;

unsigned long sim_lock(void)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	/* Only the fast clock may be read during suspend, and it can step back a little. */
	now = max(now, ktime_get_mono_fast_ns());
	return flags;
}

void sim_unlock(unsigned long flags)
{
	raw_spin_unlock_irqrestore(&lock, flags);
}

/* Not ndelay(), whose pause instruction would give the turn to another emulated CPU. */
void sim_spin(u64 ns)
{
	const u64 end = ns ? ktime_get_mono_fast_ns() + ns : 0;

	while (ns && ktime_get_mono_fast_ns() < end)
		;
}

static void advance(struct sim_tally *tally)
{
	const u64 until = tally->coarse ? now * 2 / TWO_RAPL_PERIODS * TWO_RAPL_PERIODS / 2 : now;
	const u64 elapsed = until - min(until, tally->since);
	const u64 whole = mul_u64_u64_div_u64(tally->rate, elapsed, RATE_SCALE);

	/* Both products overflow, but their difference is small. */
	tally->remainder += tally->rate * elapsed - whole * RATE_SCALE;
	tally->count += whole + tally->remainder / RATE_SCALE;
	tally->remainder %= RATE_SCALE;
	tally->since = until;
}

u64 sim_tally_read(const struct sim_tally *tally)
{
	struct sim_tally copy = *tally;

	advance(&copy);
	return copy.count;
}

void sim_tally_set_rate(struct sim_tally *tally, u64 rate)
{
	advance(tally);
	tally->rate = rate;
}
