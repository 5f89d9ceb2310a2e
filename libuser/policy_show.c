// SPDX-License-Identifier: BSD-3-Clause
/* The policy in force, as text that loads again. */
#include <stdio.h>
#include <stdlib.h>

#include "period.h"
#include "policy.h"

#define BUILT_IN_TEXT                                                                   \
	"# Built in: privileged callers (CAP_PERFMON) may read this chip's registers\n" \
	"# and the counting events of the kernel's PMUs."

struct printer {
	FILE *out;
	struct machine machine; /* without its devices, registers print as addresses */
	uint16_t previous; /* attribute's type */
};

static bool has_cpu(const struct attribute *cpus, uint32_t cpu)
{
	return cpu / 8 < cpus->size && ((const uint8_t *)cpus->data)[cpu / 8] >> cpu % 8 & 1;
}

static void print_cpus(FILE *out, const struct attribute *cpus)
{
	const char *separator = " cpus ";

	for (uint32_t cpu = 0; cpu < 8U * cpus->size; cpu++) {
		if (!has_cpu(cpus, cpu))
			continue;
		if (!has_cpu(cpus, cpu - 1))
			fprintf(out, "%s%u", separator, cpu);
		else if (!has_cpu(cpus, cpu + 1))
			fprintf(out, "-%u", cpu);
		separator = ",";
	}
}

static int print_account(struct printer *printer, const struct attribute *attribute)
{
	const char *keyword = attribute->type == UAD_ATTR_USER ? " user " : " group ";
	const char *name = account_name(&printer->machine.arena, attribute->type,
					*(const uint32_t *)attribute->data);

	if (!name)
		return -ENOMEM;
	fprintf(printer->out, "%s%s", attribute->type == printer->previous ? "," : keyword, name);
	return 0;
}

static void print_floor(FILE *out, uint64_t floor_ns)
{
	if (floor_ns)
		fprintf(out, " every %s", period_text(floor_ns).text);
}

static void print_access(const struct printer *printer, const char *verb, uint64_t address,
			 uint64_t mask)
{
	const int low = __builtin_ctzll(mask), high = 63 - __builtin_clzll(mask);
	struct uad_register reg;

	if (policy_register(&printer->machine, address, &reg))
		fprintf(printer->out, "\n\t%s %s", verb, reg.name);
	else
		fprintf(printer->out, "\n\t%s 0x%llx", verb, (unsigned long long)address);
	if (__builtin_popcountll(mask) != high - low + 1)
		fprintf(printer->out, " mask 0x%llx", (unsigned long long)mask);
	else if (mask != ALL_BITS)
		fprintf(printer->out, ":%d:%d", high, low);
}

static void print_register_rule(const struct printer *printer, const struct uad_register_rule *rule)
{
	const bool has_values = rule->lowest || rule->highest != ALL_BITS;
	const bool reads_more = rule->read_mask != rule->write_mask;
	FILE *out = printer->out;

	/* As a read and a write it would load as two rules, and might pass the limit. */
	if (rule->write_mask && reads_more && rule->read_mask == ALL_BITS && !has_values &&
	    !rule->floor_ns) {
		fprintf(out, "\n\t0x%llx 0x%016llx", rule->address, rule->write_mask);
		return;
	}
	if (reads_more) {
		print_access(printer, "read", rule->address, rule->read_mask);
		print_floor(out, rule->floor_ns);
	}
	if (!rule->write_mask)
		return;
	print_access(printer, "write", rule->address, rule->write_mask);
	if (has_values)
		fprintf(out, " values %llu", rule->lowest);
	if (has_values && rule->highest != rule->lowest)
		fprintf(out, "-%llu", rule->highest);
	print_floor(out, rule->floor_ns);
}

static void print_event_rule(FILE *out, const struct uad_event_rule *rule)
{
	fprintf(out, "\n\tevent %s", rule->pmu);
	if (rule->config_mask)
		fprintf(out, " config 0x%llx", rule->config);
	if (rule->config_mask && rule->config_mask != ALL_BITS)
		fprintf(out, " mask 0x%llx", rule->config_mask);
	print_floor(out, rule->floor_ns);
}

/* Each line is ended by the next, since a "for" line does not know what follows it. */
static int print_attribute(struct printer *printer, const struct attribute *attribute)
{
	const void *data = attribute->data;

	switch (attribute->type) {
	case UAD_ATTR_SET:
		fprintf(printer->out, "\n\nset %s", (const char *)data);
		return 0;
	case UAD_ATTR_GRANT:
		fputs(*(const uint32_t *)data & UAD_GRANT_PRIVILEGED ? "\nfor privileged" : "\nfor",
		      printer->out);
		return 0;
	case UAD_ATTR_USER:
	case UAD_ATTR_GROUP:
		return print_account(printer, attribute);
	case UAD_ATTR_CPUS:
		print_cpus(printer->out, attribute);
		return 0;
	case UAD_ATTR_REGISTER_RULE:
		print_register_rule(printer, data);
		return 0;
	case UAD_ATTR_EVENT_RULE:
		print_event_rule(printer->out, data);
		return 0;
	default:
		return -EPROTO;
	}
}

static int print_policy(FILE *out, const struct attributes *attributes)
{
	struct printer printer = { out };
	int err = 0;

	if (machine_open(&printer.machine, NULL))
		printer.machine.register_count = 0;
	fputs(BUILT_IN_TEXT, out);
	for (uint32_t i = 0; i < attributes->count && !err; i++) {
		err = print_attribute(&printer, &attributes->items[i]);
		printer.previous = attributes->items[i].type;
	}
	fputc('\n', out);
	machine_close(&printer.machine);
	return err ?: ferror(out) ? -ENOMEM : 0;
}

static char *text_of(const struct attributes *attributes, struct uncadapt_error *error)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	int err = out ? print_policy(out, attributes) : -ENOMEM;

	if (out && fclose(out))
		err = -ENOMEM;
	if (!err)
		return text;
	free(text);
	errno = -err;
	error_set_errno(error, "cannot put the policy into words");
	return NULL;
}

char *uncadapt_policy_show(struct uncadapt_error *error)
{
	struct attributes attributes;
	struct arena arena = {};
	char *text = NULL;

	if (!genl_dump(UAD_CMD_GET, &arena, &attributes, error))
		text = text_of(&attributes, error);
	arena_free(&arena);
	return text;
}
