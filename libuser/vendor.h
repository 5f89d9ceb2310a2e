/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_VENDOR_H
#define UNCADAPT_VENDOR_H

#include "source.h"

/* An event under the name that the chip's maker gave it, which perf uses too. */
struct vendor_event {
	const char *name;
	const char *pmu; /* or kind of box */
	const char *terms; /* perf's; NULL if it cannot be counted, and @caveat says why */
	double scale;
	const char *unit;
	const char *description;
	const char *caveat;
};

struct vendor_file {
	const char *path;
	const char *core_pmu; /* of its events that name none; NULL if that is not known */
	bool is_vouched; /* a map file or its name says that it is for this chip */
	const char *text; /* NULL until it is needed */
};

/* This machine's event files, found when a name first needs them. */
struct vendor_files {
	const char *directory;
	struct vendor_file *items;
	uint32_t count;
	bool has_foreign; /* the directory has files of other chips, which are left out */
	const char *last_name; /* that was looked up, and what it found */
	struct vendor_events {
		struct vendor_event *items;
		uint32_t count;
	} last;
};

int vendor_find(struct machine *machine, const char *name, const char *pmu,
		const struct vendor_event **event, struct uncadapt_error *error);
int vendor_browse(const struct browser *browser);

/* In mapfile.c. */
int mapfile_choose(struct vendor_files *files, struct machine *machine,
		   struct uncadapt_error *error);

/* In perfmon.c. */
int perfmon_read(struct vendor_events *events, struct arena *arena, struct vendor_file *file,
		 const char *name, struct uncadapt_error *error);

#endif
