// SPDX-License-Identifier: GPL-2.0-only
/* Who wrote: for the policy to judge again later, and for the log. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/ratelimit.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "author.h"
#include "topology.h"

#define LOG_BURST 50
#define USER_LOGS 31

/* Several, so that neither a busy user nor counting on many boxes silences everyone. */
static struct log {
	struct ratelimit_state limit;
	atomic_t skipped;
} logs[USER_LOGS + 1];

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

/* The calling process has written. @caller is NULL if the module did so for it. */
void uad_author_log(const struct uad_caller *caller, const char *verb,
		    const struct uad_access *access, u32 more_devices)
{
	const uid_t user = from_kuid(&init_user_ns, caller ? caller->cred->euid : current_euid());
	struct log *log = &logs[caller ? user % USER_LOGS : USER_LOGS];
	char device[UAD_NAME_SIZE], more[24] = "", command[TASK_COMM_LEN], line[256];
	int skipped;

	if (!__ratelimit(&log->limit)) {
		atomic_inc(&log->skipped);
		return;
	}
	skipped = atomic_xchg(&log->skipped, 0);
	if (skipped)
		pr_info("%d writes were not logged\n", skipped);

	uad_device_name(access->device, device);
	if (more_devices)
		snprintf(more, sizeof(more), " and %u more", more_devices);
	get_task_comm(command, current);
	/* A process names itself, so a line break must not pass. printk() would format twice. */
	snprintf(line, sizeof(line), "uid %u pid %d (%*pE) %s 0x%llx = 0x%llx mask 0x%llx on %s%s",
		 user, task_tgid_nr(current), (int)strlen(command), command, verb, access->address,
		 access->value, access->mask ?: U64_MAX, device, more);
	pr_info("%s\n", line);
}

void __init uad_authors_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(logs); i++) {
		ratelimit_state_init(&logs[i].limit, DEFAULT_RATELIMIT_INTERVAL, LOG_BURST);
		/* Its own message would be a warning. */
		ratelimit_set_flags(&logs[i].limit, RATELIMIT_MSG_ON_RELEASE);
	}
}
