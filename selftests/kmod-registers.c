// SPDX-License-Identifier: BSD-3-Clause
/*
 * pread and batches reach the right CPU with the fewest IPIs, and the machine describes itself.
 * machines: haswell
 */
#include <sys/syscall.h>

#include "raw-device.h"

#define CPUS	4
#define REPEATS 200

static int all;

static void test_pread(void)
{
	const int node = open_device("node1"), cpu = open_device("cpu3");
	uint64_t value = 0, pair[2];

	read_register(node, POWER_LIMIT, &value);
	ktap_equal(value, 11, "pread of another package");
	ktap_equal(pread(cpu, pair, sizeof(pair), POWER_LIMIT), 8, "a large buffer gets one value");
	ktap_equal(pair[0], 11, "a CPU reaches its node's register");
	ktap_equal(result_of(pread(node, pair, 7, POWER_LIMIT)), -EINVAL, "a short buffer");
	ktap_equal(result_of(syscall(SYS_pread64, node, 8, 8, POWER_LIMIT)), -EFAULT,
		   "a bad buffer");
	ktap_equal(read_register(node, APERF, NULL), -EXDEV, "a node has no APERF");
	ktap_equal(read_register(node, TSC, NULL), 0, "a node has the clock");
	ktap_equal(read_register(all, TSC, NULL), -EINVAL, "all has no addresses");
}

static void test_batch(void)
{
	static const struct {
		uint32_t device;
		uint64_t address;
		int result;
	} cases[] = {
		{ UAD_DEVICE_NODE(1), POWER_LIMIT, 11 },
		{ UAD_DEVICE_CPU(0), POWER_LIMIT, 10 },
		{ UAD_DEVICE_CPU(2), POWER_LIMIT, 11 },
		{ UAD_DEVICE_NODE(1), PKG_ENERGY, -EIO },
		{ UAD_DEVICE_NODE(0), APERF, -EXDEV },
		{ UAD_DEVICE_CPU(1), LSTAR, -EACCES },
		{ UAD_DEVICE_NODE(2), TSC, -ENXIO },
		{ UAD_DEVICE_CPU(CPUS), TSC, -ENXIO },
		{ UINT32_MAX, TSC, -ENXIO },
	};
	struct uad_access accesses[COUNT(cases)], own = { POWER_LIMIT };

	for (size_t i = 0; i < COUNT(cases); i++)
		accesses[i] = (struct uad_access){ cases[i].address, .device = cases[i].device };
	sim("msr node1 %#x fault", PKG_ENERGY);
	ktap_equal(batch(all, accesses, COUNT(cases)), 6, "a batch counts its failures");
	for (size_t i = 0; i < COUNT(cases); i++)
		ktap_equal(accesses[i].error ?: (int)accesses[i].value, cases[i].result,
			   "access %zu has its own result", i);
	ktap_ok(!batch(open_device("node1"), &own, 1) && own.value == 11 && !own.device,
		"a batch on one device can be sent again as it is");
}

/* @expected has each CPU's IPIs for one call. The kernel sends a few of its own. */
static void check_ipis(const char *name, int fd, struct uad_access *accesses, uint32_t count,
		       const char *expected)
{
	char seen[CPUS + 1] = "";
	long before[CPUS];

	for (int cpu = 0; cpu < CPUS; cpu++)
		before[cpu] = interrupts("CAL:", cpu);
	for (int i = 0; i < REPEATS; i++)
		ktap_require(!(count ? batch(fd, accesses, count) : read_register(fd, TSC, NULL)));
	for (int cpu = 0; cpu < CPUS; cpu++)
		seen[cpu] = '0' + (interrupts("CAL:", cpu) - before[cpu] + REPEATS / 2) / REPEATS;
	if (!ktap_ok(!strcmp(seen, expected), "%s", name))
		ktap_note("IPIs by CPU: %s", seen);
}

static void test_ipis(void)
{
	struct uad_access accesses[3 * CPUS];

	pin(1);
	check_ipis("no IPI for pread of the own CPU", open_device("cpu1"), NULL, 0, "0000");
	check_ipis("no IPI for pread of the own package", open_device("node0"), NULL, 0, "0000");
	check_ipis("one for another package", open_device("node1"), NULL, 0, "0010");
	for (size_t i = 0; i < COUNT(accesses); i++)
		accesses[i] = (struct uad_access){ TSC, .device = UAD_DEVICE_CPU(i % CPUS) };
	check_ipis("one for each other CPU of a batch", all, accesses, COUNT(accesses), "1011");
	accesses[0].device = UAD_DEVICE_NODE(0);
	check_ipis("none for a batch of the own package and CPU", all, accesses, 2, "0000");
}

static uint32_t list(unsigned long command, void *items, uint32_t capacity)
{
	struct uad_list request = { (uintptr_t)items, capacity };

	ktap_require(!call(all, command, &request));
	return request.count;
}

static bool lists_pmu(const char *name)
{
	struct uad_pmu pmus[256] = {};
	bool found = false;

	for (uint32_t i = list(UAD_IOC_PMUS, pmus, COUNT(pmus)); i--;)
		found |= !strcmp(pmus[i].name, name);
	return found;
}

static void test_description(void)
{
	struct uad_register first;
	struct uad_cpu cpus[CPUS] = {};
	struct uad_machine machine;

	ktap_require(!call(all, UAD_IOC_MACHINE, &machine));
	ktap_ok(machine.abi_version == UAD_ABI_VERSION && machine.model == 63 &&
			!strcmp(machine.vendor, "GenuineIntel") &&
			machine.flags == UAD_MACHINE_GRANTED,
		"the machine");
	ktap_equal(list(UAD_IOC_CPUS, NULL, 0), CPUS, "a list with no room gives its count");
	list(UAD_IOC_CPUS, cpus, 3);
	ktap_ok(cpus[2].cpu == 2 && cpus[2].node == 1 && !cpus[3].cpu, "a list keeps to its room");
	list(UAD_IOC_REGISTERS, &first, 1);
	ktap_ok(first.address == TSC && first.flags & UAD_REGISTER_READABLE, "the registers");

	ktap_ok(lists_pmu("power") && !lists_pmu("software"), "only allowed PMUs are listed");
	ktap_ok(!system("rmmod rapl") && !lists_pmu("power"), "a PMU goes with its driver");
	ktap_ok(!system("modprobe rapl") && lists_pmu("power"), "and comes back with it");
}

int main(void)
{
	all = open_device("all");
	sim("msr node0 %#x constant 10", POWER_LIMIT);
	sim("msr node1 %#x constant 11", POWER_LIMIT);
	test_pread();
	test_batch();
	test_ipis();
	test_description();
	return ktap_done();
}
