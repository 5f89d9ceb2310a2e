// SPDX-License-Identifier: BSD-3-Clause
/*
 * A stream ends with the process that started it, whoever else holds its file.
 * machines: haswell
 */
#include <signal.h>
#include <sys/syscall.h>

#include "raw-stream.h"

static struct stream open_stream(void)
{
	return stream_open("node1", plan(repeated(msr(PKG_C3)), 1, MS, 64));
}

static bool hardware_is_read(void)
{
	const long double before = sim("msr all %#x reads", PKG_C3);

	sleep_ns(20 * MS);
	return sim("msr all %#x reads", PKG_C3) != before;
}

static bool has_ended(struct stream *stream)
{
	stream_drain(stream);
	return stream->producer->state == UAD_STATE_STOPPED && !hardware_is_read() &&
	       stream_adds_up(stream);
}

/* A child that holds all our files and mappings, and starts @fd's stream if there is one. */
static pid_t fork_holder(int fd)
{
	const pid_t child = fork();

	if (child)
		return child;
	call(fd, UAD_IOC_START, NULL);
	_exit(pause());
}

static void end(pid_t child)
{
	kill(child, SIGKILL);
	reap(child);
}

static int unload(void)
{
	return result_of(syscall(SYS_delete_module, "uncore_adapt", O_NONBLOCK));
}

int main(void)
{
	struct stream closed = open_stream(), killed;
	pid_t child;

	ktap_require(!call(closed.fd, UAD_IOC_START, NULL));
	end(fork_holder(-1));
	ktap_ok(hardware_is_read(), "a child's exit leaves its parent's stream running");
	child = fork_holder(-1);
	close(closed.fd);
	ktap_ok(has_ended(&closed), "close ends it, despite a mapping and a forked descriptor");
	end(child);
	ktap_equal(unload(), -EWOULDBLOCK, "a mapping keeps the module loaded");
	closed.fd = -1;
	stream_close(&closed);

	killed = open_stream();
	child = fork_holder(killed.fd);
	ktap_ok(stream_reaches(&killed, UAD_STATE_RUNNING) && hardware_is_read(),
		"a child starts a stream");
	end(child);
	ktap_ok(has_ended(&killed), "SIGKILL ends it, despite our mapping and descriptor");
	ktap_equal(stream_poll(&killed, 0), POLLHUP, "and we are told");
	ktap_equal(unload(), -EWOULDBLOCK, "a descriptor keeps the module loaded");
	stream_close(&killed);
	ktap_equal(unload(), 0, "then it unloads");
	return ktap_done();
}
