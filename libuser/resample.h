/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_RESAMPLE_H
#define UNCADAPT_RESAMPLE_H

#include "uncadapt.h"

struct resampler;

/* As uncadapt_drain(). */
int resampler_drain(struct resampler *resampler, struct uncadapt_value *values, int capacity,
		    struct uncadapt_error *error);
void resampler_free(struct resampler *resampler);

#endif
