// SPDX-License-Identifier: BSD-3-Clause
/*
 * What one user's streams may take is limited, and comes back when they close.
 * machines: haswell
 */
#include "grant.h"

static void set_parameter(const char *name, const char *value)
{
	char path[128];

	snprintf(path, sizeof(path), "/sys/module/uncore_adapt/parameters/%s", name);
	ktap_require(!write_file(path, value));
}

static int try_as(uid_t user, const char *device, struct uad_stream_config config)
{
	int err;

	become(user);
	err = try_config(device, config);
	become(ROOT);
	return err;
}

/* Each limit is set so that one stream, with a ring of all but 1 MiB, reaches it. */
static void test_limit(const char *parameter, const char *value, int refusal)
{
	const struct uad_stream_config config = plan(repeated(msr(APERF)), 11, 10 * MS, 8192);
	const struct uncadapt_options large = { sizeof(large), .buffer_ns = 100 * S };
	struct stream stream;

	set_parameter(parameter, value);
	become(ALICE);
	stream = stream_start("cpu0", config);
	ktap_ok(!uncadapt_open("aperf", "cpu1", 10 * MS, &large, &error) &&
			error.code == UNCADAPT_ERR_LIMIT && said(parameter),
		"the library names %s", parameter);
	ktap_equal(try_as(ALICE, "cpu1", config), refusal, "it holds over all devices");
	ktap_ok(!try_as(BOB, "cpu0", config) && !try_as(ROOT, "cpu0", config),
		"others are not affected");
	close(stream.fd);
	ktap_equal(try_as(ALICE, "cpu1", config), refusal == -ETIME ? 0 : refusal,
		   "a mapping keeps all but the ticks");
	stream.fd = -1;
	stream_close(&stream);
	ktap_equal(try_as(ALICE, "cpu1", config), 0, "and the rest comes back with it");
	set_parameter(parameter, "4000000");
}

static void test_user_namespace(void)
{
	struct stream stream = start_as(ALICE, "cpu0", msr(APERF), 0);
	const struct uad_stream_config config = plan(repeated(msr(APERF)), 1, 0, 0);
	pid_t child;

	set_parameter("user_streams", "1");
	child = fork();
	if (!child) {
		become(ALICE);
		_exit(unshare(CLONE_NEWUSER) ? 1 : -try_config("cpu1", config));
	}
	ktap_equal(reap(child), EUSERS, "a user namespace brings no new allowance");
	set_parameter("user_streams", "4096");
	stream_close(&stream);
}

static void test_shared_room(void)
{
	struct uad_stream_config wide = plan(repeated(msr(APERF)), UAD_MAX_CHANNELS, 0, 0);
	int err = 0;

	while (!err)
		err = call(open_as(ALICE, "cpu2"), UAD_IOC_CONFIGURE, &wide);
	ktap_ok(err == -E2BIG && !try_config("cpu2", wide), "users leave root room on a device");
}

static void test_free_running_events(void)
{
	struct uad_channel *channels = repeated(event("msr", 0));

	for (int i = 0; i < UAD_MAX_CHANNELS; i++)
		channels[i].config[2] = i;
	ktap_ok(!try_as(BOB, "cpu0", plan(channels, 256, 0, 0)) &&
			try_as(BOB, "cpu0", plan(channels, 257, 0, 0)) == -EBUSY,
		"events that need no counter are bounded too");
}

int main(void)
{
	grant("test", "for user 2001,2002\nread APERF\nevent msr");
	test_limit("user_streams", "1", -EUSERS);
	test_limit("user_ring_mib", "1", -EDQUOT);
	test_limit("user_ticks_per_second", "100", -ETIME);
	test_limit("user_channels", "11", -ENOSPC);
	test_user_namespace();
	test_shared_room();
	test_free_running_events();
	return ktap_done();
}
