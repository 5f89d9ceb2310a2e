// SPDX-License-Identifier: BSD-3-Clause
/*
 * The names of libpfm4 and PAPI:
 *	hswep_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0  INST_RETIRED:ANY_P:u  perf::CYCLES
 */
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "libpfm_direct.h"
#include "papi.h"
#include "perf.h"

/* Bits of a core's or an L3's event select that the kernel sets itself. */
#define SELECT_USER	 (1ULL << 16)
#define SELECT_KERNEL	 (1ULL << 17)
#define SELECT_INTERRUPT (1ULL << 20)
#define SELECT_ENABLE	 (1ULL << 22)

#define MAX_CODES 8

/* PAPI's qualifiers that do not change a count, and that libpfm4's raw encoder refuses. */
static const char *const idle_qualifiers[] = { "period=", "freq=",  "precise=", "hw_smpl=",
					       "pinned",  "excl=0", "mg=0",	"mh=1" };

/* What sysfs calls perf's generic events, in the order of enum perf_hw_id. */
static const char *const generic_events[] = {
	"cpu-cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branch-instructions",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

struct request {
	struct source *source;
	struct machine *machine;
	const struct libpfm *pfm;
	const char *pmu; /* as typed, or NULL */
	char *event;
	const char *attributes; /* each after its colon */
	struct uncadapt_error *error;
};

static bool is_idle(const char *qualifier)
{
	for (size_t i = 0; i < ARRAY_SIZE(idle_qualifiers); i++)
		if (text_after(qualifier, idle_qualifiers[i]))
			return true;
	return false;
}

static int take_cpu(const struct request *request, const char *text)
{
	const char *end = text;
	uint64_t cpu;

	if (!text_to_number(&end, 10, &cpu) || *end || cpu >= MAX_CPUS ||
	    !machine_cpu(request->machine, cpu))
		return fail(request->error, UNCADAPT_ERR_NO_DEVICE, "cpu=%s is no online CPU",
			    text);
	request->source->only_cpu = cpu;
	return 0;
}

static int split(struct request *request, const char *text)
{
	struct arena *arena = &request->machine->arena;
	const char *colons = strstr(text, "::");
	char *rest = arena_strndup(arena, colons ? colons + 2 : text, SIZE_MAX);
	int err = 0;

	request->pmu = colons ? arena_strndup(arena, text, colons - text) : NULL;
	request->event = strsep(&rest, ":.");
	request->attributes = "";
	while (rest && request->attributes && !err) {
		const char *attribute = strsep(&rest, ":"), *cpu = text_after(attribute, "cpu=");

		if (cpu)
			err = take_cpu(request, cpu);
		else if (!is_idle(attribute))
			request->attributes =
				arena_printf(arena, "%s:%s", request->attributes, attribute);
	}
	if (!request->event || !request->attributes || (colons && !request->pmu))
		return fail_memory(request->error);
	return err;
}

/* Without its number, a box's name means all of its kind. */
static const struct libpfm_pmu *find_pmu(const struct libpfm *pfm, const char *name)
{
	for (const struct libpfm_pmu *pmu = pfm->pmus; pmu < pfm->pmus + pfm->pmu_count; pmu++) {
		const char *rest = text_after(pmu->info.name, name);

		if (rest && (!*rest || (*libpfm_kernel_name(name).text &&
					!strchr(DIGITS, rest[-1]) && !rest[strspn(rest, DIGITS)])))
			return pmu;
	}
	return NULL;
}

static int fail_no_event(const struct request *request, const struct libpfm_pmu *pmu)
{
	const struct libpfm *pfm = request->pfm;
	struct nearest nearest = { .typed = request->event };
	pfm_event_info_t event;

	for (int i = pmu->info.first_event; libpfm_event(pfm, i, &event);
	     i = pfm->get_event_next(i))
		nearest_consider(&nearest, event.name);
	return fail(request->error, UNCADAPT_ERR_UNKNOWN_NAME,
		    "%s has no event '%s'; did you mean %s?", request->pmu, request->event,
		    nearest.name ?: "another PMU");
}

static int fail_attributes(const struct request *request, const pfm_event_info_t *event, int status)
{
	struct text_list masks = {}, modifiers = {};
	pfm_event_attr_info_t attribute;

	for (int i = 0; libpfm_attribute(request->pfm, event, i, &attribute); i++)
		if (text_list_add(&request->machine->arena,
				  attribute.type == PFM_ATTR_UMASK ? &masks : &modifiers,
				  attribute.name, SIZE_MAX))
			return fail_memory(request->error);
	if (status == PFM_ERR_UMASK)
		return fail(request->error, UNCADAPT_ERR_INVALID, "it needs a unit mask: %s",
			    text_join(&masks).text);
	return fail(request->error, UNCADAPT_ERR_INVALID,
		    "libpfm4 refuses '%.80s' (%s); the unit masks are %s; the modifiers are %.120s",
		    request->attributes, request->pfm->strerror(status), text_join(&masks).text,
		    text_join(&modifiers).text);
}

/* libpfm4 would pick one by itself for some, such as reads plus writes for UNC_M_CAS_COUNT. */
static bool lacks_mask(const struct request *request, const pfm_event_info_t *event)
{
	pfm_event_attr_info_t mask;
	unsigned int choices = 0;

	for (int i = 0; libpfm_attribute(request->pfm, event, i, &mask); i++) {
		if (mask.type != PFM_ATTR_UMASK)
			continue;
		for (const char *colon = request->attributes; (colon = strchr(colon, ':')); colon++)
			if (text_after(colon + 1, mask.name) || text_after(colon, ":0x"))
				return false;
		choices++;
	}
	return choices > 1;
}

static uint16_t flags_of(bool counts_user, bool counts_kernel)
{
	return (counts_user ? 0 : UAD_CHANNEL_NO_USER) |
	       (counts_kernel ? 0 : UAD_CHANNEL_NO_KERNEL);
}

/* Linux's drivers each have their own place for the words after the first. */
static struct uad_channel to_channel(const char *kernel, const uint64_t *codes)
{
	const struct pmu_name kind = pmu_kind(kernel);
	struct uad_channel event = { .config = { codes[0], codes[1], codes[2] } };

	if (pmu_is_core(kernel))
		event.flags = flags_of(codes[0] & SELECT_USER, codes[0] & SELECT_KERNEL);
	if (pmu_is_core(kernel) || !strcmp(kernel, "amd_l3"))
		event.config[0] &=
			~(SELECT_USER | SELECT_KERNEL | SELECT_INTERRUPT | SELECT_ENABLE);
	if (!strcmp(kind.text, "uncore_cbox") || !strcmp(kind.text, "uncore_cha"))
		return (struct uad_channel){ .config = { codes[0], codes[1] | codes[2] << 32 } };
	if (!strcmp(kind.text, "uncore_upi"))
		return (struct uad_channel){ .config = { codes[0] | codes[1] << 32 } };
	return event;
}

static int encode_hardware(const struct request *request, const pfm_event_info_t *info,
			   const char *full_name, const char *kernel)
{
	uint64_t codes[MAX_CODES] = {};
	pfm_pmu_encode_arg_t raw = { .codes = codes, .count = MAX_CODES, .size = sizeof(raw) };
	int err = request->pfm->get_os_event_encoding(full_name, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE,
						      &raw);
	const struct uad_channel event = to_channel(kernel, codes);

	if (err == PFM_SUCCESS && !pmu_is_core(kernel) && lacks_mask(request, info))
		err = PFM_ERR_UMASK;
	if (err != PFM_SUCCESS)
		return fail_attributes(request, info, err);
	if (event.flags == flags_of(false, false))
		return fail(request->error, UNCADAPT_ERR_INVALID,
			    "it would count in neither user nor kernel mode; add :u or :k");
	if (!pmu_find(request->machine, kernel, NULL))
		return pmu_fail_absent(request->machine, kernel, request->error);
	pmu_for_each(pmu, request->machine, kernel)
		err = err   ?:
			      pmu_add_channel(request->source, request->machine, kernel, pmu,
					      &event, request->error);
	return err;
}

/* libpfm4's "perf" PMU, whose events each driver turns into its own. */
static int encode_generic(const struct request *request, const pfm_event_info_t *info,
			  const char *full_name)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };
	const int status = request->pfm->get_os_event_encoding(full_name, PFM_PLM0 | PFM_PLM3,
							       PFM_OS_PERF_EVENT, &argument);

	if (status != PFM_SUCCESS)
		return fail_attributes(request, info, status);
	if (attr.type != PERF_TYPE_HARDWARE || attr.config >= ARRAY_SIZE(generic_events))
		return fail(
			request->error, UNCADAPT_ERR_UNAVAILABLE,
			"the module counts a PMU's own events, not perf's software, cache or trace events; 'uncadapt list PATTERN' finds those");
	return perf_resolve_terms(
		request->source, request->machine, "cpu", generic_events[attr.config],
		flags_of(!attr.exclude_user, !attr.exclude_kernel), request->error);
}

static int encode_event(const struct request *request, const struct libpfm_pmu *pmu,
			const char *kernel)
{
	char name[2 * MAX_ITEM_LENGTH];
	const int length = snprintf(name, sizeof(name), "%s::%s", pmu->info.name, request->event);
	pfm_event_info_t info;

	if (!libpfm_event(request->pfm, request->pfm->find_event(name), &info))
		return 1;
	/* "power" is a group of tracepoints, but power.pakage is a metric mistyped. */
	if (!request->pmu && info.desc && !strcmp(info.desc, "tracepoint"))
		return 1;
	snprintf(name + length, sizeof(name) - length, "%s", request->attributes);
	return *kernel ? encode_hardware(request, &info, name, kernel) :
			 encode_generic(request, &info, name);
}

/* Returns 1 if @pmu has no such event. */
static int encode(const struct request *request, const struct libpfm_pmu *pmu, const char *kernel)
{
	struct libpfm encoder = *request->pfm;
	struct request direct = *request;

	if (pmu->info.is_present)
		return encode_event(request, pmu, kernel);
	direct.pfm = &encoder;
	return libpfm_direct_encoder(&encoder, request->error) ?:
								 encode_event(&direct, pmu, kernel);
}

/* libpfm4 looks for some boxes under a name that Linux does not use, but their vendor names work. */
static int resolve_as_vendor_name(const struct request *request, const char *kernel)
{
	char *name =
		arena_printf(&request->machine->arena, "%s%s", request->event, request->attributes);

	if (!name)
		return fail_memory(request->error);
	for (char *colon; (colon = strchr(name, ':'));)
		*colon = '.';
	return perf_resolve_terms(request->source, request->machine, kernel, name, 0,
				  request->error);
}

static int resolve_unfound(const struct request *request, const char *kernel)
{
	const struct libpfm *pfm = request->pfm;
	const char *box = strcasestr(request->pmu, "_unc_");
	struct nearest nearest = { .typed = request->pmu };

	if (*kernel && !pmu_find(request->machine, kernel, NULL))
		return pmu_fail_absent(request->machine, kernel, request->error);
	for (const struct libpfm_pmu *pmu = pfm->pmus; pmu < pfm->pmus + pfm->pmu_count; pmu++) {
		if (box && !strncasecmp(pmu->info.name, request->pmu, box - request->pmu + 2))
			return resolve_as_vendor_name(request, kernel);
		if (*kernel && !strcmp(pmu->kernel.text, kernel))
			return fail(request->error, UNCADAPT_ERR_UNAVAILABLE,
				    "%s is not of this chip, %s, whose box is called %s",
				    request->pmu, request->machine->chip_text, pmu->info.name);
		nearest_consider(&nearest, pmu->info.name);
	}
	if (*kernel)
		return fail(
			request->error, UNCADAPT_ERR_UNAVAILABLE,
			"libpfm4 does not find %s on %s; write %s/TERMS/, or add the vendor's event files",
			request->pmu, request->machine->chip_text, kernel);
	return fail(request->error, UNCADAPT_ERR_UNAVAILABLE,
		    "libpfm4 finds no PMU '%s' on %s; did you mean %s?", request->pmu,
		    request->machine->chip_text, nearest.name ?: "one of perf's names");
}

static int resolve_prefixed(const struct request *request)
{
	const struct libpfm_pmu *pmu = find_pmu(request->pfm, request->pmu);
	const struct pmu_name kernel = libpfm_kernel_name(request->pmu);
	int err;

	if (!pmu)
		return resolve_unfound(request, kernel.text);
	err = encode(request, pmu, *kernel.text ? kernel.text : pmu->kernel.text);
	return err > 0 ? fail_no_event(request, pmu) : err;
}

/* libpfm4 would take the first box that has the event, but perf's users expect the sum. */
static int resolve_bare(const struct request *request)
{
	const struct libpfm *pfm = request->pfm;
	int err = 1;

	for (uint32_t i = 0; i < pfm->pmu_count && err > 0; i++)
		err = encode(request, &pfm->pmus[i], pmu_kind(pfm->pmus[i].kernel.text).text);
	return err;
}

/* Returns 1 if @text names no PMU, and libpfm4 is missing or does not know it. */
int papi_resolve(struct source *source, struct machine *machine, const char *text,
		 struct uncadapt_error *error)
{
	struct request request = { source, machine, .error = error };
	struct uncadapt_error cause;
	int err = split(&request, text);

	if (err)
		return err;
	request.pfm = libpfm_direct_enter(machine, &cause);
	if (!request.pfm)
		return request.pmu ? fail_with(error, &cause) : 1;
	err = request.pmu ? resolve_prefixed(&request) : resolve_bare(&request);
	libpfm_leave();
	return err;
}

/* The boxes of one kind, which share their events. */
struct family {
	const struct browser *browser;
	struct pmu_name kind; /* Linux's name */
	const char *stem; /* libpfm4's, with no number */
	const char *numbers;
	const struct uad_pmu *first;
};

/* Offers the event on the whole range of boxes, or else on those that the pattern picks. */
static int offer_name(const struct family *family, const char *event, const char *description)
{
	const struct browser *browser = family->browser;
	char name[2 * MAX_ITEM_LENGTH];
	const struct offer offer = { name, "count", description, pmu_scope(family->first),
				     family->first };
	int err = 0;

	snprintf(name, sizeof(name), "%s%s::%s", family->stem, family->numbers, event);
	if (browser_wants(browser, name))
		return browser->visit(browser, &offer);
	if (!*family->numbers || !strcasestr(browser->pattern, "_unc_"))
		return 0;
	pmu_for_each(pmu, browser->machine, family->kind.text) {
		snprintf(name, sizeof(name), "%s%s::%s", family->stem, strrchr(pmu->name, '_') + 1,
			 event);
		if (!err && browser_wants(browser, name))
			err = browser->visit(browser, &offer);
	}
	return err;
}

static int offer_event(const struct libpfm *pfm, const struct family *family,
		       const pfm_event_info_t *event)
{
	pfm_event_attr_info_t mask;
	bool has_mask = false;
	int err = 0;

	for (int i = 0; !err && libpfm_attribute(pfm, event, i, &mask); i++) {
		char name[MAX_ITEM_LENGTH];

		if (mask.type != PFM_ATTR_UMASK)
			continue;
		has_mask = true;
		snprintf(name, sizeof(name), "%s:%s", event->name, mask.name);
		err = offer_name(family, name, mask.desc ?: "");
	}
	return has_mask ? err : offer_name(family, event->name, event->desc ?: "");
}

static int offer_pmu(const struct libpfm *pfm, const struct browser *browser,
		     const struct libpfm_pmu *pmu)
{
	struct machine *machine = browser->machine;
	struct family family = { browser, pmu_kind(pmu->kernel.text) };
	const struct uad_pmu *first = pmu_find(machine, family.kind.text, NULL);
	const size_t suffix = strlen(pmu->kernel.text) - strlen(family.kind.text);
	pfm_event_info_t event;
	int err = 0;

	if (!first || (suffix && strcmp(first->name, pmu->kernel.text)))
		return 0;
	family.first = first;
	family.numbers = suffix ? pmu_box_numbers(machine, family.kind.text) : "";
	family.stem = arena_strndup(&machine->arena, pmu->info.name,
				    strlen(pmu->info.name) - (suffix ? suffix - 1 : 0));
	if (!family.numbers || !family.stem)
		return fail_memory(browser->error);
	for (int i = pmu->info.first_event; !err && libpfm_event(pfm, i, &event);
	     i = pfm->get_event_next(i))
		err = offer_event(pfm, &family, &event);
	return err;
}

/* Without libpfm4 there is nothing to offer. */
int papi_browse(const struct browser *browser)
{
	const struct libpfm *pfm =
		browser->pattern ? libpfm_direct_enter(browser->machine, NULL) : NULL;
	int err = 0;

	if (!pfm)
		return 0;
	for (uint32_t i = 0; i < pfm->pmu_count && !err; i++)
		err = offer_pmu(pfm, browser, &pfm->pmus[i]);
	libpfm_leave();
	return err;
}
