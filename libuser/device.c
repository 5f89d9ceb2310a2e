// SPDX-License-Identifier: BSD-3-Clause
/* The files in /dev/uncadapt, by their ids in the kernel's interface. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "device.h"
#include "error.h"
#include "text.h"

#define DIRECTORY "/dev/uncadapt"

/* UAD_DEVICE_SELF is "all". */
struct device_name device_name(uint32_t device)
{
	struct device_name name = { "all" };

	if (device != UAD_DEVICE_SELF)
		snprintf(name.text, sizeof(name.text), "%s%u",
			 UAD_DEVICE_IS_CPU(device) ? "cpu" : "node", UAD_DEVICE_NUMBER_OF(device));
	return name;
}

/* Reads "cpu3" or "node0" and moves past it. */
bool device_parse(const char **text, uint32_t *device)
{
	const char *cpu = text_after(*text, "cpu");
	const char *digits = cpu ?: text_after(*text, "node");
	uint64_t number;

	if (!digits || !text_to_number(&digits, 10, &number) || number > INT32_MAX / 2)
		return false;
	*device = cpu ? UAD_DEVICE_CPU(number) : UAD_DEVICE_NODE(number);
	*text = digits;
	return true;
}

/* Returns a descriptor. */
int device_open(uint32_t device, int access_mode, struct uncadapt_error *error)
{
	char path[sizeof(DIRECTORY) + sizeof(struct device_name)];
	int fd;

	snprintf(path, sizeof(path), DIRECTORY "/%s", device_name(device).text);
	fd = open(path, access_mode | O_CLOEXEC);
	if (fd >= 0)
		return fd;

	if (errno == EACCES || errno == EPERM)
		return fail(
			error, UNCADAPT_ERR_FILE_MODE,
			"%s may not be opened: its file mode or a device cgroup forbids it; the module makes it 0666",
			path);
	if (errno != ENOENT && errno != ENXIO && errno != ENODEV)
		return fail_errno(error, "cannot open %s", path);
	if (device != UAD_DEVICE_SELF)
		return fail(error, UNCADAPT_ERR_NO_DEVICE,
			    "%s is missing, or has just gone offline", path);
	if (!access("/sys/module/uncore_adapt", F_OK))
		return fail(
			error, UNCADAPT_ERR_NO_MODULE,
			"the uncore_adapt module is loaded but %s is missing; in a container, bind " DIRECTORY
			" into it",
			path);
	return fail(
		error, UNCADAPT_ERR_NO_MODULE,
		"the uncore_adapt module is not loaded (no %s); load it as root with: modprobe uncore_adapt",
		path);
}
