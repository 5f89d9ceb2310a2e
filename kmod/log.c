// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel log's line for each write. A worker prints it, because printk()
 * costs more than the write, and on a serial console takes milliseconds.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/llist.h>
#include <linux/ratelimit.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "log.h"
#include "topology.h"

#define LOG_BURST 50
#define USER_LOGS 31

/* Several, so that neither a busy user nor counting on many boxes silences everyone. */
static struct log {
	struct ratelimit_state limit;
	atomic_t skipped;
} logs[USER_LOGS + 1];

struct line {
	struct llist_node node;
	const char *verb;
	struct uad_access access;
	u32 more_devices;
	uid_t user;
	pid_t pid;
	int skipped; /* before it */
	char command[TASK_COMM_LEN];
};

static LLIST_HEAD(lines);

static void print_line(const struct line *line)
{
	char device[UAD_NAME_SIZE], more[24] = "";

	if (line->skipped)
		pr_info("%d writes were not logged\n", line->skipped);
	uad_device_name(line->access.device, device);
	if (line->more_devices)
		snprintf(more, sizeof(more), " and %u more", line->more_devices);
	/* A process names itself, so a line break must not pass. */
	pr_info("uid %u pid %d (%*pE) %s 0x%llx = 0x%llx mask 0x%llx on %s%s\n", line->user,
		line->pid, (int)strlen(line->command), line->command, line->verb,
		line->access.address, line->access.value, line->access.mask ?: U64_MAX, device,
		more);
}

static void print_lines(struct work_struct *unused)
{
	struct llist_node *oldest = llist_reverse_order(llist_del_all(&lines));
	struct line *line, *next;

	llist_for_each_entry_safe(line, next, oldest, node) {
		print_line(line);
		kfree(line);
	}
}

static DECLARE_DELAYED_WORK(printer, print_lines);

/* The calling process has written. @caller is NULL if the module did so for it. */
void uad_log_write(const struct uad_caller *caller, const char *verb,
		   const struct uad_access *access, u32 more_devices)
{
	const uid_t user = from_kuid(&init_user_ns, caller ? caller->cred->euid : current_euid());
	struct log *log = &logs[caller ? user % USER_LOGS : USER_LOGS];
	struct line *line = __ratelimit(&log->limit) ? kmalloc(sizeof(*line), GFP_KERNEL) : NULL;

	if (!line) {
		atomic_inc(&log->skipped);
		return;
	}
	*line = (struct line){ {}, verb, *access, more_devices, user, task_tgid_nr(current) };
	line->skipped = atomic_xchg(&log->skipped, 0);
	get_task_comm(line->command, current);
	/* On the next tick, and on a CPU that the scheduler chooses. */
	if (llist_add(&line->node, &lines))
		queue_delayed_work(system_unbound_wq, &printer, 1);
}

/* Before the module goes. */
void uad_log_flush(void)
{
	flush_delayed_work(&printer);
}

void __init uad_log_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(logs); i++) {
		ratelimit_state_init(&logs[i].limit, DEFAULT_RATELIMIT_INTERVAL, LOG_BURST);
		/* Its own message would be a warning. */
		ratelimit_set_flags(&logs[i].limit, RATELIMIT_MSG_ON_RELEASE);
	}
}
