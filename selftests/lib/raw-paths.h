/* SPDX-License-Identifier: BSD-3-Clause */
/* Each way to the hardware, on a descriptor that has no stream yet. */
#ifndef RAW_PATHS_H
#define RAW_PATHS_H

#include "raw-stream.h"

static inline int by_pread(int fd, uint64_t address)
{
	return read_register(fd, address, NULL);
}

static inline int by_batch(int fd, uint64_t address)
{
	struct uad_access access = { address };

	ktap_require(batch(fd, &access, 1) >= 0 && !(access.error && access.value));
	return access.error;
}

static inline int by_channel(int fd, struct uad_channel channel)
{
	struct uad_stream_config config = plan(&channel, 1, 0, 0);

	return call(fd, UAD_IOC_CONFIGURE, &config);
}

static inline int by_stream(int fd, uint64_t address)
{
	return by_channel(fd, msr(address));
}

static inline int by_text(int fd, uint64_t address)
{
	char text[4096] = "", wanted[32];

	snprintf(wanted, sizeof(wanted), " 0x%08lx ", address);
	return result_of(read(fd, text, sizeof(text) - 1)) ?: strstr(text, wanted) ? 0 : -EACCES;
}

static inline int by_event(int fd, uint64_t)
{
	return by_channel(fd, event("uncore_imc_0", CAS_READ));
}

static const struct {
	const char *name;
	int (*read)(int fd, uint64_t address);
} paths[] = {
	{ "pread", by_pread }, { "batch", by_batch }, { "stream", by_stream },
	{ "text", by_text },   { "event", by_event },
};

#endif
