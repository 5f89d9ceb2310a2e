/* SPDX-License-Identifier: BSD-3-Clause */
/* A file that readers see whole, and that is there only while its writer runs. */
#ifndef TOOL_TEXTFILE_H
#define TOOL_TEXTFILE_H

#include "output.h"

struct textfile;

/* Claims @path against other writers. Says why if it returns NULL. */
struct textfile *textfile_open(const char *path);
/* Starts the next version. Says why if it returns NULL. */
struct output *textfile_begin(struct textfile *file);
/* Closes @output, and puts it in the place of the last version. Returns the exit status. */
int textfile_commit(struct textfile *file, struct output *output);
/* Removes the file. Accepts NULL. */
void textfile_close(struct textfile *file);

#endif
