// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "grid.h"

static struct quantity reading_of(const struct uncadapt_entry *entry)
{
	struct quantity result = { "unavailable" };

	if (entry->problem)
		return result;
	if (!entry->setting && *entry->unit)
		return quantity_scaled(entry->value, entry->unit);
	if (entry->setting)
		snprintf(result.number, sizeof(result.number), "%s", entry->setting);
	else
		snprintf(result.number, sizeof(result.number), "0x%016" PRIx64, entry->integer);
	return result;
}

static int print_readings(const struct uncadapt_table *table)
{
	struct output *output = output_standard(STDOUT_FILENO);
	const struct uncadapt_entry *entry;
	struct grid *grid = grid_new(3, 2);

	grid_text(grid, "name");
	grid_text(grid, "device");
	grid_text(grid, "value");
	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)); i++) {
		grid_text(grid, entry->name);
		grid_text(grid, entry->device);
		grid_quantity(grid, reading_of(entry));
	}
	grid_finish(grid, output);
	return output_close(output);
}

/* One line for each name, however many devices it failed on. */
static int report_problems(const struct uncadapt_table *table)
{
	const struct uncadapt_entry *entry;
	const char *reported = NULL;

	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)); i++) {
		if (!entry->problem || (reported && !strcmp(reported, entry->name)))
			continue;
		say("cannot read %s on %s: %s", entry->name, entry->device, entry->problem);
		reported = entry->name;
	}
	return reported ? EXIT_FAILURE : 0;
}

static int run_read(const struct options *options)
{
	struct uncadapt_table *table;
	struct uncadapt_error error;
	char *names = NULL;
	int status;

	for (char *const *name = options->operands; *name; name++)
		list_append(&names, *name);
	table = uncadapt_read(names, options->devices, &error);
	free(names);
	if (!table)
		return fail("%s", error.message);
	status = print_readings(table);
	if (report_problems(table))
		status = EXIT_FAILURE;
	uncadapt_table_free(table);
	return status;
}

const struct command read_command = {
	.name = "read",
	.synopsis = "NAME|ADDRESS... [-d DEVICES]",
	.summary = "Read registers, settings and temperatures once",
	.details = "A register is named as 'uncadapt list' shows it, or by its address, and\n"
		   "0x620:6:0 is a range of its bits.",
	.example = "temp.package uncore.max 0x611 -d node0",
	.letters = "d:",
	.required_operand = "a name or an address",
	.max_operands = INT_MAX,
	.run = run_read,
};
