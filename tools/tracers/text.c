// SPDX-License-Identifier: BSD-3-Clause
#include <ctype.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

struct message {
	struct message *next;
	char text[];
};

/* It has no lock, which a forked child could find taken. */
static struct message *_Atomic said;

static bool is_news(const char *text)
{
	const size_t size = strlen(text) + 1;
	struct message *message;

	for (message = said; message; message = message->next)
		if (!strcmp(message->text, text))
			return false;
	message = malloc(sizeof(*message) + size);
	if (!message)
		return true;
	memcpy(message->text, text, size);
	message->next = said;
	while (!atomic_compare_exchange_weak(&said, &message->next, message))
		;
	return true;
}

void say(const char *format, ...)
{
	char text[4096];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (is_news(text))
		fprintf(stderr, "%s plugin: %s\n", plugin_name, text);
}

bool is_first_rank(void)
{
	/* Slurm's comes last, since ranks that mpirun starts inherit it from the batch script. */
	static const char *const names[] = { "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
					     "SLURM_LOCALID" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *rank = getenv(names[i]);

		if (rank)
			return !strcmp(rank, "0");
	}
	return true;
}

void say_out_of_memory(void)
{
	say("out of memory, so metrics will be missing");
}

void say_notices(const struct uncadapt_session *session)
{
	const char *notice;

	for (uint32_t i = 0; (notice = uncadapt_notice(session, i)); i++)
		say("%s", notice);
}

void forget_messages(void)
{
	for (struct message *next, *message = atomic_exchange(&said, NULL); message;
	     message = next) {
		next = message->next;
		free(message);
	}
}

char *trim(char *text)
{
	for (char *end = text + strlen(text); end > text && strchr(SPACE, end[-1]);)
		*--end = '\0';
	return text + strspn(text, SPACE);
}

struct phrase setting_value(const char *name)
{
	const char *text = getenv(name) ?: "";
	struct phrase value;

	snprintf(value.text, sizeof(value.text), "%s", text + strspn(text, SPACE));
	trim(value.text);
	return value;
}

bool setting_is_on(const char *name, bool otherwise)
{
	const struct phrase value = setting_value(name);
	char *end;

	if (!*value.text)
		return otherwise;
	return !strcasecmp(value.text, "true") || !strcasecmp(value.text, "yes") ||
	       !strcasecmp(value.text, "on") || (strtol(value.text, &end, 10) && !*end);
}

uint64_t setting_size(const char *name, uint64_t otherwise)
{
	static const char prefixes[] = "KMGT";
	const struct phrase value = setting_value(name);
	const char *prefix;
	char *end;
	double size = strtod(value.text, &end);

	if (!*value.text)
		return otherwise;
	end += strspn(end, SPACE);
	prefix = *end ? strchr(prefixes, toupper(*end)) : NULL;
	if (prefix) {
		size *= (double)(1024ULL << 10 * (prefix - prefixes));
		end++;
	}
	if (size >= 1 && size < 0x1p60 &&
	    (!*end || !strcasecmp(end, "B") || (prefix && !strcasecmp(end, "iB"))))
		return (uint64_t)size;
	say_for_all("%s=%s is not a size such as 64K, 4M or 1G; assuming %lu bytes", name,
		    value.text, otherwise);
	return otherwise;
}

struct phrase device_name(const char *kind, uint32_t number)
{
	struct phrase name;

	snprintf(name.text, sizeof(name.text), "%s%u", kind, number);
	return name;
}

static bool list_has(const char *list, const char *item)
{
	const size_t length = strlen(item);

	for (const char *found = list; (found = strstr(found, item)); found++)
		if ((found == list || found[-1] == ',') && (!found[length] || found[length] == ','))
			return true;
	return false;
}

void list_add(char **list, const char *item)
{
	char *longer;

	if (*list && list_has(*list, item))
		return;
	if (asprintf(&longer, "%s%s%s", *list ?: "", *list ? "," : "", item) < 0) {
		say_out_of_memory();
		return;
	}
	free(*list);
	*list = longer;
}
