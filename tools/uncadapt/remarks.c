// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>

#include "remarks.h"
#include "util.h"

void remarks_print_notices(struct remarks *remarks)
{
	const char *notice;

	while ((notice = uncadapt_notice(remarks->session, remarks->notices_printed))) {
		say("%s", notice);
		remarks->notices_printed++;
	}
}

void remarks_print_last(struct remarks *remarks)
{
	const struct uncadapt_info *info = uncadapt_info(remarks->session);

	remarks_print_notices(remarks);
	if (info->lost)
		say("%" PRIu64
		    " ticks were lost to a full ring, which costs resolution but no counts; use a longer -I or a faster output",
		    info->lost);
	if (info->throttled)
		say("%" PRIu64
		    " ticks were throttled to spare a CPU, which costs resolution but no counts; use a longer -I or fewer events",
		    info->throttled);
}
