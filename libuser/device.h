/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_DEVICE_H
#define UNCADAPT_DEVICE_H

#include <uncore_adapt.h>

#include "uncadapt.h"
#include "util.h"

/* Linux's limit on x86-64. */
#define MAX_CPUS 8192

struct device_name {
	char text[16];
};

struct device_name device_name(uint32_t device);
bool device_parse(const char **text, uint32_t *device);
int device_open(uint32_t device, int access, struct uncadapt_error *error);

#endif
