/* SPDX-License-Identifier: GPL-2.0-only */
/* Shorthand for the rows of chips.c and cores.c. */
#ifndef SIM_ROWS_H
#define SIM_ROWS_H

#include "chips.h"

/* clang-format off */
#define MSRS(...)	((const struct sim_msr[]){ __VA_ARGS__, {} })
#define MSR_SETS(...)	((const struct sim_msr *const[]){ __VA_ARGS__, NULL })
#define BOXES(...)	((const struct sim_box_type *const[]){ __VA_ARGS__, NULL })
#define EVENTS(...)	((const struct sim_event[]){ __VA_ARGS__, {} })
#define FUNCTIONS(...)	((const struct sim_function[]){ __VA_ARGS__ })
#define LANDMARKS(...)	((const struct sim_landmark[]){ __VA_ARGS__, {} })
#define FILES(...)	((const char *const[]){ __VA_ARGS__, NULL })
#define AT(id, device, function) { id, PCI_DEVFN(device, function) }

#define ONE		{ 1, 1 }
#define LINE		{ 64, 1 }
#define UPI_FLIT	{ 64, 9 }
#define UMASK		0xff00
#define FIXED		0xff
#define CLOCK(config, q) { config, q, ONE, .view = 1 }
/* clang-format on */

/* cores.c */
extern const struct sim_box_type haswell_core;
extern const struct sim_box_type knl_core;
extern const struct sim_box_type broadwell_core;
extern const struct sim_box_type skylake_core;
extern const struct sim_box_type spr_core;
extern const struct sim_box_type hybrid_core;
extern const struct sim_box_type hybrid_atom;
extern const struct sim_box_type zen_core;
extern const struct sim_box_type zen5_core;

#endif
