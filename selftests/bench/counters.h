/* SPDX-License-Identifier: BSD-3-Clause */
/* The same counters through each interface: the TSC's register, as many times as asked. */
#ifndef BENCH_COUNTERS_H
#define BENCH_COUNTERS_H

#include <uncadapt.h>

#include "../lib/raw-device.h"

/* Different fields, since the library reads identical channels once. Valid until the next call. */
const char *counter_names(int count);

/* A perf group on CPU 0. With a period, a cpu-clock event leads it and samples the rest. */
int perf_group_open(int count, uint64_t period_ns);
void perf_group_read(int leader, int count);

/* @fd is msr.ko's device, or ours. */
int msr_open(int cpu);
void msr_read(int fd, int count);

/* That all CPUs but the first have had. */
long ipis_to_others(int cpus);

/* Ends the program with the library's message unless @ok. */
void require_library(bool ok, const struct uncadapt_error *error);

void drain_all(struct uncadapt_session *session);

#endif
