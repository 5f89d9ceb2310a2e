/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_RANGE_H
#define UNCADAPT_RANGE_H

#include "text.h"

int range_expand(struct arena *arena, const char *text, struct text_list *names,
		 struct uncadapt_error *error);
size_t range_box_length(const char *name);

#endif
