// SPDX-License-Identifier: BSD-3-Clause
#include "command.h"

/* Not written yet. */
const struct command export_command = {
	.name = "export", .summary = "", .example = "", .letters = ""
};
