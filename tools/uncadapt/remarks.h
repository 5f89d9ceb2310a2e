/* SPDX-License-Identifier: BSD-3-Clause */
/* What the user should know about a session's values, on standard error. */
#ifndef TOOL_REMARKS_H
#define TOOL_REMARKS_H

#include <uncadapt.h>

struct remarks {
	const struct uncadapt_session *session;
	uint32_t notices_printed;
};

/* The library's notices that are new since the last call. */
void remarks_print_notices(struct remarks *remarks);
/* The same, and the ticks that were lost or throttled. */
void remarks_print_last(struct remarks *remarks);

#endif
