// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "command.h"

#define MIN_TEXT_WIDTH 24

struct columns {
	int name;
	int detail;
};

static bool is_register(const struct uncadapt_entry *entry)
{
	return entry->address && !*entry->unit;
}

/* A register's address, or an event's unit. Returns a new string. */
static char *detail_of(const struct uncadapt_entry *entry)
{
	return is_register(entry) ? xasprintf("0x%" PRIx64, entry->address) :
				    xasprintf("%s", entry->unit);
}

/* Continues a line that is @indent long, and breaks at blanks. */
static void print_wrapped(struct output *output, int indent, const char *text)
{
	const int room = MAX(output_width(output) - indent, MIN_TEXT_WIDTH);

	while ((int)strlen(text) > room) {
		const char *blank = memrchr(text, ' ', (size_t)room + 1);

		if (!blank)
			blank = strchr(text, ' ');
		if (!blank)
			break;
		output_printf(output, "%.*s\n%*s", (int)(blank - text), text, indent, "");
		text = blank + 1;
	}
	output_printf(output, "%s\n", text);
}

static void print_row(struct output *output, const struct columns *columns, const char *detail,
		      const struct uncadapt_entry *entry)
{
	char *start = xasprintf("%-*s  %-*s  %-6s  ", columns->name, entry->name, columns->detail,
				detail, entry->device);
	const int indent = (int)strlen(start);

	output_printf(output, "%s", start);
	print_wrapped(output, indent, entry->description);
	if (entry->problem) {
		char *problem = xasprintf("unavailable: %s", entry->problem);

		output_printf(output, "%*s", indent, "");
		print_wrapped(output, indent, problem);
		free(problem);
	}
	free(start);
}

/* Prints the events or the registers from @first on, and returns where they end. */
static uint32_t print_section(struct output *output, const struct uncadapt_table *table,
			      uint32_t first)
{
	const bool registers = is_register(uncadapt_table_entry(table, first));
	const char *detail_heading = registers ? "address" : "unit";
	const struct uncadapt_entry heading = { .name = registers ? "register" : "event",
						.device = "device",
						.description = "description" };
	struct columns columns = { (int)strlen(heading.name), (int)strlen(detail_heading) };
	const struct uncadapt_entry *entry;
	uint32_t end = first;

	while ((entry = uncadapt_table_entry(table, end)) && is_register(entry) == registers) {
		char *detail = detail_of(entry);

		columns.name = MAX(columns.name, (int)strlen(entry->name));
		columns.detail = MAX(columns.detail, (int)strlen(detail));
		free(detail);
		end++;
	}
	if (first)
		output_printf(output, "\n");
	print_row(output, &columns, detail_heading, &heading);
	for (uint32_t i = first; i < end; i++) {
		char *detail;

		entry = uncadapt_table_entry(table, i);
		detail = detail_of(entry);
		print_row(output, &columns, detail, entry);
		free(detail);
	}
	return end;
}

static int run_list(const struct options *options)
{
	const char *pattern = options->operands[0];
	struct uncadapt_error error;
	struct uncadapt_table *table = uncadapt_list(pattern, &error);
	struct output *output;
	uint32_t count = 0;

	if (!table)
		return fail("%s", error.message);
	output = output_standard(STDOUT_FILENO);
	while (uncadapt_table_entry(table, count))
		count = print_section(output, table, count);
	uncadapt_table_free(table);
	if (!count)
		say("no event or register matches '%s'; 'uncadapt list' shows them all",
		    pattern ? pattern : "*");
	return output_close(output) || !count ? EXIT_FAILURE : 0;
}

const struct command list_command = {
	.name = "list",
	.synopsis = "[PATTERN]",
	.summary = "Show this machine's events and registers",
	.details = "PATTERN is a part of a name or a shell pattern, in any letter case. An entry\n"
		   "that cannot be measured here says why.",
	.example = "'power.*'",
	.letters = "",
	.max_operands = 1,
	.run = run_list,
};
