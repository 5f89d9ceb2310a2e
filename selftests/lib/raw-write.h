/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes and leases without the library, made by unprivileged users. */
#ifndef RAW_WRITE_H
#define RAW_WRITE_H

#include <signal.h>
#include <sys/syscall.h>

#include "grant.h"

/* Of the simulated Haswell-EP, whose ENERGY_BIAS is shared by the package. */
enum {
	PERF_CTL = 0x199,
	MISC_ENABLE = 0x1a0,
	PREFETCH = 0x1a4,
	ENERGY_BIAS = 0x1b0,
	POWER_CTL = 0x1fc,
	RATIO_LIMIT = 0x620,
};

#define RATIO_MAX 0x7fULL
#define RATIO_MIN 0x7f00ULL
#define NO_TURBO  (1ULL << 38)

#define TUNING_RULES                                                                     \
	"write 0x199 mask 0xff00\nwrite 0x1a0 mask 0x4000000000\nwrite 0x1a4 mask 0xf\n" \
	"write 0x1b0 mask 0xf\nwrite 0x1fc mask 0x2\nwrite 0x610 mask 0xffff\n"          \
	"write 0x620 mask 0x7f7f\nread 0x620\n"

#define CPU(n)	UAD_DEVICE_CPU(n)
#define NODE(n) UAD_DEVICE_NODE(n)

/* A descriptor, and the user who opened it and makes its calls. */
struct writer {
	uid_t user;
	int fd;
};

static char *found;

/* Later comparisons are with the chip as it is now. */
static inline void remember_chip(void)
{
	free(found);
	found = sim_dump();
}

static inline bool as_found(void)
{
	return sim_unchanged(found);
}

static inline uint64_t value_at(const char *where, int address)
{
	return sim("msr %s %#x value", where, address);
}

static inline bool holds(const char *where, int address, uint64_t value)
{
	return ktap_is_equal(value_at(where, address), value);
}

static inline struct writer writer_on(uid_t user, const char *device)
{
	return (struct writer){ user, open_as(user, device) };
}

static inline struct writer writer(uid_t user)
{
	return writer_on(user, "all");
}

static inline struct uad_access lasting(uint32_t device, uint64_t address, uint64_t mask,
					uint64_t value)
{
	return (struct uad_access){ address, value, mask, device, UAD_OP_WRITE };
}

static inline struct uad_access lease(uint32_t device, uint64_t address, uint64_t mask,
				      uint64_t value)
{
	return (struct uad_access){ address, value, mask, device, UAD_OP_LEASE };
}

static inline int submit_all(struct writer who, struct uad_access *accesses, uint32_t count)
{
	int failed;

	become(who.user);
	failed = batch(who.fd, accesses, count);
	become(ROOT);
	return failed;
}

static inline int submit(struct writer who, struct uad_access access)
{
	const int failed = submit_all(who, &access, 1);

	return failed < 0 ? failed : access.error;
}

/* On a descriptor of its own, so that a lease ends at once. */
static inline int attempt(uid_t user, struct uad_access access)
{
	const struct writer who = writer(user);
	const int err = submit(who, access);

	close(who.fd);
	return err;
}

static inline struct writer leaser(uid_t user, struct uad_access access)
{
	const struct writer who = writer(user);

	ktap_require(!submit(who, access));
	return who;
}

static inline int write_register(struct writer who, uint64_t address, uint64_t value)
{
	int err;

	become(who.user);
	err = result_of(pwrite(who.fd, &value, sizeof(value), address));
	become(ROOT);
	return err;
}

/* Returns how many writes were undone. */
static inline int reset_as(uid_t user)
{
	const int fd = open_as(user, "all");
	int undone;

	become(user);
	undone = ioctl(fd, UAD_IOC_RESET);
	undone = undone < 0 ? -errno : undone;
	become(ROOT);
	close(fd);
	return undone;
}

static inline int unload_module(void)
{
	return result_of(syscall(SYS_delete_module, "uncore_adapt", O_NONBLOCK));
}

/* A child that holds all our descriptors and mappings. */
static inline pid_t fork_holder(void)
{
	const pid_t child = fork();

	if (!child)
		_exit(pause());
	return child;
}

static inline void kill_and_reap(pid_t child)
{
	kill(child, SIGKILL);
	reap(child);
}

#endif
