// SPDX-License-Identifier: GPL-2.0-only
/* Boxes: sources of events, and counters that add up whichever their select registers name. */
#include <linux/math64.h>
#include <linux/slab.h>

#include "sim.h"

#define CONTROL_RESET_SELECTS  BIT(0)
#define CONTROL_RESET_COUNTERS BIT(1)
#define CONTROL_FREEZE	       BIT(8)
#define SELECT_RESET	       BIT_ULL(17)
#define SELECT_ENABLE	       BIT_ULL(22)
/* User and kernel mode, reset, thread filter, interrupt, enable. */
#define SELECT_MODES (BIT_ULL(16) | SELECT_RESET | BIT_ULL(19) | BIT_ULL(20) | SELECT_ENABLE)
#define FIXED_CONFIG 0xff

LIST_HEAD(sim_boxes);

static bool source_matches(const struct sim_box *box, const struct sim_source *source, u64 config)
{
	const u64 needed = source->config & box->type->umask;
	const u64 optional = needed ? box->type->umask & ~needed : 0;

	if (source->event && source->event->filter && !(source->event->filter & box->filters[0]))
		return false;
	return (config & ~SELECT_MODES & ~optional) == source->config;
}

u64 sim_box_count(struct sim_box *box, u64 config)
{
	u64 sum = 0;

	for (unsigned int i = 0; i < box->source_count; i++)
		if (source_matches(box, &box->sources[i], config))
			sum += sim_tally_read(&box->sources[i].tally);
	return sum;
}

static u64 selected(const struct sim_box *box, int index)
{
	return index == SIM_FIXED ? FIXED_CONFIG : box->counters[index].select;
}

static bool is_counting(const struct sim_box *box, int index)
{
	const u64 enable =
		index == SIM_FIXED ? BIT(box->type->layout->fixed_enable_bit) : SELECT_ENABLE;

	return (box->counters[index].select & enable) && !(box->control & CONTROL_FREEZE);
}

static void update(struct sim_box *box, int index)
{
	struct sim_counter *counter = &box->counters[index];
	u64 sum;

	if (!is_counting(box, index))
		return;
	sum = sim_box_count(box, selected(box, index));
	counter->value += sum - counter->seen;
	counter->seen = sum;
}

/* Whatever changes what a counter counts goes between these two. */
static void begin_change(struct sim_box *box)
{
	for (int i = 0; i <= SIM_FIXED; i++)
		update(box, i);
}

static void end_change(struct sim_box *box)
{
	for (int i = 0; i <= SIM_FIXED; i++)
		if (is_counting(box, i))
			box->counters[i].seen = sim_box_count(box, selected(box, i));
}

/* The jump is made of real events, so that the true total still matches. */
static void carry(struct sim_box *box, int index)
{
	for (unsigned int i = 0; i < box->source_count; i++) {
		if (source_matches(box, &box->sources[i], selected(box, index))) {
			box->sources[i].tally.count +=
				BIT_ULL(32) - (u32)box->counters[index].value;
			update(box, index);
			return;
		}
	}
}

/* The counter that an address falls in, given the first one's, the fixed one's and their size. */
static int find_counter(const struct sim_box *box, u32 address, u32 first, u32 fixed, u32 pci_size)
{
	const u32 size = box->type->functions ? pci_size : 1;

	if (fixed && address - fixed < size)
		return SIM_FIXED;
	return address - first < box->type->counters * size ? (address - first) / size : -1;
}

struct decoded {
	u64 *plain; /* a register that keeps what is written */
	int select, counter; /* an index, or -1 */
	unsigned int shift; /* 32 for the high half of a PCI counter */
};

static struct decoded decode(struct sim_box *box, u32 address)
{
	const struct sim_layout *layout = box->type->layout;
	const u32 at = address - box->index * layout->stride;
	struct decoded reg = {
		.select = find_counter(box, at, layout->select, layout->fixed_select,
				       layout->select_size ?: 4),
		.counter = find_counter(box, at, layout->counter, layout->fixed_counter, 8),
	};

	/* No event here uses the upper half of a wide select register. */
	if (layout->select_size == 8 && at % 8)
		reg.select = -1;
	if (reg.select >= 0)
		reg.plain = &box->counters[reg.select].select;
	else if (at && at == layout->control)
		reg.plain = &box->control;
	else if (at - layout->filter < layout->filters)
		reg.plain = &box->filters[at - layout->filter];
	else if (box->type->functions)
		reg.shift = (at - (reg.counter == SIM_FIXED ? layout->fixed_counter : 0)) % 8 * 8;
	return reg;
}

bool sim_box_has_register(struct sim_box *box, u32 address)
{
	const struct decoded reg = decode(box, address);

	return reg.plain || reg.counter >= 0;
}

static u64 read_counter(struct sim_box *box, int index)
{
	update(box, index);
	return box->counters[index].value &
	       GENMASK_ULL((index == SIM_FIXED ? 48 : box->type->width) - 1, 0);
}

u64 sim_box_read(struct sim_box *box, u32 address)
{
	const struct decoded reg = decode(box, address);

	box->reads++;
	if (box->presence != SIM_PRESENT)
		return box->presence == SIM_DEAF ? 0 : U64_MAX;
	if (reg.counter < 0)
		return reg.plain ? *reg.plain : 0;

	update(box, reg.counter);
	if (box->reads_until_carry && !--box->reads_until_carry)
		carry(box, reg.counter);
	return read_counter(box, reg.counter) >> reg.shift;
}

static void write_control(struct sim_box *box, u64 value)
{
	for (int i = 0; i <= SIM_FIXED; i++) {
		if (value & CONTROL_RESET_SELECTS)
			box->counters[i].select = 0;
		if (value & CONTROL_RESET_COUNTERS)
			box->counters[i].value = 0;
	}
	box->control = value & ~(CONTROL_RESET_SELECTS | CONTROL_RESET_COUNTERS);
}

/* @bus_mask is as wide as the access. */
static void store(struct sim_box *box, struct decoded reg, u64 value, u64 bus_mask)
{
	begin_change(box);
	if (reg.counter >= 0) {
		const u64 mask = bus_mask << reg.shift;
		u64 *count = &box->counters[reg.counter].value;

		*count = (*count & ~mask) | value << reg.shift;
	} else if (reg.select >= 0) {
		if (value & SELECT_RESET)
			box->counters[reg.select].value = 0;
		*reg.plain = value & ~SELECT_RESET;
	} else if (reg.plain == &box->control) {
		write_control(box, value);
	} else if (reg.plain) {
		*reg.plain = value;
	}
	end_change(box);
}

void sim_box_write(struct sim_box *box, u32 address, u64 value)
{
	box->writes++;
	if (box->presence == SIM_PRESENT)
		store(box, decode(box, address), value, box->type->functions ? U32_MAX : U64_MAX);
}

/* A test names a register as in the first box, and takes a counter whole. */
static int decode_offset(struct sim_box *box, u32 offset, struct decoded *reg)
{
	if (!box->type->layout)
		return -EINVAL;
	*reg = decode(box, offset + box->index * box->type->layout->stride);
	return reg->plain || (reg->counter >= 0 && !reg->shift) ? 0 : -ENOENT;
}

int sim_box_peek(struct sim_box *box, u32 offset, u64 *value)
{
	struct decoded reg;
	const int err = decode_offset(box, offset, &reg);

	if (!err)
		*value = reg.plain ? *reg.plain : read_counter(box, reg.counter);
	return err;
}

int sim_box_poke(struct sim_box *box, u32 offset, u64 value)
{
	struct decoded reg;
	const int err = decode_offset(box, offset, &reg);

	if (!err)
		store(box, reg, value, U64_MAX);
	return err;
}

void sim_box_power_on(const struct cpumask *cpus)
{
	struct sim_box *box;

	list_for_each_entry(box, &sim_boxes, link) {
		if (box->type->layout && sim_covers(cpus, box->owner, box->type->scope)) {
			write_control(box, CONTROL_RESET_SELECTS | CONTROL_RESET_COUNTERS);
			memset(box->filters, 0, sizeof(box->filters));
		}
	}
}

static void dump_box(struct seq_file *file, struct sim_box *box)
{
	const struct sim_layout *layout = box->type->layout;

	seq_printf(file, "node%u %s box_ctl=%#llx", sim_node(box->owner), box->name, box->control);
	for (int i = 0; i < layout->filters; i++)
		seq_printf(file, " filter%d=%#llx", i, box->filters[i]);
	for (int i = 0; i < box->type->counters; i++)
		seq_printf(file, " ctl%d=%#llx ctr%d=%#llx", i, box->counters[i].select, i,
			   read_counter(box, i));
	if (layout->fixed_select)
		seq_printf(file, " fixed_ctl=%#llx fixed_ctr=%#llx",
			   box->counters[SIM_FIXED].select, read_counter(box, SIM_FIXED));
	seq_putc(file, '\n');
}

void sim_box_dump(struct seq_file *file)
{
	struct sim_box *box;

	list_for_each_entry(box, &sim_boxes, link)
		if (box->type->layout)
			dump_box(file, box);
}

int sim_box_set_raw(struct sim_box *box, u64 index, u64 value)
{
	if (!box->type->layout || index > SIM_FIXED)
		return -EINVAL;
	update(box, index);
	box->counters[index].value = value;
	return 0;
}

int sim_box_set_rate(struct sim_box *box, u64 config, u64 rate)
{
	bool found = false;

	for (unsigned int i = 0; i < box->source_count; i++) {
		if (box->sources[i].config == config) {
			box->sources[i].rate_is_set = true;
			sim_tally_set_rate(&box->sources[i].tally, found ? 0 : rate);
			found = true;
		}
	}
	if (found)
		return 0;
	if (box->source_count == SIM_SOURCES)
		return -ENOSPC;
	box->sources[box->source_count++].config = config;
	return sim_box_set_rate(box, config, rate);
}

/* Later boxes get more, so that a reader who takes one for all, or skips one, is caught. */
static u64 weight(const struct sim_box *box, const struct sim_event *event)
{
	const u64 rank = box->index + (box->type->scope == SIM_CCX ? box->owner : 0);

	return box->presence == SIM_PRESENT ? (rank + 2) * (event->extra_weight + 1) : 0;
}

/* Each CPU has its own operations. A node's traffic is shared by its boxes, or its cores. */
static u64 weight_of_peers(const struct sim_box *box, const struct sim_event *event)
{
	const bool is_core = box->type->scope == SIM_CPU;
	const bool is_l3 = event->quantity == Q_L3_HIT || event->quantity == Q_L3_MISS;
	const enum sim_scope scope = is_core && !is_l3 ? SIM_CPU : SIM_NODE;
	u64 boxes = 0, rows = 0;
	struct sim_box *peer;

	list_for_each_entry(peer, &sim_boxes, link)
		if ((is_core ? peer->type->scope == SIM_CPU : peer->type == box->type) &&
		    sim_owner(peer->owner, scope) == sim_owner(box->owner, scope))
			boxes += weight(peer, event) / (event->extra_weight + 1);
	for (const struct sim_event *row = box->type->events; row->quantity; row++)
		if (row->quantity == event->quantity && row->view == event->view)
			rows += row->extra_weight + 1;
	return boxes * rows;
}

static u64 rate_of(const struct sim_box *box, const struct sim_event *event)
{
	const u64 rate = sim_quantity_rate(box->owner, event->quantity, event->unit);

	if (box->presence != SIM_PRESENT)
		return 0;
	if (!sim_quantity_is_spread(event->quantity))
		return rate;
	return mul_u64_u64_div_u64(rate, weight(box, event), weight_of_peers(box, event));
}

/* Q_NONE stands for every quantity. */
void sim_box_retune(enum sim_quantity changed)
{
	struct sim_box *box;

	list_for_each_entry(box, &sim_boxes, link) {
		for (unsigned int i = 0; i < box->source_count; i++) {
			struct sim_source *source = &box->sources[i];
			const struct sim_event *event = source->event;

			if (!source->rate_is_set && (!changed || event->quantity == changed ||
						     event->quantity >= Q_DERIVED))
				sim_tally_set_rate(&source->tally, rate_of(box, event));
		}
	}
}

void sim_box_total(const struct cpumask *cpus, enum sim_quantity quantity,
		   struct sim_fraction *total)
{
	struct sim_box *box;

	if (quantity == Q_L3_ACCESS) {
		sim_box_total(cpus, Q_L3_HIT, total);
		quantity = Q_L3_MISS;
	}
	list_for_each_entry(box, &sim_boxes, link) {
		if (!sim_selects(cpus, box->owner, box->type->scope))
			continue;
		for (unsigned int i = 0; i < box->source_count; i++) {
			const struct sim_event *event = box->sources[i].event;

			if (event && event->quantity == quantity && !event->view)
				sim_quantity_add(total, sim_tally_read(&box->sources[i].tally),
						 event->unit);
		}
	}
}

void sim_box_reset(void)
{
	struct sim_box *box;

	list_for_each_entry(box, &sim_boxes, link) {
		const struct sim_event *event = box->type->events;

		memset_startat(box, 0, presence);
		box->presence = box->type->absent & BIT_ULL(box->index) ? SIM_ABSENT : SIM_PRESENT;
		for (; event && event->quantity; event++)
			box->sources[box->source_count++] =
				(struct sim_source){ .config = event->config, .event = event };
	}
}

static int add_boxes(const struct sim_box_type *type, unsigned int owner)
{
	const struct sim_stand_in *stand_in = type->stand_in;
	const unsigned int first =
		stand_in && stand_in->named_across_nodes ? sim_node(owner) * type->boxes : 0;

	if (stand_in && stand_in->half && stand_in->half != 1 + owner * 2 / num_present_cpus())
		return 0;
	for (unsigned int i = 0; i < type->boxes; i++) {
		struct sim_box *box = kzalloc(sizeof(*box), GFP_KERNEL);

		if (!box)
			return -ENOMEM;
		box->type = type;
		box->index = i;
		box->owner = owner;
		box->reader = owner;
		if (type->boxes > 1)
			snprintf(box->name, sizeof(box->name), "%s_%u", type->name, first + i);
		else
			strscpy(box->name, type->name, sizeof(box->name));
		list_add_tail(&box->link, &sim_boxes);
	}
	return 0;
}

int sim_box_init(void)
{
	unsigned int cpu;
	int err = 0;

	for (const struct sim_box_type *const *type = sim_chip->boxes; *type; type++)
		for_each_cpu(cpu, sim_owners(cpu_present_mask, (*type)->scope))
			err = err ?: add_boxes(*type, cpu);
	return err;
}
