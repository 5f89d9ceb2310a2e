// SPDX-License-Identifier: BSD-3-Clause
/* Decides, at its first call, where each exported name leads. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../interface.h"
#include "preload.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *wrapper;
static typeof(uncadapt_mpi_prepare) *prepare;
static char directory[PATH_MAX];

/* Now, since LD_PRELOAD may be relative and the program may change its directory. */
__attribute__((constructor)) static void find_directory(void)
{
	if (!*directory && realpath(object_at(stubs)->l_name, directory))
		*strrchr(directory, '/') = '\0';
}

/* A wrapper is named after the soname that it was linked with, so its ABI is the program's. */
static void load_wrapper(void)
{
	static bool tried;
	char path[2 * PATH_MAX];
	const char *soname;
	void *init;

	if (tried)
		return;
	/* The stand-ins for MPI that serial builds link have no profiling interface. */
	init = object_next_symbol("PMPI_Init");
	if (!init)
		return;
	tried = true;

	/* Another library's constructor may call MPI before ours has run. */
	find_directory();
	soname = object_soname(object_at(init));
	snprintf(path, sizeof(path), "%s/uncadapt-mpi/%s.wrapper", directory, soname);
	wrapper = dlopen(path, RTLD_NOW);
	if (wrapper)
		prepare = dlsym(wrapper, "uncadapt_mpi_prepare");
	if (!prepare)
		say("nothing is counted: no usable wrapper for %s (%s); build one with 'make MPICC=<its mpicc>'",
		    soname, dlerror());
}

static void *stub_for_profiling_name(const char *name)
{
	if (strncmp(name, "PMPI_", strlen("PMPI_")))
		return NULL;
	for (const struct stub *stub = stubs; stub->name; stub++) {
		if (!strcmp(stub->name, name + 1))
			return stub->entry;
	}
	return NULL;
}

/*
 * Each Fortran binding converts its arguments and makes one C call: to MPI_X in some libraries,
 * to PMPI_X in others. With both leading to the C wrapper, every call is counted once, and the
 * library's own code deals with handles, sentinels and array descriptors.
 */
static void redirect_fortran_bindings(void)
{
	static bool tried;
	void *init;
	int err;

	if (tried)
		return;
	tried = true;
	init = object_next_symbol("pmpi_init_");
	if (!init)
		return;
	err = object_redirect(object_at(init), stub_for_profiling_name);
	if (err)
		say("calls from Fortran are not counted: cannot write to %s's table of imports: %s",
		    object_at(init)->l_name, strerror(-err));
}

/* For a program that finds our names with dlsym() or a weak reference, and has no MPI. */
static int fail_without_mpi(void)
{
	say("an MPI function was called, but the program has no MPI library; run it without LD_PRELOAD");
	return -1;
}

void *stub_bind(struct stub *stub)
{
	bool is_fortran = stub->name[0] == 'm';
	void *target = NULL;

	pthread_mutex_lock(&lock);
	load_wrapper();
	if (prepare && is_fortran) {
		redirect_fortran_bindings();
	} else if (prepare) {
		prepare(stub->name);
		target = dlsym(wrapper, stub->name);
	}
	if (!target)
		target = object_next_symbol(stub->name);
	if (target)
		__atomic_store_n(&stub->target, target, __ATOMIC_RELEASE);
	pthread_mutex_unlock(&lock);
	return target ?: (void *)fail_without_mpi;
}
