// SPDX-License-Identifier: GPL-2.0-only
/* The control file: a write is a command, and reads return its answer. */
#include <linux/ctype.h>
#include <linux/debugfs.h>
#include <linux/math64.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "sim.h"

#define MAX_WORDS   8
#define MAX_NUMBERS 4

struct request {
	struct cpumask cpus;
	const char *box;
	enum sim_quantity quantity;
	u64 numbers[MAX_NUMBERS];
	int variant;
	struct sim_fraction answer; /* none while the denominator is 0 */
};

struct session {
	char answer[48];
	loff_t position;
};

static int answer(struct request *request, u64 whole)
{
	request->answer = (struct sim_fraction){ whole, 1 };
	return 0;
}

static void retune(enum sim_quantity changed)
{
	sim_msr_retune(changed);
	sim_box_retune(changed);
}

static int do_reset(struct request *request)
{
	sim_quantity_reset();
	sim_box_reset();
	sim_msr_reset();
	sim_pci_reset();
	retune(Q_NONE);
	return 0;
}

void sim_reset(void)
{
	const unsigned long flags = sim_lock();

	do_reset(NULL);
	sim_unlock(flags);
}

static int do_set(struct request *request)
{
	const int err = sim_quantity_set(&request->cpus, request->quantity, request->numbers[0]);

	retune(request->quantity);
	return err;
}

static int do_get(struct request *request)
{
	request->answer.numerator =
		sim_quantity_get(cpumask_first(&request->cpus), request->quantity);
	request->answer.denominator = SIM_ONE;
	return 0;
}

static int do_total(struct request *request)
{
	sim_msr_total(&request->cpus, request->quantity, &request->answer);
	sim_box_total(&request->cpus, request->quantity, &request->answer);
	return request->answer.denominator ? 0 : -ENOENT;
}

static int do_msr_counter(struct request *request)
{
	const u64 *n = request->numbers;

	return sim_msr_define_counter(&request->cpus, n[0], n[1], n[2], n[3]);
}

static int do_msr_constant(struct request *request)
{
	return sim_msr_define_constant(&request->cpus, request->numbers[0], request->numbers[1]);
}

static int do_msr_raw(struct request *request)
{
	return sim_msr_set_raw(&request->cpus, request->numbers[0], request->numbers[1]);
}

static int do_msr_fault(struct request *request)
{
	return sim_msr_set_fault(&request->cpus, request->numbers[0], request->variant);
}

static int do_msr_total(struct request *request)
{
	u64 count;

	return sim_msr_count(&request->cpus, request->numbers[0], &count) ?: answer(request, count);
}

static int do_msr_value(struct request *request)
{
	u64 value;

	return sim_msr_get(&request->cpus, request->numbers[0], &value) ?: answer(request, value);
}

static int do_power_on(struct request *request)
{
	sim_msr_power_on(&request->cpus);
	sim_box_power_on(&request->cpus);
	return 0;
}

static int do_msr_accesses(struct request *request)
{
	return answer(request,
		      sim_msr_accesses(&request->cpus, request->numbers[0], request->variant));
}

static int do_pci_reads(struct request *request)
{
	return answer(request, sim_pci_reads(&request->cpus));
}

static int do_delay(struct request *request)
{
	WRITE_ONCE(*(request->variant ? &sim_pci_delay : &sim_msr_delay), request->numbers[0]);
	return 0;
}

enum box_action {
	BOX_EVENT = SIM_PHANTOM + 1,
	BOX_TOTAL,
	BOX_RAW,
	BOX_CARRY,
	BOX_READ,
	BOX_WRITE,
	BOX_READS,
	BOX_WRITES
};

static int act_on_box(struct request *request, struct sim_box *box)
{
	const u64 *n = request->numbers;
	const u64 sum = request->answer.numerator;
	u64 value;

	switch (request->variant) {
	case BOX_EVENT:
		return sim_box_set_rate(box, n[0], n[1]);
	case BOX_TOTAL:
		return answer(request, sum + sim_box_count(box, n[0]));
	case BOX_RAW:
		return sim_box_set_raw(box, n[0], n[1]);
	case BOX_READ:
		return sim_box_peek(box, n[0], &value) ?: answer(request, sum + value);
	case BOX_WRITE:
		return sim_box_poke(box, n[0], n[1]);
	case BOX_READS:
		return answer(request, sum + box->reads);
	case BOX_WRITES:
		return answer(request, sum + box->writes);
	case BOX_CARRY:
		box->reads_until_carry = n[0];
		return box->type->layout ? 0 : -EINVAL;
	default:
		/* Only a PCI function can be taken off its bus. */
		if (!box->type->layout || (request->variant == SIM_ABSENT && !box->type->functions))
			return -EINVAL;
		box->presence = request->variant;
		sim_box_retune(Q_NONE);
		return 0;
	}
}

static int do_box(struct request *request)
{
	struct sim_box *box;
	int err = -ENOENT;

	list_for_each_entry(box, &sim_boxes, link) {
		if ((strcmp(request->box, box->name) && strcmp(request->box, box->type->name)) ||
		    !sim_selects(&request->cpus, box->owner, box->type->scope))
			continue;
		err = act_on_box(request, box);
		if (err)
			break;
	}
	return err;
}

/* In a pattern, W is a set of CPUs, Q a quantity, B a box, N an integer and R a real number. */
static const struct command {
	const char *pattern[MAX_WORDS];
	int (*run)(struct request *request);
	int variant;
	bool rescan;
} commands[] = {
	{ { "set", "W", "Q", "R" }, do_set },
	{ { "get", "W", "Q" }, do_get },
	{ { "total", "W", "Q" }, do_total },
	{ { "reset" }, do_reset, .rescan = true },
	{ { "power-on", "W" }, do_power_on },
	{ { "msr", "W", "N", "counter", "N", "R" }, do_msr_counter },
	{ { "msr", "W", "N", "counter", "N", "R", "N" }, do_msr_counter },
	{ { "msr", "W", "N", "constant", "N" }, do_msr_constant },
	{ { "msr", "W", "N", "raw", "N" }, do_msr_raw },
	{ { "msr", "W", "N", "fault" }, do_msr_fault, SIM_FAULT },
	{ { "msr", "W", "N", "zero" }, do_msr_fault, SIM_ZERO },
	{ { "msr", "W", "N", "read-only" }, do_msr_fault, SIM_READ_ONLY },
	{ { "msr", "W", "N", "value" }, do_msr_value },
	{ { "msr", "W", "N", "ok" }, do_msr_fault, SIM_OK },
	{ { "msr", "W", "N", "total" }, do_msr_total },
	{ { "msr", "W", "N", "reads" }, do_msr_accesses, false },
	{ { "msr", "W", "N", "writes" }, do_msr_accesses, true },
	{ { "pci", "W", "reads" }, do_pci_reads },
	{ { "delay", "msr", "N" }, do_delay, false },
	{ { "delay", "pci", "N" }, do_delay, true },
	{ { "box", "W", "B", "event", "N", "R" }, do_box, BOX_EVENT },
	{ { "box", "W", "B", "total", "N" }, do_box, BOX_TOTAL },
	{ { "box", "W", "B", "raw", "N", "N" }, do_box, BOX_RAW },
	{ { "box", "W", "B", "carry", "N" }, do_box, BOX_CARRY },
	{ { "box", "W", "B", "read", "N" }, do_box, BOX_READ },
	{ { "box", "W", "B", "write", "N", "N" }, do_box, BOX_WRITE },
	{ { "box", "W", "B", "reads" }, do_box, BOX_READS },
	{ { "box", "W", "B", "writes" }, do_box, BOX_WRITES },
	{ { "box", "W", "B", "deaf" }, do_box, SIM_DEAF, true },
	{ { "box", "W", "B", "present" }, do_box, SIM_PRESENT, true },
	{ { "box", "W", "B", "absent" }, do_box, SIM_ABSENT, true },
	{ { "box", "W", "B", "phantom" }, do_box, SIM_PHANTOM, true },
};

static bool parse_where(const char *word, struct cpumask *cpus)
{
	const size_t node = str_has_prefix(word, "node"),
		     prefix = node ?: str_has_prefix(word, "cpu");
	const bool all = !strcmp(word, "all");
	unsigned int cpu, number = 0;

	if (!all && (!prefix || kstrtouint(word + prefix, 10, &number)))
		return false;
	for_each_present_cpu(cpu)
		if (all || number == (node ? sim_node(cpu) : cpu))
			cpumask_set_cpu(cpu, cpus);
	return !cpumask_empty(cpus);
}

/* Takes 95.5, 20e9 or 0x100, and gives millionths. */
static bool parse_real(const char *word, u64 *value)
{
	int exponent = 0, scale = 6;
	bool point = false;

	if (str_has_prefix(word, "0x"))
		return !kstrtoull(word, 16, value) && !check_mul_overflow(*value, SIM_ONE, value);
	if (!isdigit(*word))
		return false;
	for (*value = 0; isdigit(*word) || (*word == '.' && !point); word++) {
		if (*word == '.') {
			point = true;
			continue;
		}
		if (*value > (U64_MAX - 9) / 10)
			return false;
		*value = *value * 10 + (*word - '0');
		scale -= point;
	}
	if (*word && (*word != 'e' || kstrtoint(word + 1, 10, &exponent) || abs(exponent) > 30))
		return false;
	for (scale += exponent; scale < 0; scale++)
		*value /= 10;
	for (; scale > 0; scale--)
		if (check_mul_overflow(*value, 10ULL, value))
			return false;
	return true;
}

static bool parse(const struct command *command, char **words, struct request *request)
{
	u64 *number = request->numbers;
	bool good = true;
	int i, quantity;

	if (strcmp(command->pattern[0], words[0]))
		return false;
	memset(request, 0, sizeof(*request));
	request->variant = command->variant;
	for (i = 1; good && command->pattern[i] && words[i]; i++) {
		switch (command->pattern[i][0]) {
		case 'W':
			good = parse_where(words[i], &request->cpus);
			break;
		case 'Q':
			quantity = sim_quantity_find(words[i]);
			request->quantity = quantity;
			good = quantity > 0;
			break;
		case 'B':
			request->box = words[i];
			break;
		case 'N':
			good = !kstrtoull(words[i], 0, number++);
			break;
		case 'R':
			good = parse_real(words[i], number++);
			break;
		default:
			good = !strcmp(command->pattern[i], words[i]);
		}
	}
	return good && !command->pattern[i] && !words[i];
}

static int execute(char **words, struct request *request)
{
	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++) {
		unsigned long flags;
		bool changed;
		int err;

		if (!parse(c, words, request))
			continue;
		flags = sim_lock();
		err = c->run(request);
		sim_unlock(flags);
		changed = c->rescan && sim_pci_rescan();
		/* After a reset, the caller must know whether Linux's driver needs reloading. */
		return c->run == do_reset ? answer(request, changed) : err;
	}
	return -EINVAL;
}

/* Eighteen places hold any multiple of an energy unit exactly. */
static void format(char *text, size_t size, struct sim_fraction value)
{
	const u64 places = mul_u64_u64_div_u64(value.numerator % value.denominator,
					       1000000000000000000ULL, value.denominator);
	int length =
		scnprintf(text, size, "%llu.%018llu", value.numerator / value.denominator, places);

	while (text[length - 1] == '0')
		length--;
	length -= text[length - 1] == '.';
	strscpy(text + length, "\n", size - length);
}

static ssize_t control_write(struct file *file, const char __user *buffer, size_t size, loff_t *pos)
{
	static DEFINE_MUTEX(mutex);
	static struct request request;
	struct session *session = file->private_data;
	char line[256] = "", *rest = line, *word, *words[MAX_WORDS] = {};
	int count = 0, err;

	if (size >= sizeof(line))
		return -E2BIG;
	if (copy_from_user(line, buffer, size))
		return -EFAULT;
	while ((word = strsep(&rest, " \t\n"))) {
		if (*word && count == MAX_WORDS - 1)
			return -E2BIG;
		if (*word)
			words[count++] = word;
	}
	if (!count)
		return -EINVAL;

	mutex_lock(&mutex);
	*session = (struct session){};
	err = execute(words, &request);
	if (!err && request.answer.denominator)
		format(session->answer, sizeof(session->answer), request.answer);
	mutex_unlock(&mutex);
	return err ?: (ssize_t)size;
}

static ssize_t control_read(struct file *file, char __user *buffer, size_t size, loff_t *pos)
{
	struct session *session = file->private_data;

	return simple_read_from_buffer(buffer, size, &session->position, session->answer,
				       strlen(session->answer));
}

static int control_open(struct inode *inode, struct file *file)
{
	file->private_data = kzalloc(sizeof(struct session), GFP_KERNEL);
	return file->private_data ? stream_open(inode, file) : -ENOMEM;
}

static int control_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

static const struct file_operations control_ops = {
	.owner = THIS_MODULE,
	.open = control_open,
	.release = control_release,
	.read = control_read,
	.write = control_write,
};

static int registers_show(struct seq_file *file, void *unused)
{
	const unsigned long flags = sim_lock();

	sim_msr_dump(file);
	sim_box_dump(file);
	sim_unlock(flags);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(registers);

void sim_control_init(void)
{
	struct dentry *directory = debugfs_create_dir("uncore_sim", NULL);

	debugfs_create_file_unsafe("control", 0600, directory, NULL, &control_ops);
	debugfs_create_file_unsafe("registers", 0400, directory, NULL, &registers_fops);
}
