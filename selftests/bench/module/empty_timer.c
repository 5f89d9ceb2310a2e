// SPDX-License-Identifier: GPL-2.0-only
/* The floor for any sampler in the kernel: a periodic hrtimer that does nothing. */
#include <linux/hrtimer.h>
#include <linux/module.h>

static struct hrtimer timer;
static unsigned int period_ns;

static enum hrtimer_restart on_timer(struct hrtimer *unused)
{
	hrtimer_forward_now(&timer, period_ns);
	return HRTIMER_RESTART;
}

static int set_period(const char *text, const struct kernel_param *param)
{
	int err;

	if (!timer.function)
		return -EAGAIN;
	hrtimer_cancel(&timer);
	err = param_set_uint(text, param);
	/* On multiples of the period like ours, so that it shares as many interrupts. */
	if (!err && period_ns)
		hrtimer_start(&timer, roundup(ktime_get_ns(), period_ns),
			      HRTIMER_MODE_ABS_PINNED_HARD);
	return err;
}

module_param_call(period_ns, set_period, param_get_uint, &period_ns, 0644);
MODULE_PARM_DESC(period_ns, "Starts the timer on the writer's CPU, or stops it if 0");

static int __init empty_timer_init(void)
{
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	timer.function = on_timer;
	return 0;
}
module_init(empty_timer_init);

static void __exit empty_timer_exit(void)
{
	hrtimer_cancel(&timer);
}
module_exit(empty_timer_exit);

MODULE_DESCRIPTION("An empty periodic timer, for the benchmark");
MODULE_LICENSE("GPL");
