/* SPDX-License-Identifier: BSD-3-Clause */
/* Lines for ldmsd's log. */
#ifndef LDMS_LOG_H
#define LDMS_LOG_H

#include <errno.h>

enum severity {
	SEVERITY_WARNING,
	SEVERITY_ERROR,
};

/* Whoever opens a sampler defines both. */
struct log;
[[gnu::format(printf, 3, 4)]] void log_line(struct log *log, enum severity severity,
					    const char *format, ...);

#define log_warning(log, ...) log_line(log, SEVERITY_WARNING, __VA_ARGS__)
#define log_error(log, ...)   log_line(log, SEVERITY_ERROR, __VA_ARGS__)
/* These evaluate to a negative errno. */
#define refuse(log, ...)   (log_error(log, __VA_ARGS__), -EINVAL)
#define out_of_memory(log) (log_error(log, "out of memory"), -ENOMEM)

#endif
