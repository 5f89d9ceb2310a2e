// SPDX-License-Identifier: BSD-3-Clause
/* The program around the block of Documentation/regions.md. */
#include <assert.h>
#include <math.h>
#include <uncadapt.h>
#include <unistd.h>

static void solve(void)
{
	sleep(1);
}

int main(void)
{
#include "regions-1.inc"
	/* The simulator's default, on two packages. */
	assert(fabs(bandwidth.value / 30e9 - 1) < 0.01);
}
