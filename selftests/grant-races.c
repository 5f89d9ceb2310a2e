// SPDX-License-Identifier: BSD-3-Clause
/*
 * Loads and drops race a user's reads and new streams.
 * machines: haswell-parallel
 * timeout: 300
 */
#include "grant.h"
#include "raw-paths.h"

#define CYCLES 12
#define KEPT   "for user 2001\nread APERF\nread 0x611 every 1ms\n"

struct signals {
	volatile bool done;
	volatile unsigned int phase; /* odd while PKG_C3 is certainly not granted */
};

static struct signals *shared;

static bool kept_right_holds(int fd)
{
	return ktap_is_equal(by_pread(fd, PKG_ENERGY), 0) &&
	       ktap_is_equal(by_batch(fd, APERF), 0) &&
	       ktap_is_equal(by_pread(fd, PKG_C6), -EACCES);
}

/* Whichever comes first, the new stream or the drop, the stream must not outlive it. */
static bool lost_right_is_gone(int fd)
{
	const int own = open_device("cpu2");
	const bool started = !by_stream(own, PKG_C3) && !call(own, UAD_IOC_START, NULL);
	const unsigned int phase = shared->phase;
	const bool worked =
		!by_pread(fd, PKG_C3) || (started && !call(own, UAD_IOC_READ_NOW, NULL));

	close(own);
	return !(worked && phase % 2 && phase == shared->phase);
}

static pid_t race(int fd, bool (*step)(int fd))
{
	const pid_t child = fork();

	if (child)
		return child;
	become(ALICE);
	while (!shared->done) {
		if (!step(fd))
			_exit(1);
		sleep_ns(100 * US);
	}
	_exit(0);
}

int main(void)
{
	const int fd = open_as(ALICE, "cpu1");
	struct stream stream;
	pid_t keeper, loser;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	grant("kept", KEPT);
	stream = start_as(ALICE, "node0", msr(PKG_ENERGY), 10 * MS);
	keeper = race(fd, kept_right_holds);
	loser = race(fd, lost_right_is_gone);
	for (int i = 0; i < CYCLES; i++) {
		grant("brief", "for user 2001\nread 0x3f8");
		grant("kept", KEPT);
		drop("brief");
		shared->phase++;
		sleep_ns(20 * MS);
		shared->phase++;
	}
	shared->done = true;
	ktap_equal(reap(keeper), 0, "a set that is being replaced is never half there");
	ktap_equal(reap(loser), 0, "nothing works once its drop has returned");
	ktap_equal(stream.producer->state, UAD_STATE_RUNNING, "a stream outlives the reloads");
	return ktap_done();
}
