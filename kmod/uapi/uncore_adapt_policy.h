/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The generic netlink family through which an administrator sets the policy.
 *
 * Rule sets travel as a flat run of attributes, whose order matters:
 *
 *	SET { GRANT { USER | GROUP | CPUS } { REGISTER_RULE | EVENT_RULE } }
 *
 * A refusal carries its reason, and the offending attribute's offset, in the
 * extended acknowledgement.
 */
#ifndef _UAPI_UNCORE_ADAPT_POLICY_H
#define _UAPI_UNCORE_ADAPT_POLICY_H

#include "uncore_adapt.h"

#define UAD_GENL_NAME	 "uncore_adapt"
#define UAD_GENL_VERSION 1

#define UAD_SET_NAME_SIZE  64 /* of letters, digits and "._-@+:", with its NUL */
#define UAD_MAX_SETS	   2048
#define UAD_MAX_LOAD_RULES 4096 /* in one message */
#define UAD_MAX_RULES	   131072 /* in force */
#define UAD_MAX_GRANT_IDS  256
#define UAD_MAX_CPUS_SIZE  1024
#define UAD_MAX_FLOOR_NS   10000000000ULL

/* Energy is never read faster than this by a grant that has only some of the CPUs it covers. */
#define UAD_SHARED_ENERGY_FLOOR_NS 100000000ULL

/* LOAD and DROP need CAP_SYS_ADMIN in the initial user namespace. */
enum uad_command {
	UAD_CMD_UNSPEC,
	UAD_CMD_LOAD, /* adds or replaces every set in the message, or none */
	UAD_CMD_DROP, /* one UAD_ATTR_SET */
	UAD_CMD_GET, /* a dump of the sets, by name, as they were loaded */
};

enum uad_attribute {
	UAD_ATTR_UNSPEC,
	UAD_ATTR_SET, /* string: begins a rule set */
	UAD_ATTR_GRANT, /* u32, UAD_GRANT_*: begins whom and where the next rules are for */
	UAD_ATTR_USER, /* u32, as in the initial user namespace */
	UAD_ATTR_GROUP, /* u32, likewise */
	UAD_ATTR_CPUS, /* bytes: CPU n is bit n % 8 of byte n / 8. Without it, every CPU */
	UAD_ATTR_REGISTER_RULE, /* struct uad_register_rule */
	UAD_ATTR_EVENT_RULE, /* struct uad_event_rule */
	UAD_ATTR_COUNT,
};

#define UAD_GRANT_PRIVILEGED (1U << 0) /* also for callers with CAP_PERFMON */

/*
 * @floor_ns is the shortest time between two readings, or 0. Only a register
 * that UAD_IOC_REGISTERS names can have one, since only its scope is known.
 *
 * @lowest and @highest bound what may be written to the field @write_mask,
 * which is then one run of bits. They are 0 and ~0 for any value. A list of
 * values is a rule for each.
 */
struct uad_register_rule {
	__u64 address;
	__u64 read_mask;
	__u64 write_mask; /* a part of @read_mask */
	__u64 lowest;
	__u64 highest;
	__u64 floor_ns;
};

/*
 * A @pmu that ends in '*' is a prefix. With a @config_mask, only events whose
 * masked config[0] is @config, and whose other words are 0, are allowed.
 */
struct uad_event_rule {
	char pmu[UAD_NAME_SIZE];
	__u64 config;
	__u64 config_mask;
	__u64 floor_ns;
};

#endif
