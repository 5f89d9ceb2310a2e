/* SPDX-License-Identifier: BSD-3-Clause */
/* Users' text in JSON. It has no '<', so it is safe inside an HTML script element too. */
#ifndef TOOL_JSON_TEXT_H
#define TOOL_JSON_TEXT_H

#include <stdint.h>

#include "output.h"

/* Returns "@text", with its quotes, as a new string. */
char *json_string(const char *text);
/* Likewise "@key":"@text". */
char *json_member(const char *key, const char *text);
/* Prints that and a comma; or nothing, if @text is NULL. */
void json_print_member(struct output *output, const char *key, const char *text);
/* Likewise a time, in seconds. */
void json_print_seconds(struct output *output, const char *key, int64_t ns);

#endif
