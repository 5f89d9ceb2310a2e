// SPDX-License-Identifier: BSD-3-Clause
/*
 * Without Linux's driver, libpfm4's names work in a program that has started libpfm4 itself, as
 * PAPI does, from any number of threads and sessions, and change nothing that the program sees.
 * machines: haswell
 * kernels: newest
 */
#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <uncadapt.h>

#include "sim.h"

#define READS	"hswep_unc_imc0::UNC_M_CAS_COUNT:RD"
#define THREADS 3
/* Together more than a process can have namespaces. */
#define SESSIONS 6

static void *count_sessions(void *opened)
{
	for (int i = 0; i < SESSIONS; i++) {
		struct uncadapt_session *session = uncadapt_open_monitor(READS, "node0", NULL);

		*(int *)opened += !!session;
		uncadapt_close(session);
	}
	return NULL;
}

int main(void)
{
	void *libpfm = dlopen("libpfm.so.4", RTLD_LAZY);
	typeof(pfm_initialize) *initialize;
	typeof(pfm_find_event) *find_event;
	pthread_t threads[THREADS];
	int opened[THREADS] = {};

	sim_unload_uncore();
	ktap_require(libpfm && !system("uncadapt policy load direct")); /* NOLINT(cert-env33-c) */
	initialize = dlsym(libpfm, "pfm_initialize");
	find_event = dlsym(libpfm, "pfm_find_event");
	ktap_require(initialize() == PFM_SUCCESS);

	for (int i = 0; i < THREADS; i++)
		ktap_require(!pthread_create(&threads[i], NULL, count_sessions, &opened[i]));
	for (int i = 0; i < THREADS; i++) {
		ktap_require(!pthread_join(threads[i], NULL));
		ktap_equal(opened[i], SESSIONS, "thread %d opens all its sessions", i);
	}
	ktap_ok(find_event("INST_RETIRED") >= 0 && find_event(READS) < 0,
		"the program's libpfm4 still knows only what perf can count");
	ktap_ok(!getenv("LIBPFM_ENCODE_INACTIVE") && getenv("PATH"), "its environment is the same");
	return ktap_done();
}
