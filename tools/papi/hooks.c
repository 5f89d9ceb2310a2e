// SPDX-License-Identifier: BSD-3-Clause
/*
 * What PAPI calls. libpapi finds libsde's sde_ti_ functions by name, so it gets
 * these two first, which pass every call on.
 */
#include <dlfcn.h>
#include <string.h>

#include "adapter.h"

#define NEXT(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

/*
 * Events are too many to register ahead, and each takes counters. Left alone,
 * libsde would accept any name, and read it as -1.
 */
int sde_ti_name_to_code(const char *name, uint32_t *code)
{
	static const char prefix[] = LIBRARY_NAME "::";
	int err = SDE_OK;

	/* A software counter may be declared later, and is published then. */
	if (!strncmp(name, prefix, strlen(prefix)) &&
	    strncmp(name + strlen(prefix), SOFTWARE_PREFIX, strlen(SOFTWARE_PREFIX)) != 0)
		err = hardware_publish(name + strlen(prefix));
	return err ?: NEXT(sde_ti_name_to_code)(name, code);
}

/* libsde's callback for a start is the same as for a read. */
int sde_ti_reset_counter(uint32_t code)
{
	/* PAPI's lock is held. */
	static typeof(sde_ti_reset_counter) *next;
	int err;

	next = next ?: NEXT(sde_ti_reset_counter);
	sources_set_beginning(true);
	err = next(code);
	sources_set_beginning(false);
	return err;
}

/* For "papi_native_avail -sde". */
papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *sde)
{
	papi_handle_t library = sde->init(LIBRARY_NAME);

	hardware_list(sde, library);
	return library;
}
