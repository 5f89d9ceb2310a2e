// SPDX-License-Identifier: GPL-2.0-only
/* What a program needs to know about the machine, so that it needs no /sys or /proc. */
#include <linux/cpu.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <asm/tsc.h>

#include "box.h"
#include "describe.h"
#include "pace.h"
#include "pmu.h"
#include "stream.h"
#include "topology.h"

/* The first online CPU on which the caller has a right; nr_cpu_ids if none; or an error. */
static int first_granted_cpu(struct uad_caller *caller)
{
	cpumask_var_t granted;
	int result;

	if (!alloc_cpumask_var(&granted, GFP_KERNEL))
		return -ENOMEM;
	result = uad_policy_granted_cpus(caller, granted) ?:
			 min(cpumask_first_and(granted, &uad_cpus), nr_cpu_ids);
	free_cpumask_var(granted);
	return result;
}

int uad_describe_machine(struct uad_caller *caller, struct uad_machine __user *argp)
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
	const int granted = first_granted_cpu(caller);

	if (granted < 0)
		return granted;
	strscpy(machine.vendor, boot_cpu_data.x86_vendor_id, sizeof(machine.vendor));
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		machine.flags |= UAD_MACHINE_VIRTUAL;
	if (granted < nr_cpu_ids)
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

static u32 list_cpus(struct uad_cpu *cpus, const struct cpumask *granted)
{
	unsigned int cpu;
	u32 count = 0;

	cpus_read_lock();
	for_each_cpu(cpu, &uad_cpus) {
		cpus[count++] = (struct uad_cpu){
			.cpu = cpu,
			.core = cpumask_first(topology_sibling_cpumask(cpu)),
			.node = per_cpu(uad_cpu_node, cpu),
			.package = topology_physical_package_id(cpu),
			.flags = cpumask_test_cpu(cpu, granted) ? UAD_CPU_GRANTED : 0,
		};
	}
	cpus_read_unlock();
	return count;
}

int uad_describe_cpus(struct uad_caller *caller, struct uad_list __user *argp)
{
	cpumask_var_t granted;
	struct uad_cpu *cpus;
	int err;

	if (!alloc_cpumask_var(&granted, GFP_KERNEL))
		return -ENOMEM;
	err = uad_policy_granted_cpus(caller, granted);
	if (!err) {
		cpus = kvmalloc_array(nr_cpu_ids, sizeof(*cpus), GFP_KERNEL_ACCOUNT);
		err = cpus ? hand_over(argp, cpus, list_cpus(cpus, granted), sizeof(*cpus)) :
			     -ENOMEM;
	}
	free_cpumask_var(granted);
	return err;
}

int uad_describe_registers(struct uad_caller *caller, u32 device, struct uad_list __user *argp)
{
	struct uad_register *registers;
	u32 count;

	/* "all" answers for one CPU, which reaches its node's registers too. */
	if (device == UAD_DEVICE_ALL) {
		const int cpu = first_granted_cpu(caller);

		if (cpu < 0)
			return cpu;
		device = UAD_DEVICE_CPU(cpu < nr_cpu_ids ? cpu : raw_smp_processor_id());
	}
	registers = uad_policy_registers(caller, &count);
	if (IS_ERR(registers))
		return PTR_ERR(registers);
	for (u32 i = 0; i < count; i++) {
		struct uad_request request = { .device = device,
					       .address = registers[i].address,
					       .any_bits = true };

		if (!uad_policy_check(caller, &request))
			registers[i].flags |= UAD_REGISTER_READABLE;
		if (uad_policy_has_write_rule(caller, device, request.address))
			registers[i].flags |= UAD_REGISTER_WRITABLE;
	}
	return hand_over(argp, registers, count, sizeof(*registers));
}

int uad_describe_pmus(struct uad_list __user *argp)
{
	u32 count;
	struct uad_pmu *pmus = uad_pmu_list(&count, uad_box_most());
	int direct;

	if (!pmus)
		return -ENOMEM;
	direct = uad_box_is_driven(NULL) ? 0 : uad_box_list_pmus(pmus + count);
	if (direct < 0) {
		kvfree(pmus);
		return direct;
	}
	return hand_over(argp, pmus, count + direct, sizeof(*pmus));
}

int uad_describe_holders(struct uad_caller *caller, struct uad_holders __user *argp)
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
	request.device = array_index_nospec(query.device, uad_device_count());
	err = uad_policy_check(caller, &request);
	if (err)
		return err;
	uad_streams_find_holders(&query);
	return copy_to_user(argp, &query, sizeof(query)) ? -EFAULT : 0;
}
