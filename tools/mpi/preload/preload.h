/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libuncadapt_mpi.so itself knows no MPI library's ABI and needs only libc, so any process may
 * load it. At the first MPI call it loads the wrapper that was built for the program's library.
 */
#ifndef PRELOAD_H
#define PRELOAD_H

#include <link.h>

/* Laid out by stubs.S. */
struct stub {
	void *target;
	const char *name;
	void *entry;
};

/* Ends with a NULL name. */
extern struct stub stubs[];

void *stub_bind(struct stub *stub);

/* The definition that the program would have had without us, or NULL. */
void *object_next_symbol(const char *name);
struct link_map *object_at(const void *address);
const char *object_soname(const struct link_map *object);
/* Points each function that @object imports at what @choose returns, unless that is NULL. */
int object_redirect(const struct link_map *object, void *(*choose)(const char *name));

#endif
