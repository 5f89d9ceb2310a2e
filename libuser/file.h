/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_FILE_H
#define UNCADAPT_FILE_H

#include "text.h"

int file_read(struct arena *arena, const char *path, unsigned int max_kib, char **text,
	      struct uncadapt_error *error);
char *file_next_line(char **text);
int file_list(struct arena *arena, const char *directory, const char *pattern,
	      struct text_list *names);

#endif
