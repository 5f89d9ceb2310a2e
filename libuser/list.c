// SPDX-License-Identifier: BSD-3-Clause
/* What this machine offers. Each metric and register is tried, on one node and one CPU. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "error.h"
#include "session.h"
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

static int add_register(struct uncadapt_table *table, const char *pattern,
			const struct uad_register *reg, struct uncadapt_error *error)
{
	char name[32], description[UAD_NAME_SIZE + 32];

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
	int err = 0;

	for (uint32_t i = 0; i < catalog->problem_count && !pattern && !err; i++)
		err = table_add(table,
				&(struct uncadapt_entry){ "(site file)", "", "",
							  "A faulty part of a file of metrics",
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
	return err ?: add_offers(table, pattern, error);
}

struct uncadapt_table *uncadapt_list(const char *pattern, struct uncadapt_error *error)
{
	return table_make(fill, pattern, NULL, error);
}
