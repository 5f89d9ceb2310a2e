// SPDX-License-Identifier: BSD-3-Clause
/* --csv: RFC 4180 fields, with Unix line ends. */
#include <string.h>

#include "rows.h"

#define HEADING "time_s,device,event,value,unit,host\n"

struct csv {
	struct printer printer;
	struct rows *rows;
};

struct csv_converter {
	struct converter converter;
	struct rows **rows;
};

static char *field(const char *text)
{
	bool needs_quotes = strpbrk(text, ",\"\r\n");
	char *result = xcalloc(2 * strlen(text) + sizeof("\"'\""), 1);
	char *end = result;

	if (needs_quotes)
		*end++ = '"';
	/* A spreadsheet would run it as a formula, quoted or not. */
	if (strspn(text, "=+-@\t\r"))
		*end++ = '\'';
	for (; *text; text++) {
		if (*text == '"')
			*end++ = '"';
		*end++ = *text;
	}
	if (needs_quotes)
		*end = '"';
	return result;
}

static struct row_text describe(const char *device, const struct uncadapt_event *event,
				const char *host)
{
	char *const fields[] = { field(device), field(event->name), field(event->unit),
				 field(host) };
	struct row_text text = {
		.before_value = xasprintf(",%s,%s,", fields[0], fields[1]),
		.after_value = xasprintf(",%s,%s\n", fields[2], fields[3]),
	};

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		free(fields[i]);
	return text;
}

static void csv_values(struct printer *printer, const struct uncadapt_value *values, int count)
{
	const struct csv *csv = (struct csv *)printer;

	for (int i = 0; i < count; i++)
		rows_print(csv->rows, printer->output, "", &values[i]);
}

static void csv_finish(struct printer *printer)
{
	struct csv *csv = (struct csv *)printer;

	rows_free(csv->rows);
	free(csv);
}

struct printer *csv_new(const struct uncadapt_session *session, struct output *output)
{
	struct csv *csv = xcalloc(1, sizeof(*csv));

	csv->printer = (struct printer){ session, output, csv_values, csv_finish };
	csv->rows = rows_new(session, &uncadapt_info(session)->start_ns, "", describe);
	output_printf(output, HEADING);
	return &csv->printer;
}

static void convert(struct converter *converter, const struct recording *recording,
		    const struct uncadapt_value *values, int count)
{
	struct rows *rows = ((struct csv_converter *)converter)
				    ->rows[recording - converter->timeline->recordings];

	for (int i = 0; i < count; i++)
		rows_print(rows, converter->output, "", &values[i]);
}

static void finish_conversion(struct converter *converter)
{
	rows_free_each(((struct csv_converter *)converter)->rows);
	free(converter);
}

struct converter *csv_converter_new(struct converter base, const char *)
{
	struct csv_converter *csv = xcalloc(1, sizeof(*csv));

	base.values = convert;
	base.finish = finish_conversion;
	*csv = (struct csv_converter){ base, rows_new_each(base.timeline, "", describe) };
	output_printf(base.output, HEADING);
	return &csv->converter;
}
