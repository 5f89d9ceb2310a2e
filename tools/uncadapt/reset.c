// SPDX-License-Identifier: BSD-3-Clause
#include "command.h"

static int run_reset(const struct options *)
{
	struct uncadapt_error error;
	const int undone = uncadapt_reset(&error);

	if (undone < 0)
		return fail("%s", error.message);
	if (!undone)
		say("nothing to undo: other users' writes are left to them and to root, and a lease ends with its command");
	return 0;
}

const struct command reset_command = {
	.name = "reset",
	.synopsis = "",
	.summary = "Undo lasting writes",
	.details = "Undoes what this user wrote with no command; as root, what anyone did.",
	.example = " # after: uncadapt write turbo=off",
	.letters = "",
	.run = run_reset,
};
