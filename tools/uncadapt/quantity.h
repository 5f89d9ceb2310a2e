/* SPDX-License-Identifier: BSD-3-Clause */
/* Numbers for people: a few digits and a scaled unit. */
#ifndef TOOL_QUANTITY_H
#define TOOL_QUANTITY_H

#include <uncadapt.h>

struct quantity {
	char number[32];
	char unit[32]; /* as it follows the number: " GB/s", " W*" or "" */
};

struct quantity quantity_scaled(double value, const char *unit);
struct quantity quantity_duration(uint64_t ns);
struct quantity quantity_grouped(uint64_t count);
/* A word if @value is invalid, and marked with a star if it is partial. */
struct quantity quantity_of(const struct uncadapt_event *event, const struct uncadapt_value *value);
/* For a software counter, which has a sign and any unit. */
struct quantity quantity_of_software(const struct uncadapt_event *event,
				     const struct uncadapt_value *value);

/* Whether the event adds up over a run: an amount, or a rate of joules or bytes. */
bool event_accumulates(const struct uncadapt_event *event);
/* What such an event's @total comes to. */
struct quantity quantity_accumulated(const struct uncadapt_event *event,
				     const struct uncadapt_value *total);

#endif
