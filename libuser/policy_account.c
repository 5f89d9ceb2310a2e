// SPDX-License-Identifier: BSD-3-Clause
/* Users and groups, by name and by id. A kind is UAD_ATTR_USER or UAD_ATTR_GROUP. */
#include <grp.h>
#include <pwd.h>
#include <string.h>

#include "policy.h"

#define PLAIN_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "._-@$"

struct account {
	const char *name;
	uint32_t id;
};

static int look_up_user(struct account *account, char *buffer, size_t size)
{
	struct passwd entry, *found;
	const int errnum = account->name ? getpwnam_r(account->name, &entry, buffer, size, &found) :
					   getpwuid_r(account->id, &entry, buffer, size, &found);

	if (found)
		*account = (struct account){ entry.pw_name, entry.pw_uid };
	return found ? 0 : -(errnum ?: ENOENT);
}

static int look_up_group(struct account *account, char *buffer, size_t size)
{
	struct group entry, *found;
	const int errnum = account->name ? getgrnam_r(account->name, &entry, buffer, size, &found) :
					   getgrgid_r(account->id, &entry, buffer, size, &found);

	if (found)
		*account = (struct account){ entry.gr_name, entry.gr_gid };
	return found ? 0 : -(errnum ?: ENOENT);
}

/* By name if @account has one, else by id. A group's members take any room. */
static int look_up(struct arena *scratch, enum uad_attribute kind, struct account *account)
{
	int err = -ERANGE;

	for (size_t size = 4096; err == -ERANGE; size *= 4) {
		char *buffer = ARENA_NEW(scratch, char, size);

		if (!buffer)
			return -ENOMEM;
		err = kind == UAD_ATTR_USER ? look_up_user(account, buffer, size) :
					      look_up_group(account, buffer, size);
	}
	return err;
}

/* Digits alone are an id, which needs no account. */
int account_id(enum uad_attribute kind, const char *name, uint32_t *id,
	       struct uncadapt_error *error)
{
	const char *noun = kind == UAD_ATTR_USER ? "user" : "group", *end = name;
	struct account account = { name };
	struct arena scratch = {};
	uint64_t number;
	int err;

	if (!name[strspn(name, DIGITS)]) {
		if (!text_to_number(&end, 10, &number) || number >= UINT32_MAX)
			return fail_invalid(error, "%.80s is too large for a %s id", name, noun);
		*id = number;
		return 0;
	}
	err = look_up(&scratch, kind, &account);
	arena_free(&scratch);
	*id = account.id;
	if (err == -ENOENT)
		return fail(error, UNCADAPT_ERR_UNKNOWN_NAME, "there is no %s '%.80s'", noun, name);
	errno = -err;
	return err ? fail_errno(error, "cannot look up the %s '%.80s'", noun, name) : 0;
}

/* A word that account_id() takes back to @id. NULL if memory ran out. */
const char *account_name(struct arena *arena, enum uad_attribute kind, uint32_t id)
{
	struct account account = { .id = id };
	struct arena scratch = {};
	const char *name;
	uint32_t again;

	if (!look_up(&scratch, kind, &account) && account.name &&
	    !account.name[strspn(account.name, PLAIN_CHARS)] &&
	    !account_id(kind, account.name, &again, NULL) && again == id)
		name = arena_strndup(arena, account.name, SIZE_MAX);
	else
		name = arena_printf(arena, "%u", id);
	arena_free(&scratch);
	return name;
}
