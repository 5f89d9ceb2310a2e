// SPDX-License-Identifier: BSD-3-Clause
/* Copies what only Open MPI can count from its MPI_T variables into our counters. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "counters.h"

/* About a millisecond, and more for a variable with an element for each of many ranks. */
#define REFRESH_CYCLES		   (1 << 21)
#define REFRESH_CYCLES_PER_ELEMENT 1024

#define SPC_SWITCH "OMPI_MCA_mpi_spc_attach"

struct variable {
	MPI_T_pvar_handle handle;
	void *elements; /* NULL if the library lacks the variable */
	int count;
	bool is_wide;
	uint64_t last;
};

uint64_t refresh_due;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct variable variables[COUNTER_COUNT];
static MPI_T_pvar_session session;
static MPI_Comm world;
static bool has_session;
static uint64_t refresh_cycles;

static bool is_spc(enum counter_id id)
{
	return id < UNEXPECTED_MSGQ_LENGTH;
}

static const char *short_name(enum counter_id id)
{
	return counter_name(id) + strlen("OMPI_");
}

/* Before MPI_Init(). Open MPI's counters exist but read 0 unless this parameter names them. */
void variables_enable(void)
{
	const char *wanted = getenv(SPC_SWITCH) ?: "";
	char *list = NULL;
	size_t size;
	FILE *text;

	if (!strcmp(wanted, "all"))
		return;
	text = open_memstream(&list, &size);
	if (!text)
		return;
	for (enum counter_id id = FIRST_VARIABLE; is_spc(id); id++)
		fprintf(text, "OMPI_SPC_%s,", short_name(id));
	fputs(wanted, text);
	if (!fclose(text))
		setenv(SPC_SWITCH, list, 1);
	free(list);
}

/* False if the site has fixed the parameter, or MPI_T had read it before we set it. */
static bool spc_is_enabled(void)
{
	const char *wanted = getenv(SPC_SWITCH);
	MPI_T_cvar_handle handle;
	int index, size;
	bool enabled;
	char *list;

	if (!wanted || PMPI_T_cvar_get_index("mpi_spc_attach", &index) ||
	    PMPI_T_cvar_handle_alloc(index, NULL, &handle, &size))
		return false;
	/* Open MPI copies the whole string, whatever size it gave. */
	list = calloc(1, size + strlen(wanted) + 1);
	enabled = list && !PMPI_T_cvar_read(handle, list) && !strcmp(list, wanted);
	free(list);
	PMPI_T_cvar_handle_free(&handle);
	return enabled;
}

static void variable_drop(struct variable *variable)
{
	free(variable->elements);
	variable->elements = NULL;
}

static bool variable_read(struct variable *variable, uint64_t *sum)
{
	if (PMPI_T_pvar_read(session, variable->handle, variable->elements)) {
		variable_drop(variable);
		return false;
	}
	*sum = 0;
	for (int i = 0; i < variable->count; i++)
		*sum += variable->is_wide ? ((const uint64_t *)variable->elements)[i] :
					    ((const uint32_t *)variable->elements)[i];
	return true;
}

/* All that we read are of the class "size", and count without being started. */
static bool variable_open(struct variable *variable, const char *name)
{
	int index, verbosity, class, binding, readonly, continuous, atomic, no_text = 0;
	MPI_T_enum enumeration;
	MPI_Datatype type;

	if (PMPI_T_pvar_get_index(name, MPI_T_PVAR_CLASS_SIZE, &index) ||
	    PMPI_T_pvar_get_info(index, NULL, &no_text, &verbosity, &class, &type, &enumeration,
				 NULL, &no_text, &binding, &readonly, &continuous, &atomic))
		return false;
	world = MPI_COMM_WORLD;
	variable->is_wide = type != MPI_UNSIGNED;
	if (!continuous ||
	    PMPI_T_pvar_handle_alloc(session, index, &world, &variable->handle, &variable->count))
		return false;
	variable->elements = calloc(variable->count, sizeof(uint64_t));
	return variable->elements && variable_read(variable, &variable->last);
}

static void open_all(void)
{
	char name[64];

	/* Only ob1 updates Open MPI's counters, and its own variables exist only if it is in use. */
	if (!variable_open(&variables[UNEXPECTED_MSGQ_LENGTH], "pml_ob1_unexpected_msgq_length"))
		return;
	variable_open(&variables[POSTED_RECVQ_LENGTH], "pml_ob1_posted_recvq_length");
	if (!spc_is_enabled())
		return;
	for (enum counter_id id = FIRST_VARIABLE; is_spc(id); id++) {
		snprintf(name, sizeof(name), "runtime_spc_OMPI_SPC_%s", short_name(id));
		variable_open(&variables[id], name);
	}
}

/* After MPI_Init(). Open MPI takes MPI_T's @thread_level for MPI's own, so it must be the same. */
void variables_open(int thread_level)
{
	uint64_t elements = 0;
	int provided;

	if (!PMPI_T_init_thread(thread_level, &provided)) {
		has_session = !PMPI_T_pvar_session_create(&session);
		if (has_session)
			open_all();
		else
			PMPI_T_finalize();
	}
	for (enum counter_id id = FIRST_VARIABLE; id < COUNTER_COUNT; id++) {
		counter_declare(id);
		if (variables[id].elements)
			elements += variables[id].count;
		else
			uncadapt_counter_unavailable(counters[id]);
	}
	refresh_cycles = REFRESH_CYCLES + elements * REFRESH_CYCLES_PER_ELEMENT;
	refresh_due = elements ? uncadapt_timer_start() : 0;
}

static void refresh_one(enum counter_id id)
{
	struct variable *variable = &variables[id];
	uint64_t value;

	if (!variable_read(variable, &value)) {
		uncadapt_counter_unavailable(counters[id]);
		return;
	}
	if (counter_kind(id) == UNCADAPT_GAUGE)
		uncadapt_counter_set(counters[id], value);
	else
		uncadapt_counter_add(counters[id], value - variable->last);
	variable->last = value;
}

void variables_refresh(void)
{
	if (pthread_mutex_trylock(&lock))
		return;
	__atomic_store_n(&refresh_due, uncadapt_timer_start() + refresh_cycles, __ATOMIC_RELAXED);
	for (enum counter_id id = FIRST_VARIABLE; id < COUNTER_COUNT; id++) {
		if (variables[id].elements)
			refresh_one(id);
	}
	pthread_mutex_unlock(&lock);
}

void variables_close(void)
{
	variables_refresh();
	refresh_due = 0;
	for (enum counter_id id = FIRST_VARIABLE; id < COUNTER_COUNT; id++)
		variable_drop(&variables[id]);
	if (has_session) {
		PMPI_T_pvar_session_free(&session);
		PMPI_T_finalize();
	}
}
