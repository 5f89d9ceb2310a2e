// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "command.h"

struct columns {
	int name;
	int unit;
};

static void print_note(struct output *output, int indent, const char *label, const char *text)
{
	char *note = xasprintf("%s: %s", label, text);

	output_printf(output, "%*s", indent, "");
	output_wrapped(output, indent, output_width(output), note);
	free(note);
}

static void print_row(struct output *output, const struct columns *columns,
		      const struct uncadapt_entry *entry)
{
	char *start = xasprintf("%-*s  %-*s  %-6s  ", columns->name, entry->name, columns->unit,
				entry->unit, entry->device);
	const int indent = (int)strlen(start);

	output_printf(output, "%s", start);
	output_wrapped(output, indent, output_width(output), entry->description);
	if (entry->setting && *entry->setting)
		print_note(output, indent, "values", entry->setting);
	if (entry->problem)
		print_note(output, indent, "unavailable", entry->problem);
	free(start);
}

static int print_table(const struct uncadapt_table *table)
{
	static const struct uncadapt_entry heading = { "name", "unit", "device", "description" };
	struct columns columns = { (int)strlen(heading.name), (int)strlen(heading.unit) };
	struct output *output = output_standard(STDOUT_FILENO);
	const struct uncadapt_entry *entry;

	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)); i++) {
		columns.name = MAX(columns.name, (int)strlen(entry->name));
		columns.unit = MAX(columns.unit, (int)strlen(entry->unit));
	}
	print_row(output, &columns, &heading);
	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)); i++)
		print_row(output, &columns, entry);
	return output_close(output);
}

static int run_list(const struct options *options)
{
	const char *pattern = options->operands[0];
	struct uncadapt_error error;
	struct uncadapt_table *table = uncadapt_list(pattern, &error);
	int status;

	if (!table)
		return fail("%s", error.message);
	if (pattern && !uncadapt_table_entry(table, 0))
		status = fail("no event or register matches '%s'; 'uncadapt list' shows them all",
			      pattern);
	else
		status = print_table(table);
	uncadapt_table_free(table);
	return status;
}

const struct command list_command = {
	.name = "list",
	.synopsis = "[PATTERN]",
	.summary = "Show this machine's events, registers and settings",
	.details =
		"PATTERN is a part of a name or a shell pattern, in any letter case. An entry\n"
		"that cannot be used here says why. Boxes' registers need a pattern, such as IMC.",
	.example = "'power.*'",
	.letters = "",
	.max_operands = 1,
	.run = run_list,
};
