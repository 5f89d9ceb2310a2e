// SPDX-License-Identifier: BSD-3-Clause
#include <ctype.h>
#include <iconv.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "decimal.h"
#include "exposition.h"

#define LAST_CODE_POINT 0x10ffff

static const struct unit {
	const char *name;
	double to_base;
	const char *ending; /* of a metric's name */
	const char *per_second; /* the same for an amount's peak; NULL if it has none */
} units[] = {
	{ "W", 1, "_watts" },
	{ "J", 1, "_joules", "_watts" },
	{ "Joules", 1, "_joules", "_watts" },
	{ "B/s", 1, "_bytes_per_second" },
	{ "B", 1, "_bytes", "_bytes_per_second" },
	{ "Bytes", 1, "_bytes", "_bytes_per_second" },
	{ "MiB", 1 << 20, "_bytes", "_bytes_per_second" },
	{ "1/s", 1, "_per_second" },
	{ "count", 1, "", "_per_second" },
	{ "s", 1, "_seconds", "_ratio" },
	{ "Hz", 1, "_hertz" },
	{ "degC", 1, "_celsius" },
	{ "%", 0.01, "_ratio" },
	{ "1/B", 1, "_per_byte" },
	{ "1/J", 1, "_per_joule" },
	{ "1", 1, "" },
	{ "", 1, "" },
};

/* Its name goes into a label. */
static const struct unit other_unit = { NULL, 1, "", "_per_second" };

/* One figure of one event, with a line for each device. */
struct metric {
	const struct uncadapt_event *event;
	double to_base;
	enum figure figure;
	char *family;
	char *labels; /* those that all its lines share, each followed by a comma */
};

struct exposition {
	const struct uncadapt_session *session;
	size_t count;
	struct metric metrics[]; /* sorted, since a family's lines must be together */
};

static const struct unit *find_unit(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (!strcmp(units[i].name, name))
			return &units[i];
	}
	return &other_unit;
}

/*
 * Whether the name becomes a part of a metric's, or else a label. Vendors' names
 * have words that promtool takes for units, such as the m in unc_m_cas_count.
 */
static bool is_plain(const char *name)
{
	for (; *name; name++) {
		if (!isalnum((unsigned char)*name) && *name != '.')
			return false;
	}
	return true;
}

static bool is_utf8(const char *text)
{
	size_t left = strlen(text), room = (left + 1) * sizeof(wchar_t);
	wchar_t *const wide = xcalloc(1, room);
	char *from = (char *)text, *to = (char *)wide;
	iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
	bool valid = !iconv(decoder, &from, &left, &to, &room);

	for (const wchar_t *c = wide; *c; c++)
		valid &= *c <= LAST_CODE_POINT;
	iconv_close(decoder);
	free(wide);
	return valid;
}

/* The library lets no control character into a name or a unit. */
static void append_label(char **labels, const char *key, const char *value)
{
	char *escaped = xcalloc(2, strlen(value) + 1);
	char *longer;

	for (char *end = escaped; *value; value++) {
		if (*value == '"' || *value == '\\')
			*end++ = '\\';
		*end++ = *value;
	}
	longer = xasprintf("%s%s=\"%s\",", *labels, key, escaped);
	free(escaped);
	free(*labels);
	*labels = longer;
}

static void add_metric(struct exposition *exposition, const struct uncadapt_event *event,
		       enum figure figure, const char *unit_name)
{
	struct metric *metric = &exposition->metrics[exposition->count];
	const struct unit *unit = find_unit(unit_name);
	const bool is_per_second = figure == FIGURE_PEAK && event->kind == UNCADAPT_AMOUNT;
	const char *ending = is_per_second ? unit->per_second : unit->ending;

	if (!ending)
		return;
	exposition->count++;
	*metric = (struct metric){
		.event = event,
		.to_base = unit->to_base,
		.figure = figure,
		.family = xasprintf("uncadapt_%s%s%s%s",
				    is_plain(event->name) ? event->name : "event",
				    figure == FIGURE_PEAK ? "_peak" : "", ending,
				    figure == FIGURE_TOTAL ? "_total" : ""),
		.labels = xcalloc(1, 1),
	};
	for (char *c = metric->family; *c; c++)
		*c = (char)(*c == '.' ? '_' : tolower((unsigned char)*c));
	if (!is_plain(event->name))
		append_label(&metric->labels, "event", event->name);
	if (unit == &other_unit)
		append_label(&metric->labels, "unit", unit_name);
}

static void add_event(struct exposition *exposition, const struct uncadapt_event *event)
{
	if (event->total_unit)
		add_metric(exposition, event, FIGURE_TOTAL, event->total_unit);
	else
		add_metric(exposition, event, FIGURE_CURRENT, event->unit);
	/* A register's raw bits have no highest. */
	if (event->kind != UNCADAPT_LEVEL || !event->is_integer)
		add_metric(exposition, event, FIGURE_PEAK, event->unit);
}

static int compare_metrics(const void *left, const void *right)
{
	const struct metric *a = left, *b = right;

	return strcmp(a->family, b->family) ?: strcmp(a->labels, b->labels);
}

static bool same_family(const struct metric *a, const struct metric *b)
{
	return !strcmp(a->family, b->family);
}

/* Any of these would make the collector refuse the whole file. */
static int check_metrics(const struct exposition *exposition)
{
	for (size_t i = 0; i < exposition->count; i++) {
		if (!is_utf8(exposition->metrics[i].labels))
			return fail("Prometheus takes only UTF-8; retype the name %s",
				    exposition->metrics[i].event->name);
	}
	for (size_t i = 1; i < exposition->count; i++) {
		const struct metric *a = &exposition->metrics[i - 1], *b = a + 1;

		if (same_family(a, b) && (a->figure != b->figure || !strcmp(a->labels, b->labels)))
			return fail(
				"two events, %s and %s, would both be exported as %s; leave one out",
				a->event->name, b->event->name, a->family);
	}
	return 0;
}

struct exposition *exposition_new(const struct uncadapt_session *session)
{
	const size_t events = uncadapt_info(session)->event_count;
	struct exposition *exposition =
		xcalloc(1, sizeof(*exposition) + 2 * events * sizeof(struct metric));

	exposition->session = session;
	for (uint32_t i = 0; i < events; i++)
		add_event(exposition, uncadapt_event(session, i));
	qsort(exposition->metrics, exposition->count, sizeof(struct metric), compare_metrics);
	if (!check_metrics(exposition))
		return exposition;
	exposition_free(exposition);
	return NULL;
}

void exposition_free(struct exposition *exposition)
{
	for (size_t i = 0; exposition && i < exposition->count; i++) {
		free(exposition->metrics[i].family);
		free(exposition->metrics[i].labels);
	}
	free(exposition);
}

static void write_heading(const struct metric *metric, struct output *output)
{
	static const char *const meanings[] = {
		[FIGURE_TOTAL] = "total since the exporter started",
		[FIGURE_CURRENT] = "mean of the last interval, or a level's last reading",
		[FIGURE_PEAK] = "highest sample of the last interval",
	};
	const char *name = metric->event->name;

	output_printf(output, "# HELP %s %s: %s\n# TYPE %s %s\n", metric->family,
		      is_plain(name) ? name : "The labelled event", meanings[metric->figure],
		      metric->family, metric->figure == FIGURE_TOTAL ? "counter" : "gauge");
}

static void write_line(const struct metric *metric, const struct uncadapt_series *series,
		       long double value, struct output *output)
{
	char number[DECIMAL_SIZE + 1];

	if (metric->event->is_integer && metric->figure != FIGURE_PEAK)
		*decimal_integer(number, (uint64_t)value) = '\0';
	else
		*decimal_real(number, (double)value * metric->to_base) = '\0';
	output_printf(output, "%s{%snode=\"%" PRIu32 "\"", metric->family, metric->labels,
		      series->node);
	if (!series->is_node)
		output_printf(output, ",cpu=\"%" PRIu32 "\"", series->number);
	output_printf(output, "} %s\n", number);
}

void exposition_write(const struct exposition *exposition, const struct tally *tally,
		      struct output *output)
{
	const struct metric *heading = NULL;

	for (size_t i = 0; i < exposition->count; i++) {
		const struct metric *metric = &exposition->metrics[i];
		const uint32_t first = metric->event->first_series;

		for (uint32_t series = first; series < first + metric->event->series_count;
		     series++) {
			const struct uncadapt_series *where =
				uncadapt_series(exposition->session, series);
			const long double value = tally_figure(tally, series, metric->figure);

			/* A query sums what adds up, and must get a core's counter once. */
			if (!isfinite(value) || (where->is_duplicate && metric->event->total_unit))
				continue;
			if (!heading || !same_family(heading, metric))
				write_heading(metric, output);
			heading = metric;
			write_line(metric, where, value, output);
		}
	}
}
