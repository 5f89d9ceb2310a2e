// SPDX-License-Identifier: BSD-3-Clause
/* Not written yet. */
#include <errno.h>

#include "uncadapt.h"

struct uncadapt_lease *uncadapt_lease(const char *settings, const char *devices,
				      struct uncadapt_error *error)
{
	return NULL;
}

void uncadapt_release(struct uncadapt_lease *lease)
{
}

int uncadapt_write(const char *settings, const char *devices, struct uncadapt_error *error)
{
	return -ENOSYS;
}

int uncadapt_reset(struct uncadapt_error *error)
{
	return -ENOSYS;
}
