// SPDX-License-Identifier: BSD-3-Clause
/*
 * libpfm4's names for the boxes that the module programs. libpfm4 takes a box
 * that is not in sysfs to be absent, and encodes its events only if a variable
 * was set when it started. The environment is the program's, and PAPI may have
 * started libpfm4 long ago, so a second copy in a namespace of its own does that.
 */
#include <dlfcn.h>

#include "direct.h"
#include "error.h"
#include "libpfm_direct.h"

/* What the names of each chip's boxes start with. */
static const char *const prefixes[][2] = {
	{ "haswell-ep", "hswep_unc_" }, { "broadwell-ep", "bdx_unc_" },
	{ "broadwell-de", "bdx_unc_" }, { "knightslanding", "knl_unc_" },
	{ "knightsmill", "knm_unc_" },	{ "skylake-sp", "skx_unc_" },
};

/* A process has few namespaces, so it is loaded once, under libpfm_enter()'s lock. */
static void *open_copy(void)
{
	static const char *const environment[] = { "LIBPFM_ENCODE_INACTIVE=1", NULL };
	static void *copy;
	const char *const **its_environ;

	copy = copy ?: dlmopen(LM_ID_NEWLM, "libpfm.so.4", RTLD_LAZY);
	its_environ = copy ? dlsym(copy, "environ") : NULL;
	if (!its_environ)
		return NULL;
	*its_environ = environment;
	return copy;
}

/* Makes the calls that take a name go to the copy. Both copies number events alike. */
int libpfm_direct_encoder(struct libpfm *pfm, struct uncadapt_error *error)
{
	void *copy = open_copy();
	int status;

	pfm->initialize = copy ? dlsym(copy, "pfm_initialize") : NULL;
	if (!pfm->initialize)
		return fail(
			error, UNCADAPT_ERR_UNAVAILABLE,
			"without Linux's driver this name needs a second copy of libpfm4, which does not load (%s); use perf's name, or as root: modprobe intel-uncore",
			dlerror());
	pfm->find_event = dlsym(copy, "pfm_find_event");
	pfm->get_os_event_encoding = dlsym(copy, "pfm_get_os_event_encoding");
	status = pfm->initialize();
	if (status == PFM_SUCCESS)
		return 0;
	return fail(error, UNCADAPT_ERR_UNAVAILABLE, "libpfm4 does not start: %s",
		    pfm->strerror(status));
}

static int add_boxes(struct libpfm *pfm, struct machine *machine, const char *prefix)
{
	for (int i = 0; i < PFM_PMU_MAX; i++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };
		struct libpfm_pmu *pmu;

		if (pfm->get_pmu_info(i, &info) != PFM_SUCCESS || info.is_present ||
		    !text_after(info.name, prefix) ||
		    !direct_has_pmu(machine, libpfm_kernel_name(info.name).text))
			continue;
		pmu = ARENA_APPEND(&machine->arena, pfm->pmus, pfm->pmu_count);
		if (!pmu)
			return -ENOMEM;
		*pmu = (struct libpfm_pmu){ info, libpfm_kernel_name(info.name) };
	}
	return 0;
}

/* As libpfm_enter(), but its PMUs include those boxes, which are marked as not present. */
const struct libpfm *libpfm_direct_enter(struct machine *machine, struct uncadapt_error *error)
{
	const char *prefix = TEXT_LOOK_UP(prefixes, machine->chip->key);
	const bool is_first = !machine->libpfm;
	const struct libpfm *found = libpfm_enter(machine, error);
	struct libpfm *pfm;

	if (!found || !is_first || !prefix || !direct_is_used(machine))
		return found;
	pfm = arena_copy(&machine->arena, found, 1, sizeof(*found));
	machine->libpfm = pfm && !add_boxes(pfm, machine, prefix) ? pfm : NULL;
	if (!machine->libpfm) {
		fail_memory(error);
		libpfm_leave();
	}
	return machine->libpfm;
}
