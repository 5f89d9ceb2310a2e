// SPDX-License-Identifier: BSD-3-Clause
/* Tries a metric of each family, and sorts those that fail by their cause. */
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <uncadapt.h>
#include <unistd.h>

#include "doctor.h"

#define MAX_NOTICES 3

static const struct metric {
	const char *name;
	bool is_core_event; /* which the profile "monitor" leaves out on purpose */
} metrics[] = {
	{ "power.package" }, { "power.dram" },	  { "mem.total" },	   { "link.tx" },
	{ "freq.busy" },     { "freq.uncore" },	  { "cstate.c6" },	   { "temp.package" },
	{ "ipc", true },     { "l3.miss", true }, { "flops.total", true },
};

static const struct driver {
	const char *module;
	const char *vendor; /* as in /proc/cpuinfo */
	const char *pmus; /* a pattern for what it registers */
	const char *clue; /* in the library's reason, on a known chip */
	const char *family; /* of the metrics that need it on an unknown chip */
} drivers[] = {
	{ "intel-uncore", "Intel", "uncore_*", "uncore", "mem." },
	{ "amd-uncore", "AMD", "amd_umc_*", "amd_umc", "mem." },
	{ "amd-uncore", "AMD", "amd_[dl]*", "PMU amd_", "l3." },
	{ "rapl", "", "power", "PMU power", "power." },
	{ "intel-cstate", "Intel", "cstate_*", "PMU cstate", "cstate." },
};

struct trial {
	const struct metric *metric;
	struct uncadapt_error error; /* UNCADAPT_OK if it works */
	bool is_chosen;
	bool is_reported;
};

struct survey {
	struct doctor *doctor;
	struct trial trials[ARRAY_SIZE(metrics)];
	char names[ARRAY_SIZE(metrics) * 16]; /* of the trials that were chosen last */
	char *chip; /* NULL if nothing could be opened */
	char *notices[MAX_NOTICES];
};

#define for_each_trial(trial, survey)                \
	for (struct trial *trial = (survey)->trials; \
	     trial < (survey)->trials + ARRAY_SIZE(metrics); trial++)

static void keep_notice(struct survey *survey, const char *notice)
{
	for (size_t i = 0; i < MAX_NOTICES; i++) {
		if (!survey->notices[i])
			survey->notices[i] = xasprintf("%s", notice);
		if (!strcmp(survey->notices[i], notice))
			return;
	}
}

/* One at a time, so that they do not compete for counters. */
static void try_event(struct survey *survey, const char *name, struct uncadapt_error *error)
{
	struct uncadapt_session *session = uncadapt_open_monitor(name, NULL, error);
	const char *notice;

	if (!session)
		return;
	*error = (struct uncadapt_error){};
	if (!survey->chip)
		survey->chip = xasprintf("%s", uncadapt_info(session)->chip);
	for (uint32_t i = 0; (notice = uncadapt_notice(session, i)); i++)
		keep_notice(survey, notice);
	uncadapt_close(session);
}

/* Without the "NAME is unavailable: " that starts it. */
static const char *reason_of(const struct trial *trial)
{
	const char *message = trial->error.message, *colon = strstr(message, ": ");

	return colon && !strncmp(message, trial->metric->name, strlen(trial->metric->name)) ?
		       colon + 2 :
		       message;
}

/* The library puts the model in brackets after a name that it knows. */
static bool is_unknown_chip(const struct survey *survey)
{
	return survey->chip && !strchr(survey->chip, '(');
}

/* Lists the chosen trials that no earlier finding has named. Returns the first, or NULL. */
static const struct trial *take_chosen(struct survey *survey)
{
	const struct trial *first = NULL;
	char *end = survey->names;

	for_each_trial(trial, survey) {
		if (!trial->is_chosen || trial->is_reported)
			continue;
		end = stpcpy(stpcpy(end, first ? ", " : ""), trial->metric->name);
		first = first ?: trial;
		trial->is_reported = true;
	}
	return first;
}

static const struct trial *take(struct survey *survey, enum uncadapt_code code)
{
	for_each_trial(trial, survey)
		trial->is_chosen = trial->error.code == (int32_t)code;
	return take_chosen(survey);
}

/* A set of the user's own, since one called "monitor" would replace the site's. */
static void advise_grant(struct doctor *doctor, const char *profile)
{
	const struct passwd *account = getpwuid(geteuid());
	char *user = account ? shell_word(account->pw_name) : xasprintf("%u", geteuid());
	/* sudo has a PATH of its own. */
	char *path = realpath("/proc/self/exe", NULL);
	char *tool = shell_word(path && strcmp(path, "/usr/bin/uncadapt") ? path : "uncadapt");

	remedy(doctor, "%s%s policy load --name %s:%u --user %s %s", doctor->sudo, tool, profile,
	       geteuid(), user, profile);
	free(tool);
	free(path);
	free(user);
}

static void report_policy(struct survey *survey)
{
	struct doctor *doctor = survey->doctor;

	/* There, energy comes from a PMU that "monitor" does not have either. */
	for_each_trial(trial, survey)
		trial->is_chosen =
			trial->error.code == UNCADAPT_ERR_POLICY && !trial->metric->is_core_event &&
			!(is_unknown_chip(survey) && strstr(trial->metric->name, "power."));
	if (take_chosen(survey)) {
		finding(doctor, VERDICT_FAIL, "This user has no grant for %s.", survey->names);
		advise_grant(doctor, "monitor");
	}
	if (take(survey, UNCADAPT_ERR_POLICY)) {
		finding(doctor, VERDICT_NOTE,
			"This user has no grant for %s, which can reveal what others compute. On a host that is not shared:",
			survey->names);
		advise_grant(doctor, "profile");
	}
}

static bool is_missing(const struct driver *driver)
{
	char *pattern = xasprintf("/sys/bus/event_source/devices/%s", driver->pmus);
	const bool has_pmu = any_match(pattern);

	free(pattern);
	return !has_pmu && file_has("/proc/cpuinfo", driver->vendor);
}

static bool needs(const struct survey *survey, const struct trial *trial,
		  const struct driver *driver)
{
	if (trial->error.code != UNCADAPT_ERR_UNAVAILABLE &&
	    trial->error.code != UNCADAPT_ERR_POLICY)
		return false;
	return is_unknown_chip(survey) ? strstr(trial->metric->name, driver->family) :
					 strstr(reason_of(trial), driver->clue);
}

static bool is_loaded(const char *module)
{
	char *path = xasprintf("/sys/module/%s", module);
	char *dash = strchr(path, '-');
	bool found;

	if (dash)
		*dash = '_';
	found = !access(path, F_OK);
	free(path);
	return found;
}

static void report_driver(struct survey *survey, const struct driver *driver)
{
	struct doctor *doctor = survey->doctor;
	const struct module_file file = module_file(driver->module);

	/* For a part of the kernel itself, modinfo gives "(builtin)" or nothing. */
	if (*file.path == '/' && !is_loaded(driver->module)) {
		finding(doctor, VERDICT_FAIL, "Linux's driver %s is not loaded, so no %s.%s",
			driver->module, survey->names,
			is_unknown_chip(survey) ? " It may take a newer kernel." : "");
		remedy(doctor, "%smodprobe %s", doctor->sudo, driver->module);
		return;
	}
	finding(doctor, VERDICT_FAIL,
		"This kernel has no driver %s that offers %s on this chip, so no %s. Boot a newer one, with all its modules:",
		driver->module, driver->pmus, survey->names);
	remedy(doctor, "%s",
	       is_debian_like() ? "apt search '^linux-(image|modules-extra)-[0-9]'" :
				  "dnf list kernel kernel-modules");
}

static void report_drivers(struct survey *survey)
{
	for (const struct driver *driver = drivers; driver < drivers + ARRAY_SIZE(drivers);
	     driver++) {
		for_each_trial(trial, survey)
			trial->is_chosen = needs(survey, trial, driver);
		if (is_missing(driver) && take_chosen(survey))
			report_driver(survey, driver);
	}
}

static void report_busy(struct survey *survey, const char *reason)
{
	static const char holder[] = "counters are held by process ";
	struct doctor *doctor = survey->doctor;
	const char *process = strstr(reason, holder);

	finding(doctor, VERDICT_FAIL, "Someone else has the counters for %s: %s.", survey->names,
		reason);
	if (process) {
		remedy(doctor, "kill %ld    # if it is yours; else wait for it to end",
		       strtol(process + strlen(holder), NULL, 10));
		return;
	}
	remedy(doctor, "pgrep -a 'perf|pcm|likwid|uncadapt'    # shows whom to stop");
	if (strstr(reason, "modprobe intel-uncore"))
		remedy(doctor, "%smodprobe intel-uncore    # only if nobody counts any more",
		       doctor->sudo);
	else if (!strncmp(reason, "cpu", 3) && file_has("/proc/sys/kernel/nmi_watchdog", "1"))
		remedy(doctor, "%ssysctl kernel.nmi_watchdog=0    # frees one counter",
		       doctor->sudo);
}

static void report_unavailable(struct survey *survey)
{
	struct doctor *doctor = survey->doctor;

	if (!take(survey, UNCADAPT_ERR_UNAVAILABLE))
		return;
	if (is_virtual_machine()) {
		finding(doctor, VERDICT_FAIL,
			"This is a virtual machine, which hides %s. Measure on the host or on a bare-metal instance. A host can pass on only the cores' events:",
			survey->names);
		remedy(doctor,
		       "virt-xml GUEST --edit --cpu host-passthrough --features pmu.state=on");
	} else if (is_unknown_chip(survey)) {
		finding(doctor, VERDICT_NOTE,
			"An unknown chip has only what Linux's drivers announce, so no %s. Look for a newer release, or write their formulas as metrics.md says:",
			survey->names);
		remedy(doctor,
		       "%smkdir -p /etc/uncadapt/metrics.d && %svi /etc/uncadapt/metrics.d/chip.metrics",
		       doctor->sudo, doctor->sudo);
	} else {
		finding(doctor, VERDICT_NOTE, "This machine has no %s. To see why:", survey->names);
		remedy(doctor, "uncadapt list");
	}
}

static void report_trials(struct survey *survey)
{
	struct doctor *doctor = survey->doctor;
	const struct trial *first;

	if (is_unknown_chip(survey))
		finding(doctor, VERDICT_NOTE, "The chip is unknown to this release: %s.",
			survey->chip);
	else if (survey->chip)
		finding(doctor, VERDICT_OK, "The chip is %s.", survey->chip);
	if (take(survey, UNCADAPT_OK))
		finding(doctor, VERDICT_OK, "This user can measure %s.", survey->names);
	for (size_t i = 0; i < MAX_NOTICES && survey->notices[i]; i++)
		finding(doctor, VERDICT_NOTE, "%s.", survey->notices[i]);

	if (take(survey, UNCADAPT_ERR_FILE_MODE))
		explain_closed_files(doctor);
	first = take(survey, UNCADAPT_ERR_BUSY);
	if (first)
		report_busy(survey, reason_of(first));
	if (!is_virtual_machine())
		report_drivers(survey);
	report_policy(survey);
	report_unavailable(survey);

	for_each_trial(trial, survey)
		trial->is_chosen = true;
	first = take_chosen(survey);
	if (first)
		finding(doctor, VERDICT_FAIL, "No %s: %s.", survey->names, reason_of(first));
}

static void report_no_grant(struct doctor *doctor, const char *reason)
{
	finding(doctor, VERDICT_FAIL,
		"This user has no grant, so nothing can be measured. An administrator can give one, which lasts until the module is unloaded:");
	advise_grant(doctor, "monitor");
	if (strstr(reason, "modprobe intel-uncore")) {
		finding(doctor, VERDICT_FAIL, "Linux's driver intel-uncore is not loaded.");
		remedy(doctor, "%smodprobe intel-uncore", doctor->sudo);
	}
	if (is_virtual_machine())
		finding(doctor, VERDICT_NOTE,
			"This is a virtual machine, where a grant will give little.");
}

void examine_metrics(struct doctor *doctor)
{
	struct survey survey = { doctor };
	struct uncadapt_error error;

	/* Every machine has the TSC, so this names the chip where no metric works. */
	try_event(&survey, "msr:TSC", &error);
	if (error.code == UNCADAPT_ERR_POLICY &&
	    strstr(error.message, "grants this user nothing")) {
		report_no_grant(doctor, error.message);
		return;
	}
	for_each_trial(trial, &survey) {
		trial->metric = &metrics[trial - survey.trials];
		try_event(&survey, trial->metric->name, &trial->error);
	}
	report_trials(&survey);
	free(survey.chip);
	for (size_t i = 0; i < MAX_NOTICES; i++)
		free(survey.notices[i]);
}
