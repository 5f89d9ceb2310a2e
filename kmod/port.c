// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing a box's registers, in PCI configuration space or in MSRs. */
#include "box.h"
#include "compat.h"

#define MAX_CARRIES 3

static bool read_dword(const struct uad_port *port, u32 offset, u32 *value)
{
	const struct pci_dev *pdev;
	bool done;

	rcu_read_lock();
	pdev = rcu_dereference(port->box->pdev);
	done = pdev && !pci_read_config_dword(pdev, port->offset + offset, value);
	rcu_read_unlock();
	return done;
}

static bool write_dword(const struct uad_port *port, u32 offset, u32 value)
{
	const struct pci_dev *pdev;
	bool done;

	rcu_read_lock();
	pdev = rcu_dereference(port->box->pdev);
	done = pdev && !pci_write_config_dword(pdev, port->offset + offset, value);
	rcu_read_unlock();
	return done;
}

/*
 * A low half goes with the high half that was seen both before and after it.
 * The reading @last will do for before, which saves a read.
 */
static bool read_halves(const struct uad_port *port, u64 last, u64 *value)
{
	u32 before = upper_32_bits(last), low, high;

	if (last == UAD_NEVER_READ && !read_dword(port, sizeof(u32), &before))
		return false;
	for (int carries = 0; carries <= MAX_CARRIES; carries++, before = high) {
		if (!read_dword(port, 0, &low) || !read_dword(port, sizeof(u32), &high))
			return false;
		*value = (u64)high << 32 | low;
		if (!((high ^ before) & GENMASK(UAD_BOX_WIDTH - 33, 0)))
			return true;
	}
	return false;
}

/* Fails for all ones, which is what a box that is not there answers. */
bool uad_port_read(const struct uad_port *port, u64 last, u64 *value)
{
	const bool is_counter = uad_role_is_counter(port->role);
	u32 dword = 0;

	if (!uad_box_is_pci(port->box->kind)) {
		if (rdmsrq_safe(port->offset, value))
			return false;
	} else if (is_counter) {
		if (!read_halves(port, last, value) || upper_32_bits(*value) == U32_MAX)
			return false;
	} else {
		if (!read_dword(port, 0, &dword) || dword == U32_MAX)
			return false;
		*value = dword;
	}
	if (*value == U64_MAX)
		return false;
	*value &= GENMASK_ULL(is_counter ? UAD_BOX_WIDTH - 1 : 31, 0);
	return true;
}

/* Of a PCI box. Fails for all ones too, though a low half can hold that. */
bool uad_port_read_low(const struct uad_port *port, u32 *value)
{
	return read_dword(port, 0, value) && *value != U32_MAX;
}

bool uad_port_write(const struct uad_port *port, u64 value)
{
	if (!uad_box_is_pci(port->box->kind))
		return !wrmsrq_safe(port->offset, value);
	return write_dword(port, 0, lower_32_bits(value)) &&
	       (!uad_role_is_counter(port->role) ||
		write_dword(port, sizeof(u32), upper_32_bits(value)));
}
