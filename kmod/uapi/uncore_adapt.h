/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The interface of /dev/uncadapt/{cpu<N>,node<N>,all}.
 *
 * No structure has implicit padding. Reserved fields and unknown flags must be
 * zero, or the call fails with EINVAL.
 */
#ifndef _UAPI_UNCORE_ADAPT_H
#define _UAPI_UNCORE_ADAPT_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define UAD_ABI_VERSION 1

#define UAD_NAME_SIZE	   32
#define UAD_MAX_CHANNELS   512
#define UAD_MAX_BATCH	   65536
#define UAD_MAX_CPU_READS  4096 /* that one call may ask of one CPU */
#define UAD_MAX_WRITES	   8192U /* in a batch */
#define UAD_MAX_RING_BYTES (256ULL << 20)
#define UAD_MAX_PERIOD_NS  86400000000000ULL /* one day */
#define UAD_NO_CPU	   0xffffffffU

/* Names a device in a request to "all". */
#define UAD_DEVICE_SELF		 0U
#define UAD_DEVICE_CPU(n)	 (2U * (n) + 1)
#define UAD_DEVICE_NODE(n)	 (2U * (n) + 2)
#define UAD_DEVICE_IS_CPU(id)	 ((id) & 1)
#define UAD_DEVICE_NUMBER_OF(id) (((id) - 1) / 2)

/* Uncore boxes that the module can reach by itself. Instances are numbered as perf's are. */
enum uad_box_type {
	UAD_BOX_NONE, /* an MSR */
	UAD_BOX_IMC,
	UAD_BOX_IMC_UCLK,
	UAD_BOX_EDC_ECLK,
	UAD_BOX_EDC_UCLK,
	UAD_BOX_CHA, /* or CBo */
	UAD_BOX_PCU,
	UAD_BOX_TYPES,
};

/* @offset is in the box's PCI configuration space, or is the MSR's address in instance 0. */
#define UAD_BOX_ADDRESS(type, instance, offset) \
	((__u64)(type) << 48 | (__u64)(instance) << 32 | (offset))
#define UAD_BOX_TYPE_OF(address)     ((__u64)(address) >> 48)
#define UAD_BOX_INSTANCE_OF(address) ((__u64)(address) >> 32 & 0xffff)
#define UAD_BOX_EVERY		     0xffff /* the instance in a list of registers, or in a rule */

#define UAD_MACHINE_VIRTUAL (1U << 0) /* runs under a hypervisor */
#define UAD_MACHINE_GRANTED (1U << 1) /* the policy gives the opener something */

struct uad_machine {
	__u32 abi_version;
	__u32 flags;
	char vendor[16];
	__u32 family;
	__u32 model;
	__u32 stepping;
	__u32 tsc_khz;
	__u32 min_period_ns;
	__u32 max_load_percent;
	__u64 reserved[4];
};

/* Fills @items with up to @capacity entries, and sets @count to how many there are. */
struct uad_list {
	__u64 items;
	__u32 capacity;
	__u32 count;
};

#define UAD_CPU_GRANTED (1U << 0) /* the policy gives the opener something on it */

/* One online CPU. */
struct uad_cpu {
	__u32 cpu;
	__u32 core; /* the lowest online CPU of its core */
	__u32 node;
	__u32 package; /* physical id */
	__u32 flags;
	__u32 reserved;
};

enum uad_scope {
	UAD_SCOPE_THREAD,
	UAD_SCOPE_CORE,
	UAD_SCOPE_NODE, /* a node device reaches only these, and the clock */
};

#define UAD_REGISTER_COUNTER  (1U << 0) /* counts up, and wraps at its width */
#define UAD_REGISTER_ENERGY   (1U << 1) /* moves in steps, about once a millisecond */
#define UAD_REGISTER_READABLE (1U << 2) /* by the opener, at least in part */
#define UAD_REGISTER_CLOCK    (1U << 3) /* the same on every CPU of a node */
/* Each CPU is written by itself, but may share it or act on the rest: so it takes the whole node. */
#define UAD_REGISTER_WIDE (1U << 4)
/* The opener's rules let some of it be written, on a CPU where they let it be read. */
#define UAD_REGISTER_WRITABLE (1U << 5)

/*
 * One register of this CPU model, or with no name one that only the opener's rules know.
 * A box's register is listed once, as IMC_CTL0 with the instance UAD_BOX_EVERY.
 */
struct uad_register {
	__u64 address;
	__u32 flags;
	__u16 scope;
	__u16 width;
	char name[UAD_NAME_SIZE];
};

/* Linux's driver is absent, so the module programs the box, for a caller who may write it. */
#define UAD_PMU_DIRECT (1U << 0)

/* One PMU whose events a channel can count. */
struct uad_pmu {
	char name[UAD_NAME_SIZE];
	__u32 scope;
	__u32 flags;
};

enum uad_operation {
	UAD_OP_READ,
	UAD_OP_WRITE, /* as pwrite(): until UAD_IOC_RESET, the end of the grant, or unloading */
	UAD_OP_LEASE, /* until this process closes any descriptor of the file, or the grant ends */
};

/*
 * @error is 0 or a negative errno, the same as pread() would give:
 * EACCES  the policy does not allow it
 * EPERM   kernel lockdown does not
 * EIO     the register faults
 * ENXIO   the device is offline or does not exist
 * EXDEV   the register belongs to a CPU, and the device is a node
 * ENODEV  the node has no such box, or the box no such register
 *
 * A batch makes all its writes or none, in order, and then its reads. They are all
 * UAD_OP_WRITE or all UAD_OP_LEASE. For a write, also:
 * EACCES      it would change a bit that no rule lets be written
 * ERANGE      the rules do not allow this value
 * EDOM        the grant has only a part of the register's core or package
 * EBADF       the descriptor is not open for writing
 * EINVAL      @value has bits outside @mask
 * EBUSY       someone else has a lease on those bits, or has written that box: @value tells who
 * EADDRINUSE  Linux's driver has the box, or someone else counts on it
 * EROFS       the register kept its old value
 * ENOSPC      hundreds of users' writes to this register are in force
 * ECANCELED   another write of the batch failed
 */
struct uad_access {
	__u64 address;
	__u64 value;
	__u64 mask; /* the bits to read or write, or 0 for all */
	__u32 device; /* UAD_DEVICE_SELF, except on "all" */
	__u16 operation;
	__s16 error;
};

/* After EBUSY. The process is 0 if it is in another PID namespace. */
#define UAD_HOLDER_PID(value) ((__s32)((value) & 0xffffffff))
#define UAD_HOLDER_UID(value) ((__u32)((value) >> 32))

struct uad_batch {
	__u64 accesses;
	__u32 count;
	__u32 failed; /* out: how many have an error */
};

enum uad_source {
	UAD_SOURCE_REGISTER,
	UAD_SOURCE_EVENT,
	UAD_SOURCE_SOFTWARE, /* all of a stream's channels, or none: see uncore_adapt_software.h */
};

#define UAD_CHANNEL_GAUGE     (1U << 0) /* register: record the field, not its growth */
#define UAD_CHANNEL_NO_USER   (1U << 1) /* event: do not count in user mode */
#define UAD_CHANNEL_NO_KERNEL (1U << 2) /* event: do not count in kernel mode */
#define UAD_CHANNEL_ROTATE (1U << 3) /* event: take turns on the counters, and estimate the rest */

/*
 * One column of a record. Fields of the other sources are zero.
 *
 * @error is as in struct uad_access, or for an event:
 * ENOENT  no such PMU, or its driver has no such event or box on this device
 * EBUSY   the PMU has no free counter
 * EXDEV   the event lives on @cpu, where this stream cannot run
 * EIO     the box reads as all ones
 *
 * With UAD_PMU_DIRECT, the caller needs the event's rule and rules to write the box. Also:
 * EROFS       the event's rule is there, but not those to write
 * EADDRINUSE  someone else counts on the box, or has written it
 * EBADF       the descriptor is not open for writing
 *
 * If the policy sets a floor on the time between readings, also:
 * ERANGE  the period is shorter than @floor_ns
 * EDOM    the channel needs a stream to itself, whose records have the time of
 *         its reading: that may be one that another reader took just before
 */
struct uad_channel {
	__u16 source;
	__u16 flags;
	__u8 shift; /* register: the field's lowest bit */
	__u8 width; /* register: the field's bits, or 0 for the rest of the register */
	__s16 error; /* out */
	__u32 cpu; /* out: where it is read, or UAD_NO_CPU */
	__u32 reserved;
	__u64 floor_ns; /* out */
	__u64 address;
	__u64 config[3]; /* as in struct perf_event_attr */
	char pmu[UAD_NAME_SIZE];
};

/* No ticks and no ring: @period_ns, @ring_records and @watermark are zero. */
#define UAD_STREAM_ON_DEMAND (1U << 0)

/*
 * Fails with the first channel's error, after giving each channel its own; or
 * with ERANGE (period), E2BIG (channels), EFBIG (ring), EALREADY, or EAGAIN
 * while a box is being removed. Past a user's limits it fails with EUSERS
 * (streams), ENOSPC (channels), EDQUOT (ring and rows) or ETIME (ticks a second).
 */
struct uad_stream_config {
	__u64 channels;
	__u32 channel_count;
	__u32 flags;
	__u64 period_ns;
	__u32 ring_records; /* a power of two, at least 4 */
	__u32 watermark; /* unread records that make poll() ready: 1 to ring_records - 1 */
	/* For software channels, else zero: pages of the caller's, at @rows + n * @row_stride. */
	__u64 rows;
	__u32 row_stride;
	__u32 row_count;
	__u64 reserved[2];
	/* out; offsets are from the start of the mapping at UAD_MMAP_PRODUCER */
	__u32 record_size;
	__u32 latest_offset;
	__u32 ring_offset;
	__u32 mapping_size;
};

/* Offsets for mmap(), which must be MAP_SHARED and of the whole area. */
#define UAD_MMAP_CONSUMER 0x0000 /* one page, writable: struct uad_consumer */
#define UAD_MMAP_PRODUCER 0x1000 /* read-only: struct uad_producer, latest record, ring */

enum uad_state {
	UAD_STATE_CONFIGURED,
	UAD_STATE_RUNNING,
	UAD_STATE_PAUSED, /* its CPU or a box went away; it resumes by itself */
	UAD_STATE_STOPPED, /* for good; poll() gives EPOLLHUP */
};

/*
 * Tick n is due at n * period_ns on the host's CLOCK_MONOTONIC. Every tick after
 * the start record's and before @next_tick was delivered, lost or missed.
 */
struct uad_producer {
	__u64 head; /* records written; record i is in slot i % ring_records */
	__u64 next_tick; /* stored after @head */
	__u64 lost; /* sampled, but the ring was full */
	__u64 missed; /* not sampled: late, paused or throttled */
	__u64 throttled; /* the part of @missed that was skipped to spare the CPU */
	__u32 state;
	__u32 cpu;
	__u32 latest_sequence; /* odd while the latest record changes */
	__u32 revoked; /* stopped because the policy took a right away; stored before @state */
};

struct uad_consumer {
	__u64 tail; /* records read */
};

/* A record with any of these flags was not taken by a tick. */
#define UAD_RECORD_START   (1U << 0)
#define UAD_RECORD_STOP	   (1U << 1)
#define UAD_RECORD_PAUSE   (1U << 2)
#define UAD_RECORD_RESUME  (1U << 3)
#define UAD_RECORD_REFRESH (1U << 4) /* read-now or guard tick: never in the ring */
#define UAD_RECORD_REVOKED (1U << 5) /* with UAD_RECORD_STOP */

#define UAD_VALID_WORDS(channels) (((channels) + 63) / 64)

/*
 * @data is a bitmap of UAD_VALID_WORDS() words with a bit set for each channel
 * that could be read, then a value for each channel. A counter's value is its
 * total since the start. Two totals may be subtracted if both are valid and
 * both records have the same @gaps for the channel's source.
 */
struct uad_record {
	__u64 tick;
	__u64 time_ns; /* CLOCK_MONOTONIC, in the time namespace of who configured the stream */
	__u32 flags;
	__u16 gaps[2];
	__u64 data[];
};

struct uad_stream_list {
	__u64 fds; /* __s32 each */
	__u32 count;
	__u32 reserved;
};

/* A process whose streams hold counters of a PMU. */
struct uad_holder {
	__s32 pid; /* 0 if it has exited, or is in another PID namespace */
	__u32 channels;
};

#define UAD_MAX_HOLDERS 32

struct uad_holders {
	char pmu[UAD_NAME_SIZE];
	__u32 device;
	__u32 count; /* out */
	struct uad_holder holders[UAD_MAX_HOLDERS]; /* out: the first to have come */
};

#define UAD_IOC_MAGIC 0xbe

/* On any device. */
#define UAD_IOC_MACHINE	  _IOR(UAD_IOC_MAGIC, 0x00, struct uad_machine)
#define UAD_IOC_CPUS	  _IOWR(UAD_IOC_MAGIC, 0x01, struct uad_list)
#define UAD_IOC_REGISTERS _IOWR(UAD_IOC_MAGIC, 0x02, struct uad_list)
#define UAD_IOC_PMUS	  _IOWR(UAD_IOC_MAGIC, 0x03, struct uad_list)
#define UAD_IOC_BATCH	  _IOWR(UAD_IOC_MAGIC, 0x04, struct uad_batch)

/*
 * On a cpu or node device. Each open file holds one stream, which is configured
 * once, started once and stopped once. It also stops when the process that
 * started it closes any descriptor of that file. ENODATA: not configured.
 * READ_NOW refreshes the latest record. EPIPE: not started, or stopped.
 */
#define UAD_IOC_CONFIGURE _IOWR(UAD_IOC_MAGIC, 0x10, struct uad_stream_config)
#define UAD_IOC_START	  _IO(UAD_IOC_MAGIC, 0x11)
#define UAD_IOC_STOP	  _IO(UAD_IOC_MAGIC, 0x12)
#define UAD_IOC_READ_NOW  _IO(UAD_IOC_MAGIC, 0x13)

/* On "all": READ_NOW for each stream, in one round of IPIs. */
#define UAD_IOC_READ_STREAMS _IOW(UAD_IOC_MAGIC, 0x20, struct uad_stream_list)
/* On "all", for a caller who may use that PMU: who to ask about an EBUSY. */
#define UAD_IOC_HOLDERS _IOWR(UAD_IOC_MAGIC, 0x21, struct uad_holders)
/* On "all": undoes the opener's UAD_OP_WRITEs, or with CAP_SYS_ADMIN all. Returns how many. */
#define UAD_IOC_RESET _IO(UAD_IOC_MAGIC, 0x22)

#endif
