// SPDX-License-Identifier: GPL-2.0-only
/* The model-specific registers. */
#include <linux/hash.h>
#include <linux/smp.h>
#include <linux/vmalloc.h>

#include "sim.h"

#define TABLE_BITS 11
#define TABLE_SIZE BIT(TABLE_BITS)
#define RAPL_JUNK  0xa5c3e19700000000ULL
/* Linux takes an energy counter that reads 0 for a missing one. */
#define RAPL_START    0x1000000
#define THERMAL_VALID BIT(31)

enum kind {
	NATIVE,
	MISSING,
	CONSTANT,
	COUNTER,
	BOX
};

/* One CPU's part of an address. */
struct cell {
	enum sim_fault fault;
	u64 reads, writes;

	/* The rest counts only in the owner's cell. */
	enum kind kind;
	const struct sim_msr *row; /* while a quantity drives it */
	struct sim_box *box;
	u64 value; /* a constant, or what a counter reads above its tally */
	u64 power_on, lock; /* a constant's */
	u64 mask, junk;
	struct sim_tally tally;
};

struct entry {
	u32 address;
	bool used;
	bool simulated; /* on some CPU; read without the lock */
	enum sim_scope scope;
	struct cell *cells;
};

u64 sim_msr_delay;

/* Entries come as addresses are first read or defined, and never go. */
static struct entry table[TABLE_SIZE];
static unsigned int entries;

/* The chip's sets of registers in one list. */
static struct sim_msr chip_rows[64];

static struct entry *slot_of(u32 address)
{
	u32 i = hash_32(address, TABLE_BITS);

	while (READ_ONCE(table[i].used) && table[i].address != address)
		i = (i + 1) % TABLE_SIZE;
	return &table[i];
}

static struct entry *find_or_add(u32 address)
{
	struct entry *msr = slot_of(address);

	if (!msr->used) {
		if (entries == TABLE_SIZE - 1)
			return NULL;
		entries++;
		msr->address = address;
		WRITE_ONCE(msr->used, true);
	}
	return msr;
}

static struct entry *simulate(u32 address)
{
	struct entry *msr = find_or_add(address);

	if (msr)
		WRITE_ONCE(msr->simulated, true);
	return msr;
}

static void set_raw(struct cell *cell, u64 value)
{
	cell->value = value - sim_tally_read(&cell->tally);
}

/* Returns the cell that answers on this CPU, or NULL with the access's result. */
static struct cell *route(struct entry *msr, int *result)
{
	const unsigned int cpu = smp_processor_id();
	struct cell *cell = &msr->cells[sim_owner(cpu, msr->scope)];

	*result = 0;
	if (msr->cells[cpu].fault == SIM_ZERO)
		return NULL;
	if (msr->cells[cpu].fault == SIM_FAULT || cell->kind == MISSING)
		*result = -EIO;
	else if (cell->kind == NATIVE)
		*result = SIM_NATIVE;
	return *result ? NULL : cell;
}

static u64 read_cell(struct cell *cell, u32 address)
{
	if (cell->kind == BOX)
		return sim_box_read(cell->box, address);
	if (cell->kind == CONSTANT)
		return cell->value;
	return ((cell->value + sim_tally_read(&cell->tally)) & cell->mask) |
	       (cell->junk & ~cell->mask);
}

int sim_msr_read(u32 address, u64 *value)
{
	struct cell *cell = NULL;
	int result = SIM_NATIVE;
	unsigned long flags;
	struct entry *msr;

	sim_spin(READ_ONCE(sim_msr_delay));
	flags = sim_lock();
	msr = find_or_add(address);
	if (msr) {
		msr->cells[smp_processor_id()].reads++;
		cell = route(msr, &result);
	}
	*value = cell ? read_cell(cell, address) : 0;
	sim_unlock(flags);
	return result;
}

int sim_msr_write(u32 address, u64 value)
{
	struct entry *msr = slot_of(address);
	unsigned long flags;
	struct cell *cell;
	int result;

	/* Resume writes registers before it has restored the per-CPU area, which locking needs. */
	if (!READ_ONCE(msr->simulated))
		return SIM_NATIVE;

	flags = sim_lock();
	msr->cells[smp_processor_id()].writes++;
	cell = route(msr, &result);
	if (msr->cells[smp_processor_id()].fault == SIM_READ_ONLY)
		result = -EIO;
	else if (cell && cell->kind == BOX)
		sim_box_write(cell->box, address, value);
	else if (cell && cell->kind == COUNTER)
		set_raw(cell, value);
	else if (cell && !(cell->value & cell->lock))
		cell->value = value;
	sim_unlock(flags);
	return result;
}

int sim_msr_define_counter(const struct cpumask *cpus, u32 address, u64 width, u64 rate, u64 junk)
{
	struct entry *msr = simulate(address);
	unsigned int cpu;

	if (!msr || width < 1 || width > 64)
		return -EINVAL;
	for_each_cpu(cpu, sim_owners(cpus, msr->scope)) {
		struct cell *cell = &msr->cells[cpu];

		cell->kind = COUNTER;
		cell->row = NULL;
		cell->mask = GENMASK_ULL(width - 1, 0);
		cell->junk = junk;
		sim_tally_set_rate(&cell->tally, rate);
	}
	return 0;
}

int sim_msr_define_constant(const struct cpumask *cpus, u32 address, u64 value)
{
	struct entry *msr = simulate(address);
	unsigned int cpu;

	if (!msr)
		return -ENOSPC;
	for_each_cpu(cpu, sim_owners(cpus, msr->scope)) {
		if (msr->cells[cpu].kind != CONSTANT)
			msr->cells[cpu].power_on = value;
		msr->cells[cpu].kind = CONSTANT;
		msr->cells[cpu].row = NULL;
		msr->cells[cpu].value = value;
	}
	return 0;
}

/* A constant that follows no quantity. */
static bool is_setting(const struct cell *cell)
{
	return cell->kind == CONSTANT && !(cell->row && cell->row->quantity);
}

int sim_msr_get(const struct cpumask *cpus, u32 address, u64 *value)
{
	const struct entry *msr = slot_of(address);
	const struct cell *cell = &msr->cells[sim_owner(cpumask_first(cpus), msr->scope)];

	*value = cell->value;
	return cell->kind == CONSTANT ? 0 : -ENOENT;
}

void sim_msr_power_on(const struct cpumask *cpus)
{
	unsigned int cpu;

	for (struct entry *msr = table; msr < table + TABLE_SIZE; msr++) {
		if (!msr->simulated)
			continue;
		for_each_cpu(cpu, cpus)
			if (is_setting(&msr->cells[cpu]) && sim_covers(cpus, cpu, msr->scope))
				msr->cells[cpu].value = msr->cells[cpu].power_on;
	}
}

void sim_msr_dump(struct seq_file *file)
{
	unsigned int cpu;

	for (const struct entry *msr = table; msr < table + TABLE_SIZE; msr++) {
		if (!msr->simulated)
			continue;
		for_each_present_cpu(cpu)
			if (is_setting(&msr->cells[cpu]))
				seq_printf(file, "cpu%u %#x %#llx\n", cpu, msr->address,
					   msr->cells[cpu].value);
	}
}

int sim_msr_set_raw(const struct cpumask *cpus, u32 address, u64 value)
{
	struct entry *msr = slot_of(address);
	unsigned int cpu;

	for_each_cpu(cpu, sim_owners(cpus, msr->scope)) {
		if (msr->cells[cpu].kind != COUNTER)
			return -ENOENT;
		set_raw(&msr->cells[cpu], value);
	}
	return 0;
}

int sim_msr_set_fault(const struct cpumask *cpus, u32 address, enum sim_fault fault)
{
	struct entry *msr = simulate(address);
	unsigned int cpu;

	if (!msr)
		return -ENOSPC;
	for_each_cpu(cpu, cpus)
		msr->cells[cpu].fault = fault;
	return 0;
}

int sim_msr_count(const struct cpumask *cpus, u32 address, u64 *count)
{
	struct entry *msr = slot_of(address);
	unsigned int cpu;

	*count = 0;
	for_each_cpu(cpu, sim_owners(cpus, msr->scope)) {
		if (msr->cells[cpu].kind != COUNTER)
			return -ENOENT;
		*count += sim_tally_read(&msr->cells[cpu].tally);
	}
	return 0;
}

u64 sim_msr_accesses(const struct cpumask *cpus, u32 address, bool writes)
{
	struct entry *msr = slot_of(address);
	unsigned int cpu;
	u64 sum = 0;

	for_each_cpu(cpu, cpus)
		sum += writes ? msr->cells[cpu].writes : msr->cells[cpu].reads;
	return sum;
}

void sim_msr_total(const struct cpumask *cpus, enum sim_quantity quantity,
		   struct sim_fraction *total)
{
	u64 count;

	for (const struct sim_msr *row = chip_rows; row->kind; row++) {
		if (row->quantity == quantity && !sim_msr_count(cpus, row->address, &count)) {
			sim_quantity_add(total, count, row->unit);
			return;
		}
	}
}

static void retune(struct cell *cell, unsigned int cpu)
{
	const struct sim_msr *row = cell->row;
	const u64 whole = sim_quantity_get(cpu, row->quantity) / SIM_ONE;

	if (row->kind == MSR_THERMAL)
		cell->value = THERMAL_VALID | (SIM_TJ_MAX - min_t(u64, whole, SIM_TJ_MAX)) << 16;
	else if (row->kind == MSR_RATIO)
		cell->value = (whole / 100000000 & 0xff) << row->value;
	else
		sim_tally_set_rate(&cell->tally, sim_quantity_rate(cpu, row->quantity, row->unit));
}

void sim_msr_retune(enum sim_quantity changed)
{
	unsigned int cpu;

	for (const struct sim_msr *row = chip_rows; row->kind; row++) {
		struct cell *cells;

		if (changed && row->quantity != changed && row->quantity < Q_DERIVED)
			continue;
		cells = slot_of(row->address)->cells;
		for_each_present_cpu(cpu)
			if (cells[cpu].row == row && row->quantity)
				retune(&cells[cpu], cpu);
	}
}

static void add_row(const struct sim_msr *row)
{
	struct entry *msr = simulate(row->address);
	const bool rapl = row->kind == MSR_RAPL;
	unsigned int cpu;

	msr->scope = row->scope;
	for_each_cpu(cpu, sim_owners(cpu_present_mask, row->scope))
		msr->cells[cpu] = (struct cell){
			.kind = rapl || row->kind == MSR_COUNTER ? COUNTER : CONSTANT,
			.row = row,
			.value = rapl ? RAPL_START : row->value,
			.power_on = row->value,
			.lock = row->lock,
			.mask = rapl ? U32_MAX : U64_MAX,
			.junk = RAPL_JUNK,
			.tally.coarse = rapl,
		};
}

static void add_box(struct sim_box *box)
{
	const struct sim_layout *layout = box->type->layout;
	/* A box's registers lie within 16 of its first. */
	const u32 first = (layout->control ?: layout->fixed_select) + box->index * layout->stride;

	for (u32 address = first; address < first + 16; address++) {
		struct entry *msr = sim_box_has_register(box, address) ? simulate(address) : NULL;

		if (msr) {
			msr->scope = box->type->scope;
			msr->cells[box->owner].kind = BOX;
			msr->cells[box->owner].box = box;
		}
	}
}

void sim_msr_reset(void)
{
	struct sim_box *box;
	unsigned int cpu;

	sim_msr_delay = 0;
	for (struct entry *msr = table; msr < table + TABLE_SIZE; msr++) {
		if (msr->used)
			memset(msr->cells, 0, nr_cpu_ids * sizeof(*msr->cells));
		msr->scope = SIM_CPU;
		WRITE_ONCE(msr->simulated, false);
	}
	for (const u32 *address = sim_optional_msrs; *address; address++)
		for_each_present_cpu(cpu)
			simulate(*address)->cells[cpu].kind = MISSING;
	for (const struct sim_msr *row = chip_rows; row->kind; row++)
		add_row(row);
	list_for_each_entry(box, &sim_boxes, link)
		if (box->type->layout && !box->type->functions)
			add_box(box);
}

int sim_msr_init(void)
{
	struct cell *cells = vzalloc(TABLE_SIZE * nr_cpu_ids * sizeof(*cells));
	unsigned int rows = 0;

	if (!cells)
		return -ENOMEM;
	for (const struct sim_msr *const *set = sim_chip->msrs; *set; set++) {
		for (const struct sim_msr *row = *set; row->kind; row++) {
			if (rows == ARRAY_SIZE(chip_rows) - 1)
				return -E2BIG;
			chip_rows[rows++] = *row;
		}
	}
	for (unsigned int i = 0; i < TABLE_SIZE; i++)
		table[i].cells = cells + i * nr_cpu_ids;
	return 0;
}
