// SPDX-License-Identifier: BSD-3-Clause
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

typedef int policy_action(struct uncadapt_policy *policy, struct uncadapt_error *error);

static int act_on_files(const struct options *options, policy_action *action)
{
	struct uncadapt_error error;
	struct uncadapt_policy *policy = uncadapt_policy_new(
		options->name, options->users, options->groups, options->cpus, &error);
	const char *remark;
	int err = 0;

	if (!policy)
		return fail("%s", error.message);
	for (char *const *path = options->operands + 1; *path && !err; path++)
		err = uncadapt_policy_add(policy, *path, &error);
	if (!err)
		err = action(policy, &error);
	for (uint32_t i = 0; !err && (remark = uncadapt_policy_remark(policy, i)); i++)
		say("%s", remark);
	uncadapt_policy_free(policy);
	return err ? fail("%s", error.message) : 0;
}

static int run_load(const struct options *options)
{
	return act_on_files(options, uncadapt_policy_load);
}

static int run_check(const struct options *options)
{
	return act_on_files(options, uncadapt_policy_check);
}

static int run_show(const struct options *)
{
	struct uncadapt_error error;
	char *text = uncadapt_policy_show(&error);
	struct output *output;

	if (!text)
		return fail("%s", error.message);
	output = output_standard(STDOUT_FILENO);
	output_write(output, text, strlen(text));
	free(text);
	return output_close(output);
}

static int run_drop(const struct options *options)
{
	struct uncadapt_error error;

	return uncadapt_policy_drop(options->operands[1], &error) ? fail("%s", error.message) : 0;
}

static const struct action {
	const char *name;
	const char *required_operand;
	int max_operands;
	bool takes_options;
	int (*run)(const struct options *options);
} actions[] = {
	{ "load", "a file or a profile", INT_MAX, true, run_load },
	{ "check", "a file or a profile", INT_MAX, true, run_check },
	{ "show", NULL, 0, false, run_show },
	{ "drop", "the name of a rule set", 1, false, run_drop },
};

static int run_action(const struct action *action, const struct options *options)
{
	char *const *operands = options->operands + 1;

	if (!action->takes_options &&
	    (options->name || options->users || options->groups || options->cpus))
		return usage_error(&policy_command, "%s takes no options", action->name);
	return operands_check(&policy_command, action->name, operands, action->required_operand, action->max_operands) ?:
		       action->run(options);
}

static int run_policy(const struct options *options)
{
	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		if (!strcmp(options->operands[0], actions[i].name))
			return run_action(&actions[i], options);
	}
	return usage_error(&policy_command, "unknown action '%s'", options->operands[0]);
}

const struct command policy_command = {
	.name = "policy",
	.synopsis = "load|check [OPTION...] FILE|PROFILE...\n"
		    "       uncadapt policy show\n"
		    "       uncadapt policy drop NAME",
	.summary = "Say who may measure and tune what",
	.details =
		"load adds or replaces rule sets, all or none, and drop removes one; both need\n"
		"root. check changes nothing. show prints the policy as text that load takes.\n"
		"A FILE has rules or msr-safe's entries. The PROFILE monitor is read-only, with\n"
		"energy every 100ms; profile adds fast energy and the cores' events.\n"
		"tune adds the settings to monitor, and direct the programming of uncore boxes.",
	.example = "load --group hpc monitor",
	.letters = "",
	.required_operand = "load, check, show or drop",
	.max_operands = INT_MAX,
	.has_grant = true,
	.run = run_policy,
};
