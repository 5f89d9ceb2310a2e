// SPDX-License-Identifier: GPL-2.0-only
/* What a program needs to know about the machine, so that it needs no /sys or /proc. */
#include <linux/cpu.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <asm/tsc.h>

#include "chips.h"
#include "describe.h"
#include "pace.h"
#include "pmu.h"
#include "stream.h"
#include "topology.h"

int uad_describe_machine(const struct uad_caller *caller, struct uad_machine __user *argp)
{
	struct uad_machine machine = {
		.abi_version = UAD_ABI_VERSION,
		.family = boot_cpu_data.x86,
		.model = boot_cpu_data.x86_model,
		.stepping = boot_cpu_data.x86_stepping,
		.tsc_khz = tsc_khz,
		.min_period_ns = READ_ONCE(uad_min_period_ns),
		.max_load_percent = READ_ONCE(uad_max_load_percent),
	};

	strscpy(machine.vendor, boot_cpu_data.x86_vendor_id, sizeof(machine.vendor));
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		machine.flags |= UAD_MACHINE_VIRTUAL;
	if (uad_policy_grants_any(caller))
		machine.flags |= UAD_MACHINE_GRANTED;
	return copy_to_user(argp, &machine, sizeof(machine)) ? -EFAULT : 0;
}

/* Frees @items. */
static int hand_over(struct uad_list __user *argp, void *items, u32 count, size_t item_size)
{
	struct uad_list list;
	int err = 0;

	if (copy_from_user(&list, argp, sizeof(list)) ||
	    copy_to_user(u64_to_user_ptr(list.items), items,
			 min(count, list.capacity) * item_size) ||
	    put_user(count, &argp->count))
		err = -EFAULT;
	kvfree(items);
	return err;
}

int uad_describe_cpus(struct uad_list __user *argp)
{
	struct uad_cpu *cpus = kvmalloc_array(nr_cpu_ids, sizeof(*cpus), GFP_KERNEL_ACCOUNT);
	unsigned int cpu;
	u32 count = 0;

	if (!cpus)
		return -ENOMEM;
	cpus_read_lock();
	for_each_cpu(cpu, &uad_cpus) {
		cpus[count++] = (struct uad_cpu){
			.cpu = cpu,
			.core = cpumask_first(topology_sibling_cpumask(cpu)),
			.node = per_cpu(uad_cpu_node, cpu),
			.package = topology_physical_package_id(cpu),
		};
	}
	cpus_read_unlock();
	return hand_over(argp, cpus, count, sizeof(*cpus));
}

int uad_describe_registers(const struct uad_caller *caller, u32 device,
			   struct uad_list __user *argp)
{
	struct uad_register *registers =
		kmemdup(uad_registers, uad_register_count * sizeof(*registers), GFP_KERNEL_ACCOUNT);

	if (!registers)
		return -ENOMEM;
	for (unsigned int i = 0; i < uad_register_count; i++) {
		struct uad_request request = {
			/* "all" reaches whatever a CPU does. */
			.device = device == UAD_DEVICE_ALL ? UAD_DEVICE_CPU(0) : device,
			.address = registers[i].address,
		};

		if (!uad_policy_check(caller, &request))
			registers[i].flags |= UAD_REGISTER_READABLE;
	}
	return hand_over(argp, registers, uad_register_count, sizeof(*registers));
}

int uad_describe_pmus(struct uad_list __user *argp)
{
	u32 count;
	struct uad_pmu *pmus = uad_pmu_list(&count);

	return pmus ? hand_over(argp, pmus, count, sizeof(*pmus)) : -ENOMEM;
}

int uad_describe_holders(const struct uad_caller *caller, struct uad_holders __user *argp)
{
	struct uad_holders query;
	struct uad_request request = { .pmu = query.pmu };
	int err;

	if (copy_from_user(&query, argp, sizeof(query)))
		return -EFAULT;
	if (query.pmu[UAD_NAME_SIZE - 1])
		return -EINVAL;
	if (uad_device_cpu(query.device) == UAD_NO_CPU)
		return -ENXIO;
	request.device = query.device;
	err = uad_policy_check(caller, &request);
	if (err)
		return err;
	uad_streams_find_holders(&query);
	return copy_to_user(argp, &query, sizeof(query)) ? -EFAULT : 0;
}
