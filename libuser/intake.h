/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_INTAKE_H
#define UNCADAPT_INTAKE_H

#include "uncadapt.h"

/* A recorder's side of meeting its command's processes. */
struct intake;

int intake_open(struct uncadapt_session *session, const char *counters,
		struct uncadapt_error *error);
void intake_serve(struct intake *intake);
void intake_stop(struct intake *intake);
void intake_free(struct intake *intake);

#endif
