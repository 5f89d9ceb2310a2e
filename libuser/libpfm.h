/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_LIBPFM_H
#define UNCADAPT_LIBPFM_H

#include <perfmon/pfmlib.h>

#include "pmu.h"

/* One of libpfm4's PMUs that it finds on this machine. */
struct libpfm_pmu {
	pfm_pmu_info_t info;
	struct pmu_name kernel; /* what Linux calls it; "" for "perf", the generic events */
};

struct libpfm {
	typeof(pfm_initialize) *initialize;
	typeof(pfm_strerror) *strerror;
	typeof(pfm_get_pmu_info) *get_pmu_info;
	typeof(pfm_find_event) *find_event;
	typeof(pfm_get_event_next) *get_event_next;
	typeof(pfm_get_event_info) *get_event_info;
	typeof(pfm_get_event_attr_info) *get_event_attr_info;
	typeof(pfm_get_os_event_encoding) *get_os_event_encoding;
	struct libpfm_pmu *pmus;
	uint32_t pmu_count;
};

const struct libpfm *libpfm_enter(struct machine *machine, struct uncadapt_error *error);
void libpfm_leave(void);
struct pmu_name libpfm_kernel_name(const char *name);
bool libpfm_event(const struct libpfm *pfm, int index, pfm_event_info_t *event);
bool libpfm_attribute(const struct libpfm *pfm, const pfm_event_info_t *event, int index,
		      pfm_event_attr_info_t *attribute);

#endif
