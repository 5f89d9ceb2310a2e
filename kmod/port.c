// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing a box's registers, in PCI configuration space or in MSRs. */
#include "box.h"
#include "compat.h"

#define MAX_CARRIES 3

/* Callers stay on their CPU, which makes them RCU readers. */
static __always_inline bool read_dword(const struct uad_port *port, u32 offset, u32 *value)
{
	const struct pci_dev *pdev = rcu_dereference_sched(port->box->pdev);

	return pdev && !pci_read_config_dword(pdev, port->offset + offset, value);
}

static bool write_dword(const struct uad_port *port, u32 offset, u32 value)
{
	const struct pci_dev *pdev = rcu_dereference_sched(port->box->pdev);

	return pdev && !pci_write_config_dword(pdev, port->offset + offset, value);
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

/* These fail for all ones, which is what a box that is not there answers. */
bool uad_port_read_counter(const struct uad_port *port, u64 last, u64 *value)
{
	u64 raw;

	if (uad_box_is_pci(port->box->kind) ?
		    !read_halves(port, last, &raw) || upper_32_bits(raw) == U32_MAX :
		    rdmsrq_safe(port->offset, &raw) || raw == U64_MAX)
		return false;
	*value = raw & GENMASK_ULL(UAD_BOX_WIDTH - 1, 0);
	return true;
}

bool uad_port_read(const struct uad_port *port, u64 *value)
{
	u32 dword;
	u64 msr;

	if (uad_role_is_counter(port->role))
		return uad_port_read_counter(port, UAD_NEVER_READ, value);
	if (uad_box_is_pci(port->box->kind)) {
		if (!uad_port_read_low(port, &dword))
			return false;
	} else {
		if (rdmsrq_safe(port->offset, &msr) || msr == U64_MAX)
			return false;
		dword = msr;
	}
	*value = dword;
	return true;
}

/* Of a PCI box. A counter's low half can hold all ones by right. */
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
