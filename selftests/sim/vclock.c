// SPDX-License-Identifier: GPL-2.0-only
/* Makes QEMU's instruction-counting clock fit for tests. Independent of the simulator. */
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/tracepoint.h>
#include <net/9p/9p.h>
#include <net/9p/client.h>
#include <net/9p/transport.h>

static unsigned int slice_us = 25;
module_param(slice_us, uint, 0444);
MODULE_PARM_DESC(slice_us, "Longest turn of a busy CPU, or 0 to leave it to QEMU");

static DEFINE_PER_CPU(struct hrtimer, slice_timer);
static int (*send_request)(struct p9_client *client, struct p9_req_t *req);

/*
 * The clock leaps to the next timer whenever all CPUs are idle, so a guest that sleeps on a 9p
 * request can age by seconds while the host finds the file. Spinning instead costs a few
 * nanoseconds for each microsecond on the host.
 */
static int request_and_spin(struct p9_client *client, struct p9_req_t *req)
{
	int err = send_request(client, req);

	while (!err && READ_ONCE(req->status) < REQ_STATUS_RCVD)
		cpu_relax();
	return err;
}

/*
 * CPUs take turns, and a busy one keeps its turn until it pauses. Left to itself, it
 * would make the other CPUs' interrupts milliseconds late.
 */
static enum hrtimer_restart end_slice(struct hrtimer *timer)
{
	if (is_idle_task(current) || timer != this_cpu_ptr(&slice_timer))
		return HRTIMER_NORESTART;
	cpu_relax();
	hrtimer_forward_now(timer, slice_us * NSEC_PER_USEC);
	return HRTIMER_RESTART;
}

static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	struct hrtimer *timer = this_cpu_ptr(&slice_timer);

	if (!is_idle_task(next) && !hrtimer_active(timer) && cpu_active(smp_processor_id()))
		hrtimer_start(timer, slice_us * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
}

static void hook_switch(struct tracepoint *point, void *unused)
{
	if (!strcmp(point->name, "sched_switch"))
		WARN_ON(tracepoint_probe_register(point, on_switch, NULL));
}

static int __init vclock_init(void)
{
	struct p9_trans_module *virtio = v9fs_get_trans_by_name("virtio");
	int cpu;

	if (!virtio)
		return -ENODEV;
	send_request = virtio->request;
	virtio->request = request_and_spin;
	/* Zero-copy requests sleep inside the transport. */
	virtio->zc_request = NULL;

	for_each_possible_cpu(cpu) {
		struct hrtimer *timer = per_cpu_ptr(&slice_timer, cpu);

		hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		timer->function = end_slice;
	}
	if (slice_us)
		for_each_kernel_tracepoint(hook_switch, NULL);
	return 0;
}
module_init(vclock_init);

MODULE_DESCRIPTION("Support for guests on a virtual clock");
MODULE_LICENSE("GPL");
