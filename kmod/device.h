/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_DEVICE_H
#define UAD_DEVICE_H

#include <linux/types.h>

int uad_device_add(u32 device);
void uad_device_remove(u32 device);

int uad_devices_init(void);
int uad_devices_publish(void);
void uad_devices_exit(void);

#endif
