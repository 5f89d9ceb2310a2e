/* SPDX-License-Identifier: BSD-3-Clause */
/* Drives the simulator. Documentation/testing.md lists the commands. */
#ifndef SIM_H
#define SIM_H

#include <fcntl.h>
#include <unistd.h>

#include "ktap.h"

/*
 * Gives a command and returns its answer, or 0 if it has none. A long double holds any 64-bit
 * count exactly. A refused command ends the test.
 */
static inline KTAP_PRINTF(1) long double sim(const char *format, ...)
{
	int fd = open("/sys/kernel/debug/uncore_sim/control", O_RDWR | O_CLOEXEC);
	char command[256], answer[64] = "";
	va_list args;

	ktap_require(fd >= 0);
	va_start(args, format);
	vsnprintf(command, sizeof(command), format, args);
	va_end(args);
	if (write(fd, command, strlen(command)) < 0 || read(fd, answer, sizeof(answer) - 1) < 0) {
		ktap_note("the simulator refused: %s (%s)", command, strerror(errno));
		exit(2);
	}
	close(fd);
	return strtold(answer, NULL);
}

#endif
