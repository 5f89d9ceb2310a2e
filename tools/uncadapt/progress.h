/* SPDX-License-Identifier: BSD-3-Clause */
/* A line on the terminal that says how much of the recordings has been read. */
#ifndef TOOL_PROGRESS_H
#define TOOL_PROGRESS_H

#include "timeline.h"

/* Shows nothing unless standard error is a terminal, nor in the first half second. */
void progress_start(const struct timeline *timeline);
/* Erases the line. */
void progress_stop(void);

#endif
