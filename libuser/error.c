// SPDX-License-Identifier: BSD-3-Clause
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "error.h"

/* A message quotes what the user typed, and must stay one line all the same. */
__attribute__((format(printf, 3, 0))) static void compose(struct uncadapt_error *error, size_t keep,
							  const char *format, va_list arguments,
							  const char *cause)
{
	char *const message = error->message;
	size_t length;

	vsnprintf(message + keep, sizeof(error->message) - keep, format, arguments);
	length = strlen(message);
	if (cause)
		snprintf(message + length, sizeof(error->message) - length, ": %s", cause);
	for (char *c = message; *c; c++)
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			*c = '?';
}

void error_set(struct uncadapt_error *error, enum uncadapt_code code, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	error->code = code;
	error->errnum = errno_of(code);
	va_start(arguments, format);
	compose(error, 0, format, arguments, NULL);
	va_end(arguments);
}

static const char *remedy_for(int errnum)
{
	switch (errnum) {
	case EMFILE:
		return "; raise the limit with ulimit -n";
	case ENOSPC:
	case EDQUOT:
	case EFBIG:
		return "; make room, write elsewhere or use a longer period";
	case ENOMEM:
		return "; ask for fewer events or devices, or a shorter buffer";
	default:
		return "";
	}
}

int error_set_errno(struct uncadapt_error *error, const char *format, ...)
{
	const int errnum = errno;
	va_list arguments;
	char buffer[128];

	if (!error)
		return -errnum;
	error->code = UNCADAPT_ERR_SYSTEM;
	error->errnum = errnum;
	va_start(arguments, format);
	compose(error, 0, format, arguments, strerror_r(errnum, buffer, sizeof(buffer)));
	va_end(arguments);
	error_append(error, "%s", remedy_for(errnum));
	return -errnum;
}

/* Says what the message that @error already has is about. */
void error_prefix(struct uncadapt_error *error, const char *format, ...)
{
	char cause[sizeof(error->message)];
	va_list arguments;

	if (!error)
		return;
	memcpy(cause, error->message, sizeof(cause));
	va_start(arguments, format);
	compose(error, 0, format, arguments, cause);
	va_end(arguments);
}

void error_append(struct uncadapt_error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	va_start(arguments, format);
	compose(error, strlen(error->message), format, arguments, NULL);
	va_end(arguments);
}
