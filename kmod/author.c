// SPDX-License-Identifier: GPL-2.0-only
/* Who wrote, for the policy to judge again later. */
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "author.h"

/* For the calling process. @caller is NULL for the module's own writes. */
struct uad_author *uad_author_new(const struct uad_caller *caller, const void *lease)
{
	struct uad_author *author =
		kzalloc(sizeof(*author), caller ? GFP_KERNEL_ACCOUNT : GFP_KERNEL);

	if (!author)
		return NULL;
	kref_init(&author->kref);
	author->lease = lease;
	author->pid = get_pid(task_tgid(current));
	author->user = uad_responsible_user(caller ? caller->cred : current_cred());
	if (caller) {
		author->cred = get_cred(caller->cred);
		author->privileged = caller->privileged;
		author->table = lease ? current->files : NULL;
	}
	return author;
}

static void free_author(struct kref *kref)
{
	struct uad_author *author = container_of(kref, struct uad_author, kref);

	put_cred(author->cred);
	put_pid(author->pid);
	kfree(author);
}

void uad_author_put(struct uad_author *author)
{
	kref_put(&author->kref, free_author);
}
