// SPDX-License-Identifier: BSD-3-Clause
/* The shipped profiles. They are part of the library, so that they work from any prefix. */
#include "policy.h"

/* clang-format off */
#define EMBED(name) \
	__asm__(".pushsection .rodata\n" \
		".globl " #name "_policy\n" \
		#name "_policy: .incbin \"tools/site/profiles/" #name ".policy\"\n" \
		".byte 0\n" \
		".popsection")
/* clang-format on */

EMBED(monitor);
EMBED(profile);
EMBED(tune);
EMBED(direct);

/* NULL if there is none of that name. */
const char *profile_text(const char *name)
{
	static const char *const profiles[][2] = {
		{ "monitor", monitor_policy },
		{ "profile", profile_policy },
		{ "tune", tune_policy },
		{ "direct", direct_policy },
	};

	return TEXT_LOOK_UP(profiles, name);
}
