/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_INI_H
#define UNCADAPT_INI_H

#include "machine.h"

#define INI_MAX_KEYS	    12
#define INI_MAX_SECTIONS    1024
#define INI_MAX_NAME_LENGTH 63

struct ini_section {
	const char *name; /* NULL if its heading is faulty */
	const char *place; /* file and line */
	const char *problem; /* NULL, or its first fault, with that fault's place */
	char *values[INI_MAX_KEYS]; /* NULL for a key that is not given */
	const char *places[INI_MAX_KEYS];
	bool is_for_this_chip;
};

/* One kind of site file. */
struct ini_format {
	const char *directory;
	const char *variable; /* has more files and directories */
	const char *pattern; /* of the files in a directory */
	const char *const *keys; /* beside "chips" */
	uint32_t key_count;
	/* Gets each section that has a name. It may fail only when memory runs out. */
	int (*take)(void *context, struct ini_section *section);
};

/* These fail only when memory runs out. */
int ini_load(struct machine *machine, const struct ini_format *format, void *context);
int ini_keep_problem(struct machine *machine, const char *place, const char *cause,
		     const char **problem);
int ini_report(struct machine *machine, struct ini_section *section, const char *place,
	       const struct uncadapt_error *cause);
int ini_require(struct machine *machine, struct ini_section *section, uint32_t key,
		const char *key_name);

char *ini_trim(char *text);
bool ini_is_made_of(const char *text, const char *characters, size_t max_length);

#endif
