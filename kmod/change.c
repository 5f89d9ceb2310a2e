// SPDX-License-Identifier: GPL-2.0-only
/* Where a change is kept, and how its register is reached. */
#include <linux/slab.h>

#include "change.h"
#include "compat.h"
#include "ledger.h"
#include "topology.h"

DEFINE_MUTEX(uad_ledger_lock);
LIST_HEAD(uad_changes);
struct cpumask uad_ledger_cpus;
bool uad_ledger_is_asleep;
struct kmem_cache *uad_change_cache __ro_after_init;

static DEFINE_HASHTABLE(places, UAD_PLACE_BITS);

struct hlist_head *uad_change_bucket(u64 address, u32 place)
{
	return &places[hash_64(address ^ (u64)place << 16, UAD_PLACE_BITS)];
}

struct uad_change *uad_change_newest(u64 address, u32 place)
{
	struct uad_change *change;

	hlist_for_each_entry(change, uad_change_bucket(address, place), by_place)
		if (change->address == address && change->place == place)
			break;
	return change;
}

static bool reaches(const struct uad_change *change, u32 cpu, u32 going)
{
	return cpu != going && cpumask_test_cpu(cpu, &uad_ledger_cpus) &&
	       uad_device_owner(UAD_DEVICE_CPU(cpu), change->reg->scope) == change->place;
}

/* Where to write: the same for all changes of a place, and never @going. UAD_NO_CPU if nowhere. */
u32 uad_change_cpu(const struct uad_change *change, u32 preferred, u32 going)
{
	const u32 number = UAD_DEVICE_NUMBER_OF(change->place);
	unsigned int cpu;

	if (change->reg->scope == UAD_SCOPE_THREAD)
		return number != going && cpumask_test_cpu(number, &uad_ledger_cpus) ? number :
										       UAD_NO_CPU;
	if (reaches(change, preferred, going))
		return preferred;
	if (UAD_DEVICE_IS_CPU(change->place) && reaches(change, number, going))
		return number;
	for_each_cpu(cpu, uad_node_cpus(uad_device_node(change->place)))
		if (reaches(change, cpu, going))
			return cpu;
	return UAD_NO_CPU;
}

void uad_change_free(struct uad_change *change)
{
	list_del(&change->order);
	hlist_del(&change->by_place);
	uad_author_put(change->author);
	kmem_cache_free(uad_change_cache, change);
}

bool uad_change_read(const struct uad_change *change, u64 *value)
{
	return change->port ? uad_port_read(change->port, value) :
			      !rdmsrq_safe(change->address, value);
}

/* The change's bits of @value, and the rest of @old. */
bool uad_change_write(const struct uad_change *change, u64 old, u64 value)
{
	value = (old & ~change->bits) | (value & change->bits);
	return change->port ? uad_port_write(change->port, value) :
			      !wrmsrq_safe(change->address, value);
}

static bool has_set(const struct uad_change *change, const struct uad_port *select, u64 value,
		    u64 enable)
{
	const struct uad_change *other;

	hlist_for_each_entry(other, uad_change_bucket(select->address, change->place), by_place) {
		if (other->port == select && other->is_applied && other->bits & enable)
			return uad_authors_match(other->author, change->author) &&
			       !((other->value ^ value) & other->bits);
	}
	return false;
}

/* Whether its box has a live counter that its author did not set. */
bool uad_change_meets_stranger(const struct uad_change *change)
{
	const struct uad_box *box = change->port->box;

	for (unsigned int i = 0; i < UAD_BOX_COUNTERS; i++) {
		const struct uad_port *select = &box->ports[UAD_ROLE_SELECT + i];
		const u64 enable = uad_box_enable_bit(box->kind, i);
		u64 value;

		if (select->offset && uad_port_read(select, &value) && value & enable &&
		    !has_set(change, select, value, enable))
			return true;
	}
	return false;
}

int __init uad_ledger_init(void)
{
	uad_change_cache = KMEM_CACHE(uad_change, 0);
	return uad_change_cache ? 0 : -ENOMEM;
}

/* After the last change has ended. */
void uad_ledger_exit(void)
{
	kmem_cache_destroy(uad_change_cache);
}
