// SPDX-License-Identifier: GPL-2.0-only
/*
 * Plays a server chip beneath the kernel's drivers, in a guest. It patches the kernel's text and
 * cannot be unloaded. See Documentation/testing.md.
 */
#include <linux/cpuhotplug.h>
#include <linux/dmi.h>
#include <linux/module.h>
#include <asm/cpufeature.h>

#include "sim.h"

static char *chip = "haswell";
module_param(chip, charp, 0444);
MODULE_PARM_DESC(chip, "The row of chips.c to play");

bool sim_scatter;
module_param_named(scatter, sim_scatter, bool, 0444);
MODULE_PARM_DESC(scatter, "Give each node a PCI domain, and number everything backwards");

const struct sim_chip *sim_chip;

static void add_features(struct cpuinfo_x86 *cpu)
{
	set_cpu_cap(cpu, X86_FEATURE_APERFMPERF);
	if (sim_chip->amd) {
		set_cpu_cap(cpu, X86_FEATURE_RAPL);
	} else {
		set_cpu_cap(cpu, X86_FEATURE_DTHERM);
		set_cpu_cap(cpu, X86_FEATURE_PTS);
	}
}

/* The emulator's CPUID lacks these, and Linux asks it again whenever a CPU comes up. */
static int announce_features(unsigned int cpu)
{
	add_features(&cpu_data(cpu));
	add_features(&boot_cpu_data);
	return 0;
}

static int __init sim_init(void)
{
	int err;

	if (!dmi_match(DMI_SYS_VENDOR, "QEMU"))
		return -ENODEV;
	sim_chip = sim_chip_find(chip);
	if (!sim_chip || num_online_cpus() != num_present_cpus())
		return -EINVAL;

	sim_topology_init();
	err = sim_box_init() ?: sim_msr_init();
	if (!err) {
		sim_reset();
		err = sim_hook_init() ?: sim_pci_init() ?: sim_pmu_init();
	}
	if (!err)
		err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "uncore_sim:features",
					announce_features, NULL);
	/* There is no way back from a patched kernel, and the guest is of no use without us. */
	if (err < 0)
		panic("uncore_sim: cannot start: %d", err);
	sim_control_init();
	return 0;
}
module_init(sim_init);

MODULE_DESCRIPTION("A simulated chip for testing uncore_adapt");
MODULE_LICENSE("GPL");
