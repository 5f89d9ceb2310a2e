// SPDX-License-Identifier: GPL-2.0-only
/*
 * How much of another CPU a caller's requests may take. They run there with
 * interrupts off, where the scheduler can neither see nor limit them.
 */
#include <linux/hrtimer.h>
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/sched/signal.h>
#include <asm/tsc.h>

#include "pace.h"

unsigned int uad_max_load_percent = 25;

static int set_max_load(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, 1, 90);
}

module_param_call(max_load_percent, set_max_load, param_get_uint, &uad_max_load_percent, 0644);
MODULE_PARM_DESC(max_load_percent, "Share of a CPU past which sampling is throttled (1 to 90)");

/* A leaky bucket like the sampler's, but apart from it, so that requests cost nobody a tick. */
static DEFINE_PER_CPU(u64, requests_paid_off_at);

struct call {
	smp_call_func_t function;
	void *info;
	const struct task_struct *caller;
	u64 sent_at;
};

/* Never more than half of what the ticks may leave. */
static u32 allowed_percent(void)
{
	const u32 ticks = READ_ONCE(uad_max_load_percent);

	return min(ticks, (100 - ticks) / 2);
}

static void run_and_charge(void *info)
{
	const struct call *call = info;
	u64 began, debt;

	/* On its own CPU a task spends its own time. */
	if (current == call->caller) {
		call->function(call->info);
		return;
	}
	began = rdtsc();
	call->function(call->info);
	debt = div_u64((rdtsc() - began) * 100 * NSEC_PER_MSEC, tsc_khz * allowed_percent());
	this_cpu_write(requests_paid_off_at,
		       max_t(u64, this_cpu_read(requests_paid_off_at), call->sent_at) + debt);
}

int uad_pace_call(unsigned int cpu, smp_call_func_t function, void *info)
{
	struct call call = { function, info, current, ktime_get_ns() };

	return smp_call_function_single(cpu, run_and_charge, &call, true);
}

void uad_pace_call_many(const struct cpumask *cpus, smp_call_func_t function, void *info)
{
	struct call call = { function, info, current, ktime_get_ns() };

	on_each_cpu_mask(cpus, run_and_charge, &call, true);
}

/* Waits only for the debt that there is now, so that a flood cannot shut another caller out. */
int uad_pace_wait(const struct cpumask *cpus)
{
	const unsigned int here = raw_smp_processor_id();
	unsigned int cpu;
	ktime_t until = 0;

	for_each_cpu(cpu, cpus)
		if (cpu != here)
			until = max_t(ktime_t, until,
				      READ_ONCE(per_cpu(requests_paid_off_at, cpu)) - UAD_BURST_NS);

	while (until && ktime_before(ktime_get(), until)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		set_current_state(TASK_KILLABLE | TASK_NOLOAD);
		schedule_hrtimeout(&until, HRTIMER_MODE_ABS);
	}
	return 0;
}
