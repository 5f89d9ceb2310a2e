// SPDX-License-Identifier: BSD-3-Clause
/*
 * The library's rows for each box are the files that Linux's driver publishes, no more or fewer.
 * machines: haswell broadwell knl skylake
 * kernels: newest
 */
#include <glob.h>

#include "ktap.h"

#include "box_files.c"

#define PMUS "/sys/bus/event_source/devices/uncore_"

static const struct {
	const char *chip;
	enum chip_set set;
	const char *boxes[UAD_BOX_TYPES];
} chips[] = {
	{ "haswell", HASWELL_EP, { NULL, "imc_0", [UAD_BOX_CHA] = "cbox_0", "pcu" } },
	{ "broadwell", BROADWELL_EP, { NULL, "imc_0", [UAD_BOX_CHA] = "cbox_0", "pcu" } },
	{ "skylake", SKYLAKE_SP, { NULL, "imc_0", [UAD_BOX_CHA] = "cha_0", "pcu" } },
	{ "knl",
	  KNIGHTS_LANDING,
	  { NULL, "imc_0", "imc_uclk_0", "edc_eclk_0", "edc_uclk_0", "cha_0", "pcu" } },
};

static bool is_published(const char *path, const char *row)
{
	FILE *file = fopen(path, "re");
	char text[256];

	ktap_require(file && fscanf(file, "%255s", text) == 1);
	fclose(file);
	return !strcmp(text, row);
}

static void compare(enum chip_set chip, enum uad_box_type type, const char *box)
{
	const struct box_file *row = box_next_file(chip, type, NULL);
	char pattern[128];
	const int start = snprintf(pattern, sizeof(pattern), PMUS "%s/", box);
	glob_t found;
	size_t i = 0;

	snprintf(pattern + start, sizeof(pattern) - start, "{events,format}/*");
	ktap_require(!glob(pattern, GLOB_BRACE, NULL, &found));
	while (row && i < found.gl_pathc && !strcmp(found.gl_pathv[i] + start, row->path) &&
	       is_published(found.gl_pathv[i], row->text)) {
		row = box_next_file(chip, type, row);
		i++;
	}
	if (!ktap_ok(!row && i == found.gl_pathc, "%s has its %zu files", box, found.gl_pathc))
		ktap_note("%s differs from the row %s", found.gl_pathv[i] ?: "the end",
			  row ? row->path : "after the last");
	globfree(&found);
}

int main(void)
{
	const char *chip = getenv("UNCADAPT_CHIP") ?: "";
	size_t i = 0;

	while (i < ARRAY_SIZE(chips) && strcmp(chips[i].chip, chip))
		i++;
	ktap_require(i < ARRAY_SIZE(chips));
	for (int type = UAD_BOX_IMC; type < UAD_BOX_TYPES; type++)
		if (chips[i].boxes[type])
			compare(chips[i].set, type, chips[i].boxes[type]);
	return ktap_done();
}
