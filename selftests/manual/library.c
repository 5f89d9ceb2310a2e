// SPDX-License-Identifier: BSD-3-Clause
/* The program around the blocks of Documentation/library.md. */
#include <assert.h>
#include <math.h>
#include <uncadapt.h>

static struct uncadapt_error error;
static bool running = true;
static int stored, solved, discarded;

static void store(const struct uncadapt_value *values, int count)
{
	for (int i = 0; i < count; i++)
		stored += isfinite(values[i].value) && values[i].value > 0;
	running = stored < 20;
}

static void solve(void)
{
	solved++;
}

static void discard_timing(void)
{
	discarded++;
}

int main(void)
{
	const uint64_t period_ns = 100'000'000;
	struct uncadapt_value values[64];
	int n;

#include "library-1.inc"
#include "library-2.inc"
	assert(stored >= 20 && lease && solved == 1 && !discarded);
}
