// SPDX-License-Identifier: BSD-3-Clause
/*
 * Getting at libpfm4. It is loaded only when a name needs it, since its tables
 * cost every program that links it 40,000 relocations. Its state is global, and
 * PAPI may share it: so we take turns, and never terminate or unload it.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "error.h"
#include "libpfm.h"

#define LIBPFM "libpfm.so.4"
/* A newer library has more than our header's PFM_PMU_MAX. This is all that an event's index holds. */
#define MAX_PMUS 1024

static pthread_mutex_t libpfm_lock = PTHREAD_MUTEX_INITIALIZER;

/* Linux's names are not in libpfm4's interface. Any other box is called the same. */
static const char *const box_names[][2] = {
	{ "cbo", "cbox" },
	{ "sbo", "sbox" },
	{ "ubo", "ubox" },
};

static const char *const pmu_names[][2] = {
	{ "rapl", "power" },	   { "amd64_rapl", "power" }, { "amd64_fam19h_zen3_l3", "amd_l3" },
	{ "adl_glc", "cpu_core" }, { "adl_grt", "cpu_atom" },
};

/* uncore_cbox_3 for hswep_unc_cbo3; "" if the name does not tell. */
struct pmu_name libpfm_kernel_name(const char *name)
{
	const char *box = strcasestr(name, "_unc_"), *number;
	struct pmu_name kernel, kind;

	if (!box)
		return pmu_kind(TEXT_LOOK_UP(pmu_names, name) ?: "");
	box += strlen("_unc_");
	for (number = box + strlen(box); number > box && strchr(DIGITS, number[-1]);)
		number--;
	snprintf(kind.text, sizeof(kind.text), "%.*s", (int)(number - box), box);
	snprintf(kernel.text, sizeof(kernel.text), "uncore_%.16s%s%.7s",
		 TEXT_LOOK_UP(box_names, kind.text) ?: kind.text, *number ? "_" : "", number);
	text_to_lower(kernel.text);
	return kernel;
}

static int find_pmus(struct libpfm *pfm, struct arena *arena)
{
	for (int i = 0; i < MAX_PMUS; i++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };
		struct libpfm_pmu *pmu;
		struct pmu_name kernel;

		if (pfm->get_pmu_info(i, &info) != PFM_SUCCESS || !info.is_present)
			continue;
		kernel = libpfm_kernel_name(info.name);
		if (!*kernel.text && info.type == PFM_PMU_TYPE_CORE)
			kernel = pmu_kind("cpu");
		if (!*kernel.text && strcmp(info.name, "perf"))
			continue;
		pmu = ARENA_APPEND(arena, pfm->pmus, pfm->pmu_count);
		if (!pmu)
			return -ENOMEM;
		*pmu = (struct libpfm_pmu){ info, kernel };
	}
	return 0;
}

#define BIND(pfm, library, name) ((pfm)->name = dlsym(library, "pfm_" #name))

static int load(struct machine *machine, struct uncadapt_error *error)
{
	struct libpfm *pfm = ARENA_NEW(&machine->arena, struct libpfm, 1);
	void *library;
	int status;

	if (!pfm)
		return fail_memory(error);
	library = dlopen(LIBPFM, RTLD_LAZY);
	if (!library || !BIND(pfm, library, initialize) || !BIND(pfm, library, strerror) ||
	    !BIND(pfm, library, get_pmu_info) || !BIND(pfm, library, find_event) ||
	    !BIND(pfm, library, get_event_next) || !BIND(pfm, library, get_event_info) ||
	    !BIND(pfm, library, get_event_attr_info) || !BIND(pfm, library, get_os_event_encoding))
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "PAPI's names need libpfm4; install it (%s)", dlerror());
	status = pfm->initialize();
	if (status != PFM_SUCCESS)
		return fail(error, UNCADAPT_ERR_UNAVAILABLE, "libpfm4 does not start: %s",
			    pfm->strerror(status));
	if (find_pmus(pfm, &machine->arena))
		return fail_memory(error);
	machine->libpfm = pfm;
	return 0;
}

/* Unless this returns NULL, call libpfm_leave(). */
const struct libpfm *libpfm_enter(struct machine *machine, struct uncadapt_error *error)
{
	pthread_mutex_lock(&libpfm_lock);
	if (!machine->libpfm && load(machine, error))
		libpfm_leave();
	return machine->libpfm;
}

void libpfm_leave(void)
{
	pthread_mutex_unlock(&libpfm_lock);
}

bool libpfm_event(const struct libpfm *pfm, int index, pfm_event_info_t *event)
{
	*event = (pfm_event_info_t){ .size = sizeof(*event) };
	return index >= 0 && pfm->get_event_info(index, PFM_OS_NONE, event) == PFM_SUCCESS;
}

/* A unit mask or a modifier. False past the last one. */
bool libpfm_attribute(const struct libpfm *pfm, const pfm_event_info_t *event, int index,
		      pfm_event_attr_info_t *attribute)
{
	*attribute = (pfm_event_attr_info_t){ .size = sizeof(*attribute) };
	return index < event->nattrs &&
	       pfm->get_event_attr_info(event->idx, index, PFM_OS_NONE, attribute) == PFM_SUCCESS;
}
