/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands in for tools/ldms/plugin.c: one sampler, its config line and its log. */
#ifndef LDMS_HARNESS_H
#define LDMS_HARNESS_H

#include "../../tools/ldms/sampler.h"
#include "session-test.h"

struct log {
	char text[16384];
};

static struct sampler *sampler;
static struct log kept_log;
static char *const log_text = kept_log.text;

void log_line(struct log *log, enum severity severity, const char *format, ...)
{
	FILE *stream = fmemopen(log->text, sizeof(log->text), "a");
	va_list arguments;

	ktap_require(stream);
	fputs(severity == SEVERITY_ERROR ? "error: " : "warning: ", stream);
	va_start(arguments, format);
	vfprintf(stream, format, arguments);
	va_end(arguments);
	fputc('\n', stream);
	fclose(stream);
}

/* Replaces the sampler, and empties the log. */
static inline bool configure_line(const struct config_line *line)
{
	sampler_close(sampler);
	*log_text = '\0';
	sampler = sampler_open(line, &kept_log);
	return sampler;
}

#define configure(...) configure_line(&(struct config_line){ __VA_ARGS__ })

static inline bool is_as_expected(const char *text, bool is_right)
{
	if (!is_right)
		for (const char *end; *text; text = end + (*end != '\0')) {
			end = strchrnul(text, '\n');
			ktap_note("%.*s", (int)(end - text), text);
		}
	return is_right;
}

#define must_configure(...) ktap_require(is_as_expected(log_text, configure(__VA_ARGS__)))

static inline bool logged(const char *words)
{
	return is_as_expected(log_text, strstr(log_text, words));
}

static inline void sample_after(unsigned int seconds, uint64_t job_id)
{
	sleep_ns(seconds * SECOND);
	sampler_sample(sampler, job_id);
}

static inline const struct field *field(const char *name)
{
	const struct field *next;

	for (unsigned int i = 0; (next = sampler_field(sampler, i)); i++) {
		const size_t length = strlen(next->prefix);

		if (!strncmp(name, next->prefix, length) && !strcmp(name + length, next->name))
			return next;
	}
	ktap_note("the set has no %s", name);
	ktap_require(next);
	return NULL;
}

static inline double value(const char *name, unsigned int index)
{
	ktap_require(!index || index < field(name)->length);
	return field(name)->values[index];
}

/* Whether the set starts as in @expected: NAME[LENGTH]UNIT for each metric. */
static inline bool set_starts(const char *expected)
{
	char text[4096] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");
	const struct field *next;

	ktap_require(stream);
	for (unsigned int i = 0; (next = sampler_field(sampler, i)); i++)
		fprintf(stream, "%s%s[%.0u]%s ", next->prefix, next->name, next->length,
			next->unit);
	fclose(stream);
	return is_as_expected(text, !strncmp(text, expected, strlen(expected)));
}

/* Returns its path, which lasts until the next call. */
static inline const char *saved(const char *text)
{
	static char path[256];
	FILE *file;

	snprintf(path, sizeof(path), "%s/saved", getenv("TMPDIR"));
	file = fopen(path, "w");
	ktap_require(file && fputs(text, file) >= 0 && !fclose(file));
	return path;
}

static inline void set_online(unsigned int cpu, bool is_online)
{
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/online", cpu);
	file = fopen(path, "w");
	ktap_require(file && fprintf(file, "%d", is_online) > 0 && !fclose(file));
}

#endif
