// SPDX-License-Identifier: BSD-3-Clause
/* The program around the block of Documentation/software-counters.md, and that page's ./solver. */
#include <uncadapt.h>
#include <unistd.h>

static int swept;

static bool converged(void)
{
	return swept == 20;
}

static void sweep(void)
{
	usleep(10'000);
	swept++;
}

int main(void)
{
#include "software-counters-1.inc"
}
