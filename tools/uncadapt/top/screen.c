// SPDX-License-Identifier: BSD-3-Clause
#include <curses.h>
#include <langinfo.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "../quantity.h"
#include "../util.h"
#include "screen.h"

#define MIN_COLUMNS    40
#define MIN_LINES      6
#define LABEL_WIDTH    8 /* "cpu1023 " */
#define NUMBER_WIDTH   4
#define MIN_CELL_WIDTH 10 /* "99.9 GB/s " */
#define MAP_GROUP      8 /* CPUs between two blanks */
#define LEVELS	       7

static const struct {
	const char *heading;
	const char *unit;
	float scale;
	int decimals; /* where the number has room for them */
	short colour;
	float least_peak; /* keeps an idle memory or a cool chip from filling its bars */
} gauges[GAUGE_COUNT] = {
	[GAUGE_POWER] = { "Package", "W", 1, 1, COLOR_YELLOW },
	[GAUGE_DRAM_POWER] = { "DRAM", "W", 1, 1, COLOR_YELLOW },
	[GAUGE_READ] = { "Read", "GB/s", 1e9, 1, COLOR_CYAN, 10e9 },
	[GAUGE_WRITE] = { "Write", "GB/s", 1e9, 1, COLOR_CYAN, 10e9 },
	[GAUGE_MEMORY] = { "Memory", "GB/s", 1e9, 1, COLOR_CYAN, 10e9 },
	[GAUGE_HBM] = { "HBM", "GB/s", 1e9, 1, COLOR_CYAN, 10e9 },
	[GAUGE_TEMPERATURE] = { "Temp", "C", 1, 0, COLOR_RED, 100 },
	[GAUGE_UNCORE] = { "Uncore", "GHz", 1e9, 2, COLOR_GREEN },
	[GAUGE_FREQUENCY] = { "GHz", "GHz", 1e9, 2, COLOR_GREEN },
	[GAUGE_C0] = { "C0%", "%", 1, 0, COLOR_YELLOW },
	[GAUGE_C1] = { "C1%", "%", 1, 0, COLOR_CYAN },
	[GAUGE_C3] = { "C3%", "%", 1, 0, COLOR_CYAN },
	[GAUGE_C6] = { "C6%", "%", 1, 0, COLOR_CYAN },
	[GAUGE_C7] = { "C7%", "%", 1, 0, COLOR_CYAN },
};

struct number {
	char text[16];
};

static int body_height(void)
{
	return LINES - 2;
}

static attr_t colour_of(const struct screen *screen, enum gauge gauge)
{
	return screen->has_colour ? COLOR_PAIR(gauges[gauge].colour) : A_NORMAL;
}

/* Cuts the text off at the edge, where ncurses would wrap it. */
static void put_at(int row, int column, attr_t attributes, const char *text)
{
	wchar_t wide[512] = {};

	if (column >= COLS || mbstowcs(wide, text, ARRAY_SIZE(wide) - 1) == (size_t)-1)
		return;
	attrset(attributes);
	mvaddnwstr(row, column, wide, COLS - column);
}

/* On the body's current line, if that is visible. */
static __printf(4, 5) void put(const struct screen *screen, int column, attr_t attributes,
			       const char *format, ...)
{
	const int row = screen->line - screen->first_line;
	va_list arguments;
	char text[512];

	if (row < 0 || row >= body_height())
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	put_at(1 + row, column, attributes, text);
}

static struct number number_of(const struct view *view, const struct device *device,
			       enum gauge gauge)
{
	const double value = device->readings[gauge][0] / gauges[gauge].scale;
	struct number number = { "?" };

	if (!view->age)
		return (struct number){};
	for (int decimals = gauges[gauge].decimals; decimals >= 0 && isfinite(value); decimals--) {
		if (snprintf(number.text, sizeof(number.text), "%.*f", decimals, value) <=
		    NUMBER_WIDTH)
			break;
	}
	return number;
}

/* From 0, so that noise on a steady value does not look like a change. */
static const char *bar_of(const struct screen *screen, float value, float peak)
{
	static const char *const bars[][LEVELS] = {
		{ "_", ".", "-", "=", "+", "*", "#" },
		{ "▁", "▂", "▃", "▄", "▅", "▆", "▇" },
	};

	if (!isfinite(value))
		return "?";
	return bars[screen->is_unicode][value > 0 ? lroundf(value / peak * (LEVELS - 1)) : 0];
}

/* Of all @devices' last @length readings, so that their bars can be compared. */
static float peak_of(const struct view *view, const struct devices *devices, enum gauge gauge,
		     int length)
{
	float peak = gauges[gauge].least_peak;

	for (uint32_t i = 0; i < devices->count; i++) {
		for (int age = 0; age < MIN(length, view->age); age++) {
			const float value = devices->items[i].readings[gauge][age];

			if (isfinite(value) && value > peak)
				peak = value;
		}
	}
	return peak;
}

static void draw_history(const struct screen *screen, int column, const struct device *device,
			 enum gauge gauge, int length, float peak)
{
	for (int age = MIN(length, screen->view->age); age--;)
		put(screen, column++, colour_of(screen, gauge), "%s",
		    bar_of(screen, device->readings[gauge][age], peak));
}

static int count_gauges(const struct view *view, enum gauge first, enum gauge end)
{
	int count = 0;

	for (enum gauge gauge = first; gauge < end; gauge++)
		count += view->has[gauge];
	return count;
}

/* A gauge of every node, from the current line down. A tight one has a line for each, not two. */
static void draw_node_gauge(struct screen *screen, enum gauge gauge, int column, int width,
			    bool is_tight)
{
	const struct view *view = screen->view;
	const char *degree = gauge == GAUGE_TEMPERATURE && screen->is_unicode ? "°" : "";
	const int indent = is_tight ? NUMBER_WIDTH + 1 : 0;
	const int length = MIN(width - 1 - indent, HISTORY);
	const float peak = peak_of(view, &view->nodes, gauge, length);

	put(screen, column, A_BOLD, "%s", gauges[gauge].heading);
	screen->line++;
	if (is_tight) {
		put(screen, column, A_BOLD, "%s%s", degree, gauges[gauge].unit);
		screen->line++;
	}
	for (uint32_t i = 0; i < view->nodes.count; i++) {
		const struct device *node = &view->nodes.items[i];
		const struct number number = number_of(view, node, gauge);

		put(screen, 0, A_BOLD, "node%u", node->number);
		if (is_tight) {
			put(screen, column, A_NORMAL, "%*s", NUMBER_WIDTH, number.text);
		} else {
			put(screen, column, A_NORMAL, "%s %s%s", number.text, degree,
			    gauges[gauge].unit);
			screen->line++;
		}
		draw_history(screen, column + indent, node, gauge, length, peak);
		screen->line++;
	}
}

/* The gauges that a narrow screen has no room for go beneath the others. */
static void draw_nodes(struct screen *screen, bool is_tight)
{
	const int count = count_gauges(screen->view, 0, GAUGE_FREQUENCY);
	const int bands = howmany(count, (COLS - LABEL_WIDTH) / MIN_CELL_WIDTH);
	const int abreast = count ? howmany(count, bands) : 1;
	const int width = MIN((COLS - LABEL_WIDTH) / abreast, HISTORY + 1);
	int top = 0, drawn = 0;

	for (enum gauge gauge = 0; gauge < GAUGE_FREQUENCY; gauge++) {
		if (!screen->view->has[gauge])
			continue;
		if (drawn % abreast == 0)
			top = screen->line + !is_tight;
		screen->line = top;
		draw_node_gauge(screen, gauge, LABEL_WIDTH + drawn++ % abreast * width, width,
				is_tight);
	}
}

static void draw_notes(struct screen *screen)
{
	for (int i = 0; i < MAX_NOTES && screen->view->notes[i]; i++) {
		for (const char *rest = screen->view->notes[i]; *rest; screen->line++) {
			const char *end = rest + strnlen(rest, COLS);

			if (*end)
				end = memrchr(rest, ' ', COLS + 1) ?: end;
			put(screen, 0, A_DIM, "%.*s", (int)(end - rest), rest);
			rest = end + (*end == ' ');
		}
	}
}

/* Draws where the CPU spent most of its time. Chips do not count every idle state. */
static void draw_state(const struct screen *screen, int column, const struct device *cpu)
{
	const struct view *view = screen->view;
	enum gauge longest = GAUGE_C0;
	float uncounted = 100;

	if (!isfinite(cpu->readings[GAUGE_C0][0])) {
		put(screen, column, A_NORMAL, "?");
		return;
	}
	for (enum gauge gauge = GAUGE_C0; gauge < GAUGE_COUNT; gauge++) {
		if (!view->has[gauge] || !isfinite(cpu->readings[gauge][0]))
			continue;
		uncounted -= cpu->readings[gauge][0];
		if (cpu->readings[gauge][0] > cpu->readings[longest][0])
			longest = gauge;
	}
	if (uncounted > cpu->readings[longest][0])
		put(screen, column, A_NORMAL, ".");
	else
		put(screen, column, colour_of(screen, longest), "%c",
		    longest == GAUGE_C0 ? '#' : gauges[longest].heading[1]);
}

/* Two maps side by side, with a character for each CPU at the place of its number. */
static void draw_maps(struct screen *screen)
{
	const struct view *view = screen->view;
	const float peak = peak_of(view, &view->cpus, GAUGE_FREQUENCY, HISTORY);
	uint32_t abreast = MAP_GROUP, row = UINT32_MAX;
	int states;

	while (LABEL_WIDTH + 4 * (int)(abreast + abreast / MAP_GROUP) <= COLS)
		abreast *= 2;
	states = LABEL_WIDTH + abreast + abreast / MAP_GROUP + 1;

	screen->line++;
	if (abreast < 4 * MAP_GROUP) {
		put(screen, LABEL_WIDTH, A_BOLD, "GHz");
		put(screen, states, A_BOLD, "C-state");
	} else {
		put(screen, LABEL_WIDTH, A_BOLD, "Frequency");
		put(screen, LABEL_WIDTH + 11, A_NORMAL, "%s 0 to %s %.2f GHz", bar_of(screen, 0, 1),
		    bar_of(screen, 1, 1), peak / 1e9);
		put(screen, states, A_BOLD, "Mostly");
		put(screen, states + 8, A_NORMAL, "# busy  1-7 C-state  . idle");
	}
	for (uint32_t i = 0; i < view->cpus.count; i++) {
		const struct device *cpu = &view->cpus.items[i];
		const int place = cpu->number % abreast + cpu->number % abreast / MAP_GROUP;

		if (cpu->number / abreast != row) {
			row = cpu->number / abreast;
			screen->line++;
			put(screen, 0, A_BOLD, "cpu%u", row * abreast);
		}
		if (!view->age)
			continue;
		draw_history(screen, LABEL_WIDTH + place, cpu, GAUGE_FREQUENCY, 1, peak);
		draw_state(screen, states + place, cpu);
	}
	screen->line++;
}

/* The table's heading if @cpu is NULL. Returns the column after it. */
static int draw_cpu(const struct screen *screen, int column, const struct device *cpu)
{
	if (cpu)
		put(screen, column, A_BOLD, "cpu%u", cpu->number);
	column += LABEL_WIDTH;
	for (enum gauge gauge = GAUGE_FREQUENCY; gauge < GAUGE_COUNT; gauge++) {
		if (!screen->view->has[gauge])
			continue;
		put(screen, column, cpu ? A_NORMAL : A_BOLD, "%*s", NUMBER_WIDTH,
		    cpu ? number_of(screen->view, cpu, gauge).text : gauges[gauge].heading);
		column += NUMBER_WIDTH + 1;
	}
	return column;
}

/* With the gap that follows it. */
static int cpu_width(const struct view *view)
{
	return LABEL_WIDTH + count_gauges(view, GAUGE_FREQUENCY, GAUGE_COUNT) * (NUMBER_WIDTH + 1) +
	       2;
}

static int most_cpus_abreast(const struct view *view)
{
	return MAX((COLS + 3) / cpu_width(view), 1);
}

/* A single column of CPUs leaves room for their frequencies' history. */
static void draw_table(struct screen *screen, int abreast)
{
	const struct view *view = screen->view;
	const int width = cpu_width(view), top = ++screen->line;
	const bool has_history = abreast == 1 && view->has[GAUGE_FREQUENCY] && COLS - width >= 12;
	const int length = has_history ? MIN(COLS - width, HISTORY) : 0;
	const float peak = peak_of(view, &view->cpus, GAUGE_FREQUENCY, length);

	for (uint32_t i = 0; i < view->cpus.count; i++) {
		screen->line = top + 1 + i / abreast;
		/* The heading stays in sight, in place of a row. */
		if (screen->line == screen->first_line)
			continue;
		draw_cpu(screen, i % abreast * width, &view->cpus.items[i]);
		draw_history(screen, width, &view->cpus.items[i], GAUGE_FREQUENCY, length, peak);
	}
	screen->line = MAX(top, screen->first_line);
	if (screen->line + 1 < screen->first_line + body_height()) {
		for (int i = 0; i < abreast; i++)
			draw_cpu(screen, i * width, NULL);
		if (has_history)
			put(screen, width, A_BOLD, "Frequency");
	}
	screen->line = top + 1 + howmany(view->cpus.count, abreast);
}

/* Returns whether every node and CPU is on the first page. */
static bool draw_body(struct screen *screen, bool is_tight)
{
	const struct view *view = screen->view;
	const int most = most_cpus_abreast(view), count = view->cpus.count;
	int rows, overview;

	erase();
	screen->line = 0;
	draw_nodes(screen, is_tight);
	draw_notes(screen);
	if (!count)
		return screen->line <= body_height();

	rows = body_height() - screen->line - 2;
	if (rows >= howmany(count, most)) {
		draw_table(screen, howmany(count, rows));
		return true;
	}
	draw_maps(screen);
	overview = screen->line;
	draw_table(screen, most);
	return overview <= body_height();
}

static void draw_frame(const struct screen *screen)
{
	const struct view *view = screen->view;
	const struct quantity period = quantity_duration(view->period_ns);
	/* The model's numbers follow a chip's name. */
	char *title = xasprintf(" uncadapt top  %s  %.*s", view->host,
				(int)strcspn(view->chip, "("), view->chip);
	char *every = xasprintf("  every %g%s ", strtod(period.number, NULL), period.unit);

	mvhline(0, 0, ' ' | A_REVERSE, COLS);
	put_at(0, 0, A_REVERSE, title);
	put_at(0, COLS - (int)strlen(every), A_REVERSE, every);
	free(title);
	free(every);

	attrset(A_DIM);
	mvaddstr(LINES - 1, 0, "q quits");
	if (screen->line > body_height())
		printw("  Up/Down/PgUp/PgDn scroll%s",
		       screen->first_line + body_height() < screen->line ? " (more)" : "");
}

static void fit_body(struct screen *screen)
{
	if (!draw_body(screen, false))
		draw_body(screen, true);
}

void screen_draw(struct screen *screen)
{
	if (COLS < MIN_COLUMNS || LINES < MIN_LINES) {
		erase();
		attrset(A_NORMAL);
		mvprintw(0, 0, "top needs %dx%d", MIN_COLUMNS, MIN_LINES);
	} else {
		fit_body(screen);
		/* Only now is the body's length known. */
		if (screen->first_line > MAX(screen->line - body_height(), 0)) {
			screen->first_line = MAX(screen->line - body_height(), 0);
			fit_body(screen);
		}
		draw_frame(screen);
	}
	refresh();
}

void screen_scroll(struct screen *screen, int key)
{
	const int page = body_height() - 1;
	int first = screen->first_line;

	if (key == KEY_DOWN || key == 'j')
		first++;
	else if (key == KEY_UP || key == 'k')
		first--;
	else if (key == KEY_NPAGE || key == ' ')
		first += page;
	else if (key == KEY_PPAGE)
		first -= page;
	else if (key == KEY_HOME)
		first = 0;
	else if (key == KEY_END)
		first = screen->line;
	screen->first_line = MAX(MIN(first, screen->line - body_height()), 0);
}

void screen_init(struct screen *screen, const struct view *view)
{
	const char *no_colour = getenv("NO_COLOR");

	*screen = (struct screen){ view, .is_unicode = !strcmp(nl_langinfo(CODESET), "UTF-8") };
	if ((no_colour && *no_colour) || !has_colors() || start_color() != OK ||
	    use_default_colors() != OK)
		return;
	screen->has_colour = true;
	for (short colour = COLOR_RED; colour <= COLOR_CYAN; colour++)
		init_pair(colour, colour, -1);
}
