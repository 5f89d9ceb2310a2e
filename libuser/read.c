// SPDX-License-Identifier: BSD-3-Clause
/* Reading registers, settings and levels once. */
#include <math.h>
#include <string.h>

#include "error.h"
#include "session.h"
#include "setting.h"
#include "table.h"
#include "text.h"

static int add_control(struct uncadapt_table *table, const char *name,
		       const struct control *control, struct uncadapt_error *error)
{
	const struct selection *selection = &table->selection;
	const struct setting *setting = &control->setting;
	const bool is_node = control->reg->scope == UAD_SCOPE_NODE;
	const uint32_t *devices = is_node ? selection->nodes : selection->cpus;
	const uint32_t count = is_node ? selection->node_count : selection->cpu_count;
	const struct control_state *states;
	int err = machine_check_grant(&table->machine, error);

	if (err)
		return err;
	states = control_read(control, &table->machine, devices, count, error);
	if (!states)
		return -EINVAL;

	for (uint32_t i = 0; i < count && !err; i++) {
		const struct device_name device = device_name(devices[i]);
		struct uncadapt_entry entry = { name,
						setting->unit ?: "",
						device.text,
						control->reg->name,
						.address = control->reg->address,
						field_get(setting->mask, states[i].bits),
						NAN };
		struct uncadapt_error cause;
		struct value_text value;

		if (states[i].failure.error) {
			machine_explain(&states[i].failure, &cause);
			if (cause.code == UNCADAPT_ERR_POLICY)
				return fail_with(error, &cause);
			entry.problem = cause.message;
		} else if (!control->is_raw) {
			value = setting_text(setting, &states[i], &entry.value);
			entry.setting = value.text;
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

static int fail_unknown(const struct settings *settings, const char *name,
			struct uncadapt_error *error)
{
	struct nearest nearest = { .typed = name };

	catalog_suggest(&settings->machine->catalog, &nearest);
	settings_suggest(settings, &nearest);
	return fail(error, UNCADAPT_ERR_UNKNOWN_NAME,
		    "unknown name '%s'; did you mean '%s'? 'uncadapt list' shows them all", name,
		    nearest.name);
}

static int add_name(struct uncadapt_table *table, const struct settings *settings, const char *name,
		    struct uncadapt_error *error)
{
	const char *bare = text_after(name, "msr:") ?: name;
	struct uncadapt_error cause;
	struct control control;

	if (settings_know(settings, name)) {
		if (!control_of_setting(&control, settings, name, &cause))
			return add_control(table, name, &control, error);
		error_prefix(&cause, "%s", name);
		return fail_with(error, &cause);
	}
	if (text_is_pattern(name) || strchr(name, '/') || strstr(name, "::"))
		return add_level(table, name, error);
	if (!control_of_register(&control, &table->machine, name, &cause))
		return add_control(table, name, &control, error);
	if (cause.code != UNCADAPT_ERR_UNAVAILABLE)
		return fail_with(error, &cause);
	if (source_is_meant(bare) || catalog_metric(&table->machine.catalog, name))
		return add_level(table, name, error);
	return fail_unknown(settings, bare, error);
}

static int fill(struct uncadapt_table *table, const char *names, struct uncadapt_error *error)
{
	struct settings settings;
	struct text_list list;
	int err = text_split(&table->machine.arena, names ?: "", "register", &list, error);

	if (!err && settings_load(&settings, &table->machine))
		return fail_memory(error);
	for (uint32_t i = 0; i < list.count && !err; i++)
		err = add_name(table, &settings, list.items[i], error);
	return err;
}

struct uncadapt_table *uncadapt_read(const char *names, const char *devices,
				     struct uncadapt_error *error)
{
	return table_make(fill, names, devices, error);
}
