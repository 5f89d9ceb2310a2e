/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PLAN_H
#define UNCADAPT_PLAN_H

#include "compile.h"
#include "layout.h"
#include "selection.h"

#define NO_INDEX UINT32_MAX

/* A channel that some series needs. Each is asked for once. */
struct planned_channel {
	struct uad_channel channel; /* with the kernel's answer, once it has been tried */
	uint32_t device;
	uint32_t next; /* that was asked of the same device */
	uint32_t stream; /* NO_INDEX until it has one */
	uint32_t column;
	bool is_floored; /* so it needs a stream to itself */
};

struct planned_term {
	uint32_t channel;
	uint32_t operand;
};

struct planned_series {
	uint32_t device;
	struct formula formula;
	struct planned_term *terms; /* by rising operand */
	uint32_t term_count;
	const struct uncadapt_error *problem;
};

struct planned_event {
	const char *name;
	const char *pattern; /* that chose it; then it is dropped if this machine lacks it */
	const char *range; /* of boxes; then it is dropped if its own is absent */
	const char *box;
	struct program program;
	enum uad_scope scope;
	struct planned_series *series;
	uint32_t series_count;
	const struct uncadapt_error *problem;
};

/* A session in the making. Its memory is the machine's. */
struct plan {
	struct machine *machine;
	struct planned_event *events;
	struct planned_channel *channels;
	uint32_t *first_channels; /* by device */
	uint32_t event_count;
	uint32_t channel_count;
};

int plan_events(struct plan *plan, struct machine *machine, const char *events,
		const struct selection *selection, struct uncadapt_error *error);
int plan_keep_problem(struct plan *plan, const struct uncadapt_error **problem,
		      const struct uncadapt_error *cause, struct uncadapt_error *error);

/* In budget.c. */
void plan_budget(struct plan *plan);

/* In bind.c. */
int plan_bind(struct plan *plan, struct planned_event *event, const struct selection *selection,
	      struct uncadapt_error *error);

/* In settle.c. */
int plan_settle(struct plan *plan, struct layout *layout, struct uncadapt_error *error);

#endif
