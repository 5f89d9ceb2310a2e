// SPDX-License-Identifier: BSD-3-Clause
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "direct.h"
#include "error.h"
#include "machine.h"
#include "period.h"

/* Enough for most machines in one call. */
#define FIRST_CAPACITY 64

static const void *get_list(struct machine *machine, unsigned long request, size_t item_size,
			    uint32_t *count)
{
	struct uad_list list = { .count = FIRST_CAPACITY };
	void *items;

	do {
		items = arena_array(&machine->arena, list.count, item_size);
		list.items = (uintptr_t)items;
		list.capacity = list.count;
		if (!items || ioctl(machine->fd, request, &list))
			return NULL;
	} while (list.count > list.capacity);
	*count = list.count;
	return items;
}

/* Close @machine whether or not this fails. */
int machine_open(struct machine *machine, struct uncadapt_error *error)
{
	const struct uad_machine *info = &machine->info;
	const char *model;

	*machine = (struct machine){ .fd = device_open(UAD_DEVICE_SELF, O_RDONLY, error) };
	if (machine->fd < 0)
		return machine->fd;
	if (ioctl(machine->fd, UAD_IOC_MACHINE, &machine->info) ||
	    info->abi_version != UAD_ABI_VERSION)
		return fail(
			error, UNCADAPT_ERR_NO_MODULE,
			"the loaded uncore_adapt module does not speak interface %d; load the one that came with this library",
			UAD_ABI_VERSION);

	machine->cpus =
		get_list(machine, UAD_IOC_CPUS, sizeof(*machine->cpus), &machine->cpu_count);
	machine->registers = get_list(machine, UAD_IOC_REGISTERS, sizeof(*machine->registers),
				      &machine->register_count);
	machine->pmus =
		get_list(machine, UAD_IOC_PMUS, sizeof(*machine->pmus), &machine->pmu_count);
	if (!machine->cpus || !machine->registers || !machine->pmus)
		return fail_errno(error, "cannot ask the module about this machine");

	machine->chip = chip_find(info);
	model = arena_printf(&machine->arena, "%s family %u model 0x%x", info->vendor, info->family,
			     info->model);
	machine->chip_text =
		model && machine->chip->name ?
			arena_printf(&machine->arena, "%s (%s)", machine->chip->name, model) :
			model;
	return machine->chip_text && !catalog_open(machine) ? 0 : fail_memory(error);
}

void machine_close(struct machine *machine)
{
	if (machine->fd >= 0)
		close(machine->fd);
	arena_free(&machine->arena);
}

static int compare_cpu(const void *number, const void *cpu)
{
	return (int)*(const uint32_t *)number - (int)((const struct uad_cpu *)cpu)->cpu;
}

/* NULL unless it is online. */
const struct uad_cpu *machine_cpu(const struct machine *machine, uint32_t cpu)
{
	return bsearch(&cpu, machine->cpus, machine->cpu_count, sizeof(*machine->cpus),
		       compare_cpu);
}

/* Each access gets its value or its own error. */
int machine_read(const struct machine *machine, struct uad_access *accesses, uint32_t count,
		 struct uncadapt_error *error)
{
	struct uad_batch batch = { .accesses = (uintptr_t)accesses, .count = count };

	return ioctl(machine->fd, UAD_IOC_BATCH, &batch) ?
		       fail_errno(error, "cannot read registers") :
		       0;
}

int machine_check_grant(const struct machine *machine, struct uncadapt_error *error)
{
	if (machine->info.flags & UAD_MACHINE_GRANTED)
		return 0;
	return fail(
		error, UNCADAPT_ERR_POLICY,
		"the module's policy grants this user nothing; run as root or with CAP_PERFMON, or ask an administrator for: uncadapt policy load --group GROUP monitor%s",
		direct_is_used(machine) ?
			"; the uncore's events also need 'modprobe intel-uncore', or 'uncadapt policy load direct' in place of monitor" :
			"");
}

static int explain_register(const struct uad_channel *channel, struct uncadapt_error *error)
{
	if (channel->error == -EACCES)
		return fail(
			error, UNCADAPT_ERR_POLICY,
			"register 0x%llx is outside the policy for this user and device; see 'uncadapt list' and 'uncadapt policy show'",
			channel->address);
	if (channel->error == -ENODEV)
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "this package has no box %llu of that kind, so no register 0x%llx",
			    UAD_BOX_INSTANCE_OF(channel->address), channel->address);
	if (UAD_BOX_TYPE_OF(channel->address))
		return fail(
			error, UNCADAPT_ERR_UNAVAILABLE,
			"register 0x%llx faults or reads as all ones, so its box is absent or switched off",
			channel->address);
	return fail(
		error, UNCADAPT_ERR_UNAVAILABLE,
		"register 0x%llx faults: this part, its firmware or the hypervisor does not offer it",
		channel->address);
}

/* Puts the kernel's error for a channel, or for a read of its register, into words. */
int machine_explain(const struct uad_channel *channel, struct uncadapt_error *error)
{
	if (channel->error == -ENXIO)
		return fail(error, UNCADAPT_ERR_NO_DEVICE, "the device has just gone offline");
	if (channel->source == UAD_SOURCE_REGISTER &&
	    (channel->error == -EACCES || channel->error == -EIO || channel->error == -ENODEV))
		return explain_register(channel, error);

	switch (channel->error) {
	case -EACCES:
		return fail(
			error, UNCADAPT_ERR_POLICY,
			"event 0x%llx of the PMU %s is outside the policy for this user and device; see 'uncadapt policy show'",
			channel->config[0], channel->pmu);
	case -EPERM:
		return fail(
			error, UNCADAPT_ERR_POLICY,
			"kernel lockdown forbids reading register 0x%llx, which the module does not know; only booting without lockdown lifts that",
			channel->address);
	case -ERANGE:
		return fail(
			error, UNCADAPT_ERR_LIMIT,
			"the policy lets this user read it only every %s; use a period of at least that (fast energy needs a grant of the whole package)",
			period_text(channel->floor_ns).text);
	case -ENOENT:
	case -EOPNOTSUPP:
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "the kernel's driver has no box %s here, or refuses its event 0x%llx",
			    channel->pmu, channel->config[0]);
	case -EIO:
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "%s reads as all ones, so it is absent or switched off", channel->pmu);
	case -EBUSY:
		return fail(
			error, UNCADAPT_ERR_BUSY,
			"%s has no free counter for event 0x%llx; ask for fewer of its events, or stop whatever else uses it",
			channel->pmu, channel->config[0]);
	}
	errno = -channel->error;
	return fail_errno(error, "the module refuses it");
}
