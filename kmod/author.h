/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_AUTHOR_H
#define UAD_AUTHOR_H

#include <linux/fs.h>
#include <linux/kref.h>

#include "caller.h"

/* Who made some writes, kept for as long as one of them holds. */
struct uad_author {
	struct kref kref;
	const struct cred *cred; /* the opener's; NULL if the module wrote for its streams */
	const void *lease; /* the open file or the box that has it; NULL for lasting writes */
	fl_owner_t table; /* the file table whose close ends the lease */
	struct pid *pid;
	kuid_t user;
	bool privileged;
};

struct uad_author *uad_author_new(const struct uad_caller *caller, const void *lease);
void uad_author_put(struct uad_author *author);

/* Whether one's writes replace the other's, instead of lying over them. */
static inline bool uad_authors_match(const struct uad_author *a, const struct uad_author *b)
{
	return a->lease == b->lease && (a->lease ? a->table == b->table : uid_eq(a->user, b->user));
}

#endif
