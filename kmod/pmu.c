// SPDX-License-Identifier: GPL-2.0-only
/* Borrowing events from the kernel's own PMU drivers. */
#include <linux/cred.h>
#include <linux/device.h>
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "pmu.h"

/*
 * Of one PMU on one CPU. Counters do not bound free-running or rotating events,
 * and perf goes through all of them with interrupts off each time one is added.
 */
#define MAX_PMU_EVENTS 256

/* Our own copy of a PMU's name and type, since nothing keeps a struct pmu alive for us. */
struct known_pmu {
	struct list_head list;
	struct uad_pmu info;
	u32 type;
};

/* Nests inside perf's pmus_lock, so is never held across a call into perf. */
static DEFINE_MUTEX(known_lock);
static LIST_HEAD(known_pmus);
static unsigned int box_pmus; /* how many of them are uncore boxes */

static DEFINE_MUTEX(events_lock);
static DEFINE_HASHTABLE(events, 8); /* by CPU */

static typeof_member(struct device, bus) pmu_bus;
static struct cred *own_cred;

static struct known_pmu *find_known(const char *name)
{
	struct known_pmu *known;

	lockdep_assert_held(&known_lock);
	list_for_each_entry(known, &known_pmus, list)
		if (!strcmp(known->info.name, name))
			return known;
	return NULL;
}

static int type_of(const char *name, u32 *type)
{
	const struct known_pmu *known;

	mutex_lock(&known_lock);
	known = find_known(name);
	if (known)
		*type = known->type;
	mutex_unlock(&known_lock);
	return known ? 0 : -ENOENT;
}

/* Whether Linux's driver for Intel's uncore is there. */
bool uad_pmu_has_boxes(void)
{
	return READ_ONCE(box_pmus);
}

/* With room for @spare more. The caller frees the array with kvfree(). */
struct uad_pmu *uad_pmu_list(u32 *count, u32 spare)
{
	const struct known_pmu *known;
	struct uad_pmu *pmus;
	u32 i = 0;

	mutex_lock(&known_lock);
	*count = 0;
	list_for_each_entry(known, &known_pmus, list)
		++*count;
	pmus = kvmalloc_array(*count + spare, sizeof(*pmus), GFP_KERNEL_ACCOUNT);
	if (pmus) {
		list_for_each_entry(known, &known_pmus, list)
			pmus[i++] = known->info;
	}
	mutex_unlock(&known_lock);
	return pmus;
}

static int remember(struct device *dev, void *unused)
{
	const struct uad_pmu_family *family = uad_pmu_family(dev_name(dev));
	struct known_pmu *known;

	if (!family || strlen(dev_name(dev)) >= UAD_NAME_SIZE || find_known(dev_name(dev)))
		return 0;
	known = kzalloc(sizeof(*known), GFP_KERNEL);
	if (!known)
		return -ENOMEM;
	strscpy(known->info.name, dev_name(dev), UAD_NAME_SIZE);
	known->info.scope = family->scope;
	known->type = ((const struct pmu *)dev_get_drvdata(dev))->type;
	list_add_tail(&known->list, &known_pmus);
	WRITE_ONCE(box_pmus, box_pmus + family->is_box);
	return 0;
}

static void forget(const struct device *dev)
{
	struct known_pmu *known = find_known(dev_name(dev));

	if (!known)
		return;
	list_del(&known->list);
	WRITE_ONCE(box_pmus, box_pmus - uad_pmu_family(known->info.name)->is_box);
	kfree(known);
}

static int pmu_bus_changed(struct notifier_block *block, unsigned long action, void *dev)
{
	mutex_lock(&known_lock);
	if (action == BUS_NOTIFY_ADD_DEVICE)
		remember(dev, NULL);
	else if (action == BUS_NOTIFY_REMOVED_DEVICE)
		forget(dev);
	mutex_unlock(&known_lock);
	return NOTIFY_DONE;
}

static struct notifier_block pmu_bus_notifier = { .notifier_call = pmu_bus_changed };

/*
 * perf asks the calling task for CAP_PERFMON. Our policy has already decided,
 * and the event may be shared with other users, so it is the kernel that asks.
 */
static struct perf_event *create_perf_event(struct perf_event_attr *attr, unsigned int cpu)
{
	const struct cred *caller = override_creds(own_cred);
	struct perf_event *perf;

	attr->size = sizeof(*attr);
	perf = perf_event_create_kernel_counter(attr, cpu, NULL, NULL, NULL);
	revert_creds(caller);
	return perf;
}

static struct uad_event *share(const struct uad_event *like, unsigned int cpu)
{
	struct uad_event *event;

	hash_for_each_possible(events, event, node, cpu) {
		if (event->perf->cpu == cpu && event->type == like->type &&
		    event->flags == like->flags &&
		    !memcmp(event->config, like->config, sizeof(like->config)) &&
		    READ_ONCE(event->perf->state) != PERF_EVENT_STATE_ERROR) {
			event->users++;
			return event;
		}
	}
	return NULL;
}

static bool is_full(u32 type, unsigned int cpu)
{
	const struct uad_event *event;
	unsigned int count = 0;

	hash_for_each_possible(events, event, node, cpu)
		count += event->perf->cpu == cpu && event->type == type;
	return count >= MAX_PMU_EVENTS;
}

static struct uad_event *create(const struct uad_event *like, const char *name, unsigned int cpu)
{
	struct perf_event_attr attr = {
		.type = like->type,
		.config = like->config[0],
		.config1 = like->config[1],
		.config2 = like->config[2],
		.exclude_user = !!(like->flags & UAD_CHANNEL_NO_USER),
		.exclude_kernel = !!(like->flags & UAD_CHANNEL_NO_KERNEL),
		.pinned = !(like->flags & UAD_CHANNEL_ROTATE),
	};
	struct perf_event *perf = create_perf_event(&attr, cpu);
	struct uad_event *event;

	/* Drivers say EINVAL both for a box that this package lacks and for a bad code. */
	if (PTR_ERR(perf) == -EINVAL)
		return ERR_PTR(-ENOENT);
	/* AMD's says this of a box on another package, and perf of a CPU that is offline. */
	if (PTR_ERR(perf) == -ENODEV && cpu_online(cpu))
		return ERR_PTR(-ENOENT);
	if (IS_ERR(perf))
		return ERR_CAST(perf);

	/* The type may have gone to another PMU since we looked it up. */
	if (!perf->pmu->name || strcmp(perf->pmu->name, name)) {
		event = ERR_PTR(-ENOENT);
		goto release;
	}
	/* Only now is it known which CPU the driver reads it on. */
	event = share(like, perf->cpu);
	if (event)
		goto release;
	if ((attr.pinned && READ_ONCE(perf->state) != PERF_EVENT_STATE_ACTIVE) ||
	    is_full(like->type, perf->cpu)) {
		event = ERR_PTR(-EBUSY);
		goto release;
	}
	event = kmemdup(like, sizeof(*like), GFP_KERNEL);
	if (!event) {
		event = ERR_PTR(-ENOMEM);
		goto release;
	}
	event->perf = perf;
	event->cpu = perf->cpu;
	uad_gate_init(&event->gate);
	hash_add(events, &event->node, perf->cpu);
	return event;

release:
	perf_event_release_kernel(perf);
	return event;
}

/* The event that counts @wanted for @cpu. It may live on another CPU, which its PMU picks. */
struct uad_event *uad_event_get(const struct uad_channel *wanted, unsigned int cpu)
{
	struct uad_event like = { .users = 1, .flags = wanted->flags }, *event;
	const int err = type_of(wanted->pmu, &like.type);

	if (err)
		return ERR_PTR(err);
	memcpy(like.config, wanted->config, sizeof(like.config));

	mutex_lock(&events_lock);
	event = share(&like, cpu) ?: create(&like, wanted->pmu, cpu);
	mutex_unlock(&events_lock);
	return event;
}

void uad_event_put(struct uad_event *event)
{
	mutex_lock(&events_lock);
	if (!--event->users) {
		hash_del(&event->node);
		perf_event_release_kernel(event->perf);
		uad_gate_free(&event->gate);
		kfree(event);
	}
	mutex_unlock(&events_lock);
}

/* perf exports no way to look a PMU up by name, but any event leads to the bus of them all. */
static int __init find_pmu_bus(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = true,
	};
	struct perf_event *dummy = create_perf_event(&attr, raw_smp_processor_id());

	if (IS_ERR(dummy))
		return PTR_ERR(dummy);
	if (dummy->pmu->dev)
		pmu_bus = dummy->pmu->dev->bus;
	perf_event_release_kernel(dummy);
	return pmu_bus ? 0 : -ENODEV;
}

int __init uad_pmu_init(void)
{
	int err;

	own_cred = prepare_kernel_cred(&init_task);
	if (!own_cred)
		return -ENOMEM;
	err = find_pmu_bus() ?: bus_register_notifier(pmu_bus, &pmu_bus_notifier);
	if (err) {
		put_cred(own_cred);
		return err;
	}
	/* A PMU on its way out waits for this lock in our notifier before it is freed. */
	mutex_lock(&known_lock);
	err = bus_for_each_dev(pmu_bus, NULL, NULL, remember);
	mutex_unlock(&known_lock);
	if (err)
		uad_pmu_exit();
	return err;
}

void uad_pmu_exit(void)
{
	struct known_pmu *known, *next;

	bus_unregister_notifier(pmu_bus, &pmu_bus_notifier);
	list_for_each_entry_safe(known, next, &known_pmus, list)
		kfree(known);
	put_cred(own_cred);
}
