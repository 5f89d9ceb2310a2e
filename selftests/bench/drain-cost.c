// SPDX-License-Identifier: BSD-3-Clause
/* What it costs for each value to empty rings that have filled: by draining, or into a file. */
#include <err.h>

#include "counters.h"

#define PERIOD_NS (MS / 10)

int main(int argc, char **argv)
{
	const char *recording = argc == 3 ? argv[2] : NULL;
	struct uncadapt_session *session;
	const struct uncadapt_info *info;
	struct uncadapt_error error;
	uint64_t start, elapsed, values;

	if (argc != 2 && !recording)
		errx(2, "usage: drain-cost EVENTS [RECORDING]");
	session = uncadapt_open(argv[1], "cpu0", PERIOD_NS, NULL, &error);
	require_library(session, &error);
	if (recording)
		require_library(!uncadapt_record(session, creat(recording, 0600), &error), &error);
	require_library(!uncadapt_start(session, &error), &error);
	/* As long as a recorder waits between two saves. */
	sleep_ns(250 * MS);
	require_library(!uncadapt_stop(session, &error), &error);

	start = now_ns();
	if (recording)
		require_library(!uncadapt_save(session, &error), &error);
	else
		drain_all(session);
	elapsed = now_ns() - start;

	info = uncadapt_info(session);
	ktap_require(info->finished && info->delivered && !info->lost && !info->missed);
	values = (info->end_ns - info->start_ns) / PERIOD_NS * info->series_count;
	printf("cost %f\n", (double)elapsed / (double)values);
	uncadapt_close(session);
	return 0;
}
