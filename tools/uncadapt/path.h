/* SPDX-License-Identifier: BSD-3-Clause */
/* File names on the command line. */
#ifndef TOOL_PATH_H
#define TOOL_PATH_H

/* Expands %h, %j, %r and %%. Returns a new string, or NULL after saying why not. */
char *path_expand(const char *pattern);

/* Whether @path, which may be NULL, is "-". */
bool path_is_standard(const char *path);

#endif
