// SPDX-License-Identifier: BSD-3-Clause
/*
 * libpfm4 is loaded only for its own names, by any number of threads, and stays usable for PAPI.
 * machines: haswell
 * kernels: newest
 */
#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <uncadapt.h>

#include "ktap.h"

#define THREADS 4

static void *can_open(void *events)
{
	struct uncadapt_session *session = uncadapt_open_monitor(events, "node0", NULL);
	void *result = session ? events : NULL;

	uncadapt_close(session);
	return result;
}

int main(void)
{
	typeof(pfm_find_event) *find_event;
	pthread_t threads[THREADS];
	void *libpfm, *result;

	ktap_ok(can_open("mem.read,llc_misses.mem_read,cycles,uncore_imc/cas_count_write/"),
		"metrics and perf's names open");
	ktap_ok(!dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD), "without libpfm4");

	for (int i = 0; i < THREADS; i++)
		ktap_require(!pthread_create(&threads[i], NULL, can_open,
					     "hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:RD"));
	for (int i = 0; i < THREADS; i++)
		ktap_ok(!pthread_join(threads[i], &result) && result, "thread %d opens a range", i);

	libpfm = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD);
	ktap_require(libpfm);
	find_event = dlsym(libpfm, "pfm_find_event");
	ktap_ok(find_event("INST_RETIRED") >= 0, "libpfm4 still works after the last close");
	return ktap_done();
}
