/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages, settings and comma lists. */
#ifndef TRACERS_TEXT_H
#define TRACERS_TEXT_H

#include <uncadapt.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#define SPACE " \t\r\n"
#define MIB   (1ULL << 20)

extern const char *const plugin_name;

/* One line on standard error. The same line is said only once. */
[[gnu::format(printf, 1, 2)]] void say(const char *format, ...);
/* For what every rank finds alike: only the first rank of each machine says it. */
#define say_for_all(...) (is_first_rank() ? say(__VA_ARGS__) : (void)0)
bool is_first_rank(void);
void say_out_of_memory(void);
void say_notices(const struct uncadapt_session *session);
void forget_messages(void);

struct phrase {
	char text[64];
};

/* Cuts the space off its end, and returns where it begins without any. */
char *trim(char *text);

/* An environment variable with no space around it. Empty if it is not set. */
struct phrase setting_value(const char *name);
/* As Score-P reads it: "true", "yes", "on" or a number other than 0. */
bool setting_is_on(const char *name, bool otherwise);
/* In bytes, from "4096", "64k" or "2 GB". */
uint64_t setting_size(const char *name, uint64_t otherwise);

/* "node0", "cpu3" */
struct phrase device_name(const char *kind, uint32_t number);

/* Appends @item unless the list has it. NULL is the empty list. */
void list_add(char **list, const char *item);

#endif
