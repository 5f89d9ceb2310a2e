// SPDX-License-Identifier: GPL-2.0-only
/*
 * Floors. Limiting each stream's period would not do, since parallel streams and
 * single reads could interleave. So the hardware is read for floored callers at
 * most once in a floor, and in between they all get that reading, with its time.
 */
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/topology.h>
#include <linux/xarray.h>

#include "hold.h"
#include "topology.h"

static DEFINE_MUTEX(holds_lock); /* for adding one */
static DEFINE_XARRAY(register_gates);

void uad_gate_init(struct uad_gate *gate)
{
	raw_spin_lock_init(&gate->lock);
	INIT_LIST_HEAD(&gate->holds);
}

void uad_gate_free(struct uad_gate *gate)
{
	struct uad_hold *hold, *next;

	list_for_each_entry_safe(hold, next, &gate->holds, list)
		kfree(hold);
}

/* Needs no lock, since holds are only ever added. */
static struct uad_hold *find(struct uad_gate *gate, u64 floor_ns)
{
	struct uad_hold *hold;

	list_for_each_entry_lockless(hold, &gate->holds, list)
		if (hold->floor_ns == floor_ns)
			return hold;
	return NULL;
}

static struct uad_hold *add(struct uad_gate *gate, u64 floor_ns)
{
	struct uad_hold *hold = kzalloc(sizeof(*hold), GFP_KERNEL);

	if (hold) {
		hold->gate = gate;
		hold->floor_ns = floor_ns;
		list_add_rcu(&hold->list, &gate->holds);
	}
	return hold;
}

/* NULL if memory ran out. Only an administrator can make up new floors. */
struct uad_hold *uad_hold_get(struct uad_gate *gate, u64 floor_ns)
{
	struct uad_hold *hold = find(gate, floor_ns);

	if (hold)
		return hold;
	mutex_lock(&holds_lock);
	hold = find(gate, floor_ns) ?: add(gate, floor_ns);
	mutex_unlock(&holds_lock);
	return hold;
}

static struct uad_gate *add_gate(unsigned long index)
{
	struct uad_gate *gate = kzalloc(sizeof(*gate), GFP_KERNEL);

	if (!gate)
		return NULL;
	uad_gate_init(gate);
	if (xa_insert(&register_gates, index, gate, GFP_KERNEL))
		kfree(gate);
	/* Another caller's may have got there first. */
	return xa_load(&register_gates, index);
}

/* For a request that has passed the check with a floor. NULL if memory ran out. */
struct uad_hold *uad_hold_for_register(const struct uad_request *request)
{
	const unsigned long index =
		request->address << 32 | uad_device_owner(request->device, request->reg->scope);
	struct uad_gate *gate = xa_load(&register_gates, index) ?: add_gate(index);

	return gate ? uad_hold_get(gate, request->floor_ns) : NULL;
}

void uad_holds_exit(void)
{
	struct uad_gate *gate;
	unsigned long index;

	xa_for_each(&register_gates, index, gate) {
		uad_gate_free(gate);
		kfree(gate);
	}
	xa_destroy(&register_gates);
}

static bool is_older(const struct uad_reading *reading, u64 time, u64 age)
{
	return !reading->time || time - reading->time >= age;
}

/*
 * On a CPU that can read the source. Holds share the gate's readings, so that a
 * user with two floors cannot interleave them either.
 */
struct uad_reading uad_hold_read(struct uad_hold *hold,
				 bool (*read)(const void *source, u64 *value), const void *source)
{
	struct uad_gate *gate = hold->gate;
	struct uad_reading shown;
	unsigned long flags;
	u64 now;

	raw_spin_lock_irqsave(&gate->lock, flags);
	now = ktime_get_ns();
	if (is_older(&hold->shown, now, hold->floor_ns)) {
		if (is_older(&gate->newest, now, min(hold->floor_ns, gate->floor_ns))) {
			gate->newest.is_valid = read(source, &gate->newest.value);
			gate->newest.time = now;
			gate->floor_ns = hold->floor_ns;
		}
		if (is_older(&hold->shown, gate->newest.time, hold->floor_ns))
			hold->shown = gate->newest;
	}
	shown = hold->shown;
	raw_spin_unlock_irqrestore(&gate->lock, flags);
	return shown;
}

/* When uad_hold_read() will next give a new reading, as far as can be told without the lock. */
u64 uad_hold_news_at(const struct uad_hold *hold)
{
	const struct uad_gate *gate = hold->gate;
	const u64 earliest = READ_ONCE(hold->shown.time) + hold->floor_ns;
	const u64 newest = READ_ONCE(gate->newest.time);

	if (newest >= earliest)
		return earliest;
	return max(earliest, newest + min_t(u64, hold->floor_ns, READ_ONCE(gate->floor_ns)));
}
