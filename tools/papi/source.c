// SPDX-License-Identifier: BSD-3-Clause
/*
 * libsde keeps one starting value for an event, so one thread's PAPI_start()
 * would restart it for all. We keep one for each thread, and give libsde 0.
 */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adapter.h"

struct origins {
	size_t count;
	struct origin items[];
};

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t origins_key;
static bool has_key;
static size_t source_count;
static thread_local bool thread_is_beginning;

void complain(const char *format, ...)
{
	va_list arguments;
	char line[2048];

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	dprintf(STDERR_FILENO, "uncadapt: %s\n", line);
}

static void free_origins(void *pointer)
{
	struct origins *origins = pointer;

	for (size_t i = 0; i < origins->count; i++)
		uncadapt_snapshot_free(origins->items[i].snapshot);
	free(origins);
}

static void create_key(void)
{
	has_key = !pthread_key_create(&origins_key, free_origins);
}

static struct origin *find_origin(const struct source *source)
{
	struct origins *origins = pthread_getspecific(origins_key);

	return origins && source->index < origins->count ? &origins->items[source->index] : NULL;
}

static struct origin *add_origin(const struct source *source)
{
	struct origins *old = pthread_getspecific(origins_key);
	const size_t count = 2 * source->index + 1;
	struct origins *origins = calloc(1, sizeof(*origins) + count * sizeof(struct origin));

	if (!origins || pthread_setspecific(origins_key, origins)) {
		free(origins);
		return NULL;
	}
	origins->count = count;
	if (old)
		memcpy(origins->items, old->items, old->count * sizeof(struct origin));
	free(old);
	return &origins->items[source->index];
}

void sources_set_beginning(bool is_beginning)
{
	thread_is_beginning = is_beginning;
}

static long long read_source(void *context)
{
	struct source *source = context;
	struct origin *origin = find_origin(source);
	long long value;

	if (thread_is_beginning) {
		origin = origin ?: add_origin(source);
		if (origin)
			source->begin(source, origin);
		source->failures = 0;
		return 0;
	}
	if (source->read(source, origin ?: &(struct origin){}, &value))
		return value;
	/* A callback cannot fail. These fall, so that a tool that subtracts two does not get 0. */
	return -++source->failures;
}

int source_publish(struct source *source, const char *name, const char *description)
{
	papi_handle_t library = papi_sde_init(LIBRARY_NAME);
	int err;

	pthread_once(&key_once, create_key);
	if (!has_key)
		return SDE_ENOMEM;
	source->index = __atomic_fetch_add(&source_count, 1, __ATOMIC_RELAXED);
	err = papi_sde_register_counter_cb(library, name, SOURCE_MODE, PAPI_SDE_long_long,
					   read_source, source);
	if (!err)
		papi_sde_describe_counter(library, name, description);
	return err;
}
