// SPDX-License-Identifier: GPL-2.0-only
/* Limits on the streams of each user who is not privileged. */
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "quota.h"

/* Enough for every CPU of a 400-CPU machine at 100 us. */
static unsigned int user_streams = 4096;
static unsigned int user_channels = 32768;
static unsigned int user_ring_mib = 1024;
static unsigned int user_ticks_per_second = 4000000;

module_param(user_streams, uint, 0644);
MODULE_PARM_DESC(user_streams, "Streams that one unprivileged user may have");
module_param(user_channels, uint, 0644);
MODULE_PARM_DESC(user_channels, "Channels over one unprivileged user's streams");
module_param(user_ring_mib, uint, 0644);
MODULE_PARM_DESC(user_ring_mib,
		 "MiB of rings and pinned pages that one unprivileged user may have");
module_param(user_ticks_per_second, uint, 0644);
MODULE_PARM_DESC(user_ticks_per_second, "Ticks a second over one unprivileged user's streams");

struct uad_account {
	struct list_head list;
	kuid_t user;
	u32 streams;
	u64 channels;
	u64 bytes;
	u64 ticks;
};

static DEFINE_MUTEX(accounts_lock);
static LIST_HEAD(accounts);

static struct uad_account *open_account(kuid_t user)
{
	struct uad_account *account;

	list_for_each_entry(account, &accounts, list)
		if (uid_eq(account->user, user))
			return account;
	account = kzalloc(sizeof(*account), GFP_KERNEL_ACCOUNT);
	if (account) {
		account->user = user;
		list_add(&account->list, &accounts);
	}
	return account;
}

static int check(const struct uad_account *account)
{
	if (account->streams > READ_ONCE(user_streams))
		return -EUSERS;
	if (account->channels > READ_ONCE(user_channels))
		return -ENOSPC;
	if (account->bytes > (u64)READ_ONCE(user_ring_mib) << 20)
		return -EDQUOT;
	return account->ticks > READ_ONCE(user_ticks_per_second) ? -ETIME : 0;
}

/* Return the charge whether or not this fails. */
int uad_quota_charge(struct uad_charge *charge, const struct uad_caller *caller,
		     const struct uad_stream_config *config, const struct uad_channels *channels)
{
	struct uad_account *account;
	int err = -ENOMEM;

	if (caller->privileged)
		return 0;
	charge->channels = channels->weight;
	charge->bytes = (u64)UAD_MMAP_PRODUCER + config->mapping_size;
	charge->ticks = config->period_ns ? DIV64_U64_ROUND_UP(NSEC_PER_SEC, config->period_ns) : 0;

	mutex_lock(&accounts_lock);
	account = open_account(uad_responsible_user(caller->cred));
	if (account) {
		account->streams++;
		account->channels += charge->channels;
		account->bytes += charge->bytes;
		account->ticks += charge->ticks;
		charge->account = account;
		err = check(account);
	}
	mutex_unlock(&accounts_lock);
	return err;
}

/* Likewise, on top of that charge. */
int uad_quota_charge_bytes(struct uad_charge *charge, u64 bytes)
{
	int err;

	if (!charge->account)
		return 0;
	mutex_lock(&accounts_lock);
	charge->bytes += bytes;
	charge->account->bytes += bytes;
	err = check(charge->account);
	mutex_unlock(&accounts_lock);
	return err;
}

/* A stream that has stopped keeps its memory for as long as its file is open or mapped. */
void uad_quota_return_ticks(struct uad_charge *charge)
{
	if (!charge->account)
		return;
	mutex_lock(&accounts_lock);
	charge->account->ticks -= charge->ticks;
	charge->ticks = 0;
	mutex_unlock(&accounts_lock);
}

void uad_quota_return(struct uad_charge *charge)
{
	struct uad_account *account = charge->account;

	if (!account)
		return;
	uad_quota_return_ticks(charge);
	mutex_lock(&accounts_lock);
	account->channels -= charge->channels;
	account->bytes -= charge->bytes;
	if (!--account->streams) {
		list_del(&account->list);
		kfree(account);
	}
	mutex_unlock(&accounts_lock);
}
