/* SPDX-License-Identifier: BSD-3-Clause */
/* The user's command: forked early, and held until all is ready for it. */
#ifndef TOOL_JOB_H
#define TOOL_JOB_H

#include <sys/signalfd.h>

struct job;

/*
 * Finds the program and forks. With @keep_off_stdout, the command's standard
 * output goes to standard error. Returns 0 or the exit status.
 */
int job_prepare(struct job **job, char **argv, bool keep_off_stdout);
/* Lets it run, with "NAME=VALUE" or "" added to its environment. Returns 0 or the exit status. */
int job_start(struct job *job, const char *variable);
/* Passes on a signal that we received. */
void job_forward(const struct job *job, const struct signalfd_siginfo *received);
/* Never blocks. Once the job has ended, returns true and gives its status as a shell would. */
bool job_has_ended(struct job *job, int *status);
/* Lets it run, passes signals on to it, and returns its exit status. */
int job_run(struct job *job);
/* Accepts NULL. A job that was not started never runs. */
void job_free(struct job *job);

#endif
