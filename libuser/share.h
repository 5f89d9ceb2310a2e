/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SHARE_H
#define UNCADAPT_SHARE_H

#include "uncadapt.h"

/* What an event that adds up has come to, over all its devices. */
struct meter {
	uint32_t event;
	double amount;
	uint64_t read_ns;
	uint64_t unread_ns;
};

/* The part of a meter's amount that fell into a region. */
struct share {
	const struct meter *meter;
	struct meter before; /* at the region's last reading */
	double amount;
	uint64_t read_ns;
	uint64_t unread_ns;
};

void meter_advance(struct meter *meter, const struct uncadapt_session *session, uint64_t step_ns);
double share_add(struct share *share, uint64_t inside_ns, bool is_timely);
double share_total(const struct share *share);

#endif
