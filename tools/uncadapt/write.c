// SPDX-License-Identifier: BSD-3-Clause
#include "command.h"

/* Not written yet. */
const struct command write_command = {
	.name = "write", .summary = "", .example = "", .letters = ""
};
