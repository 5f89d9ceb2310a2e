// SPDX-License-Identifier: BSD-3-Clause
/* Without Linux's driver the module programs the boxes: which ones, and why it may refuse. */
#include <string.h>

#include "box.h"
#include "direct.h"
#include "error.h"
#include "text.h"

/* The other boxes that Linux's driver has on the chips that the module can program. */
static const char *const driver_only[] = {
	"ha",	 "iio", "iio_free_running", "irp",   "m2m",  "m2pcie",
	"m3upi", "qpi", "r2pcie",	    "r3qpi", "sbox", "ubox",
	"upi",
};

bool direct_is_used(const struct machine *machine)
{
	for (uint32_t i = 0; i < machine->pmu_count; i++)
		if (machine->pmus[i].flags & UAD_PMU_DIRECT)
			return true;
	return false;
}

bool direct_has_pmu(const struct machine *machine, const char *pmu)
{
	for (uint32_t i = 0; i < machine->pmu_count; i++)
		if (machine->pmus[i].flags & UAD_PMU_DIRECT && !strcmp(machine->pmus[i].name, pmu))
			return true;
	return false;
}

/* Whether @kind is missing only because Linux's driver is. As in perf, "uncore_" may be left out. */
bool direct_lacks_kind(const struct machine *machine, const char *kind)
{
	return direct_is_used(machine) &&
	       TEXT_INDEX(driver_only, text_after(kind, "uncore_") ?: kind) >= 0;
}

static int fail_ungranted(struct uncadapt_error *error)
{
	return fail(
		error, UNCADAPT_ERR_POLICY,
		"Linux's driver for the uncore is not loaded, and the policy does not let this user program the package's boxes; " DIRECT_REMEDY);
}

/* Foresees, without taking a counter, that the module will not program @pmu for this user. */
int direct_check_grant(const struct machine *machine, const struct uad_pmu *pmu,
		       struct uncadapt_error *error)
{
	if (!(pmu->flags & UAD_PMU_DIRECT))
		return 0;
	for (const struct uad_register *reg = machine->registers;
	     reg < machine->registers + machine->register_count; reg++)
		if (reg->flags & UAD_REGISTER_WRITABLE &&
		    UAD_BOX_TYPE_OF(reg->address) == box_type_of_pmu(pmu->name))
			return 0;
	return fail_ungranted(error);
}

/* Like machine_explain(), for an event of a box that the module programs. */
int direct_explain(const struct uad_channel *channel, uint32_t device, struct uncadapt_error *error)
{
	switch (channel->error) {
	case -EROFS:
		return fail_ungranted(error);
	case -EACCES:
		return fail(
			error, UNCADAPT_ERR_POLICY,
			"event 0x%llx of %s is outside the policy for this user and device, and Linux's driver for the uncore is not loaded; " DIRECT_REMEDY,
			channel->config[0], channel->pmu);
	case -EADDRINUSE:
		return fail(
			error, UNCADAPT_ERR_BUSY,
			"another program counts on %s of %s or has written to it, so it is left alone; stop that program, or if it has gone and left a counter enabled, have root run 'modprobe intel-uncore', which resets the boxes",
			channel->pmu, device_name(device).text);
	case -ENOENT:
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "%s has no box %s, or that box has no event 0x%llx",
			    device_name(device).text, channel->pmu, channel->config[0]);
	default:
		return machine_explain(channel, error);
	}
}
