// SPDX-License-Identifier: BSD-3-Clause
#include "printer.h"

int printer_drain(struct printer *printer, struct uncadapt_session *session,
		  struct uncadapt_error *error)
{
	struct uncadapt_value values[512];
	int count = uncadapt_drain(session, values, ARRAY_SIZE(values), error);

	if (printer && count >= 0)
		printer->values(printer, values, count);
	return count;
}

uint64_t run_duration_ns(const struct uncadapt_info *info)
{
	const uint64_t first_ns = info->start_ns + info->skipped_ns;

	return info->end_ns > first_ns ? info->end_ns - first_ns : 0;
}
