// SPDX-License-Identifier: BSD-3-Clause
/* The shipped profiles. They are part of the library, so that they work from any prefix. */
#include "policy.h"

static const char monitor[] = {
#embed "../tools/site/profiles/monitor.policy" suffix(, 0)
};

static const char profile[] = {
#embed "../tools/site/profiles/profile.policy" suffix(, 0)
};

static const char tune[] = {
#embed "../tools/site/profiles/tune.policy" suffix(, 0)
};

static const char direct[] = {
#embed "../tools/site/profiles/direct.policy" suffix(, 0)
};

/* NULL if there is none of that name. */
const char *profile_text(const char *name)
{
	static const char *const profiles[][2] = {
		{ "monitor", monitor },
		{ "profile", profile },
		{ "tune", tune },
		{ "direct", direct },
	};

	return TEXT_LOOK_UP(profiles, name);
}
