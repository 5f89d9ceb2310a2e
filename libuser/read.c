// SPDX-License-Identifier: BSD-3-Clause
/* Reading registers and levels once. */
#include <math.h>
#include <string.h>

#include "error.h"
#include "session.h"
#include "table.h"
#include "text.h"

static int add_register(struct uncadapt_table *table, const char *name,
			const struct uad_register *reg, struct uncadapt_error *error)
{
	const struct selection *selection = &table->selection;
	const bool is_node = reg->scope == UAD_SCOPE_NODE;
	const uint32_t *devices = is_node ? selection->nodes : selection->cpus;
	const uint32_t count = is_node ? selection->node_count : selection->cpu_count;
	struct uad_access *accesses = ARENA_NEW(&table->machine.arena, struct uad_access, count);
	int err;

	if (!accesses)
		return fail_memory(error);
	for (uint32_t i = 0; i < count; i++)
		accesses[i] = (struct uad_access){ .address = reg->address, .device = devices[i] };
	err = machine_check_grant(&table->machine, error) ?:
		      machine_read(&table->machine, accesses, count, error);

	for (const struct uad_access *access = accesses; access < accesses + count && !err;
	     access++) {
		const struct uad_channel channel = { .error = access->error,
						     .address = reg->address };
		const struct device_name device = device_name(access->device);
		struct uncadapt_entry entry = { name, "",	    device.text,   reg->name,
						NULL, reg->address, access->value, NAN };
		struct uncadapt_error cause;

		if (access->error) {
			machine_explain(&channel, &cause);
			if (cause.code == UNCADAPT_ERR_POLICY)
				return fail_with(error, &cause);
			entry.problem = cause.message;
		}
		err = table_add(table, &entry, error);
	}
	return err;
}

static int add_readings(struct uncadapt_table *table, struct uncadapt_session *session,
			struct uncadapt_snapshot *now, struct uncadapt_error *error)
{
	int err = 0;

	for (uint32_t i = 0; i < session->info.series_count && !err; i++) {
		const struct uncadapt_series *series = uncadapt_series(session, i);
		const struct uncadapt_event *event = uncadapt_event(session, series->event);
		struct uncadapt_entry entry = { event->name, event->is_integer ? "" : event->unit,
						series->device, "" };
		struct uncadapt_value value;

		if (event->kind != UNCADAPT_LEVEL)
			return fail(error, UNCADAPT_ERR_INVALID,
				    "%s is measured over time, not read; use: uncadapt stat -e %s",
				    event->name, event->name);
		uncadapt_series_between(now, now, i, &value);
		entry.integer = value.integer;
		entry.value = event->is_integer ? NAN : value.value;
		if (!(value.flags & UNCADAPT_VALID))
			entry.problem = "it has no valid reading on this device";
		err = table_add(table, &entry, error);
	}
	return err;
}

static int add_level(struct uncadapt_table *table, const char *name, struct uncadapt_error *error)
{
	struct uncadapt_session *session =
		live_open(&table->machine, name, &table->selection, &(struct timing){}, error);
	struct uncadapt_snapshot *now = session ? uncadapt_snapshot_new(session, error) : NULL;
	int err = -EINVAL;

	if (now) {
		/* A monitor has just taken its first sample. */
		uncadapt_snapshot_latest(now);
		err = add_readings(table, session, now, error);
	}
	uncadapt_snapshot_free(now);
	uncadapt_close(session);
	return err;
}

static int fail_unknown(const struct machine *machine, const char *name,
			struct uncadapt_error *error)
{
	struct nearest nearest = { .typed = name };

	catalog_suggest(&machine->catalog, &nearest);
	for (uint32_t i = 0; i < machine->register_count; i++)
		if (*machine->registers[i].name)
			nearest_consider(&nearest, machine->registers[i].name);
	return fail(error, UNCADAPT_ERR_UNKNOWN_NAME,
		    "unknown name '%s'; did you mean '%s'? 'uncadapt list' shows them all", name,
		    nearest.name);
}

static int add_name(struct uncadapt_table *table, const char *name, struct uncadapt_error *error)
{
	const char *bare = text_after(name, "msr:") ?: name;
	const struct uad_register *reg;
	struct uncadapt_error cause;

	if (source_is_meant(bare) || text_is_pattern(name))
		return add_level(table, name, error);
	reg = register_find(&table->machine, bare, &cause);
	if (reg)
		return add_register(table, name, reg, error);
	if (cause.code != UNCADAPT_ERR_UNAVAILABLE)
		return fail_with(error, &cause);
	if (catalog_metric(&table->machine.catalog, name))
		return add_level(table, name, error);
	return fail_unknown(&table->machine, bare, error);
}

static int fill(struct uncadapt_table *table, const char *names, struct uncadapt_error *error)
{
	struct text_list list;
	int err = text_split(&table->machine.arena, names ?: "", "register", &list, error);

	for (uint32_t i = 0; i < list.count && !err; i++)
		err = add_name(table, list.items[i], error);
	return err;
}

struct uncadapt_table *uncadapt_read(const char *names, const char *devices,
				     struct uncadapt_error *error)
{
	return table_make(fill, names, devices, error);
}
