// SPDX-License-Identifier: GPL-2.0-only
/* A PCI root bus for each node, outside the emulator's own domain. */
#include <linux/pci.h>
#include <linux/slab.h>

#include "sim.h"

#define DEVFNS	   256
#define HEADER_END 0x40
#define MAX_NODES  8 /* what the UBox's map can hold */

struct root {
	struct pci_sysdata sysdata;
	struct resource numbers;
	struct pci_bus *bus;
	unsigned int node;
	struct sim_box *boxes[DEVFNS];
	const struct sim_landmark *landmarks[DEVFNS];
};

u64 sim_pci_delay;

static struct root *roots;
static DEFINE_PER_CPU(u64, reads);

static struct root *root_of(struct pci_bus *bus)
{
	return container_of(bus->sysdata, struct root, sysdata);
}

/* A node's rank among the buses, and the reverse. */
static unsigned int place_of(unsigned int node)
{
	return sim_scatter ? sim_nodes - 1 - node : node;
}

/* 0 where no function answers. */
static u16 device_id(const struct root *root, unsigned int devfn)
{
	const struct sim_box *box = root->boxes[devfn];

	if (box)
		return box->presence == SIM_ABSENT ? 0 : box->type->functions[box->index].id;
	return root->landmarks[devfn] ? root->landmarks[devfn]->function.id : 0;
}

static u32 read_header(u16 id, int offset)
{
	switch (offset) {
	case PCI_VENDOR_ID:
		return id << 16 | PCI_VENDOR_ID_INTEL;
	case PCI_CLASS_REVISION:
		return PCI_CLASS_SYSTEM_OTHER << 16;
	case PCI_CACHE_LINE_SIZE:
		return 0x80 << 16; /* a device with several functions */
	default:
		return 0;
	}
}

static u32 node_id(unsigned int node)
{
	return sim_scatter ? MAX_NODES - 1 - node : node;
}

static u32 read_landmark(const struct sim_landmark *landmark, unsigned int node, int offset)
{
	u32 map = 0;

	/* Only the low three bits are the ID. */
	if (offset == landmark->node_id)
		return 0x100 | node_id(node);
	if (offset == landmark->box_mask)
		return landmark->boxes;
	for (int i = 0; offset == landmark->node_map && i < MAX_NODES; i++)
		map |= node_id(i) << 3 * i;
	return map;
}

static u32 read_dword(struct root *root, unsigned int devfn, int offset)
{
	const u16 id = device_id(root, devfn);

	if (!id)
		return U32_MAX;
	if (offset < HEADER_END)
		return read_header(id, offset);
	if (root->boxes[devfn])
		return sim_box_read(root->boxes[devfn], offset);
	return read_landmark(root->landmarks[devfn], root->node, offset);
}

static int read_config(struct pci_bus *bus, unsigned int devfn, int offset, int size, u32 *value)
{
	unsigned long flags;

	sim_spin(READ_ONCE(sim_pci_delay));
	flags = sim_lock();
	__this_cpu_inc(reads);
	*value = read_dword(root_of(bus), devfn, offset & ~3) >> offset % 4 * 8;
	*value &= GENMASK(size * 8 - 1, 0);
	sim_unlock(flags);
	return PCIBIOS_SUCCESSFUL;
}

static int write_config(struct pci_bus *bus, unsigned int devfn, int offset, int size, u32 value)
{
	struct sim_box *box = root_of(bus)->boxes[devfn];

	if (box && offset >= HEADER_END && size == 4) {
		const unsigned long flags = sim_lock();

		sim_box_write(box, offset, value);
		sim_unlock(flags);
	}
	return PCIBIOS_SUCCESSFUL;
}

static struct pci_ops ops = { .read = read_config, .write = write_config };

/*
 * intel_uncore gives a box a CPU only as it loads, and later warns about one that has none. So a new
 * function hides from it, and stays unbound until the driver is loaded again.
 */
static void add_function(struct pci_bus *bus, unsigned int devfn)
{
	struct pci_dev *dev = pci_scan_single_device(bus, devfn);

	if (WARN_ON(!dev))
		return;
	dev->cfg_size = PCI_CFG_SPACE_EXP_SIZE;
	dev->vendor = 0;
	pci_bus_add_device(dev);
	dev->vendor = PCI_VENDOR_ID_INTEL;
}

/* Makes Linux's list of functions match ours. Returns whether any was added or removed. */
bool sim_pci_rescan(void)
{
	bool changed = false;

	pci_lock_rescan_remove();
	for (unsigned int i = 0; roots && i < sim_nodes; i++) {
		struct root *root = &roots[place_of(i)];

		for (unsigned int devfn = 0; devfn < DEVFNS; devfn++) {
			struct pci_dev *dev;

			if (!root->boxes[devfn] && !root->landmarks[devfn])
				continue;
			dev = pci_get_slot(root->bus, devfn);
			changed |= !dev != !device_id(root, devfn);
			if (!device_id(root, devfn) && dev)
				pci_stop_and_remove_bus_device(dev);
			else if (device_id(root, devfn) && !dev)
				add_function(root->bus, devfn);
			pci_dev_put(dev);
		}
	}
	pci_unlock_rescan_remove();
	return changed;
}

u64 sim_pci_reads(const struct cpumask *cpus)
{
	unsigned int cpu;
	u64 sum = 0;

	for_each_cpu(cpu, cpus)
		sum += per_cpu(reads, cpu);
	return sum;
}

void sim_pci_reset(void)
{
	unsigned int cpu;

	sim_pci_delay = 0;
	for_each_present_cpu(cpu)
		per_cpu(reads, cpu) = 0;
}

static int add_root(unsigned int owner)
{
	const unsigned int node = sim_node(owner), place = place_of(node);
	const unsigned int number = 256 * (place + 1) / sim_nodes - 1;
	struct root *root = &roots[node];
	LIST_HEAD(resources);
	struct sim_box *box;

	root->node = node;
	root->sysdata.domain = 1 + (sim_scatter ? place : 0);
	root->sysdata.node = cpu_to_node(owner);
	root->numbers =
		(struct resource){ .start = number, .end = number, .flags = IORESOURCE_BUS };
	for (const struct sim_landmark *mark = sim_chip->landmarks; mark->function.id; mark++)
		root->landmarks[mark->function.devfn] = mark;
	list_for_each_entry(box, &sim_boxes, link)
		if (box->type->functions && box->owner == owner)
			root->boxes[box->type->functions[box->index].devfn] = box;

	pci_add_resource(&resources, &root->numbers);
	root->bus = pci_create_root_bus(NULL, number, &ops, &root->sysdata, &resources);
	return root->bus ? 0 : -ENODEV;
}

int sim_pci_init(void)
{
	unsigned int cpu;
	int err = 0;

	if (!sim_chip->landmarks)
		return 0;
	if (sim_nodes > MAX_NODES)
		return -E2BIG;
	roots = kcalloc(sim_nodes, sizeof(*roots), GFP_KERNEL);
	if (!roots)
		return -ENOMEM;
	for_each_cpu(cpu, sim_owners(cpu_present_mask, SIM_NODE))
		err = err ?: add_root(cpu);
	if (!err)
		sim_pci_rescan();
	return err;
}
