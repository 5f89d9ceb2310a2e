// SPDX-License-Identifier: BSD-3-Clause
/* Prints the FLOP/s and memory bandwidth of multiplying two matrices of order argv[1]. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <uncadapt.h>

int main(int argc, char **argv)
{
	const size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
	double *a = calloc(3 * n * n, sizeof(*a)), *b = a + n * n, *c = b + n * n;
	struct uncadapt_error error = { .message = "out of memory" };
	struct uncadapt_session *mon = uncadapt_open_monitor("flops.dp,mem.total", NULL, &error);
	struct uncadapt_snapshot *before = mon ? uncadapt_snapshot_new(mon, &error) : NULL;
	struct uncadapt_snapshot *after = mon ? uncadapt_snapshot_new(mon, &error) : NULL;
	struct uncadapt_value flops, bytes;

	if (!a || !before || !after)
		errx(1, "%s", error.message);
	for (size_t i = 0; i < 2 * n * n; i++)
		a[i] = 1;
	if (uncadapt_snapshot_now(before, &error))
		errx(1, "%s", error.message);
	for (size_t i = 0; i < n; i++)
		for (size_t k = 0; k < n; k++)
			for (size_t j = 0; j < n; j++)
				c[i * n + j] += a[i * n + k] * b[k * n + j];
	if (uncadapt_snapshot_now(after, &error))
		errx(1, "%s", error.message);

	uncadapt_event_between(before, after, 0, &flops);
	uncadapt_event_between(before, after, 1, &bytes);
	printf("%.3f GFLOP/s, %.3f GB/s, c11 = %g\n", flops.value / 1e9, bytes.value / 1e9, c[0]);
	uncadapt_snapshot_free(before);
	uncadapt_snapshot_free(after);
	uncadapt_close(mon);
	free(a);
}
