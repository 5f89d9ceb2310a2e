// SPDX-License-Identifier: GPL-2.0-only
/* CPUs, uncore boxes and the whole machine going away and coming back. */
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/reboot.h>
#include <linux/suspend.h>
#include <linux/workqueue.h>

#include "device.h"
#include "hotplug.h"
#include "ledger.h"
#include "stream.h"
#include "topology.h"

static enum cpuhp_state hotplug_state;

/* Later, because the PMU drivers pick their new CPUs after our callback has run. */
static void resume_streams(struct work_struct *work)
{
	/* A new CPU may have made a grant of a whole core or package into one of a part. */
	uad_store_invalidate();
	uad_streams_recheck();
	uad_ledger_recheck();
	uad_streams_resume();
}

static DECLARE_WORK(resume_work, resume_streams);

static void resume_later(void)
{
	queue_work(system_long_wq, &resume_work);
}

static int cpu_going(unsigned int cpu)
{
	if (uad_topology_remove(cpu))
		uad_device_remove(UAD_DEVICE_NODE(per_cpu(uad_cpu_node, cpu)));
	uad_device_remove(UAD_DEVICE_CPU(cpu));
	uad_streams_cpu_going(cpu);
	uad_ledger_set_cpu(cpu, false);
	resume_later();
	return 0;
}

static int cpu_coming(unsigned int cpu)
{
	const bool new_node = uad_topology_add(cpu);
	int err = uad_device_add(UAD_DEVICE_CPU(cpu));

	if (!err && new_node)
		err = uad_device_add(UAD_DEVICE_NODE(per_cpu(uad_cpu_node, cpu)));
	if (err) {
		cpu_going(cpu);
		return err;
	}
	if (new_node)
		uad_boxes_look_again();
	uad_ledger_set_cpu(cpu, true);
	resume_later();
	return 0;
}

/* Some boxes have no driver bound, so go by the classes that Intel gives them. */
static bool may_be_box(const struct pci_dev *pdev)
{
	return pdev->vendor == PCI_VENDOR_ID_INTEL &&
	       (pdev->class >> 8 == PCI_CLASS_SYSTEM_OTHER ||
		pdev->class >> 8 == PCI_CLASS_BRIDGE_HOST ||
		pdev->class >> 16 == PCI_BASE_CLASS_SIGNAL_PROCESSING);
}

static void leave_box(const struct pci_dev *pdev, bool is_removed)
{
	struct uad_box *box = uad_box_of_function(pdev);

	if (box)
		uad_ledger_leave_boxes(box);
	if (box && is_removed)
		uad_box_forget_function(box);
}

static int pci_bus_changed(struct notifier_block *block, unsigned long action, void *data)
{
	struct device *dev = data;

	if (action == BUS_NOTIFY_ADD_DEVICE)
		uad_boxes_look_again();
	if (!may_be_box(to_pci_dev(dev)))
		return NOTIFY_DONE;
	switch (action) {
	case BUS_NOTIFY_BIND_DRIVER:
	case BUS_NOTIFY_UNBIND_DRIVER:
	case BUS_NOTIFY_DEL_DEVICE:
		uad_streams_box_going();
		leave_box(to_pci_dev(dev), false);
		break;
	case BUS_NOTIFY_BOUND_DRIVER:
	case BUS_NOTIFY_DRIVER_NOT_BOUND:
	case BUS_NOTIFY_UNBOUND_DRIVER:
	case BUS_NOTIFY_REMOVED_DEVICE:
		/* Until its removal is over, a search for boxes could find it again. */
		leave_box(to_pci_dev(dev), action == BUS_NOTIFY_REMOVED_DEVICE);
		uad_streams_box_gone();
		resume_later();
	}
	return NOTIFY_DONE;
}

/* Ahead of intel-uncore's own notifier, which frees the boxes that have no driver. */
static struct notifier_block pci_notifier = { .notifier_call = pci_bus_changed, .priority = 1 };

/* intel-uncore resets every box as it loads, and only the PCI ones would tell of it. */
static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;

	if (strcmp(module->name, "intel_uncore") ||
	    !uad_boxes_set_driver_coming(state == MODULE_STATE_COMING))
		return NOTIFY_DONE;
	if (state == MODULE_STATE_COMING) {
		uad_streams_box_going();
		uad_ledger_leave_boxes(NULL);
	} else {
		uad_streams_box_gone();
		resume_later();
	}
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

static int rebooting(struct notifier_block *block, unsigned long action, void *unused)
{
	uad_ledger_set_asleep(true);
	return NOTIFY_DONE;
}

static struct notifier_block reboot_notifier = { .notifier_call = rebooting };

static int power_changed(struct notifier_block *block, unsigned long action, void *unused)
{
	if (action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE) {
		uad_streams_set_suspended(true);
		uad_ledger_set_asleep(true);
	} else if (action == PM_POST_SUSPEND || action == PM_POST_HIBERNATION) {
		uad_ledger_set_asleep(false);
		uad_streams_set_suspended(false);
		resume_later();
	}
	return NOTIFY_DONE;
}

static struct notifier_block power_notifier = { .notifier_call = power_changed };

int __init uad_hotplug_init(void)
{
	int err = bus_register_notifier(&pci_bus_type, &pci_notifier);

	if (err)
		return err;
	err = register_pm_notifier(&power_notifier);
	if (err)
		goto unregister_pci;
	err = register_reboot_notifier(&reboot_notifier);
	if (err)
		goto unregister_power;
	err = register_module_notifier(&module_notifier);
	if (err)
		goto unregister_reboot;
	err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "x86/uncore_adapt:online", cpu_coming,
				cpu_going);
	if (err < 0)
		goto unregister_module;
	hotplug_state = err;
	return 0;

unregister_module:
	unregister_module_notifier(&module_notifier);
unregister_reboot:
	unregister_reboot_notifier(&reboot_notifier);
unregister_power:
	unregister_pm_notifier(&power_notifier);
unregister_pci:
	bus_unregister_notifier(&pci_bus_type, &pci_notifier);
	cancel_work_sync(&resume_work);
	return err;
}

void uad_hotplug_exit(void)
{
	cpuhp_remove_state(hotplug_state);
	unregister_module_notifier(&module_notifier);
	unregister_reboot_notifier(&reboot_notifier);
	unregister_pm_notifier(&power_notifier);
	bus_unregister_notifier(&pci_bus_type, &pci_notifier);
	cancel_work_sync(&resume_work);
}
