// SPDX-License-Identifier: BSD-3-Clause
#include "command.h"

/* Not written yet. */
const struct command reset_command = {
	.name = "reset", .summary = "", .example = "", .letters = ""
};
