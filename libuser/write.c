// SPDX-License-Identifier: BSD-3-Clause
/* Turns a list of NAME=VALUE into one batch, which the kernel makes whole or not at all. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "error.h"
#include "ini.h"
#include "selection.h"
#include "write.h"

struct writer {
	struct machine machine;
	struct settings settings;
	struct selection selection;
	struct assignment *assignments;
	uint32_t count;
	uint32_t access_count;
	enum uad_operation operation;
	struct uncadapt_error *error;
};

/* The kernel ties it to the machine's descriptor. */
struct uncadapt_lease {
	struct writer writer;
};

static int parse_assignment(struct writer *writer, struct assignment *assignment, const char *text)
{
	char *value = arena_strndup(&writer->machine.arena, text, SIZE_MAX);
	char *devices = strsep(&value, "=");

	if (!devices)
		return fail_memory(writer->error);
	assignment->text = text;
	assignment->name = ini_trim(strsep(&devices, "@"));
	assignment->devices = devices;
	assignment->value = value ? ini_trim(value) : "";
	if (*assignment->name && *assignment->value)
		return 0;
	return fail(writer->error, UNCADAPT_ERR_INVALID,
		    "'%.80s' is not NAME=VALUE, as in uncore.max=2.0GHz", text);
}

static int find_control(struct writer *writer, struct assignment *assignment,
			struct uncadapt_error *error)
{
	const struct catalog *catalog = &writer->machine.catalog;
	struct nearest nearest = { .typed = assignment->name };
	int err;

	if (settings_know(&writer->settings, assignment->name))
		return control_of_setting(&assignment->control, &writer->settings, assignment->name,
					  error);
	err = control_of_register(&assignment->control, &writer->machine, assignment->name, error);
	if (err != -errno_of(UNCADAPT_ERR_UNAVAILABLE))
		return err;
	settings_suggest(&writer->settings, &nearest);
	err = fail(
		error, UNCADAPT_ERR_UNKNOWN_NAME,
		"no setting or register has this name; did you mean '%s'? 'uncadapt list' shows them all",
		nearest.name);
	/* The name may be in a file that was not read. */
	if (catalog->problem_count)
		error_append(error, "; note %s", catalog->problems[0]);
	return err;
}

/* Threads that share a register need only one write between them. */
static int keep_one_thread_per_core(struct machine *machine, const uint32_t **devices,
				    uint32_t *count)
{
	uint32_t *kept = ARENA_NEW(&machine->arena, uint32_t, *count), kept_count = 0;
	const uint32_t last_cpu = machine->cpus[machine->cpu_count - 1].cpu;
	bool *is_taken = ARENA_NEW(&machine->arena, bool, last_cpu + 1);
	const struct uad_cpu *cpu = machine->cpus;

	if (!kept || !is_taken)
		return -ENOMEM;
	for (uint32_t i = 0; i < *count; i++) {
		while (UAD_DEVICE_CPU(cpu->cpu) != (*devices)[i])
			cpu++;
		if (!is_taken[cpu->core])
			kept[kept_count++] = (*devices)[i];
		is_taken[cpu->core] = true;
	}
	*devices = kept;
	*count = kept_count;
	return 0;
}

static int find_devices(struct writer *writer, struct assignment *assignment,
			const uint32_t **devices, struct uncadapt_error *error)
{
	const enum uad_scope scope = assignment->control.reg->scope;
	struct selection selection = writer->selection;
	const int err = assignment->devices ? selection_parse(&selection, &writer->machine,
							      assignment->devices, error) :
					      0;

	if (err)
		return err;
	*devices = scope == UAD_SCOPE_NODE ? selection.nodes : selection.cpus;
	assignment->count = scope == UAD_SCOPE_NODE ? selection.node_count : selection.cpu_count;
	if (scope == UAD_SCOPE_CORE &&
	    keep_one_thread_per_core(&writer->machine, devices, &assignment->count))
		return fail_memory(error);
	writer->access_count += assignment->count;
	if (writer->access_count <= UAD_MAX_WRITES)
		return 0;
	return fail(error, UNCADAPT_ERR_LIMIT, "one call makes at most %u writes; split the list",
		    UAD_MAX_WRITES);
}

static int fail_on(const struct writer *writer, const struct assignment *assignment,
		   const struct uad_access *access, struct uncadapt_error *cause)
{
	if (access && !assignment->devices)
		error_prefix(cause, "%.200s on %s", assignment->text,
			     device_name(access->device).text);
	else
		error_prefix(cause, "%.200s", assignment->text);
	return fail_with(writer->error, cause);
}

static int encode(struct writer *writer, const struct assignment *assignment,
		  const struct control_state *state, struct change *change,
		  struct uncadapt_error *error)
{
	const struct control *control = &assignment->control;
	int err;

	if (state->failure.error == -EACCES)
		return write_explain(&writer->machine, control,
				     &(struct uad_access){ .error = -EACCES }, error);
	if (state->failure.error)
		return machine_explain(&state->failure, error);
	err = setting_encode(&control->setting, state, assignment->value, change, error);
	if (!err && state->bits & control->setting.lock &&
	    (state->bits & change->mask) != change->bits)
		return fail(error, UNCADAPT_ERR_UNAVAILABLE, SETTING_LOCKED);
	return err;
}

static int plan(struct writer *writer, struct assignment *assignment)
{
	const struct control *control = &assignment->control;
	const struct setting *setting = &control->setting;
	struct change change = {};
	struct uncadapt_error cause;
	const uint32_t *devices;

	if (find_control(writer, assignment, &cause) ||
	    find_devices(writer, assignment, &devices, &cause))
		return fail_on(writer, assignment, NULL, &cause);
	assignment->accesses =
		ARENA_NEW(&writer->machine.arena, struct uad_access, assignment->count);
	if (!assignment->accesses)
		return fail_memory(writer->error);

	/* Most settings mean the same bits on every device, and so cost no round of reads. */
	if (setting_is_rapl(setting) || setting_context(setting) != setting->mask) {
		assignment->states =
			control_read(control, &writer->machine, devices, assignment->count, &cause);
		if (!assignment->states)
			return fail_on(writer, assignment, NULL, &cause);
	} else if (encode(writer, assignment, &(struct control_state){}, &change, &cause)) {
		return fail_on(writer, assignment, NULL, &cause);
	}

	for (uint32_t i = 0; i < assignment->count; i++) {
		struct uad_access *access = &assignment->accesses[i];

		access->device = devices[i];
		if (assignment->states &&
		    encode(writer, assignment, &assignment->states[i], &change, &cause))
			return fail_on(writer, assignment, access, &cause);
		*access = (struct uad_access){ control->reg->address, change.bits,
					       ~change.mask ? change.mask : 0, devices[i],
					       writer->operation };
	}
	return 0;
}

static int compare_devices(const void *a, const void *b)
{
	return (int)((const struct uad_access *)a)->device -
	       (int)((const struct uad_access *)b)->device;
}

/* What the register of @access, which holds @bits, will hold after the whole batch. */
static uint64_t outcome(const struct writer *writer, const struct uad_access *access, uint64_t bits)
{
	for (const struct assignment *other = writer->assignments;
	     other < writer->assignments + writer->count; other++) {
		const struct uad_access *write =
			other->control.reg->address == access->address ?
				bsearch(access, other->accesses, other->count, sizeof(*access),
					compare_devices) :
				NULL;

		if (write)
			bits = (write->mask ? bits & ~write->mask : 0) | write->value;
	}
	return bits;
}

/* A minimum must not end up above its maximum. */
static int check_order(const struct writer *writer, const struct assignment *assignment)
{
	const struct setting *setting = &assignment->control.setting;
	const bool is_upper = setting->at_least.mask;
	const struct setting_bound *bound = is_upper ? &setting->at_least : &setting->at_most;

	for (uint32_t i = 0; i < assignment->count && bound->mask; i++) {
		const struct control_state *state = &assignment->states[i];
		const uint64_t bits = outcome(writer, &assignment->accesses[i], state->bits);
		const uint64_t own = field_get(setting->mask, bits);
		const uint64_t other = field_get(bound->mask, bits);
		struct uncadapt_error cause;

		/* The other one is 0 if the caller may not read it. */
		if (!other || (is_upper ? own >= other : own <= other))
			continue;
		error_set(
			&cause, UNCADAPT_ERR_LIMIT,
			"it would be %s %s, at %s; set both, with the minimum at most the maximum",
			is_upper ? "below" : "above", bound->name,
			setting_count_text(setting, state, other).text);
		return fail_on(writer, assignment, &assignment->accesses[i], &cause);
	}
	return 0;
}

/* Explains the access that made the batch fail. */
static int blame(struct writer *writer, const struct uad_access *accesses)
{
	for (const struct assignment *assignment = writer->assignments;
	     assignment < writer->assignments + writer->count; assignment++) {
		for (uint32_t i = 0; i < assignment->count; i++, accesses++) {
			struct uncadapt_error cause;

			if (!accesses->error || accesses->error == -ECANCELED)
				continue;
			write_explain(&writer->machine, &assignment->control, accesses, &cause);
			return fail_on(writer, assignment, accesses, &cause);
		}
	}
	errno = ECANCELED;
	return fail_errno(writer->error, "cannot write registers");
}

static int submit(struct writer *writer)
{
	struct uad_access *accesses = writer->assignments->accesses;
	struct uad_batch batch = { .count = writer->access_count };

	if (writer->count > 1) {
		struct uad_access *next =
			ARENA_NEW(&writer->machine.arena, struct uad_access, batch.count);

		if (!next)
			return fail_memory(writer->error);
		accesses = next;
		for (uint32_t i = 0; i < writer->count; i++)
			next = mempcpy(next, writer->assignments[i].accesses,
				       writer->assignments[i].count * sizeof(*next));
	}
	batch.accesses = (uintptr_t)accesses;
	if (ioctl(writer->machine.fd, UAD_IOC_BATCH, &batch))
		return fail_errno(writer->error, "cannot write registers");
	return batch.failed ? blame(writer, accesses) : 0;
}

/* Close @machine whether or not this fails. */
static int machine_open_to_write(struct machine *machine, struct uncadapt_error *error)
{
	const int err = machine_open(machine, error);

	if (err)
		return err;
	close(machine->fd);
	machine->fd = device_open(UAD_DEVICE_SELF, O_RDWR, error);
	return machine->fd < 0 ? machine->fd : 0;
}

/* Close the writer's machine whether or not this fails. */
static int write_list(struct writer *writer, const char *settings, const char *devices)
{
	struct machine *machine = &writer->machine;
	struct text_list list;
	int err = machine_open_to_write(machine, writer->error) ?:
			  text_split(&machine->arena, settings ?: "", "setting", &list,
				     writer->error);

	if (err)
		return err;
	writer->count = list.count;
	writer->assignments = ARENA_NEW(&machine->arena, struct assignment, list.count);
	if (!writer->assignments || settings_load(&writer->settings, machine))
		return fail_memory(writer->error);
	for (uint32_t i = 0; i < list.count && !err; i++)
		err = parse_assignment(writer, &writer->assignments[i], list.items[i]);
	err = err ?: selection_parse(&writer->selection, machine, devices, writer->error);
	for (uint32_t i = 0; i < list.count && !err; i++)
		err = plan(writer, &writer->assignments[i]);
	for (uint32_t i = 0; i < list.count && !err; i++)
		err = check_order(writer, &writer->assignments[i]);
	return err ?: submit(writer);
}

int uncadapt_write(const char *settings, const char *devices, struct uncadapt_error *error)
{
	struct writer writer = { .operation = UAD_OP_WRITE, .error = error };
	const int err = write_list(&writer, settings, devices);

	machine_close(&writer.machine);
	return err;
}

struct uncadapt_lease *uncadapt_lease(const char *settings, const char *devices,
				      struct uncadapt_error *error)
{
	struct uncadapt_lease *lease = malloc(sizeof(*lease));

	if (!lease) {
		fail_memory(error);
		return NULL;
	}
	lease->writer = (struct writer){ .operation = UAD_OP_LEASE, .error = error };
	if (!write_list(&lease->writer, settings, devices))
		return lease;
	uncadapt_release(lease);
	return NULL;
}

/* A register that is written by its address may move by itself, or hold commands. */
static int check_holding(const struct writer *writer, const struct assignment *assignment,
			 struct uad_access *reads)
{
	struct uncadapt_error cause;
	int err;

	if (assignment->control.is_raw)
		return 0;
	for (uint32_t i = 0; i < assignment->count; i++) {
		reads[i] = assignment->accesses[i];
		reads[i].operation = UAD_OP_READ;
	}
	err = machine_read(&writer->machine, reads, assignment->count, writer->error);
	for (uint32_t i = 0; i < assignment->count && !err; i++) {
		const struct uad_access *read = &reads[i];
		const uint64_t changed = outcome(writer, read, read->value) ^ read->value;

		/* An offline CPU gets its settings again when it comes back. */
		if (read->error ? read->error == -ENXIO : !(changed & (read->mask ?: UINT64_MAX)))
			continue;
		error_set(
			&cause, UNCADAPT_ERR_POLICY,
			"it no longer holds: its grant was withdrawn, or another program or driver has written the register");
		err = fail_on(writer, assignment, read, &cause);
	}
	return err;
}

int uncadapt_lease_check(struct uncadapt_lease *lease, struct uncadapt_error *error)
{
	struct writer *writer = &lease->writer;
	struct uad_access *reads = calloc(writer->access_count, sizeof(*reads));
	int err = reads ? 0 : fail_memory(error);

	writer->error = error;
	for (uint32_t i = 0; i < writer->count && !err; i++)
		err = check_holding(writer, &writer->assignments[i], reads);
	free(reads);
	return err;
}

void uncadapt_release(struct uncadapt_lease *lease)
{
	if (lease)
		machine_close(&lease->writer.machine);
	free(lease);
}

int uncadapt_reset(struct uncadapt_error *error)
{
	const int fd = device_open(UAD_DEVICE_SELF, O_RDWR, error);
	int undone;

	if (fd < 0)
		return fd;
	undone = ioctl(fd, UAD_IOC_RESET);
	if (undone < 0)
		undone = fail_errno(error, "cannot undo the writes");
	close(fd);
	return undone;
}
