// SPDX-License-Identifier: BSD-3-Clause
/* A command's time from start to exit and its peak memory, each the least of some runs. */
#include <err.h>
#include <sys/personality.h>
#include <sys/resource.h>

#include "counters.h"

/* Its output is thrown away, and its messages go to ours. */
static struct rusage run(char **argv)
{
	const pid_t child = fork();
	struct rusage usage;
	int status;

	if (!child) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(argv[0], argv);
		err(127, "%s", argv[0]);
	}
	ktap_require(child > 0 && wait4(child, &status, 0, &usage) == child);
	if (status)
		errx(EXIT_FAILURE, "%s failed", argv[0]);
	return usage;
}

int main(int argc, char **argv)
{
	uint64_t least_ns = UINT64_MAX;
	long least_kib = INT32_MAX;

	if (argc < 3 || atoi(argv[1]) < 1)
		errx(2, "usage: run-cost RUNS COMMAND...");
	/* Where a library lands decides how many of its pages a fault brings in. */
	personality(ADDR_NO_RANDOMIZE);

	for (int runs = atoi(argv[1]); runs; runs--) {
		const uint64_t start = now_ns();
		const long kib = run(argv + 2).ru_maxrss;
		const uint64_t ns = now_ns() - start;

		least_ns = ns < least_ns ? ns : least_ns;
		least_kib = kib < least_kib ? kib : least_kib;
	}
	printf("time %lu\nmemory %ld\n", least_ns, least_kib);
	return 0;
}
