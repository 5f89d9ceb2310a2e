/* SPDX-License-Identifier: BSD-3-Clause */
/* Drives the simulator. Documentation/testing.md lists the commands. */
#ifndef SIM_H
#define SIM_H

#include <fcntl.h>
#include <sys/syscall.h>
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

/* Every register that keeps what is written to it, as text that the caller frees. */
static inline char *sim_dump(void)
{
	FILE *file = fopen("/sys/kernel/debug/uncore_sim/registers", "re");
	char *text = NULL;
	size_t size = 0;

	ktap_require(file && getdelim(&text, &size, '\0', file) > 0);
	fclose(file);
	return text;
}

/* Whether the chip is as in an earlier dump. Notes each line that is not. */
static inline bool sim_unchanged(const char *before)
{
	char *const dump = sim_dump();
	const bool same = !strcmp(before, dump);

	for (const char *now = dump; !same && *before && *now;) {
		const int was = (int)strcspn(before, "\n"), is = (int)strcspn(now, "\n");

		if (was != is || memcmp(before, now, is))
			ktap_note("%.*s is now %.*s", was, before, is, now);
		before += was + 1;
		now += is + 1;
	}
	free(dump);
	return same;
}

/* Leaves the boxes with no driver. The next test has it again. */
static inline void sim_unload_uncore(void)
{
	ktap_require(!syscall(SYS_delete_module, "intel_uncore", O_NONBLOCK) || errno == ENOENT);
}

static inline void sim_reload_uncore(void)
{
	sim_unload_uncore();
	ktap_require(!system("modprobe intel_uncore")); /* NOLINT(cert-env33-c) */
}

#endif
