// SPDX-License-Identifier: GPL-2.0-only
/* Finding the uncore boxes of each node. No PCI function is bound, so intel-uncore still can. */
#include <linux/slab.h>
#include <linux/topology.h>
#include <linux/xarray.h>

#include "box.h"
#include "compat.h"
#include "pmu.h"
#include "topology.h"

#define NODE_ID_BITS 3
#define NODE_IDS     BIT(NODE_ID_BITS)

#define SKX_CAPID_DEVICE 0x2083
#define SKX_CAPID6	 0x9c

/* The address of a box's offset 0, and then its node. */
#define BOX_INDEX(address, node) (((address) & GENMASK_ULL(63, 32)) | (node))

static DEFINE_MUTEX(boxes_lock);
static DEFINE_XARRAY(boxes);
static bool is_stale = true;
static bool is_driver_coming;

static struct pci_dev *function_of(const struct uad_box *box)
{
	return rcu_dereference_protected(box->pdev, lockdep_is_held(&boxes_lock));
}

static bool is_present(const struct uad_box *box)
{
	return !uad_box_is_pci(box->kind) || function_of(box);
}

/* A UBox's map is by physical package, or by die where packages have several. */
static u32 node_at_map_index(u32 index)
{
	u32 node = UAD_NO_CPU;
	unsigned int cpu;

	for_each_cpu(cpu, &uad_cpus) {
		if (per_cpu(uad_cpu_node, cpu) != topology_logical_package_id(cpu))
			return index;
		if (topology_physical_package_id(cpu) == index)
			node = per_cpu(uad_cpu_node, cpu);
	}
	return node;
}

static u32 node_of_ubox(const struct pci_dev *ubox)
{
	u32 id, map;

	/* The map has no room for more, so ask the firmware. */
	if (nr_node_ids > NODE_IDS) {
		const int numa = pcibus_to_node(ubox->bus);
		const unsigned int cpu =
			numa == NUMA_NO_NODE ? nr_cpu_ids :
					       cpumask_first_and(cpumask_of_node(numa), &uad_cpus);

		return cpu < nr_cpu_ids ? per_cpu(uad_cpu_node, cpu) : UAD_NO_CPU;
	}
	if (pci_read_config_dword(ubox, uad_box_chip->node_id, &id) ||
	    pci_read_config_dword(ubox, uad_box_chip->node_map, &map) || map == U32_MAX)
		return UAD_NO_CPU;
	for (u32 index = 0; index < NODE_IDS; index++, map >>= NODE_ID_BITS)
		if (map % NODE_IDS == id % NODE_IDS)
			return node_at_map_index(index);
	return UAD_NO_CPU;
}

/* That of the nearest UBox in its domain, on the side where this chip has it. */
static u32 node_of_function(const struct pci_dev *pdev)
{
	struct pci_dev *ubox = NULL;
	u32 node = UAD_NO_CPU;
	int nearest = INT_MAX;

	if (!uad_box_chip->ubox)
		return 0;
	while ((ubox = pci_get_device(PCI_VENDOR_ID_INTEL, uad_box_chip->ubox, ubox))) {
		const int above = ubox->bus->number - pdev->bus->number;
		const int distance = uad_box_chip->ubox_is_last ? above : -above;

		if (pci_domain_nr(ubox->bus) == pci_domain_nr(pdev->bus) && distance >= 0 &&
		    distance < nearest) {
			nearest = distance;
			node = node_of_ubox(ubox);
		}
	}
	return node;
}

static struct uad_box *get_box(enum uad_box_type type, u32 instance, u32 node)
{
	const unsigned long index = BOX_INDEX(UAD_BOX_ADDRESS(type, instance, 0), node);
	const struct uad_box_kind *kind = uad_box_chip->kinds[type];
	struct uad_box *box = xa_load(&boxes, index);

	if (box)
		return box;
	box = kzalloc(sizeof(*box), GFP_KERNEL);
	if (!box)
		return NULL;
	box->kind = kind;
	box->node = node;
	if (kind->instances > 1)
		snprintf(box->pmu, sizeof(box->pmu), "uncore_%s_%u", kind->name, instance);
	else
		snprintf(box->pmu, sizeof(box->pmu), "uncore_%s", kind->name);
	for (enum uad_role role = 0; role < UAD_ROLES; role++) {
		const u32 offset = uad_box_offset(kind, role);

		if (offset)
			box->ports[role] =
				(struct uad_port){ box, UAD_BOX_ADDRESS(type, instance, offset),
						   offset + instance * kind->msr_stride, role };
	}
	if (!xa_insert(&boxes, index, box, GFP_KERNEL))
		return box;
	kfree(box);
	return NULL;
}

static int find_functions(enum uad_box_type type, u32 instance)
{
	const struct uad_box_kind *kind = uad_box_chip->kinds[type];
	const u8 devfn = kind->functions[instance].devfn;
	struct pci_dev *pdev = NULL;

	while ((pdev = pci_get_device(PCI_VENDOR_ID_INTEL, kind->functions[instance].device,
				      pdev))) {
		const u32 node =
			!devfn || pdev->devfn == devfn ? node_of_function(pdev) : UAD_NO_CPU;
		struct uad_box *box;

		if (node == UAD_NO_CPU)
			continue;
		box = get_box(type, instance, node);
		if (!box) {
			pci_dev_put(pdev);
			return -ENOMEM;
		}
		if (!function_of(box))
			rcu_assign_pointer(box->pdev, pci_dev_get(pdev));
	}
	return 0;
}

static int add_msr_boxes(enum uad_box_type type, u32 instance)
{
	unsigned int cpu;

	for_each_cpu(cpu, &uad_cpus) {
		const u32 node = per_cpu(uad_cpu_node, cpu);

		if (node != UAD_NO_CPU && !get_box(type, instance, node))
			return -ENOMEM;
	}
	return 0;
}

static u32 count_chas(u32 most)
{
	struct pci_dev *pdev;
	u32 slices = 0;

	if (uad_box_chip->cha_count == UAD_CHAS_ALL)
		return most;
	if (uad_box_chip->cha_count == UAD_CHAS_FOR_CORES)
		return min_t(u32, most, topology_num_cores_per_package());
	pdev = pci_get_device(PCI_VENDOR_ID_INTEL, SKX_CAPID_DEVICE, NULL);
	if (pdev && pci_read_config_dword(pdev, SKX_CAPID6, &slices))
		slices = 0;
	pci_dev_put(pdev);
	return hweight32(slices & GENMASK(most - 1, 0));
}

static int scan(void)
{
	int err = 0;

	for (enum uad_box_type type = 0; type < UAD_BOX_TYPES; type++) {
		const struct uad_box_kind *kind = uad_box_chip->kinds[type];
		u32 count = kind ? kind->instances : 0;

		if (kind && type == UAD_BOX_CHA)
			count = count_chas(count);
		for (u32 i = 0; i < count && !err; i++)
			err = uad_box_is_pci(kind) ? find_functions(type, i) :
						     add_msr_boxes(type, i);
	}
	return err;
}

/* Takes the lock even if it fails. Most machines never need a box, so they are looked for late. */
static int lock_current(void)
{
	int err = 0;

	mutex_lock(&boxes_lock);
	if (is_stale)
		err = scan();
	is_stale = err;
	return err;
}

/* A CPU or a PCI device has come. */
void uad_boxes_look_again(void)
{
	mutex_lock(&boxes_lock);
	is_stale = true;
	mutex_unlock(&boxes_lock);
}

const struct uad_port *uad_box_find_port(u32 node, u64 address)
{
	const struct uad_port *port = ERR_PTR(lock_current() ?: -ENODEV);
	const struct uad_box *box = xa_load(&boxes, BOX_INDEX(address, node));

	for (enum uad_role role = 0; box && is_present(box) && role < UAD_ROLES; role++)
		if (box->ports[role].address == address)
			port = &box->ports[role];
	mutex_unlock(&boxes_lock);
	return port;
}

struct uad_box *uad_box_find(u32 node, const char *pmu)
{
	const int err = lock_current() ?: -ENODEV;
	struct uad_box *box;
	unsigned long index;

	xa_for_each(&boxes, index, box)
		if (box->node == node && !strcmp(box->pmu, pmu) && is_present(box))
			break;
	mutex_unlock(&boxes_lock);
	return box ?: ERR_PTR(err);
}

/* The boxes that some node has: at most uad_box_most(). Returns how many. */
int uad_box_list_pmus(struct uad_pmu *pmus)
{
	const int err = lock_current();
	const struct uad_box *box;
	unsigned long index;
	int count = 0;

	xa_for_each(&boxes, index, box) {
		if (!is_present(box) || (count && !strcmp(pmus[count - 1].name, box->pmu)))
			continue;
		pmus[count] = (struct uad_pmu){ .scope = UAD_SCOPE_NODE, .flags = UAD_PMU_DIRECT };
		strscpy(pmus[count++].name, box->pmu, UAD_NAME_SIZE);
	}
	mutex_unlock(&boxes_lock);
	return err ?: count;
}

/* Nothing arbitrates a box's registers, so with a driver they are all its. @box may be NULL. */
bool uad_box_is_driven(const struct uad_box *box)
{
	const struct pci_dev *pdev;
	bool is_bound;

	rcu_read_lock();
	pdev = box ? rcu_dereference(box->pdev) : NULL;
	is_bound = pdev && READ_ONCE(pdev->dev.driver);
	rcu_read_unlock();
	return is_bound || READ_ONCE(is_driver_coming) || uad_pmu_has_boxes();
}

/* Returns whether that is news. */
bool uad_boxes_set_driver_coming(bool is_coming)
{
	bool was_coming;

	mutex_lock(&boxes_lock);
	was_coming = is_driver_coming;
	WRITE_ONCE(is_driver_coming, is_coming);
	mutex_unlock(&boxes_lock);
	return was_coming != is_coming;
}

/* NULL if @pdev is no box that has been found. */
struct uad_box *uad_box_of_function(const struct pci_dev *pdev)
{
	struct uad_box *box;
	unsigned long index;

	mutex_lock(&boxes_lock);
	xa_for_each(&boxes, index, box)
		if (function_of(box) == pdev)
			break;
	mutex_unlock(&boxes_lock);
	return box;
}

void uad_box_forget_function(struct uad_box *box)
{
	struct pci_dev *pdev;

	mutex_lock(&boxes_lock);
	pdev = rcu_replace_pointer(box->pdev, NULL, lockdep_is_held(&boxes_lock));
	mutex_unlock(&boxes_lock);
	synchronize_rcu();
	pci_dev_put(pdev);
}

void uad_boxes_exit(void)
{
	struct uad_box *box;
	unsigned long index;

	xa_for_each(&boxes, index, box) {
		pci_dev_put(rcu_dereference_protected(box->pdev, true));
		kfree(box);
	}
	xa_destroy(&boxes);
}
