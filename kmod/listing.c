// SPDX-License-Identifier: GPL-2.0-only
/* The text that `cat` gets from a device: each register that the caller may read. */
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "chips.h"
#include "listing.h"
#include "register.h"
#include "topology.h"

#define LINE_SIZE (2 * UAD_NAME_SIZE + 32)

/* "all" shows each register once: a node's under the node. */
static u32 choose_registers(const struct uad_caller *caller, u32 device, bool all,
			    struct uad_access *accesses)
{
	u32 count = 0;

	for (unsigned int i = 0; i < uad_register_count; i++) {
		const struct uad_register *reg = &uad_registers[i];
		struct uad_request request = { .device = device, .address = reg->address };

		if (all && UAD_DEVICE_IS_CPU(device) == (reg->scope == UAD_SCOPE_NODE))
			continue;
		if (!uad_policy_check(caller, &request))
			accesses[count++] =
				(struct uad_access){ .device = device, .address = reg->address };
	}
	return count;
}

static u32 choose_all(const struct uad_caller *caller, struct uad_access *accesses)
{
	u32 count = 0;

	for (u32 device = 1; device < uad_device_count(); device++)
		if (uad_device_cpu(device) != UAD_NO_CPU)
			count += choose_registers(caller, device, true, accesses + count);
	return count;
}

static size_t format_line(char *line, const struct uad_access *access)
{
	char device[UAD_NAME_SIZE], value[20] = "invalid";

	uad_device_name(access->device, device);
	if (!access->error)
		snprintf(value, sizeof(value), "0x%016llx", access->value);
	return scnprintf(line, LINE_SIZE, "%-7s 0x%08llx %-18s %s\n", device, access->address,
			 value, uad_chip_find_register(access->address)->name);
}

static int refresh(struct uad_listing *listing, const struct uad_caller *caller, u32 device)
{
	const bool all = device == UAD_DEVICE_ALL;
	struct uad_access *accesses;
	u32 count;
	int err;

	uad_listing_free(listing);
	if (!uad_policy_grants_any(caller))
		return -EACCES;

	accesses = kvmalloc_array((all ? uad_device_count() : 1) * uad_register_count,
				  sizeof(*accesses), GFP_KERNEL_ACCOUNT);
	if (!accesses)
		return -ENOMEM;
	count = all ? choose_all(caller, accesses) :
		      choose_registers(caller, device, false, accesses);

	err = uad_register_read_many(caller, accesses, count);
	if (err)
		goto out;
	listing->text = kvmalloc_array(count, LINE_SIZE, GFP_KERNEL_ACCOUNT);
	if (!listing->text) {
		err = -ENOMEM;
		goto out;
	}
	for (u32 i = 0; i < count; i++)
		listing->length += format_line(listing->text + listing->length, &accesses[i]);
out:
	kvfree(accesses);
	return err;
}

/* Offset 0 takes a new snapshot. */
ssize_t uad_listing_read(struct uad_listing *listing, const struct uad_caller *caller, u32 device,
			 char __user *buf, size_t count, loff_t *offset)
{
	loff_t position = *offset ? *offset - UAD_LISTING_OFFSET : 0;
	ssize_t result = mutex_lock_interruptible(&listing->lock);

	if (result)
		return result;
	if (!*offset)
		result = refresh(listing, caller, device);
	if (!result)
		result = simple_read_from_buffer(buf, count, &position, listing->text,
						 listing->length);
	if (result > 0)
		*offset = UAD_LISTING_OFFSET + position;
	mutex_unlock(&listing->lock);
	return result;
}

void uad_listing_init(struct uad_listing *listing)
{
	mutex_init(&listing->lock);
}

void uad_listing_free(struct uad_listing *listing)
{
	kvfree(listing->text);
	listing->text = NULL;
	listing->length = 0;
}
