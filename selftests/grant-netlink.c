// SPDX-License-Identifier: BSD-3-Clause
/*
 * The module itself refuses banned registers, malformed messages and the wrong senders.
 * machines: haswell
 */
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <uncore_adapt_policy.h>

#include "grant.h"

static char buffer[8192], answer[8192];
static struct nlmsghdr *message;
static uint16_t family;

static void begin(uint16_t type, uint8_t command)
{
	message = mnl_nlmsg_put_header(buffer);
	message->nlmsg_type = type;
	message->nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK;
	((struct genlmsghdr *)mnl_nlmsg_put_extra_header(message, GENL_HDRLEN))->cmd = command;
}

/* The kernel's error, with its reason in @error; or 0, with the reply in @answer. */
static int exchange(void)
{
	struct mnl_socket *socket = mnl_socket_open(NETLINK_GENERIC);
	const struct nlmsghdr *reply = (const void *)answer;
	const struct nlattr *attribute;
	int on = 1;

	ktap_require(socket && !mnl_socket_setsockopt(socket, NETLINK_EXT_ACK, &on, sizeof(on)) &&
		     !mnl_socket_setsockopt(socket, NETLINK_CAP_ACK, &on, sizeof(on)) &&
		     mnl_socket_sendto(socket, message, message->nlmsg_len) > 0 &&
		     mnl_socket_recvfrom(socket, answer, sizeof(answer)) > 0);
	mnl_socket_close(socket);
	if (reply->nlmsg_type != NLMSG_ERROR)
		return 0;
	mnl_attr_for_each(attribute, reply, sizeof(struct nlmsgerr))
		if (mnl_attr_get_type(attribute) == NLMSGERR_ATTR_MSG)
			snprintf(error.message, sizeof(error.message), "%s",
				 mnl_attr_get_str(attribute));
	return *(const int *)mnl_nlmsg_get_payload(reply);
}

static void find_family(void)
{
	const struct nlattr *attribute;

	begin(GENL_ID_CTRL, CTRL_CMD_GETFAMILY);
	mnl_attr_put_strz(message, CTRL_ATTR_FAMILY_NAME, UAD_GENL_NAME);
	ktap_require(!exchange());
	mnl_attr_for_each(attribute, (const struct nlmsghdr *)answer, GENL_HDRLEN)
		if (mnl_attr_get_type(attribute) == CTRL_ATTR_FAMILY_ID)
			family = mnl_attr_get_u16(attribute);
}

static struct uad_register_rule rule;
static struct uad_event_rule event_rule;

/* Sends a load with an attribute for each letter. Small letters are the malformed ones. */
static int load(const char *letters)
{
	static const char zeros[UAD_MAX_CPUS_SIZE + 1];
	const struct {
		char letter;
		uint16_t type;
		size_t size;
		const void *data;
	} parts[] = {
		{ 'S', UAD_ATTR_SET, 5, "test" },
		{ 's', UAD_ATTR_SET, 4, "test" },
		{ 'n', UAD_ATTR_SET, 4, "a/b" },
		{ 'G', UAD_ATTR_GRANT, 4, zeros },
		{ 'g', UAD_ATTR_GRANT, 4, &(uint32_t){ 2 } },
		{ 'U', UAD_ATTR_USER, 4, &(uint32_t){ ALICE } },
		{ 'u', UAD_ATTR_USER, 4, &(uint32_t){ -1 } },
		{ 'C', UAD_ATTR_CPUS, 1, "\xff" },
		{ 'c', UAD_ATTR_CPUS, sizeof(zeros), zeros },
		{ 'R', UAD_ATTR_REGISTER_RULE, sizeof(rule), &rule },
		{ 'r', UAD_ATTR_REGISTER_RULE, sizeof(rule) - 8, &rule },
		{ 'E', UAD_ATTR_EVENT_RULE, sizeof(event_rule), &event_rule },
		{ 'z', UAD_ATTR_UNSPEC, 4, zeros },
		{ 'x', UAD_ATTR_COUNT, 4, zeros },
	};

	begin(family, UAD_CMD_LOAD);
	for (; *letters; letters++)
		for (size_t i = 0; i < COUNT(parts); i++)
			if (parts[i].letter == *letters)
				mnl_attr_put(message, parts[i].type, parts[i].size, parts[i].data);
	return exchange();
}

static int load_register(uint64_t address, uint64_t write_mask)
{
	rule = (struct uad_register_rule){ address, ~0ULL, write_mask, 0, ~0ULL };
	return load("SGUR");
}

/* The addresses are from Linux's msr-index.h, and not from the table under test. */
static void test_bans(void)
{
	static const struct {
		const char *reason;
		uint64_t write_mask;
		uint32_t addresses[16];
	} classes[] = {
		{ "control flow",
		  0,
		  { 0x174, 0x175, 0x176, 0x1d4, 0x6a4, 0xd90, 0xc0000080, 0xc0000081, LSTAR,
		    0xc0000083, 0xc0000100, 0xc0000101, 0xc0000102 } },
		{ "write to memory", 0, { 0x600, 0x3f1, 0x1d9, 0x560, 0x570, 0x572, 0x587 } },
		{ "addresses",
		  0,
		  { 0x1db, 0x680, 0x6c0, 0x1500, 0x1600, 0x402, 0x44e, 0xc0002012, 0xc0010300,
		    0xc0011031, 0xc0011034, 0xc0011019, 0xc0011027 } },
		{ "voltage", 1, { 0x150, 0xc0010064, 0xc001006b } },
		{ "mitigation", 1, { 0x48, 0x122, 0x123, 0xc0011029 } },
		{ "relies on it",
		  1,
		  { 0x79, 0x8b, 0xc0010020, 0x1b, 0x830, 0x200, 0x2ff, 0x277, TSC, 0x3b, 0x6e0,
		    0xe7, APERF } },
		{ "interrupt-enable", 1 << 20, { 0x186, 0xc0010200, 0xe01 } },
		{ "interrupt-enable", 1 << 3, { 0x38d } },
	};

	for (size_t i = 0; i < COUNT(classes); i++)
		for (const uint32_t *address = classes[i].addresses; *address; address++)
			ktap_ok(load_register(*address, classes[i].write_mask) == -EINVAL &&
					said(classes[i].reason),
				"%#x: %s", *address, classes[i].reason);
	ktap_equal(load_register(1ULL << 32 | LSTAR, 0), -EINVAL, "an alias above 32 bits");
	ktap_equal(load_register(0, 0), -EINVAL, "MSR 0");
}

static void test_malformed(void)
{
	static const char *const messages[] = {
		"",	"GUR",	"S",	"SUR",	"SGR",	 "SGU",	 "SGURU", "SGUCCR", "SGURS",
		"sGUR", "nGUR", "SgUR", "SGuR", "SGUcR", "SGUr", "SGURz", "SGURx",  "SGURSGUR",
	};
	struct uad_event_rule events[] = {
		{ "kprobe" },
		{ "*" },
		{ "" },
		{ "cpu*x" },
		{ "cpu", 1 },
		{ "power", .floor_ns = 1 },
		{ "cpu", .floor_ns = ~0ULL },
		{ "uncore_012345678901234567890123" },
	};

	/* No room is left for the name's end. */
	events[COUNT(events) - 1].pmu[UAD_NAME_SIZE - 1] = '4';
	rule = (struct uad_register_rule){ APERF, ~0ULL, .highest = ~0ULL };
	for (size_t i = 0; i < COUNT(messages); i++)
		ktap_ok(load(messages[i]) < 0, "the attributes '%s'", messages[i]);
	for (size_t i = 0; i < COUNT(events); i++) {
		event_rule = events[i];
		ktap_equal(load("SGURE"), -EINVAL, "a bad rule for '%.32s'", event_rule.pmu);
	}
	begin(family, UAD_CMD_DROP);
	ktap_equal(exchange(), -ENOENT, "a drop with no name");
}

static int drop_test(void)
{
	begin(family, UAD_CMD_DROP);
	mnl_attr_put_strz(message, UAD_ATTR_SET, "test");
	return exchange();
}

static bool may_not_change(void)
{
	return load_register(APERF, 0) == -EPERM && said("CAP_SYS_ADMIN") && drop_test() == -EPERM;
}

int main(void)
{
	const int fd = open_as(ALICE, "cpu0");
	pid_t child;

	find_family();
	ktap_equal(load_register(PKG_ENERGY, 0), 0, "root loads a rule");
	test_bans();
	test_malformed();

	become(ALICE);
	ktap_ok(may_not_change(), "a user who has a grant can neither load nor drop");
	become(ROOT);
	child = fork();
	if (!child)
		_exit(unshare(CLONE_NEWUSER) || !may_not_change());
	ktap_equal(reap(child), 0, "nor can root of a user namespace");

	ktap_ok(!read_register(fd, PKG_ENERGY, NULL) && read_register(fd, APERF, NULL) == -EACCES,
		"no refusal changed the policy");
	ktap_ok(!drop_test() && read_register(fd, PKG_ENERGY, NULL) == -EACCES, "root drops it");
	return ktap_done();
}
