// SPDX-License-Identifier: BSD-3-Clause
/*
 * usage: many-cpus NODES CPUS
 * top's own screen and terminal code on made-up readings, for machines too large to boot.
 * CPU N runs at (100 + N) / 100 GHz. Of each 32, 16 are busy, 8 in C6, 4 in C1 and 4
 * otherwise idle. CPU 5 cannot be read.
 */
#include "top/terminal.h"
#include "util.h"

static bool make_up(void *context)
{
	static const float node_gauges[] = { 200, 30, 120e9, 40e9, 0, 0, 70, 2e9 };
	struct view *view = context;
	static int round;

	view_advance(view);
	round++;
	for (uint32_t i = 0; i < view->nodes.count; i++) {
		for (enum gauge gauge = 0; gauge < GAUGE_FREQUENCY; gauge++)
			view->nodes.items[i].readings[gauge][0] =
				node_gauges[gauge] * (gauge == GAUGE_READ ? round % 4 / 3.0 : 1);
	}
	for (uint32_t i = 0; i < view->cpus.count; i++) {
		float (*readings)[HISTORY] = view->cpus.items[i].readings;

		if (i == 5)
			continue;
		readings[GAUGE_FREQUENCY][0] = (100 + i) * 1e7;
		readings[GAUGE_C0][0] = i % 32 < 16 ? 90 : 2;
		readings[GAUGE_C6][0] = i % 32 / 8 == 2 ? 95 : 0;
		readings[GAUGE_C1][0] = i % 32 / 4 == 6 ? 97 : 1;
	}
	return true;
}

static struct devices numbered(const char *count)
{
	struct devices devices = { .count = atoi(count) };

	devices.items = xcalloc(devices.count, sizeof(*devices.items));
	for (uint32_t i = 0; i < devices.count; i++)
		devices.items[i].number = i;
	return devices;
}

int main(int argc, char **argv)
{
	struct view view = { "large", "Made up", 100 * NS_PER_MS };

	if (argc != 3)
		return EXIT_USAGE;
	view.nodes = numbered(argv[1]);
	view.cpus = numbered(argv[2]);
	for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
		view.has[gauge] = gauge != GAUGE_MEMORY && gauge != GAUGE_HBM &&
				  gauge != GAUGE_C3 && gauge != GAUGE_C7;
	return terminal_check() ?: terminal_show(&view, make_up, &view);
}
