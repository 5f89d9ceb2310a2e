/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_HOTPLUG_H
#define UAD_HOTPLUG_H

int uad_hotplug_init(void);
void uad_hotplug_exit(void);

#endif
