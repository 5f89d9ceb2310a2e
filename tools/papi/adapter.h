/* SPDX-License-Identifier: BSD-3-Clause */
/* Our events as PAPI's software-defined events. See Documentation/papi.md. */
#ifndef PAPI_ADAPTER_H
#define PAPI_ADAPTER_H

#include <sde_lib.h>
#include <uncadapt.h>

#define LIBRARY_NAME	"uncadapt"
#define SOFTWARE_PREFIX "sw:"
/* The sources do their own subtracting. */
#define SOURCE_MODE (PAPI_SDE_RO | PAPI_SDE_INSTANT)

/* Where an event stood at one thread's last PAPI_start() or PAPI_reset(). At first all zero. */
struct origin {
	struct uncadapt_snapshot *snapshot;
	int64_t count; /* of a software counter */
};

/* One event, for the life of the process. PAPI never calls two of these at once. */
struct source {
	void (*begin)(struct source *source, struct origin *origin);
	/* Returns whether there is a value. May run in a signal handler. */
	bool (*read)(struct source *source, const struct origin *origin, long long *value);
	size_t index; /* among each thread's origins */
	long long failures;
};

/* libsde exports these, and its header leaves them out. */
int sde_ti_name_to_code(const char *name, uint32_t *code) __attribute__((visibility("default")));
int sde_ti_reset_counter(uint32_t code) __attribute__((visibility("default")));

/* Prints one line on standard error, without stdio's lock. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Registers @source with libsde. Returns an SDE_ code. */
int source_publish(struct source *source, const char *name, const char *description);
/* While it is set, the thread's reads are those of a start or a reset. */
void sources_set_beginning(bool is_beginning);

/* Starts to measure "EVENT" or "EVENT:DEVICES", unless that was done. Returns an SDE_ code. */
int hardware_publish(const char *name);
/* Gives @sde the names that this user could ask for. */
void hardware_list(const papi_sde_fptr_struct_t *sde, papi_handle_t library);

#endif
