// SPDX-License-Identifier: GPL-2.0-only
/* Allowlisted MSRs and PMU events, sampled by an hrtimer into a mapped ring. */
#include <linux/module.h>
#include <asm/tsc.h>

#include "box.h"
#include "chips.h"
#include "device.h"
#include "hold.h"
#include "hotplug.h"
#include "ledger.h"
#include "log.h"
#include "netlink.h"
#include "pmu.h"
#include "topology.h"

static int __init uad_init(void)
{
	int err;

	/* Ticks are charged to their CPU's budget in TSC cycles. */
	if (!tsc_khz)
		return -ENODEV;

	uad_chip_init();
	uad_log_init();
	err = uad_ledger_init();
	if (err)
		return err;
	err = uad_topology_init();
	if (err)
		goto exit_ledger;
	err = uad_pmu_init();
	if (err)
		goto exit_topology;
	err = uad_devices_init();
	if (err)
		goto exit_pmu;
	err = uad_hotplug_init();
	if (err)
		goto exit_devices;
	err = uad_netlink_init();
	if (err)
		goto exit_hotplug;
	err = uad_devices_publish();
	if (err)
		goto exit_netlink;
	return 0;

exit_netlink:
	uad_netlink_exit();
exit_hotplug:
	uad_hotplug_exit();
exit_devices:
	uad_devices_exit();
exit_pmu:
	uad_pmu_exit();
exit_topology:
	uad_topology_exit();
exit_ledger:
	uad_ledger_exit();
	return err;
}

static void __exit uad_exit(void)
{
	/* Leases have gone with the last open file. */
	uad_ledger_reset(GLOBAL_ROOT_UID, true);
	uad_hotplug_exit();
	uad_netlink_exit();
	uad_devices_exit();
	uad_boxes_exit();
	uad_holds_exit();
	uad_pmu_exit();
	uad_topology_exit();
	uad_ledger_exit();
	uad_log_flush();
}

module_init(uad_init);
module_exit(uad_exit);

MODULE_DESCRIPTION("Low-disturbance sampling of allowlisted MSRs and uncore counters");
MODULE_LICENSE("GPL");
