// SPDX-License-Identifier: BSD-3-Clause
#include <cpuid.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "command.h"
#include "doctor.h"

#define LABEL_WIDTH 6
#define TEXT_WIDTH  80

void finding(struct doctor *doctor, enum verdict verdict, const char *format, ...)
{
	static const char *const labels[] = { "ok", "note", "FAIL" };
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = xvasprintf(format, arguments);
	va_end(arguments);
	output_printf(doctor->output, "%-*s", LABEL_WIDTH, labels[verdict]);
	output_wrapped(doctor->output, LABEL_WIDTH, MIN(output_width(doctor->output), TEXT_WIDTH),
		       make_printable(text));
	doctor->has_failed |= verdict == VERDICT_FAIL;
	free(text);
}

void remedy(struct doctor *doctor, const char *format, ...)
{
	va_list arguments;
	char *line;

	va_start(arguments, format);
	line = xvasprintf(format, arguments);
	va_end(arguments);
	output_printf(doctor->output, "%*s$ %s\n", LABEL_WIDTH, "", make_printable(line));
	free(line);
}

char *shell_word(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-./@_";
	char *word, *end;

	if (!text[strspn(text, plain)])
		return xasprintf("%s", text);
	word = xcalloc(2 * strlen(text) + 1, 1);
	for (end = word; *text; text++) {
		if (!strchr(plain, *text))
			*end++ = '\\';
		*end++ = *text;
	}
	return word;
}

char *first_match(const char *pattern)
{
	glob_t paths;
	char *first = glob(pattern, 0, NULL, &paths) ? NULL : xasprintf("%s", paths.gl_pathv[0]);

	globfree(&paths);
	return first;
}

bool any_match(const char *pattern)
{
	char *first = first_match(pattern);
	const bool found = first;

	free(first);
	return found;
}

bool file_has(const char *path, const char *text)
{
	FILE *file = fopen(path, "re");
	char start[256];
	size_t length;

	if (!file)
		return false;
	length = fread(start, 1, sizeof(start), file);
	fclose(file);
	return memmem(start, length, text, strlen(text));
}

bool is_debian_like(void)
{
	return !access("/etc/debian_version", F_OK);
}

bool is_virtual_machine(void)
{
	unsigned int features = 0, unused;

	__get_cpuid(1, &unused, &unused, &features, &unused);
	return features >> 31;
}

/* modinfo searches as modprobe does, and reads compressed files. A user's PATH may lack it. */
struct module_file module_file(const char *name)
{
	char *command = xasprintf("PATH=/usr/sbin:/sbin:$PATH modinfo %s 2>/dev/null", name);
	FILE *answer = popen(command, "re"); /* NOLINT(bugprone-command-processor) */
	struct module_file file = {};
	char line[sizeof(file.path)];

	free(command);
	if (!answer)
		return file;
	while (fgets(line, sizeof(line), answer)) {
		if (sscanf(line, "filename: %4095[^\n]", file.path) != 1 &&
		    sscanf(line, "vermagic: %127s", file.release) != 1)
			sscanf(line, "signer: %127[^\n]", file.signer);
	}
	pclose(answer);
	return file;
}

static int run_doctor(const struct options *)
{
	struct doctor doctor = { .output = output_standard(STDOUT_FILENO),
				 .sudo = geteuid() ? "sudo " : "" };

	uname(&doctor.system);
	if (examine_module(&doctor))
		examine_metrics(&doctor);
	return output_close(doctor.output) || doctor.has_failed ? EXIT_FAILURE : 0;
}

const struct command doctor_command = {
	.name = "doctor",
	.synopsis = "",
	.summary = "Say what works here, and how to fix what does not",
	.details = "Checks the module, this user's access, the chip, Linux's drivers and the\n"
		   "counters. It changes nothing, and exits with 1 if a line says FAIL.",
	.example = " # as the user who wants to measure",
	.letters = "",
	.run = run_doctor,
};
