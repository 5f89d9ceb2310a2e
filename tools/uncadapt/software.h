/* SPDX-License-Identifier: BSD-3-Clause */
/* The command's own counters and regions, for people. */
#ifndef TOOL_SOFTWARE_H
#define TOOL_SOFTWARE_H

#include "printer.h"

/* Prints nothing if there are none. */
void software_print_tables(const struct uncadapt_session *session, struct output *output);
/* For formats that have no place for it: says which regions were shorter than the period. */
void software_say_short(const struct uncadapt_session *session);

#endif
