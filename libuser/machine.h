/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_MACHINE_H
#define UNCADAPT_MACHINE_H

#include "arena.h"
#include "catalog.h"
#include "device.h"

/* What the module says about this machine. */
struct machine {
	struct arena arena; /* also for whatever is worked out from the rest */
	int fd; /* of "all" */
	struct uad_machine info;
	const struct chip *chip;
	const char *chip_text;
	struct catalog catalog;
	struct vendor_files *vendor_files; /* these two are NULL until a name needs them */
	const struct libpfm *libpfm;
	const struct uad_cpu *cpus; /* the online ones, rising */
	const struct uad_register *registers;
	const struct uad_pmu *pmus;
	uint32_t cpu_count;
	uint32_t register_count;
	uint32_t pmu_count;
};

int machine_open(struct machine *machine, struct uncadapt_error *error);
void machine_close(struct machine *machine);
const struct uad_cpu *machine_cpu(const struct machine *machine, uint32_t cpu);
int machine_read(const struct machine *machine, struct uad_access *accesses, uint32_t count,
		 struct uncadapt_error *error);
int machine_check_grant(const struct machine *machine, struct uncadapt_error *error);
int machine_explain(const struct uad_channel *channel, struct uncadapt_error *error);

#endif
