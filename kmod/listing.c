// SPDX-License-Identifier: GPL-2.0-only
/* The text that `cat` gets from a device: each register that the caller may read. */
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "chips.h"
#include "listing.h"
#include "register.h"
#include "topology.h"

#define LINE_SIZE (2 * UAD_NAME_SIZE + 64)
#define MAX_LINES (4 * UAD_MAX_BATCH)

struct choice {
	struct uad_register *registers;
	struct uad_access *accesses;
	u32 register_count;
	u32 count;
	u32 room;
};

/* "all" shows each register once: a node's under the node. */
static int choose_registers(struct choice *choice, struct uad_caller *caller, u32 device, bool all)
{
	for (u32 i = 0; i < choice->register_count; i++) {
		const struct uad_register *reg = &choice->registers[i];
		struct uad_request request = { .device = device,
					       .address = reg->address,
					       .any_bits = true };

		if (all && UAD_DEVICE_IS_CPU(device) == (reg->scope == UAD_SCOPE_NODE))
			continue;
		if (UAD_BOX_INSTANCE_OF(reg->address) == UAD_BOX_EVERY ||
		    uad_policy_check(caller, &request))
			continue;
		if (choice->count == choice->room)
			return -E2BIG;
		choice->accesses[choice->count++] = (struct uad_access){
			.device = device,
			.address = reg->address,
			.mask = ~request.readable ? request.readable : 0,
		};
	}
	return 0;
}

static int choose(struct choice *choice, struct uad_caller *caller, u32 device)
{
	const bool all = device == UAD_DEVICE_ALL;
	int err = 0;

	choice->room =
		min_t(u64, (u64)(all ? uad_device_count() : 1) * choice->register_count, MAX_LINES);
	choice->accesses =
		kvmalloc_array(choice->room, sizeof(*choice->accesses), GFP_KERNEL_ACCOUNT);
	if (!choice->accesses)
		return -ENOMEM;

	if (!all)
		err = choose_registers(choice, caller, device, false);
	for (u32 each = 1; all && each < uad_device_count() && !err; each++) {
		if (uad_device_cpu(each) != UAD_NO_CPU)
			err = choose_registers(choice, caller, each, true);
		cond_resched();
	}
	return err ?: choice->count ? 0 : -EACCES;
}

static size_t format_line(char *line, const struct uad_access *access)
{
	const struct uad_register *reg = uad_chip_find_register(access->address);
	char device[UAD_NAME_SIZE], value[20] = "invalid", mask[28] = "";

	uad_device_name(access->device, device);
	if (!access->error)
		snprintf(value, sizeof(value), "0x%016llx", access->value);
	if (access->mask)
		snprintf(mask, sizeof(mask), " mask=0x%llx", access->mask);
	return scnprintf(line, LINE_SIZE, "%-7s 0x%08llx %-18s %s%s\n", device, access->address,
			 value, reg ? reg->name : "-", mask);
}

static int format(struct uad_listing *listing, const struct choice *choice)
{
	listing->text = kvmalloc_array(choice->count, LINE_SIZE, GFP_KERNEL_ACCOUNT);
	if (!listing->text)
		return -ENOMEM;
	for (u32 i = 0; i < choice->count; i++)
		listing->length +=
			format_line(listing->text + listing->length, &choice->accesses[i]);
	return 0;
}

static int refresh(struct uad_listing *listing, struct uad_caller *caller, u32 device)
{
	struct choice choice = {};
	int err;

	uad_listing_free(listing);
	choice.registers = uad_policy_registers(caller, &choice.register_count);
	if (IS_ERR(choice.registers))
		return PTR_ERR(choice.registers);

	err = choose(&choice, caller, device);
	if (!err)
		err = uad_register_read_many(caller, choice.accesses, choice.count);
	if (!err)
		err = format(listing, &choice);
	kvfree(choice.accesses);
	kvfree(choice.registers);
	return err;
}

/* Offset 0 takes a new snapshot. */
ssize_t uad_listing_read(struct uad_listing *listing, struct uad_caller *caller, u32 device,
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
