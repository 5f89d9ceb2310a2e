// SPDX-License-Identifier: BSD-3-Clause
#include "page.h"

static const char markup[] = {
#embed "page.html" suffix(, 0)
};

/* Files that are not here are in the package of uPlot, which --embed-dir names. */
static const char style[] = {
#embed "dist/uPlot.min.css"
	,
#embed "page.css" suffix(, 0)
};

static const char uplot_licence[] = {
#embed "LICENSE" suffix(, 0)
};

static const char uplot[] = {
#embed "dist/uPlot.iife.min.js" suffix(, 0)
};

/* One module, so that each file sees the names of those before it. */
static const char script[] = {
#embed "data.js"
	,
#embed "charts.js"
	,
#embed "page.js" suffix(, 0)
};

void page_print_start(struct output *output)
{
	output_printf(output,
		      "%s<style>\n%s</style>\n<script type=\"application/json\" id=\"data\">",
		      markup, style);
}

void page_print_end(struct output *output)
{
	output_printf(
		output,
		"</script>\n<script>\n/* uPlot: %s*/\n%s</script>\n<script type=\"module\">\n%s</script>\n",
		uplot_licence, uplot, script);
}
