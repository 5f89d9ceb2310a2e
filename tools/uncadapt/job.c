// SPDX-License-Identifier: BSD-3-Clause
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "job.h"
#include "util.h"

struct job {
	const char *name;
	pid_t pid; /* 0 once it is reaped */
	int gate; /* a variable sent starts the job; back comes exec's errno, or end of file */
};

static int cannot_run(const char *name, int errnum)
{
	if (errnum == ENOENT) {
		say("cannot run '%s': not found; check its name, its #! line and PATH", name);
		return EXIT_NOT_FOUND;
	}
	say("cannot run '%s': %s; name a program that you may execute", name, strerror(errnum));
	return EXIT_CANNOT_RUN;
}

static int check_program(const char *path)
{
	struct stat file;

	if (stat(path, &file) || eaccess(path, X_OK))
		return errno;
	return S_ISDIR(file.st_mode) ? EISDIR : 0;
}

/* Searches as execvp() will, so that a mistyped command costs nobody an older recording. */
static int find_program(const char *name)
{
	const char *directory = getenv("PATH");
	int errnum = ENOENT;

	if (strchr(name, '/'))
		return check_program(name);
	if (!directory)
		directory = "/bin:/usr/bin";
	do {
		const char *end = strchrnul(directory, ':');
		const int length = (int)(end - directory);
		char *path = xasprintf("%.*s%s%s", length, directory, length ? "/" : "", name);
		bool exists = !access(path, F_OK);

		if (exists)
			errnum = check_program(path);
		free(path);
		directory = end;
	} while (errnum && *directory++);
	return errnum;
}

[[noreturn]] static void wait_and_exec(int gate, char **argv, bool keep_off_stdout)
{
	static char variable[256];
	int errnum;

	if (read(gate, variable, sizeof(variable) - 1) <= 0 || (*variable && putenv(variable)))
		_exit(EXIT_FAILURE);
	if (!keep_off_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
		execvp(argv[0], argv);
	errnum = errno;
	send(gate, &errnum, sizeof(errnum), MSG_NOSIGNAL);
	_exit(EXIT_CANNOT_RUN);
}

int job_prepare(struct job **job, char **argv, bool keep_off_stdout)
{
	int errnum = find_program(argv[0]);
	int gate[2];
	pid_t pid;

	if (errnum)
		return cannot_run(argv[0], errnum);
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, gate))
		return fail("cannot create a socket to start '%s': %m", argv[0]);
	pid = fork();
	if (pid < 0)
		return fail("cannot create a process for '%s': %m", argv[0]);
	if (!pid) {
		close(gate[0]);
		wait_and_exec(gate[1], argv, keep_off_stdout);
	}
	close(gate[1]);
	/* If our parent left it ignored, the kernel would discard the job's status. */
	signal(SIGCHLD, SIG_DFL);

	*job = xcalloc(1, sizeof(**job));
	**job = (struct job){ .name = argv[0], .pid = pid, .gate = gate[0] };
	return 0;
}

int job_start(struct job *job, const char *variable)
{
	int errnum;

	if (send(job->gate, variable, strlen(variable) + 1, MSG_NOSIGNAL) < 0)
		return fail("'%s' was killed before it could start", job->name);
	if (read(job->gate, &errnum, sizeof(errnum)) == sizeof(errnum))
		return cannot_run(job->name, errnum);
	return 0;
}

void job_forward(const struct job *job, const struct signalfd_siginfo *received)
{
	bool from_keyboard = received->ssi_code == SI_KERNEL && received->ssi_signo != SIGHUP;

	/* The terminal signals the whole group, and many programs quit at a second Ctrl-C. */
	if (from_keyboard && getpgid(job->pid) == getpgrp())
		return;
	kill(job->pid, (int)received->ssi_signo);
}

bool job_has_ended(struct job *job, int *status)
{
	int how;

	if (waitpid(job->pid, &how, WNOHANG) != job->pid)
		return false;
	job->pid = 0;
	*status = WIFEXITED(how) ? WEXITSTATUS(how) : EXIT_SIGNAL_BASE + WTERMSIG(how);
	return true;
}

int job_run(struct job *job)
{
	/* Batch systems warn a job with the last three. Any of them would end us, and not the job. */
	static const int watched[] = { SIGCHLD, SIGHUP,	 SIGINT,  SIGQUIT,
				       SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU };
	sigset_t set;
	int status;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(watched); i++)
		sigaddset(&set, watched[i]);
	sigprocmask(SIG_BLOCK, &set, NULL);
	status = job_start(job, "");
	while (!status && !job_has_ended(job, &status)) {
		siginfo_t received;

		if (sigwaitinfo(&set, &received) > 0 && received.si_signo != SIGCHLD)
			job_forward(job,
				    &(struct signalfd_siginfo){ .ssi_signo = received.si_signo,
								.ssi_code = received.si_code });
	}
	return status;
}

void job_free(struct job *job)
{
	if (!job)
		return;
	close(job->gate);
	if (job->pid)
		waitpid(job->pid, NULL, 0);
	free(job);
}
