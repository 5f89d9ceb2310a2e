// SPDX-License-Identifier: BSD-3-Clause
/*
 * What Linux's driver would publish in sysfs for the boxes that the module can
 * program, so that a name means the same with the driver and without it.
 */
#include "box.h"

#define HSW_BDW (HASWELL_EP | BROADWELL_EP | BROADWELL_DE)
#define KNL	KNIGHTS_LANDING
#define SKX	SKYLAKE_SP
#define ALL	(HSW_BDW | KNL | SKX)

#define IMC    (1U << UAD_BOX_IMC)
#define MEMORY (IMC | 1U << UAD_BOX_IMC_UCLK | 1U << UAD_BOX_EDC_ECLK | 1U << UAD_BOX_EDC_UCLK)
#define CHA    (1U << UAD_BOX_CHA)
#define PCU    (1U << UAD_BOX_PCU)

/* clang-format off */
/* By path, as a directory is listed. */
static const struct box_file files[] = {
	{ "events/cas_count_read",        "event=0x04,umask=0x03", HSW_BDW | SKX, IMC },
	{ "events/cas_count_read.scale",  "6.103515625e-5",        HSW_BDW | SKX, IMC },
	{ "events/cas_count_read.unit",   "MiB",                   HSW_BDW | SKX, IMC },
	{ "events/cas_count_write",       "event=0x04,umask=0x0c", HSW_BDW | SKX, IMC },
	{ "events/cas_count_write.scale", "6.103515625e-5",        HSW_BDW | SKX, IMC },
	{ "events/cas_count_write.unit",  "MiB",                   HSW_BDW | SKX, IMC },
	{ "events/clockticks",            "event=0x00,umask=0x00", HSW_BDW | SKX, IMC },

	{ "format/edge",          "config:18",     ALL,           MEMORY | CHA | PCU },
	{ "format/event",         "config:0-7",    ALL,           MEMORY | CHA },
	{ "format/event",         "config:0-7",    HSW_BDW | SKX, PCU },
	{ "format/event",         "config:0-6",    KNL,           PCU },
	{ "format/filter_all_op", "config1:35",    KNL | SKX,     CHA },
	{ "format/filter_band0",  "config1:0-7",   HSW_BDW | SKX, PCU },
	{ "format/filter_band1",  "config1:8-15",  HSW_BDW | SKX, PCU },
	{ "format/filter_band2",  "config1:16-23", HSW_BDW | SKX, PCU },
	{ "format/filter_band3",  "config1:24-31", HSW_BDW | SKX, PCU },
	{ "format/filter_c6",     "config1:61",    HSW_BDW,       CHA },
	{ "format/filter_isoc",   "config1:63",    ALL,           CHA },
	{ "format/filter_link",   "config1:6-8",   HSW_BDW,       CHA },
	{ "format/filter_link",   "config1:12",    KNL,           CHA },
	{ "format/filter_loc",    "config1:33",    SKX,           CHA },
	{ "format/filter_local",  "config1:33",    KNL,           CHA },
	{ "format/filter_nc",     "config1:62",    ALL,           CHA },
	{ "format/filter_nid",    "config1:32-47", HSW_BDW,       CHA },
	{ "format/filter_nm",     "config1:36",    SKX,           CHA },
	{ "format/filter_nnm",    "config1:37",    KNL,           CHA },
	{ "format/filter_not_nm", "config1:37",    SKX,           CHA },
	{ "format/filter_opc",    "config1:52-60", HSW_BDW,       CHA },
	{ "format/filter_opc",    "config1:41-60", KNL,           CHA },
	{ "format/filter_opc0",   "config1:41-50", SKX,           CHA },
	{ "format/filter_opc1",   "config1:51-60", SKX,           CHA },
	{ "format/filter_rem",    "config1:32",    SKX,           CHA },
	{ "format/filter_state",  "config1:17-23", HSW_BDW,       CHA },
	{ "format/filter_state",  "config1:18-20", KNL,           CHA },
	{ "format/filter_state",  "config1:17-26", SKX,           CHA },
	{ "format/filter_tid",    "config1:0-5",   HSW_BDW,       CHA },
	{ "format/filter_tid",    "config1:0-8",   KNL | SKX,     CHA },
	{ "format/inv",           "config:23",     ALL,           MEMORY | PCU },
	{ "format/inv",           "config:23",     KNL | SKX,     CHA },
	/* The hardware has it in bit 31, but this is what perf's users get. */
	{ "format/occ_edge",      "config:14-51",  HSW_BDW,       PCU },
	{ "format/occ_edge_det",  "config:31",     KNL | SKX,     PCU },
	{ "format/occ_invert",    "config:30",     ALL,           PCU },
	{ "format/occ_sel",       "config:14-15",  HSW_BDW | KNL, PCU },
	{ "format/qor",           "config:16",     KNL,           CHA },
	{ "format/thresh",        "config:24-31",  ALL,           MEMORY | CHA },
	{ "format/thresh",        "config:24-28",  HSW_BDW,       PCU },
	{ "format/thresh",        "config:24-29",  KNL,           PCU },
	{ "format/thresh",        "config:24-31",  SKX,           PCU },
	{ "format/tid_en",        "config:19",     ALL,           CHA },
	{ "format/tid_en",        "config:19",     KNL,           PCU },
	{ "format/umask",         "config:8-15",   ALL,           MEMORY | CHA },
	{ "format/umask",         "config:8-15",   SKX,           PCU },
	{ "format/use_occ_ctr",   "config:7",      KNL,           PCU },
};
/* clang-format on */

/* The next file of such a box; the first if @after is NULL. */
const struct box_file *box_next_file(enum chip_set chip, enum uad_box_type type,
				     const struct box_file *after)
{
	for (const struct box_file *file = after ? after + 1 : files;
	     file < files + ARRAY_SIZE(files); file++)
		if (file->chips & chip && file->types >> type & 1)
			return file;
	return NULL;
}
