/* SPDX-License-Identifier: BSD-3-Clause */
/* A session's events as metrics in Prometheus's text format. */
#ifndef TOOL_EXPOSITION_H
#define TOOL_EXPOSITION_H

#include "output.h"
#include "tally.h"

struct exposition;

/* Names the metrics. Says why if it returns NULL. */
struct exposition *exposition_new(const struct uncadapt_session *session);
/* Accepts NULL. */
void exposition_free(struct exposition *exposition);
void exposition_write(const struct exposition *exposition, const struct tally *tally,
		      struct output *output);

#endif
