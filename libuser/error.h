/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_ERROR_H
#define UNCADAPT_ERROR_H

#include <errno.h>

#include "uncadapt.h"
#include "util.h"

static inline int errno_of(enum uncadapt_code code)
{
	switch (code) {
	case UNCADAPT_ERR_NO_MODULE:
		return ENODEV;
	case UNCADAPT_ERR_FILE_MODE:
		return EACCES;
	case UNCADAPT_ERR_POLICY:
		return EPERM;
	case UNCADAPT_ERR_UNKNOWN_NAME:
		return ENOENT;
	case UNCADAPT_ERR_NO_DEVICE:
		return ENXIO;
	case UNCADAPT_ERR_UNAVAILABLE:
		return EOPNOTSUPP;
	case UNCADAPT_ERR_BUSY:
		return EBUSY;
	case UNCADAPT_ERR_LIMIT:
		return ERANGE;
	case UNCADAPT_ERR_DAMAGED:
		return EBADMSG;
	default:
		return EINVAL;
	}
}

PRINTF_LIKE(3)
void error_set(struct uncadapt_error *error, enum uncadapt_code code, const char *format, ...);
PRINTF_LIKE(2) int error_set_errno(struct uncadapt_error *error, const char *format, ...);
PRINTF_LIKE(2) void error_append(struct uncadapt_error *error, const char *format, ...);
PRINTF_LIKE(2) void error_prefix(struct uncadapt_error *error, const char *format, ...);

static inline int surely_negative(int err)
{
	return err < 0 ? err : -EIO;
}

/*
 * These fill in @error, which may be NULL, and give the negative errno to
 * return. They are macros so that static analysers can see that it is not 0.
 */
#define fail(error, code, ...) (error_set(error, code, __VA_ARGS__), -errno_of(code))
/* Appends errno's text. */
#define fail_errno(error, ...) surely_negative(error_set_errno(error, __VA_ARGS__))

static inline int fail_memory(struct uncadapt_error *error)
{
	errno = ENOMEM;
	return fail_errno(error, "cannot go on");
}

/* Passes on an error that was kept for later. */
static inline int fail_with(struct uncadapt_error *error, const struct uncadapt_error *cause)
{
	if (error)
		*error = *cause;
	return surely_negative(-cause->errnum);
}

#endif
