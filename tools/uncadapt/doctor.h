/* SPDX-License-Identifier: BSD-3-Clause */
/* What the parts of "uncadapt doctor" share: printing findings, and looking at the system. */
#ifndef TOOL_DOCTOR_H
#define TOOL_DOCTOR_H

#include <limits.h>
#include <sys/utsname.h>

#include "output.h"

enum verdict {
	VERDICT_OK,
	VERDICT_NOTE, /* a limit that may well be meant */
	VERDICT_FAIL,
};

struct doctor {
	struct output *output;
	struct utsname system;
	const char *sudo; /* what starts a command for root: "sudo ", or "" */
	bool has_failed;
};

/* What modinfo says of a module for the running kernel. The path is empty if there is none. */
struct module_file {
	char path[PATH_MAX];
	char release[128];
	char signer[128];
};

void finding(struct doctor *doctor, enum verdict verdict, const char *format, ...) __printf(3, 4);
/* A command that follows a finding. It is never wrapped, so that it can be pasted. */
void remedy(struct doctor *doctor, const char *format, ...) __printf(2, 3);
/* @text as one word of a command. The caller frees it. */
char *shell_word(const char *text);

/* The first path that matches, which the caller frees; or NULL. */
char *first_match(const char *pattern);
bool any_match(const char *pattern);
/* Whether the start of a small file has @text in it. */
bool file_has(const char *path, const char *text);
bool is_debian_like(void);
bool is_virtual_machine(void);
/* @name is one of ours, never the user's. */
struct module_file module_file(const char *name);

/* Returns whether the module is loaded, and its device files may be opened. */
bool examine_module(struct doctor *doctor);
/* For when a device file turns out to be closed. */
void explain_closed_files(struct doctor *doctor);
void examine_metrics(struct doctor *doctor);

#endif
