/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef CHECK_H
#define CHECK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <uncadapt.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define MAX_DEVICES	  64

enum {
	ALL_AGREE,
	DISAGREEMENT,
	CANNOT_RUN,
	NOTHING_COMPARED
};

/* A second opinion on one rate. */
struct reference {
	double rate;
	double seconds; /* its interval, which encloses ours */
	char missing[160]; /* if not empty, why there is no rate */
};

/* Where a row's value comes from: a node, or one CPU. */
struct place {
	bool is_node;
	unsigned int number;
};

/* machine.c */
struct machine {
	struct uncadapt_session *session; /* with a series for each CPU */
	unsigned int first_cpu, last_cpu; /* that we may run on */
};

void machine_open(struct machine *machine);
bool machine_has_cpu_in(const struct machine *machine, unsigned int cpu, struct place place);
unsigned int machine_cpu_in(const struct machine *machine, struct place place);
const char *shareable_message(const struct uncadapt_error *error);
bool can_measure(const char *event);
double now_seconds(void);
bool path_exists(const char *pattern);
__attribute__((format(printf, 3, 4))) bool read_line(char *line, int size, const char *format, ...);
__attribute__((format(printf, 1, 2))) double read_number(const char *format, ...);
__attribute__((format(printf, 2, 3))) void set_missing(struct reference *reference,
						       const char *format, ...);

/* workload.c */
enum activity {
	IDLE,
	SPIN,
	STREAM_READ,
	STREAM_WRITE
};

struct worker {
	enum activity activity;
	unsigned int cpu;
	size_t size;
	atomic_ullong bytes; /* moved so far */
	atomic_bool stop;
	pthread_t thread;
	pthread_barrier_t ready;
	uint64_t *buffer;
};

const char *worker_start(struct worker *worker);
void worker_stop(struct worker *worker);

/* perf.c */
struct perf {
	const struct perf_event *event;
	struct reference state; /* only .missing */
	pid_t pid;
	int control;
	FILE *output;
};

void perf_version(char *line, int size);
void perf_start(struct perf *perf, const char *event);
void perf_command(struct perf *perf, const char *command);
void perf_stop(struct perf *perf);
struct reference perf_rate(struct perf *perf, const struct machine *machine, struct place place);
void perf_free(struct perf *perf);

/* powercap.c */
struct zone {
	char path[128];
	double microjoules, start;
	struct reference result;
};

void zone_find(struct zone *zone, unsigned int cpu, const char *domain);
void zone_begin(struct zone *zone);
void zone_end(struct zone *zone);

/* report.c */
enum source {
	PERF,
	POWERCAP,
	WORKLOAD,
	SOURCES
};

struct quantity {
	const char *event;
	const char *unit;
	double scale; /* base units in @unit */
	double negligible; /* in base units */
	bool is_per_cpu;
	const char *powercap_domain;
};

struct row {
	const char *workload;
	const struct quantity *quantity;
	char device[16];
	struct reference ours;
	const struct reference *references[SOURCES]; /* NULL where one does not apply */
};

void report_machine(const struct machine *machine, double seconds);
void report_row(const struct row *row);
int report_verdict(void);

#endif
