// SPDX-License-Identifier: BSD-3-Clause
/*
 * The module finds the boxes that Linux's driver does, and can count on each of their counters.
 * machines: haswell-snc broadwell knl skylake cascadelake-ap
 * kernels: newest
 */
#include "raw-box.h"

#define MAX_PMUS 128
/* No kind of box gives these a filter or a particular counter. */
#define FIRST_EVENT 0x51
#define FIXED_EVENT 0xff

static const char *const kinds[] = { "uncore_imc", "uncore_edc", "uncore_cbox", "uncore_cha",
				     "uncore_pcu" };

static int compare_pmus(const void *left, const void *right)
{
	return strcmp(((const struct uad_pmu *)left)->name, ((const struct uad_pmu *)right)->name);
}

/* Those of the kinds above that have @flags, in order. */
static uint32_t list_boxes(struct uad_pmu *pmus, uint32_t flags)
{
	const uint32_t count = list_of(UAD_IOC_PMUS, pmus, MAX_PMUS);
	uint32_t kept = 0;

	for (uint32_t i = 0; i < count; i++)
		for (size_t kind = 0; kind < COUNT(kinds); kind++)
			if (!strncmp(pmus[i].name, kinds[kind], strlen(kinds[kind])) &&
			    pmus[i].flags == flags)
				pmus[kept++] = pmus[i];
	qsort(pmus, kept, sizeof(*pmus), compare_pmus);
	return kept;
}

/* All its counters at once, each at a rate of its own, while no other box has these events. */
static bool counts_exactly(const char *node, const char *pmu)
{
	const char *const box = pmu + strlen("uncore_");
	const uint32_t count = strstr(box, "imc") || strstr(box, "edc") ? 5 : 4;
	struct uad_channel channels[5];
	struct stream stream;
	struct sample sample;
	uint64_t before[5];
	bool exact = true;

	for (uint32_t i = 0; i < count; i++) {
		channels[i] = event(pmu, i < 4 ? FIRST_EVENT + i : FIXED_EVENT);
		sim("box %s %s event %#llx 0", node, box, channels[i].config[0]);
		before[i] = sim("box %s %s total %#llx", node, box, channels[i].config[0]);
	}
	stream = start_all_as(ALICE, node, channels, count);
	for (int running = 1; running >= 0; running--) {
		for (uint32_t i = 0; i < count; i++)
			sim("box %s %s event %#llx %ue10", node, box, channels[i].config[0],
			    running * (50 + i));
		sleep_ns(running * 10 * MS);
	}
	sample = stream_read_now(&stream);
	for (uint32_t i = 0; i < count; i++)
		exact &= sample.valid >> i & 1 && sample.values[i] >> 32 &&
			 ktap_is_equal(
				 before[i] + sample.values[i],
				 sim("box %s %s total %#llx", node, box, channels[i].config[0]));
	stream_close(&stream);
	if (!exact)
		ktap_note("%s of %s is wrong", pmu, node);
	return exact;
}

static bool all_count_exactly(const struct uad_pmu *pmus, uint32_t count)
{
	struct uad_cpu cpus[8];
	const uint32_t last = list_of(UAD_IOC_CPUS, cpus, COUNT(cpus)) - 1;
	bool exact = true;
	char node[16];

	for (uint32_t number = 0; number <= cpus[last].node; number++) {
		snprintf(node, sizeof(node), "node%u", number);
		for (uint32_t i = 0; i < count; i++)
			exact &= counts_exactly(node, pmus[i].name);
	}
	return exact;
}

int main(void)
{
	struct uad_pmu borrowed[MAX_PMUS], direct[MAX_PMUS];
	const uint32_t count = list_boxes(borrowed, 0);
	bool same;

	ktap_equal(list_boxes(direct, UAD_PMU_DIRECT), 0,
		   "with the driver, no box is the module's");
	grant_boxes("boxes", "user 2001");
	sim_unload_uncore();
	same = count && ktap_is_equal(list_boxes(direct, UAD_PMU_DIRECT), count);
	for (uint32_t i = 0; same && i < count; i++)
		same = !compare_pmus(&borrowed[i], &direct[i]);
	ktap_ok(same, "without it, the same %u boxes are", count);

	remember_chip();
	ktap_ok(all_count_exactly(borrowed, count), "each counter of each node's is exact");
	ktap_ok(as_found(), "and every register is left as it was");
	return ktap_done();
}
