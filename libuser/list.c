// SPDX-License-Identifier: BSD-3-Clause
/* What this machine offers. Each metric, register and setting is tried, on one node and one CPU. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "box.h"
#include "error.h"
#include "session.h"
#include "setting.h"
#include "table.h"
#include "text.h"

/* Adds @entry, with its device and any problem filled in from opening @event. */
static int add_tried(struct uncadapt_table *table, const char *event, struct uncadapt_entry entry,
		     struct uncadapt_error *error)
{
	struct selection one = table->selection;
	struct uncadapt_session *session;
	struct uncadapt_error cause;

	one.node_count = 1;
	one.cpu_count = 1;
	session = live_open(&table->machine, event, &one, &(struct timing){}, &cause);
	if (!session && cause.code == UNCADAPT_ERR_SYSTEM)
		return fail_with(error, &cause);
	if (session) {
		entry.device = uncadapt_series(session, 0)->is_node ? "node" : "cpu";
		uncadapt_close(session);
	} else {
		/* The entry has the name already. */
		const char *after_name = text_after(cause.message, event);

		entry.problem = after_name && strstr(after_name, ": ") ?
					strstr(after_name, ": ") + 2 :
					cause.message;
	}
	entry.value = NAN;
	return table_add(table, &entry, error);
}

/* They are many, and few users need them, so it takes a pattern. Box 0 stands for its kind. */
static int add_box_register(struct uncadapt_table *table, const char *pattern,
			    const struct uad_register *every, struct uncadapt_error *error)
{
	const struct uad_register first = box_register(every, 0);
	const struct uad_channel refused = { .error = -EACCES, .address = first.address };
	struct uncadapt_error cause;
	char description[96];

	if (!pattern || !*every->name ||
	    (!text_matches(pattern, every->name) && !text_matches(pattern, first.name)))
		return 0;
	snprintf(description, sizeof(description), "0x%llx, a %u-bit %s%s", first.address,
		 first.width, first.flags & UAD_REGISTER_COUNTER ? "counter" : "register",
		 strcmp(first.name, every->name) ? " of box 0; each box has its own" : "");
	machine_explain(&refused, &cause);
	return table_add(table,
			 &(struct uncadapt_entry){
				 first.name, first.flags & UAD_REGISTER_COUNTER ? "count" : "",
				 "node", description,
				 first.flags & UAD_REGISTER_READABLE ? NULL : cause.message,
				 first.address, .value = NAN },
			 error);
}

static int add_register(struct uncadapt_table *table, const char *pattern,
			const struct uad_register *reg, struct uncadapt_error *error)
{
	char name[32], description[UAD_NAME_SIZE + 32];

	if (box_is_every(reg))
		return add_box_register(table, pattern, reg, error);
	snprintf(name, sizeof(name), "msr:0x%llx", reg->address);
	if (pattern && !text_matches(pattern, name) && !text_matches(pattern, reg->name))
		return 0;
	if (reg->flags & UAD_REGISTER_COUNTER)
		snprintf(description, sizeof(description), "%s, a %u-bit counter", reg->name,
			 reg->width);
	else
		snprintf(description, sizeof(description), "%s",
			 *reg->name ? reg->name : "Granted by a rule set");

	return add_tried(table, name,
			 (struct uncadapt_entry){
				 .name = name,
				 .unit = reg->flags & UAD_REGISTER_COUNTER ? "count" : "",
				 .device = reg->scope == UAD_SCOPE_NODE ? "node" : "cpu",
				 .description = description,
				 .address = reg->address,
			 },
			 error);
}

/* Fills in what the first device says. */
static int try_setting(struct uncadapt_table *table, const struct control *control,
		       struct value_text *choices, struct uncadapt_error *cause)
{
	const bool is_node = control->reg->scope == UAD_SCOPE_NODE;
	const struct control_state *state;
	const int err = machine_check_grant(&table->machine, cause);

	if (err)
		return err;
	state = control_read(control, &table->machine,
			     is_node ? table->selection.nodes : table->selection.cpus, 1, cause);
	if (!state)
		return -cause->errnum;
	if (state->failure.error)
		return machine_explain(&state->failure, cause);
	*choices = setting_choices(&control->setting, state);
	return state->bits & control->setting.lock ?
		       fail(cause, UNCADAPT_ERR_UNAVAILABLE, SETTING_LOCKED) :
		       0;
}

static int add_setting(struct uncadapt_table *table, const struct settings *settings,
		       const struct setting *setting, struct uncadapt_error *error)
{
	struct value_text choices = {};
	struct uncadapt_entry entry = {
		setting->name,	      setting->unit ?: "", "",
		setting->description, .value = NAN,	   .setting = choices.text
	};
	struct uncadapt_error cause;
	struct control control;

	if (control_of_setting(&control, settings, setting->name, &cause)) {
		entry.problem = cause.message;
		return table_add(table, &entry, error);
	}
	entry.address = control.reg->address;
	entry.device = control.reg->scope == UAD_SCOPE_NODE ? "node" : "cpu";
	if (try_setting(table, &control, &choices, &cause))
		entry.problem = cause.message;
	else if (!(control.reg->flags & UAD_REGISTER_WRITABLE))
		entry.description = arena_printf(&table->machine.arena,
						 "%s (the policy lets this user only read it)",
						 setting->description);
	return entry.description ? table_add(table, &entry, error) : fail_memory(error);
}

static int add_settings(struct uncadapt_table *table, const struct settings *settings,
			const char *pattern, struct uncadapt_error *error)
{
	const struct setting *row;
	int err = 0;

	for (size_t i = 0; !err && (row = settings_at(settings, i)); i++)
		if ((!pattern || text_matches(pattern, row->name)) &&
		    settings_find(settings, row->name) == row)
			err = add_setting(table, settings, row, error);
	return err;
}

/* PMU events are too many to try, and trying would take counters from those who measure. */
static int add_offer(const struct browser *browser, const struct offer *offer)
{
	struct uncadapt_error cause;
	const struct uncadapt_entry entry = {
		offer->name,
		offer->unit,
		offer->scope == UAD_SCOPE_NODE ? "node" : "cpu",
		offer->description,
		machine_check_grant(browser->machine, &cause) ? cause.message : NULL,
		.value = NAN,
	};

	return table_add(browser->context, &entry, browser->error);
}

static int add_offers(struct uncadapt_table *table, const char *pattern,
		      struct uncadapt_error *error)
{
	struct uncadapt_error cause;
	const int err = source_browse(
		&(struct browser){ &table->machine, pattern, add_offer, table, &cause });

	if (!err || err == -ENOMEM)
		return err ? fail_with(error, &cause) : 0;
	return table_add(table,
			 &(struct uncadapt_entry){ "(event file)", "", "",
						   "A vendor's file of events", cause.message,
						   .value = NAN },
			 error);
}

static int fill(struct uncadapt_table *table, const char *pattern, struct uncadapt_error *error)
{
	const struct machine *machine = &table->machine;
	const struct catalog *catalog = &machine->catalog;
	struct settings settings;
	int err = settings_load(&settings, &table->machine) ? fail_memory(error) : 0;

	for (uint32_t i = 0; i < catalog->problem_count && !pattern && !err; i++)
		err = table_add(
			table,
			&(struct uncadapt_entry){ "(site file)", "", "",
						  "A faulty part of a file of metrics or settings",
						  catalog->problems[i], .value = NAN },
			error);
	for (const struct metric *metric = catalog->metrics;
	     metric < catalog->metrics + catalog->metric_count && !err; metric++)
		if (!pattern || text_matches(pattern, metric->name))
			err = add_tried(table, metric->name,
					(struct uncadapt_entry){ metric->name, metric->unit, "",
								 metric->description },
					error);
	for (uint32_t i = 0; i < machine->register_count && !err; i++)
		err = add_register(table, pattern, &machine->registers[i], error);
	return err						      ?:
		       add_settings(table, &settings, pattern, error) ?:
		       add_offers(table, pattern, error);
}

struct uncadapt_table *uncadapt_list(const char *pattern, struct uncadapt_error *error)
{
	return table_make(fill, pattern, NULL, error);
}
