/* SPDX-License-Identifier: BSD-3-Clause */
/* Granting rights, and being one of the users who get them. */
#ifndef GRANT_H
#define GRANT_H

#include <grp.h>
#include <uncadapt.h>

#include "raw-stream.h"

/* Policy texts have these as numbers. Each user's primary group is its id plus 100. */
enum {
	ROOT = 0,
	ALICE = 2001,
	BOB = 2002,
	CAROL = 2003, /* alone in the supplementary group below */
	CAROLS_TEAM = 3000,
};

static struct uncadapt_error error;

/* Leaves no effective capability. The saved user id is the way back. */
static inline void become(uid_t user)
{
	const gid_t groups[] = { 10, CAROLS_TEAM, 4000, 4001 }, primary = user ? user + 100 : 0;

	ktap_require(!setresuid(-1, ROOT, -1) && !setgroups(user == CAROL ? 4 : 0, groups) &&
		     !setresgid(primary, primary, primary) && !setresuid(user, user, ROOT));
}

/* For root, as a set called @name. */
static inline int try_grant(const char *name, const char *text)
{
	struct uncadapt_policy *policy = uncadapt_policy_new(name, NULL, NULL, NULL, &error);
	char path[256];
	FILE *file;
	int err;

	snprintf(path, sizeof(path), "%s/%s", getenv("TMPDIR"), name);
	file = fopen(path, "w");
	ktap_require(policy && file && fputs(text, file) >= 0 && !fclose(file));
	err = uncadapt_policy_add(policy, path, &error) ?: uncadapt_policy_load(policy, &error);
	uncadapt_policy_free(policy);
	return err;
}

static inline void grant(const char *name, const char *text)
{
	const int err = try_grant(name, text);

	if (err)
		ktap_note("%s", error.message);
	ktap_require(!err);
}

static inline void drop(const char *name)
{
	ktap_require(!uncadapt_policy_drop(name, &error));
}

static inline int open_as(uid_t user, const char *device)
{
	int fd;

	become(user);
	fd = open_device(device);
	become(ROOT);
	return fd;
}

static inline struct stream start_as(uid_t user, const char *device, struct uad_channel channel,
				     uint64_t period_ns)
{
	struct stream stream;

	become(user);
	stream = stream_start(device, plan(&channel, 1, period_ns, period_ns ? 1024 : 0));
	become(ROOT);
	return stream;
}

/* The floor that a channel is told, when it asks for a period that is shorter than any. */
static inline int64_t floor_for(uid_t user, const char *device, struct uad_channel channel)
{
	int err;

	become(user);
	err = try_config(device, plan(&channel, 1, MS, 4));
	become(ROOT);
	return err == (channel.floor_ns ? -ERANGE : 0) ? (int64_t)channel.floor_ns : err ?: -1;
}

/* Whether the library's last message has @words. */
static inline bool said(const char *words)
{
	const bool found = strstr(error.message, words);

	if (!found)
		ktap_note("the message was: %s", error.message);
	error.message[0] = '\0';
	return found;
}

#endif
