// SPDX-License-Identifier: GPL-2.0-only
/* Stand-ins for the PMUs whose drivers we cannot get beneath. They count, and never sample. */
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "sim.h"

#define FIRST_FIXED  16 /* in busy_counters */
#define INSTRUCTIONS 0xc0

struct stand_in {
	struct pmu pmu;
	const struct sim_box_type *type;
	struct sim_box **boxes; /* for each CPU; NULL where the PMU does not reach */
	struct attribute_group format, events;
	const struct attribute_group *groups[4];
};

struct text_attribute {
	struct device_attribute attribute;
	const char *text;
};

static struct stand_in *stand_in_of(struct pmu *pmu)
{
	return container_of(pmu, struct stand_in, pmu);
}

static bool is_core(const struct sim_box_type *type)
{
	return type->scope == SIM_CPU;
}

static struct sim_box *box_of(struct perf_event *event)
{
	return stand_in_of(event->pmu)->boxes[smp_processor_id()];
}

static u64 count_of(struct perf_event *event)
{
	const unsigned long flags = sim_lock();
	const u64 count = sim_box_count(box_of(event), event->hw.config);

	sim_unlock(flags);
	return count;
}

static int translate(const struct sim_stand_in *row, struct perf_event *event)
{
	switch (event->attr.config & PERF_HW_EVENT_MASK) {
	case PERF_COUNT_HW_CPU_CYCLES:
		event->hw.config = row->cycles;
		return 0;
	case PERF_COUNT_HW_INSTRUCTIONS:
		event->hw.config = INSTRUCTIONS;
		return 0;
	default:
		return -ENOENT;
	}
}

static int event_init(struct perf_event *event)
{
	const struct stand_in *self = stand_in_of(event->pmu);
	const bool core = is_core(self->type);
	const struct sim_box *box;

	event->hw.config = event->attr.config;
	if (event->attr.type != event->pmu->type &&
	    (!core || event->attr.type != PERF_TYPE_HARDWARE ||
	     translate(self->type->stand_in, event)))
		return -ENOENT;
	if (event->cpu < 0)
		return event->pmu->task_ctx_nr == perf_hw_context ? 0 : -EINVAL;

	box = self->boxes[event->cpu];
	if (!box || box->reader < 0)
		return core ? -ENOENT : -ENODEV;
	event->cpu = box->reader;
	return 0;
}

static void event_read(struct perf_event *event)
{
	u64 count;

	if (event->hw.state & PERF_HES_STOPPED)
		return;
	count = count_of(event);
	local64_add(count - local64_xchg(&event->hw.prev_count, count), &event->count);
}

static void event_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, count_of(event));
	event->hw.state = 0;
}

static void event_stop(struct perf_event *event, int flags)
{
	event_read(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static int take_counter(struct sim_box *box, u64 config)
{
	const struct sim_stand_in *row = box->type->stand_in;

	for (int i = 0; i < ARRAY_SIZE(row->fixed) && row->fixed[i]; i++)
		if (row->fixed[i] == config &&
		    !test_and_set_bit(FIRST_FIXED + i, &box->busy_counters))
			return FIRST_FIXED + i;
	for (int i = 0; i < box->type->counters; i++)
		if (!test_and_set_bit(i, &box->busy_counters))
			return i;
	return -1;
}

static int event_add(struct perf_event *event, int flags)
{
	event->hw.idx = take_counter(box_of(event), event->hw.config);
	if (event->hw.idx < 0)
		return -EBUSY;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		event_start(event, flags);
	return 0;
}

static void event_del(struct perf_event *event, int flags)
{
	event_stop(event, flags);
	clear_bit(event->hw.idx, &box_of(event)->busy_counters);
}

static ssize_t readers_show(struct device *dev, struct device_attribute *attribute, char *text)
{
	const struct stand_in *self = stand_in_of(dev_get_drvdata(dev));
	cpumask_var_t readers;
	unsigned int cpu;
	ssize_t length;

	if (!zalloc_cpumask_var(&readers, GFP_KERNEL))
		return -ENOMEM;
	for_each_present_cpu(cpu)
		if (self->boxes[cpu] && self->boxes[cpu]->reader == cpu)
			cpumask_set_cpu(cpu, readers);
	length = cpumap_print_to_pagebuf(true, text, readers);
	free_cpumask_var(readers);
	return length;
}

static struct device_attribute cpumask_file = __ATTR(cpumask, 0444, readers_show, NULL);
static struct device_attribute cpus_file = __ATTR(cpus, 0444, readers_show, NULL);
static struct attribute *uncore_attributes[] = { &cpumask_file.attr, NULL };
static struct attribute *hybrid_attributes[] = { &cpus_file.attr, NULL };
static const struct attribute_group uncore_group = { .attrs = uncore_attributes };
static const struct attribute_group hybrid_group = { .attrs = hybrid_attributes };

static ssize_t text_show(struct device *dev, struct device_attribute *attribute, char *text)
{
	return sysfs_emit(text, "%s\n",
			  container_of(attribute, struct text_attribute, attribute)->text);
}

static int make_group(struct attribute_group *group, const char *name, const char *const *rows)
{
	struct text_attribute *files;
	size_t count = 0;

	while (rows[count])
		count++;
	files = kcalloc(count, sizeof(*files), GFP_KERNEL);
	group->name = name;
	group->attrs = kcalloc(count + 1, sizeof(*group->attrs), GFP_KERNEL);
	if (!files || !group->attrs)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		struct attribute *file = &files[i].attribute.attr;
		const char *colon = strchr(rows[i], ':');

		sysfs_attr_init(file);
		file->name = kstrndup(rows[i], colon - rows[i], GFP_KERNEL);
		if (!file->name)
			return -ENOMEM;
		file->mode = 0444;
		files[i].attribute.show = text_show;
		files[i].text = colon + 1;
		group->attrs[i] = file;
	}
	return 0;
}

static int make_groups(struct stand_in *self)
{
	const struct sim_stand_in *row = self->type->stand_in;
	const struct attribute_group **group = self->groups;

	if (row->half || !is_core(self->type))
		*group++ = row->half ? &hybrid_group : &uncore_group;
	*group++ = &self->format;
	if (row->events)
		*group++ = &self->events;
	return make_group(&self->format, "format", row->formats) ?:
		       row->events ? make_group(&self->events, "events", row->events) :
				     0;
}

/* Registers the PMU for this box and those of the same name elsewhere. */
static int add_pmu(struct sim_box *first)
{
	const struct sim_stand_in *row = first->type->stand_in;
	const char *name = kasprintf(GFP_KERNEL, "%s%s", row->prefix ?: "", first->name);
	struct stand_in *self = kzalloc(sizeof(*self), GFP_KERNEL);
	const bool core = is_core(first->type);
	struct sim_box *box;
	unsigned int cpu;

	if (!name || !self)
		return -ENOMEM;
	self->type = first->type;
	self->boxes = kcalloc(nr_cpu_ids, sizeof(*self->boxes), GFP_KERNEL);
	if (!self->boxes)
		return -ENOMEM;
	list_for_each_entry(box, &sim_boxes, link) {
		if (strcmp(box->name, first->name))
			continue;
		box->pmu = &self->pmu;
		for_each_present_cpu(cpu)
			if (sim_owner(cpu, box->type->scope) == box->owner)
				self->boxes[cpu] = box;
	}

	self->pmu = (struct pmu){
		.module = THIS_MODULE,
		.attr_groups = self->groups,
		/* Linux 6.1 lets only one PMU follow tasks. */
		.task_ctx_nr = core && !row->half ? perf_hw_context : perf_invalid_context,
		.capabilities = PERF_PMU_CAP_NO_INTERRUPT | (core ? 0 : PERF_PMU_CAP_NO_EXCLUDE) |
				(row->half ? PERF_PMU_CAP_EXTENDED_HW_TYPE : 0),
		.event_init = event_init,
		.add = event_add,
		.del = event_del,
		.start = event_start,
		.stop = event_stop,
		.read = event_read,
	};
	return make_groups(self) ?:
				   perf_pmu_register(&self->pmu, name,
						     core && row->half < 2 ? PERF_TYPE_RAW : -1);
}

static int cpu_arrives(unsigned int cpu)
{
	struct sim_box *box;

	list_for_each_entry(box, &sim_boxes, link)
		if (box->reader < 0 && sim_owner(cpu, box->type->scope) == box->owner)
			box->reader = cpu;
	return 0;
}

/* As in Linux's drivers, events move to another CPU that reaches their box. */
static int cpu_leaves(unsigned int cpu)
{
	struct sim_box *box;
	unsigned int heir;

	list_for_each_entry(box, &sim_boxes, link) {
		if (!box->pmu || box->reader != cpu)
			continue;
		box->reader = -1;
		for_each_online_cpu(heir) {
			if (heir != cpu && sim_owner(heir, box->type->scope) == box->owner) {
				box->reader = heir;
				perf_pmu_migrate_context(box->pmu, cpu, heir);
				break;
			}
		}
	}
	return 0;
}

int sim_pmu_init(void)
{
	struct sim_box *box;
	int err = 0;

	list_for_each_entry(box, &sim_boxes, link)
		if (box->type->stand_in && !box->pmu)
			err = err ?: add_pmu(box);
	if (!err)
		err = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "uncore_sim:pmu", cpu_arrives,
						cpu_leaves);
	return min(err, 0);
}
