/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_TRACKS_H
#define UNCADAPT_TRACKS_H

#include "entry.h"

/* Turns entries into a session's software series and their values. */
struct tracks;

struct tracks *tracks_new(struct uncadapt_session *session);
uint32_t tracks_series_for(const struct tracks *tracks, enum track_kind kind);
int tracks_apply(struct tracks *tracks, const struct entry *entry);
int tracks_decode(struct tracks *tracks, struct uncadapt_value *values, int capacity);
void tracks_forget_totals(struct tracks *tracks);

/* @index counts from the first software series. NULL, or EINVAL, past the last. */
const struct uncadapt_event *tracks_event(const struct tracks *tracks, uint32_t index);
const struct uncadapt_series *tracks_series(const struct tracks *tracks, uint32_t index);
int tracks_total(const struct tracks *tracks, uint32_t index, struct uncadapt_value *value);

#endif
