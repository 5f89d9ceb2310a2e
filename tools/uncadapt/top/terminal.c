// SPDX-License-Identifier: BSD-3-Clause
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <term.h>
#include <unistd.h>

#include "../util.h"
#include "screen.h"
#include "terminal.h"

#define FIRST_WAIT_NS (250 * NS_PER_MS)
#define GO_ON	      (-1)

enum {
	WATCH_SIGNALS,
	WATCH_KEYS,
	WATCH_TIMER,
	WATCH_COUNT
};

/* A process that gives the terminal back if we cannot: after SIGKILL, or a crash. */
struct keeper {
	pid_t pid;
	int lifeline; /* a pipe that it reads until we are gone */
	bool *is_taken; /* shared with it */
};

int terminal_check(void)
{
	const char *name = getenv("TERM") ?: "";
	bool can_address;
	int found;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return fail(
			"top needs a terminal, as from 'ssh -t' or 'srun --pty'; for a file or a pipe, use 'uncadapt stat -I 1s'");
	if (setupterm(name, STDOUT_FILENO, &found) != OK)
		return fail("the terminal '%s' is unknown here; try TERM=xterm", name);
	can_address = cursor_address;
	del_curterm(cur_term);
	return can_address ? 0 :
			     fail("the terminal '%s' cannot move its cursor; try TERM=xterm", name);
}

[[noreturn]] static void keep(int lifeline, const bool *is_taken)
{
	struct termios ours = {}, now = {};
	sigset_t all;
	char nothing;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	/* Out of reach of what kills the job, and with no hold on the counters. */
	setpgid(0, 0);
	tcgetattr(STDOUT_FILENO, &ours);
	dup2(lifeline, STDIN_FILENO);
	closefrom(STDERR_FILENO + 1);

	if (!read(STDIN_FILENO, &nothing, 1) && *is_taken) {
		/* A shell that was quicker has set modes of its own, which must stay. */
		if (!tcgetattr(STDOUT_FILENO, &now) &&
		    (now.c_lflag != ours.c_lflag || now.c_oflag != ours.c_oflag))
			def_shell_mode();
		endwin();
	}
	_exit(0);
}

static bool start_keeper(struct keeper *keeper)
{
	bool *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int ends[2];

	if (shared == MAP_FAILED || pipe2(ends, O_CLOEXEC))
		return false;
	*shared = true;
	*keeper = (struct keeper){ fork(), ends[1], shared };
	if (!keeper->pid)
		keep(ends[0], shared);
	close(ends[0]);
	return keeper->pid > 0;
}

static void end_keeper(const struct keeper *keeper)
{
	*keeper->is_taken = false;
	close(keeper->lifeline);
	waitpid(keeper->pid, NULL, 0);
	munmap(keeper->is_taken, sizeof(*keeper->is_taken));
}

/* Every signal that would end us, unless it is ignored, and those of the terminal. */
static int watch_signals(void)
{
	static const int left_alone[] = { SIGCHLD, SIGCONT, SIGURG, SIGTTIN, SIGTTOU };
	struct sigaction action;
	sigset_t set;

	sigfillset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(left_alone); i++)
		sigdelset(&set, left_alone[i]);
	for (int number = 1; number < NSIG; number++) {
		if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN)
			sigdelset(&set, number);
	}
	sigprocmask(SIG_BLOCK, &set, NULL);
	return signalfd(-1, &set, SFD_CLOEXEC);
}

static void follow_size(void)
{
	struct winsize window;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) && window.ws_row && window.ws_col)
		resizeterm(window.ws_row, window.ws_col);
	clearok(curscr, true);
}

/* These return GO_ON, or the exit status. */
static int take_signal(int signals, const struct keeper *keeper)
{
	struct signalfd_siginfo received;

	if (read(signals, &received, sizeof(received)) != sizeof(received))
		return GO_ON;
	switch (received.ssi_signo) {
	case SIGTSTP:
		endwin();
		*keeper->is_taken = false;
		raise(SIGSTOP);
		return GO_ON;
	case SIGWINCH:
		if (!isendwin())
			follow_size();
		return GO_ON;
	case SIGINT:
	case SIGTERM:
	case SIGHUP:
		return 0;
	default:
		return EXIT_SIGNAL_BASE + (int)received.ssi_signo;
	}
}

static int take_keys(struct screen *screen)
{
	for (int key; (key = getch()) != ERR;) {
		if (key == 'q' || key == 'Q')
			return 0;
		if (key == CTRL('L'))
			follow_size();
		screen_scroll(screen, key);
	}
	return GO_ON;
}

/* From now and not on a grid, so that no two readings are closer than a floor allows. */
static void set_timer(int timer, uint64_t ns)
{
	const struct itimerspec once = { .it_value = { ns / NS_PER_S, ns % NS_PER_S } };

	timerfd_settime(timer, 0, &once, NULL);
}

static int follow(struct screen *screen, struct pollfd *watched, const struct keeper *keeper,
		  bool (*measure)(void *context), void *context)
{
	int status = GO_ON;

	set_timer(watched[WATCH_TIMER].fd, MIN(screen->view->period_ns, FIRST_WAIT_NS));
	while (status == GO_ON) {
		/* Signals come first: "kill" continues a stopped job only to end it. */
		if (poll(&watched[WATCH_SIGNALS], 1, 0) > 0) {
			status = take_signal(watched[WATCH_SIGNALS].fd, keeper);
			continue;
		}
		if (isendwin()) {
			/* In the background, this stops us until the terminal is ours. */
			reset_prog_mode();
			*keeper->is_taken = true;
			follow_size();
		}
		screen_draw(screen);
		if (poll(watched, WATCH_COUNT, -1) < 0 && errno != EINTR)
			return EXIT_FAILURE;
		if (watched[WATCH_KEYS].revents & ~POLLIN)
			return 0;
		if (watched[WATCH_TIMER].revents) {
			if (!measure(context))
				return EXIT_FAILURE;
			set_timer(watched[WATCH_TIMER].fd, screen->view->period_ns);
		}
		status = take_keys(screen);
	}
	return status;
}

static SCREEN *take_terminal(void)
{
	SCREEN *terminal;

	setlocale(LC_CTYPE, "");
	/* LINES and COLUMNS may be left over from another size. */
	use_env(false);
	use_tioctl(true);
	terminal = newterm(NULL, stdout, stdin);
	if (terminal) {
		cbreak();
		noecho();
		nodelay(stdscr, true);
		keypad(stdscr, true);
		set_escdelay(100);
		curs_set(0);
		def_prog_mode();
		refresh();
	}
	return terminal;
}

int terminal_show(const struct view *view, bool (*measure)(void *context), void *context)
{
	struct pollfd watched[WATCH_COUNT] = {
		[WATCH_SIGNALS] = { watch_signals(), POLLIN },
		[WATCH_KEYS] = { STDIN_FILENO, POLLIN },
		[WATCH_TIMER] = { timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), POLLIN },
	};
	struct keeper keeper;
	struct screen screen;
	SCREEN *terminal;
	int status;

	if (watched[WATCH_SIGNALS].fd < 0 || watched[WATCH_TIMER].fd < 0)
		return fail("cannot watch signals and time: %m");
	terminal = take_terminal();
	if (!terminal)
		return fail("cannot set the terminal up");
	screen_init(&screen, view);
	if (!start_keeper(&keeper)) {
		const int errnum = errno;

		endwin();
		return fail("cannot start a process: %s", strerror(errnum));
	}

	status = follow(&screen, watched, &keeper, measure, context);
	if (!isendwin())
		endwin();
	end_keeper(&keeper);
	delscreen(terminal);
	close(watched[WATCH_SIGNALS].fd);
	close(watched[WATCH_TIMER].fd);
	return status;
}
