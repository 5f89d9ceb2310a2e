// SPDX-License-Identifier: BSD-3-Clause
/* Each event that the program names gets a monitor. */
#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

/* Programs take PAPI's values for integers. Any unit that is not here comes in millionths. */
static const struct unit {
	const char *name;
	const char *words;
	double factor;
} units[] = {
	{ "J", "microjoules", 1e6 }, { "Joules", "microjoules", 1e6 },
	{ "B", "bytes", 1 },	     { "Bytes", "bytes", 1 },
	{ "MiB", "bytes", 1 << 20 }, { "count", "count", 1 },
	{ "Hz", "Hz", 1 },	     { "", "raw bits", 1 },
};

struct probe {
	struct source source;
	struct probe *next;
	struct uncadapt_session *monitor;
	const struct uncadapt_event *event;
	struct uncadapt_snapshot *first; /* from the opening */
	struct uncadapt_snapshot *now;
	double factor;
	bool has_complained;
	char name[];
};

struct description {
	char text[512];
};

static pthread_mutex_t probes_lock = PTHREAD_MUTEX_INITIALIZER;
static struct probe *probes;

/* Tools subtract one reading from another, so a rate is given as what it adds up to. */
static struct unit unit_of(const struct uncadapt_event *event)
{
	const char *name = event->total_unit ?: event->unit;

	for (size_t i = 0; i < sizeof(units) / sizeof(*units); i++) {
		if (!strcmp(units[i].name, name))
			return units[i];
	}
	return (struct unit){ name, NULL, 1e6 };
}

static struct description describe(const struct uncadapt_event *event, const char *meaning)
{
	const struct unit unit = unit_of(event);
	struct description description;

	snprintf(description.text, sizeof(description.text), "[%s%s] %s",
		 unit.words ? "" : "millionths of ", unit.words ?: unit.name, meaning);
	return description;
}

static bool take(struct probe *probe, struct uncadapt_snapshot **snapshot)
{
	struct uncadapt_error error;

	*snapshot = *snapshot ?: uncadapt_snapshot_new(probe->monitor, &error);
	if (*snapshot && !uncadapt_snapshot_now(*snapshot, &error))
		return true;
	if (!probe->has_complained)
		complain("%s: %s", probe->name, error.message);
	probe->has_complained = true;
	return false;
}

static void probe_begin(struct source *source, struct origin *origin)
{
	if (take((struct probe *)source, &origin->snapshot))
		return;
	uncadapt_snapshot_free(origin->snapshot);
	origin->snapshot = NULL;
}

/* In PAPI's unit, or NaN. */
static double scaled(const struct probe *probe, const struct uncadapt_value *value)
{
	const bool is_summed = probe->event->kind == UNCADAPT_RATE && probe->event->total_unit;

	return value->value * probe->factor * (is_summed ? (double)value->interval_ns / 1e9 : 1);
}

static double since_first(const struct probe *probe, const struct uncadapt_snapshot *snapshot)
{
	struct uncadapt_value value;

	uncadapt_event_between(probe->first, snapshot, 0, &value);
	return scaled(probe, &value);
}

static bool probe_read(struct source *source, const struct origin *origin, long long *result)
{
	struct probe *probe = (struct probe *)source;
	struct uncadapt_value value;
	double number;

	if (!origin->snapshot || !take(probe, &probe->now))
		return false;
	uncadapt_event_between(origin->snapshot, probe->now, 0, &value);
	if (probe->event->is_integer && probe->factor == 1) {
		*result = (long long)value.integer;
		return value.flags & UNCADAPT_VALID;
	}
	number = scaled(probe, &value);
	/* Under 2 ms the library gives no energy, yet PAPI_accum() must not lose it. */
	if (isnan(number) && value.interval_ns && probe->event->total_unit)
		number = since_first(probe, probe->now) - since_first(probe, origin->snapshot);
	*result = llround(number);
	return fabs(number) < 0x1p63;
}

/* Cuts ":node0" or ":cpu2-5" off @name, and returns it; or NULL. libpfm4 has ":cpu=2". */
static const char *cut_devices(char *name)
{
	char *colon = strrchr(name, ':');

	if (!colon || !((!strncasecmp(colon, ":node", 5) && isdigit((unsigned char)colon[5])) ||
			(!strncasecmp(colon, ":cpu", 4) && isdigit((unsigned char)colon[4]))))
		return NULL;
	*colon = '\0';
	return colon + 1;
}

static int probe_open(struct probe *probe, char *event)
{
	const char *devices = cut_devices(event);
	struct uncadapt_error error;
	const char *notice;

	probe->monitor = uncadapt_open_monitor(event, devices, &error);
	probe->now = probe->monitor ? uncadapt_snapshot_new(probe->monitor, &error) : NULL;
	if (!probe->now) {
		complain("%s", error.message);
		return SDE_ENOEVNT;
	}
	if (uncadapt_info(probe->monitor)->event_count != 1) {
		complain("%s stands for several events, and PAPI takes one; add each by itself",
			 event);
		return SDE_ENOEVNT;
	}
	if (!take(probe, &probe->first))
		return SDE_ENOEVNT;
	for (uint32_t i = 0; (notice = uncadapt_notice(probe->monitor, i)); i++)
		complain("%s", notice);

	probe->event = uncadapt_event(probe->monitor, 0);
	probe->factor = unit_of(probe->event).factor;
	probe->source = (struct source){ probe_begin, probe_read };
	return source_publish(&probe->source, probe->name,
			      describe(probe->event, probe->name).text);
}

static int probe_add(const char *name)
{
	struct probe *probe = calloc(1, sizeof(*probe) + strlen(name) + 1);
	char *event = strdup(name);
	int err = SDE_ENOMEM;

	if (probe && event) {
		memcpy(probe->name, name, strlen(name) + 1);
		err = probe_open(probe, event);
	}
	free(event);
	if (!err) {
		probe->next = probes;
		probes = probe;
	} else if (probe) {
		uncadapt_snapshot_free(probe->first);
		uncadapt_snapshot_free(probe->now);
		uncadapt_close(probe->monitor);
		free(probe);
	}
	return err;
}

int hardware_publish(const char *name)
{
	const struct probe *probe;
	int err;

	pthread_mutex_lock(&probes_lock);
	for (probe = probes; probe && strcmp(probe->name, name) != 0;)
		probe = probe->next;
	err = probe ? SDE_OK : probe_add(name);
	pthread_mutex_unlock(&probes_lock);
	return err;
}

static long long read_nothing(void *)
{
	return -1;
}

/* Only a session tells what an event adds up to. */
static void list_entry(const papi_sde_fptr_struct_t *sde, papi_handle_t library,
		       const struct uncadapt_entry *entry)
{
	struct uncadapt_session *monitor = uncadapt_open_monitor(entry->name, NULL, NULL);

	if (!monitor)
		return;
	sde->register_counter_cb(library, entry->name, SOURCE_MODE, PAPI_SDE_long_long,
				 read_nothing, NULL);
	sde->describe_counter(library, entry->name,
			      describe(uncadapt_event(monitor, 0), entry->description).text);
	uncadapt_close(monitor);
}

void hardware_list(const papi_sde_fptr_struct_t *sde, papi_handle_t library)
{
	struct uncadapt_error error;
	struct uncadapt_table *table = uncadapt_list(NULL, &error);
	const struct uncadapt_entry *entry;

	if (!table) {
		complain("%s", error.message);
		return;
	}
	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)); i++) {
		/* Settings are for writing. */
		if (!entry->problem && !entry->setting)
			list_entry(sde, library, entry);
	}
	uncadapt_table_free(table);
}
