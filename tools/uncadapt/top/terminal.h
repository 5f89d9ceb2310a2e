/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes the terminal over, follows its keys and size, and gives it back. */
#ifndef TOP_TERMINAL_H
#define TOP_TERMINAL_H

#include "view.h"

/* Whether there is a terminal that will do. Returns 0 or the exit status. */
int terminal_check(void);
/*
 * Shows @view, and calls @measure once in its period, until the user quits or
 * that returns false. Returns the exit status.
 */
int terminal_show(const struct view *view, bool (*measure)(void *context), void *context);

#endif
