// SPDX-License-Identifier: BSD-3-Clause
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "path.h"
#include "util.h"

static const char *const job_variables[] = {
	"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", NULL,
};

/* MPI's come first: under mpirun, the batch system's number is that of the node's daemon. */
static const char *const rank_variables[] = {
	"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "FLUX_TASK_RANK", "SLURM_PROCID", NULL,
};

/* A value stays inside one component of the path, and cannot be "..". */
static void put_component(FILE *path, const char *value)
{
	for (const char *c = value; *c; c++)
		fputc(*c == '/' || (*c == '.' && c == value) ? '_' : *c, path);
}

static int put_variable(FILE *path, char letter, const char *what, const char *const *names)
{
	for (const char *const *name = names; *name; name++) {
		const char *value = getenv(*name);

		if (value && *value) {
			put_component(path, value);
			return 0;
		}
	}
	return fail(
		"-o has %%%c, but no %s is set (%s or the like); run inside a job, or leave it out",
		letter, what, names[0]);
}

static int put_expansion(FILE *path, char letter)
{
	struct utsname system;

	switch (letter) {
	case '%':
		fputc('%', path);
		return 0;
	case 'h':
		uname(&system);
		put_component(path, system.nodename);
		return 0;
	case 'j':
		return put_variable(path, letter, "job ID", job_variables);
	case 'r':
		return put_variable(path, letter, "rank", rank_variables);
	default:
		return fail(
			"-o cannot expand '%%%.1s'; use %%h (host), %%j (job), %%r (rank) or %%%%",
			&letter);
	}
}

char *path_expand(const char *pattern)
{
	char *text = NULL;
	size_t length;
	FILE *path = allocated(open_memstream(&text, &length));
	int status = 0;

	for (const char *c = pattern; !status && *c; c++) {
		if (*c == '%')
			status = put_expansion(path, *++c);
		else
			fputc(*c, path);
	}
	fclose(path);
	if (!status)
		return allocated(text);
	free(text);
	return NULL;
}

bool path_is_standard(const char *path)
{
	return path && !strcmp(path, "-");
}
