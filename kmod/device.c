// SPDX-License-Identifier: GPL-2.0-only
/* The nodes under /dev/uncadapt. A device's id is its minor number. */
#include <linux/cdev.h>
#include <linux/device.h>
#include <linux/module.h>

#include "compat.h"
#include "device.h"
#include "file.h"
#include "topology.h"

static dev_t first_dev;
static struct cdev cdev;

/* Anyone may open a device: the policy decides what they get from it. */
static char *devnode(UAD_DEVNODE_CONST struct device *dev, umode_t *mode)
{
	if (mode)
		*mode = 0666;
	return kasprintf(GFP_KERNEL, "uncadapt/%s", dev_name(dev));
}

static struct class class = { .name = "uncadapt", .devnode = devnode };

int uad_device_add(u32 device)
{
	char name[UAD_NAME_SIZE];

	uad_device_name(device, name);
	return PTR_ERR_OR_ZERO(device_create(&class, NULL, first_dev + device, NULL, "%s", name));
}

void uad_device_remove(u32 device)
{
	device_destroy(&class, first_dev + device);
}

int __init uad_devices_init(void)
{
	int err = alloc_chrdev_region(&first_dev, 0, uad_device_count(), "uncadapt");

	if (err)
		return err;
	err = class_register(&class);
	if (err)
		goto unregister_region;
	err = uad_device_add(UAD_DEVICE_ALL);
	if (err)
		goto unregister_class;
	return 0;

unregister_class:
	class_unregister(&class);
unregister_region:
	unregister_chrdev_region(first_dev, uad_device_count());
	return err;
}

/* The last step of loading, since an open file would outlive any later failure. */
int __init uad_devices_publish(void)
{
	cdev_init(&cdev, &uad_file_operations);
	cdev.owner = THIS_MODULE;
	return cdev_add(&cdev, first_dev, uad_device_count());
}

void uad_devices_exit(void)
{
	if (cdev.ops)
		cdev_del(&cdev);
	uad_device_remove(UAD_DEVICE_ALL);
	class_unregister(&class);
	unregister_chrdev_region(first_dev, uad_device_count());
}
