/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_TERMS_H
#define UNCADAPT_TERMS_H

#include "source.h"

/* Turns terms into @event's config words on one PMU, and gives @source a scale, unit and label. */
struct encoder {
	struct machine *machine;
	struct source *source;
	const char *pmu;
	struct uad_channel event;
	struct uncadapt_error *error;
};

int terms_encode(struct encoder *encoder, const char *terms);

#endif
