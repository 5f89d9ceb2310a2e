// SPDX-License-Identifier: BSD-3-Clause
/*
 * Every path to the hardware obeys the built-in policy, for the identity that opened the device.
 * machines: haswell
 */
#include <linux/capability.h>
#include <sys/syscall.h>

#include "raw-paths.h"

#define NOBODY 65534

static void stay(void)
{
}

static void become_nobody(void)
{
	ktap_require(!setresuid(NOBODY, NOBODY, NOBODY));
}

static void enter_namespace(void)
{
	ktap_require(!unshare(CLONE_NEWUSER));
}

static void keep_capability(int capability)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2] = {};

	data[capability / 32].permitted = data[capability / 32].effective = 1U << capability % 32;
	ktap_require(!syscall(SYS_capset, &header, data));
}

static void keep_perfmon(void)
{
	keep_capability(CAP_PERFMON);
}

static void keep_rawio(void)
{
	keep_capability(CAP_SYS_RAWIO);
}

static void lend_euid(void)
{
	ktap_require(!seteuid(NOBODY));
}

static void regain_euid(void)
{
	ktap_require(!seteuid(0));
}

static const struct identity {
	const char *name;
	void (*before_open)(void);
	void (*after_open)(void);
	int result;
} identities[] = {
	{ "root", stay, stay, 0 },
	{ "CAP_PERFMON alone", keep_perfmon, stay, 0 },
	{ "a user with root's descriptor", stay, become_nobody, 0 },
	{ "a user", become_nobody, stay, -EACCES },
	{ "CAP_SYS_RAWIO alone", keep_rawio, stay, -EACCES },
	{ "root of a user namespace", enter_namespace, stay, -EACCES },
	{ "root with a user's descriptor", lend_euid, regain_euid, -EACCES },
};

static int attempt(const struct identity *who, size_t path, uint64_t address)
{
	const pid_t child = fork();
	int fd;

	if (child)
		return -reap(child);
	who->before_open();
	fd = open_device("cpu0");
	who->after_open();
	_exit(-paths[path].read(fd, address));
}

int main(void)
{
	static const char *const forbidden[] = { "kprobe",     "uprobe",    "tracepoint",
						 "breakpoint", "software",  "cpu_clock",
						 "intel_pt",   "intel_bts", "ibs_op",
						 "powerful",   "" };
	struct uad_holders holders = { "uncore_imc_0", UAD_DEVICE_NODE(0) };
	struct uad_machine machine;

	for (size_t who = 0; who < COUNT(identities); who++)
		for (size_t path = 0; path < COUNT(paths); path++)
			ktap_equal(attempt(&identities[who], path, PKG_ENERGY),
				   identities[who].result, "%s by %s", identities[who].name,
				   paths[path].name);

	for (size_t path = 0; paths[path].read != by_event; path++) {
		ktap_equal(attempt(identities, path, LSTAR), -EACCES, "no LSTAR for root by %s",
			   paths[path].name);
		ktap_equal(attempt(identities, path, 1ULL << 32 | TSC), -EACCES,
			   "no alias above 32 bits by %s", paths[path].name);
	}
	for (size_t i = 0; i < COUNT(forbidden); i++)
		ktap_equal(try_channel("cpu0", event(forbidden[i], 0)), -EACCES, "no PMU '%s'",
			   forbidden[i]);

	become_nobody();
	ktap_ok(!call(open_device("all"), UAD_IOC_MACHINE, &machine) &&
			!(machine.flags & UAD_MACHINE_GRANTED),
		"a user is told that nothing is granted");
	ktap_equal(call(open_device("all"), UAD_IOC_HOLDERS, &holders), -EACCES,
		   "but not who holds counters");
	return ktap_done();
}
