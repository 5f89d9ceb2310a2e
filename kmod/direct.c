// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counting on a box that has no driver. The module holds one lease on the box
 * for all its streams, so that equal events share a counter as borrowed ones do.
 */
#include <linux/slab.h>

#include "chips.h"
#include "direct.h"
#include "ledger.h"
#include "log.h"
#include "topology.h"

/* perf's config for the fixed counter. */
#define FIXED_CONFIG 0xff

/* Of a select: all but the bit that resets the counter. */
#define SELECT_BITS (U32_MAX & ~BIT(17))

/* An event adds at most 255 in a cycle, and no box has a clock of 4 GHz. */
#define MAX_COUNTS_PER_NS 1024
/* So in this time a counter's low half cannot pass its last value. */
#define LOW_HALF_NS ((u64)U32_MAX / MAX_COUNTS_PER_NS)

/* How often a select is read back. A reset, which tools begin with, shows at once. */
#define CHECK_NS NSEC_PER_SEC

/* A counter, two filters, the control and a select. */
#define MAX_STEPS 5

/* What an event needs of its box. */
struct setting {
	u32 select; /* without the enable bit */
	u8 counters; /* a bit for each that will do */
	u64 filter;
	u64 filter_mask;
};

struct step {
	const struct uad_port *port;
	u64 mask;
	u64 value;
};

struct uad_direct_event {
	struct uad_event event;
	struct uad_box *box;
	struct setting setting;
	unsigned int counter;
	const struct uad_port *port; /* the counter's */
	u64 low_half_ns; /* 0 if it has no halves */
	u64 last; /* the counter's last reading */
	u64 read_at;
	u64 check_at;
	bool is_overwritten;
};

/* Covers each box's lease and events. */
static DEFINE_MUTEX(direct_lock);

static struct uad_direct_event *to_direct(const struct uad_event *event)
{
	return container_of(event, struct uad_direct_event, event);
}

/* Reads the config words as Linux's driver does. */
static struct setting setting_for(const struct uad_box_kind *kind, const u64 *config)
{
	struct setting setting = { config[0] & kind->select_mask, BIT(UAD_BOX_FIXED) - 1 };

	if (config[0] == FIXED_CONFIG)
		return (struct setting){ .counters = kind->fixed_select ? BIT(UAD_BOX_FIXED) : 0 };

	for (const struct uad_box_need *need = kind->needs; need->config_mask; need++) {
		if ((setting.select & need->config_mask) != need->config)
			continue;
		setting.counters &= need->counters ?: U8_MAX;
		setting.filter_mask |= need->filter;
	}
	if (setting.filter_mask) {
		setting.filter = (config[1] & setting.filter_mask) | kind->filter_always;
		setting.filter_mask |= kind->filter_always;
	}
	return setting;
}

static u32 select_value(const struct uad_box *box, const struct setting *setting,
			unsigned int counter)
{
	return setting->select | uad_box_enable_bit(box->kind, counter);
}

/* The select comes last, so that it is undone first and the counter gets its old value back. */
static u32 list_steps(struct step *steps, const struct uad_box *box, const struct setting *setting,
		      unsigned int counter)
{
	const struct uad_port *ports = box->ports;
	u32 count = 0;

	steps[count++] = (struct step){ &ports[UAD_ROLE_COUNTER + counter],
					uad_box_writable(box->kind, UAD_ROLE_COUNTER) };
	for (unsigned int half = 0; half < 2; half++) {
		const u32 mask = setting->filter_mask >> 32 * half;

		if (mask)
			steps[count++] = (struct step){ &ports[UAD_ROLE_FILTER + half], mask,
							(u32)(setting->filter >> 32 * half) };
	}
	steps[count++] = (struct step){ &ports[UAD_ROLE_CONTROL], UAD_BOX_FREEZE };
	steps[count++] = (struct step){ &ports[UAD_ROLE_SELECT + counter],
					uad_box_writable(box->kind, UAD_ROLE_SELECT + counter),
					select_value(box, setting, counter) };
	return count;
}

/* The caller must be able to make these writes itself, whichever counter the event gets. */
static int check_rights(const struct uad_box *box, const struct setting *setting,
			struct uad_caller *caller, u32 device)
{
	const unsigned long counters = setting->counters;
	unsigned int counter;

	if (!caller->may_write)
		return -EBADF;
	for_each_set_bit(counter, &counters, UAD_BOX_COUNTERS) {
		struct step steps[MAX_STEPS];
		const u32 count = list_steps(steps, box, setting, counter);

		for (const struct step *step = steps; step < steps + count; step++) {
			struct uad_request request = { .device = device,
						       .address = step->port->address,
						       .bits = step->mask };
			struct uad_leave leave;
			const int err =
				uad_policy_check_write(caller, &request, step->value, &leave);

			if (err == -EPERM || err == -ENOMEM)
				return err;
			if (err || leave.writable != step->mask)
				return -EROFS;
		}
	}
	return 0;
}

bool uad_direct_allowed(const struct uad_event *event, struct uad_caller *caller, u32 device)
{
	return !check_rights(to_direct(event)->box, &to_direct(event)->setting, caller, device);
}

static int program(struct uad_box *box, const struct setting *setting, unsigned int counter)
{
	struct uad_access accesses[MAX_STEPS];
	struct uad_write writes[MAX_STEPS];
	struct step steps[MAX_STEPS];
	const u32 count = list_steps(steps, box, setting, counter);
	int err;

	/* Also clears what an earlier program left there, such as the interrupt's bit. */
	steps[count - 1].mask = SELECT_BITS;
	for (u32 i = 0; i < count; i++) {
		accesses[i] = (struct uad_access){ steps[i].port->address, steps[i].value,
						   steps[i].mask, UAD_DEVICE_NODE(box->node) };
		writes[i] = (struct uad_write){ &accesses[i],
						uad_chip_find_register(accesses[i].address),
						steps[i].port,
						{ .writable = steps[i].mask } };
	}
	err = uad_ledger_write(box->lease, writes, count, UAD_ANY_GENERATION);
	if (!err)
		uad_log_write(NULL, "counts with", &accesses[count - 1], 0);
	for (u32 i = 0; i < count && err == -ECANCELED; i++)
		err = accesses[i].error ?: err;
	/* A select that does not keep its value belongs to a box that is fused off. */
	return err == -EROFS ? -EIO : err == -EBUSY ? -EADDRINUSE : err;
}

static struct uad_direct_event *share(const struct uad_box *box, const struct setting *setting)
{
	for (unsigned int i = 0; i < UAD_BOX_COUNTERS; i++) {
		struct uad_direct_event *other = box->events[i];

		if (other && setting->counters & BIT(i) &&
		    other->setting.select == setting->select &&
		    other->setting.filter == setting->filter && !READ_ONCE(other->is_overwritten))
			return other;
	}
	return NULL;
}

/* The highest, since the events that are particular want the lowest. */
static int free_counter(const struct uad_box *box, const struct setting *setting)
{
	int counter = -EBUSY;

	for (unsigned int i = 0; i < UAD_BOX_COUNTERS; i++) {
		const struct uad_direct_event *other = box->events[i];

		if (!other && setting->counters & BIT(i))
			counter = i;
		if (other && (other->setting.filter ^ setting->filter) &
				     other->setting.filter_mask & setting->filter_mask)
			return -EBUSY;
	}
	return counter;
}

/* Until then a counter that has been given up runs on, which harms nobody. */
static void end_lease_if_idle(struct uad_box *box)
{
	if (!box->lease || memchr_inv(box->events, 0, sizeof(box->events)))
		return;
	uad_ledger_end_lease(box, NULL);
	uad_author_put(box->lease);
	box->lease = NULL;
}

static struct uad_direct_event *create(struct uad_box *box, const struct setting *setting,
				       unsigned int cpu)
{
	const int counter = free_counter(box, setting);
	struct uad_direct_event *direct;
	int err;

	if (counter < 0)
		return ERR_PTR(counter);
	box->lease = box->lease ?: uad_author_new(NULL, box);
	direct = kzalloc(sizeof(*direct), GFP_KERNEL);
	err = box->lease && direct ? program(box, setting, counter) : -ENOMEM;
	if (err) {
		kfree(direct);
		end_lease_if_idle(box);
		return ERR_PTR(err);
	}
	direct->event.cpu = cpu;
	uad_gate_init(&direct->event.gate);
	direct->box = box;
	direct->setting = *setting;
	direct->counter = counter;
	direct->port = &box->ports[UAD_ROLE_COUNTER + counter];
	direct->low_half_ns = uad_box_is_pci(box->kind) ? LOW_HALF_NS : 0;
	direct->last = UAD_NEVER_READ;
	box->events[counter] = direct;
	return direct;
}

/* As uad_event_get(), for a PMU that Linux does not have. */
struct uad_event *uad_direct_get(const struct uad_channel *wanted, struct uad_caller *caller,
				 u32 device, unsigned int cpu)
{
	struct uad_direct_event *direct;
	struct setting setting;
	struct uad_box *box;
	int err;

	box = uad_box_is_driven(NULL) ? ERR_PTR(-ENODEV) :
					uad_box_find(uad_device_node(device), wanted->pmu);
	if (IS_ERR(box))
		return PTR_ERR(box) == -ENODEV ? ERR_PTR(-ENOENT) : ERR_CAST(box);
	setting = setting_for(box->kind, wanted->config);
	/* A box cannot tell user mode from kernel mode. */
	if (!setting.counters || wanted->flags)
		return ERR_PTR(-ENOENT);
	err = check_rights(box, &setting, caller, device);
	if (err)
		return ERR_PTR(err);

	mutex_lock(&direct_lock);
	direct = share(box, &setting) ?: create(box, &setting, cpu);
	if (!IS_ERR(direct))
		direct->event.users++;
	mutex_unlock(&direct_lock);
	return IS_ERR(direct) ? ERR_CAST(direct) : &direct->event;
}

void uad_direct_put(struct uad_event *event)
{
	struct uad_direct_event *direct = to_direct(event);

	mutex_lock(&direct_lock);
	if (!--event->users) {
		direct->box->events[direct->counter] = NULL;
		end_lease_if_idle(direct->box);
		uad_gate_free(&event->gate);
		kfree(direct);
	}
	mutex_unlock(&direct_lock);
}

/* The next read also reads the select back. */
void uad_direct_check_next(struct uad_event *event)
{
	to_direct(event)->check_at = 0;
}

/* Between close readings a PCI box's low half will do: one access, where Linux makes two. */
static bool read_counter(const struct uad_direct_event *direct, u64 elapsed, u64 *count)
{
	u32 low;

	if (elapsed >= direct->low_half_ns || !uad_port_read_low(direct->port, &low) ||
	    low < (u32)direct->last)
		return uad_port_read_counter(direct->port, direct->last, count);
	*count = direct->last + (low - (u32)direct->last);
	return true;
}

static noinline bool check_select(struct uad_direct_event *direct, u64 now)
{
	const struct uad_port *port = &direct->box->ports[UAD_ROLE_SELECT + direct->counter];
	u64 select;

	if (!uad_port_read(port, &select))
		return false;
	if (select != select_value(direct->box, &direct->setting, direct->counter))
		WRITE_ONCE(direct->is_overwritten, true);
	direct->check_at = now + CHECK_NS;
	return true;
}

/* Nothing stops another program from taking the counter, or resetting it. */
bool uad_direct_read(struct uad_event *event, u64 now, u64 *reading)
{
	struct uad_direct_event *direct = to_direct(event);
	const u64 elapsed = now - direct->read_at;

	if (direct->is_overwritten || !read_counter(direct, elapsed, reading) ||
	    (now >= direct->check_at && !check_select(direct, now)))
		return false;
	if (direct->last != UAD_NEVER_READ &&
	    ((*reading - direct->last) & GENMASK_ULL(UAD_BOX_WIDTH - 1, 0)) >
		    (elapsed + LOW_HALF_NS) * MAX_COUNTS_PER_NS)
		WRITE_ONCE(direct->is_overwritten, true);
	direct->last = *reading;
	direct->read_at = now;
	return !direct->is_overwritten;
}
