/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_BOX_H
#define UAD_BOX_H

#include <linux/pci.h>

#include "box_chips.h"

/* Stands for the last value of a counter that has not been read yet. */
#define UAD_NEVER_READ U64_MAX

/* One register of one box. */
struct uad_port {
	struct uad_box *box;
	u64 address;
	u32 offset; /* in configuration space, or the MSR; 0 if the box lacks it */
	enum uad_role role;
};

/* Lives as long as the module, even if its PCI device goes. */
struct uad_box {
	const struct uad_box_kind *kind;
	struct pci_dev __rcu *pdev;
	u32 node;
	char pmu[UAD_NAME_SIZE]; /* the name that Linux's driver would give it */
	struct uad_port ports[UAD_ROLES];

	/* direct.c's */
	struct uad_author *lease;
	struct uad_direct_event *events[UAD_BOX_COUNTERS];
};

/* These may sleep. They return ERR_PTR(-ENODEV) for what is not there. */
const struct uad_port *uad_box_find_port(u32 node, u64 address);
struct uad_box *uad_box_find(u32 node, const char *pmu);
int uad_box_list_pmus(struct uad_pmu *pmus);
bool uad_box_is_driven(const struct uad_box *box);

/* On a CPU of the box's node, with preemption off. */
bool uad_port_read(const struct uad_port *port, u64 *value);
bool uad_port_read_counter(const struct uad_port *port, u64 last, u64 *value);
bool uad_port_read_low(const struct uad_port *port, u32 *value);
bool uad_port_write(const struct uad_port *port, u64 value);

/* For hotplug.c. */
void uad_boxes_look_again(void);
struct uad_box *uad_box_of_function(const struct pci_dev *pdev);
void uad_box_forget_function(struct uad_box *box);
bool uad_boxes_set_driver_coming(bool is_coming);
void uad_boxes_exit(void);

#endif
