/* SPDX-License-Identifier: BSD-3-Clause */
/* The formats that are for other programs to draw. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "../uncadapt/timeline.h"

converter_constructor perfetto_new;
/* NULL in a build that lacks their libraries. */
[[gnu::weak]] converter_constructor html_new, otf2_new;

#endif
