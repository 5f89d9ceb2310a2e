/* SPDX-License-Identifier: BSD-3-Clause */
/* What stands before and after the data in an HTML report. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "../uncadapt/output.h"

void page_print_start(struct output *output);
void page_print_end(struct output *output);

#endif
