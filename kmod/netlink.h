/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_NETLINK_H
#define UAD_NETLINK_H

int uad_netlink_init(void);
void uad_netlink_exit(void);

#endif
