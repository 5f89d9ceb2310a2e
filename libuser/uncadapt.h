/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libuncadapt: energy, memory bandwidth, frequency and C-states, sampled by the
 * uncore_adapt kernel module.
 *
 * The library prints nothing, and leaves the caller's affinity and signals
 * alone. Its only global state is the software counters and regions, which any
 * thread may use. One thread at a time may use any other handle.
 *
 * A call that can fail returns NULL or a negative errno, and fills in its
 * struct uncadapt_error unless that is NULL.
 *
 * Structures that the library hands out by pointer live as long as their handle,
 * and may grow at the end.
 */
#ifndef UNCADAPT_H
#define UNCADAPT_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum uncadapt_code {
	UNCADAPT_OK,
	UNCADAPT_ERR_SYSTEM, /* a system call failed, or memory ran out */
	UNCADAPT_ERR_INVALID, /* a malformed argument, or a call out of order */
	UNCADAPT_ERR_NO_MODULE, /* the module is not loaded, or is another version */
	UNCADAPT_ERR_FILE_MODE, /* the device file may not be opened */
	UNCADAPT_ERR_POLICY, /* the module's policy does not allow it */
	UNCADAPT_ERR_UNKNOWN_NAME,
	UNCADAPT_ERR_NO_DEVICE,
	UNCADAPT_ERR_UNAVAILABLE, /* a known name that this machine cannot measure */
	UNCADAPT_ERR_BUSY, /* no free counter, or someone else has the lease */
	UNCADAPT_ERR_LIMIT, /* a period, count or size out of range */
	UNCADAPT_ERR_DAMAGED, /* not a recording, or a damaged one */
};

struct uncadapt_error {
	int32_t code; /* enum uncadapt_code */
	int32_t errnum;
	char message[1016]; /* one line, no newline: the cause and the remedy */
};

/* Returns the library's version, such as "0.1.0". */
const char *uncadapt_version(void);

/* Parses a period such as "50us", "10ms" or "1.5s". Zero and a missing unit are errors. */
int uncadapt_parse_period(const char *text, uint64_t *period_ns, struct uncadapt_error *error);

/*
 * Returns the length of the first name in a comma list. The commas in
 * cpu/event=0xc7,umask=1/ or [0,4] end none.
 */
size_t uncadapt_name_length(const char *list);

/*
 * Sessions
 *
 * @events is a comma list such as "power.package,mem.read", or NULL for the
 * useful ones that this machine has. @devices is a list such as "node0,cpu2-5",
 * or NULL for every node and the CPUs of the caller's cpuset, as far as the
 * caller's grant reaches.
 */
struct uncadapt_session;

struct uncadapt_options {
	size_t size; /* sizeof(struct uncadapt_options) */
	uint64_t buffer_ns; /* how long a pause in draining the rings outlast; 0: one second */
	uint64_t latency_ns; /* how long values may wait before a wake-up; 0: a quarter of it */
};

/* Opens a session that samples every @period_ns once started. @options may be NULL. */
struct uncadapt_session *uncadapt_open(const char *events, const char *devices, uint64_t period_ns,
				       const struct uncadapt_options *options,
				       struct uncadapt_error *error);
/* Starts a session's sampling. Each session can be started once. */
int uncadapt_start(struct uncadapt_session *session, struct uncadapt_error *error);
/* Takes a last sample, and stops sampling. What is left can still be drained. */
int uncadapt_stop(struct uncadapt_session *session, struct uncadapt_error *error);
/*
 * Ends a session and frees it. Accepts NULL. In a forked child it leaves the parent's
 * sampling running.
 */
void uncadapt_close(struct uncadapt_session *session);

struct uncadapt_info {
	const char *host;
	const char *chip;
	uint64_t period_ns;
	uint64_t start_ns; /* CLOCK_MONOTONIC; 0 before the start */
	uint64_t end_ns; /* of the newest sample drained or saved */
	int64_t realtime_offset_ns; /* add to a stamp for CLOCK_REALTIME, as of the start */
	/* Ticks of all streams so far. Losing one costs resolution, never counts. */
	uint64_t delivered;
	uint64_t lost; /* the ring was full */
	uint64_t missed; /* the timer was late, paused or throttled */
	uint64_t throttled; /* the part of @missed that the kernel skipped to spare a CPU */
	uint32_t event_count;
	uint32_t series_count;
	uint32_t finished; /* stopped, and nothing is left to drain */
	uint32_t truncated; /* a recording that ends before its run did; set with @finished */
	/* See uncadapt_follow(). */
	const char *variable; /* NAME=VALUE */
	uint32_t software_count;
	uint64_t skipped_ns; /* from the start to the first sample that uncadapt_resample() kept */
};

/* Returns a session's host, times and counts of ticks. */
const struct uncadapt_info *uncadapt_info(const struct uncadapt_session *session);

/*
 * Returns one of the things that the user should be told. It may be a memory channel left
 * out or a package that went offline. More may appear as the session runs. NULL past the
 * last one.
 */
const char *uncadapt_notice(const struct uncadapt_session *session, uint32_t index);

enum uncadapt_kind {
	UNCADAPT_AMOUNT, /* adds up over time and devices: J, count */
	UNCADAPT_RATE, /* an amount for each second: W, B/s */
	UNCADAPT_RATIO, /* of amounts: Hz, % */
	UNCADAPT_LEVEL, /* a reading at the end of the interval: degC */
};

struct uncadapt_event {
	const char *name; /* as the user spelt it */
	const char *unit;
	uint32_t kind; /* enum uncadapt_kind */
	uint32_t is_integer; /* values are raw, and exact in uncadapt_value.integer */
	uint32_t first_series; /* an event's series are consecutive */
	uint32_t series_count;
	uint32_t is_estimate; /* its counters take turns, and the time between is scaled up */
	/* Of an amount, or of a rate times its seconds: "J" for W. NULL if it does not add up. */
	const char *total_unit;
	const char *region; /* the name of the region that it is about, or NULL */
};

/* One event on one device. */
struct uncadapt_series {
	const char *device; /* "node0", "cpu3" */
	uint32_t event;
	uint32_t is_node;
	uint32_t number; /* of the node or CPU */
	uint32_t node;
	uint32_t is_duplicate; /* an earlier series of the event reads the same core's counters */
};

/* Returns one of a session's events. NULL past the last one. */
const struct uncadapt_event *uncadapt_event(const struct uncadapt_session *session, uint32_t index);
/* Returns one of a session's series, each an event on a device. NULL past the last one. */
const struct uncadapt_series *uncadapt_series(const struct uncadapt_session *session,
					      uint32_t index);

enum uncadapt_value_flag {
	UNCADAPT_VALID = 1, /* without it, @value is NaN */
	UNCADAPT_PARTIAL = 2, /* in a total: some of the time or devices could not be read */
	UNCADAPT_SHORT = 4, /* in a region's total: on average it is shorter than the period */
};

struct uncadapt_value {
	uint64_t time_ns; /* the interval's end, on CLOCK_MONOTONIC */
	uint64_t interval_ns;
	uint64_t frame; /* counts up; the same for values that were sampled together */
	double value; /* in the event's unit */
	uint64_t integer;
	uint32_t series;
	uint32_t flags; /* enum uncadapt_value_flag */
};

/*
 * Decodes up to @capacity values, oldest frame first and by series within a frame. Never
 * blocks. Returns how many, or 0 if none is ready.
 */
int uncadapt_drain(struct uncadapt_session *session, struct uncadapt_value *values, int capacity,
		   struct uncadapt_error *error);

/*
 * Makes draining and saving keep one tick in @stride from now on. No counts are lost: each
 * value covers the time since the one before it. Software series keep all.
 */
void uncadapt_thin(struct uncadapt_session *session, uint64_t stride);

/*
 * Sleeps until it is time to drain again (1), or until @timeout_ms passes or a signal
 * arrives (0). A negative timeout is none. Drain until 0 before waiting.
 */
int uncadapt_wait(struct uncadapt_session *session, int timeout_ms, struct uncadapt_error *error);

/*
 * Returns a descriptor for the caller's own poll(). When it is readable, call
 * uncadapt_wait() with a timeout of 0. -EINVAL: the session takes no samples.
 */
int uncadapt_fd(const struct uncadapt_session *session);

/*
 * Drains a started session in a thread of the library's, with all signals
 * blocked. Until uncadapt_stop() has returned, which delivers the rest and joins
 * the thread, only @sink may look at the session.
 */
typedef void uncadapt_sink(void *context, const struct uncadapt_value *values, int count);
int uncadapt_drain_in_thread(struct uncadapt_session *session, uncadapt_sink *sink, void *context,
			     struct uncadapt_error *error);

/*
 * Gives everything drained so far of a series as one value. A level is its mean over time,
 * or its last reading if it is an integer. If part of the run is missing, the flags say
 * UNCADAPT_PARTIAL and @interval_ns is the time that was measured; an amount is then not
 * valid. -EINVAL: no such series.
 */
int uncadapt_series_total(const struct uncadapt_session *session, uint32_t series,
			  struct uncadapt_value *value);
/* Gives an event's total over all its devices. See uncadapt_series_total(). */
int uncadapt_event_total(const struct uncadapt_session *session, uint32_t event,
			 struct uncadapt_value *value);
/*
 * Gives an event over all its devices, for what was drained since its last lap. Call it
 * after the event's last value in a frame. Power is as in the newest values. A lap that
 * has no valid value yet goes on, unless counts were missed.
 */
int uncadapt_event_lap(struct uncadapt_session *session, uint32_t event,
		       struct uncadapt_value *value);

/*
 * Makes a session follow software counters and regions. One that is not started yet
 * follows those of every process that gets uncadapt_info.variable in its environment. A
 * replay gives those that were recorded, with @counters NULL. @counters is a comma list
 * such as "sw:steps,sw:OMPI_*", or NULL for all.
 *
 * As they turn up, software_count grows. Each is one more series from series_count on,
 * with an event of its own from event_count on, and a device such as "pid42". A region has
 * several in a row: calls, time, and its share of each event that adds up. Call
 * uncadapt_wait() whenever it has something, since it lets them in.
 */
int uncadapt_follow(struct uncadapt_session *session, const char *counters,
		    struct uncadapt_error *error);
/*
 * Opens a session with no events, for uncadapt_follow() alone. A period of 0 gives totals,
 * and needs no module.
 */
struct uncadapt_session *uncadapt_open_software(uint64_t period_ns,
						const struct uncadapt_options *options,
						struct uncadapt_error *error);

/*
 * Snapshots: the difference of two is exact across wraps, and needs no draining.
 * Threads may share a monitor if each has its own snapshots.
 */
struct uncadapt_snapshot;

/* Opens a session for snapshots alone. It is already started, and has no ticks to drain. */
struct uncadapt_session *uncadapt_open_monitor(const char *events, const char *devices,
					       struct uncadapt_error *error);
/* Makes an empty snapshot. @session must not be a replay, and must stay open while it is used. */
struct uncadapt_snapshot *uncadapt_snapshot_new(struct uncadapt_session *session,
						struct uncadapt_error *error);
/* Frees a snapshot. Accepts NULL. */
void uncadapt_snapshot_free(struct uncadapt_snapshot *snapshot);
/* Reads every counter now: one system call, and at most one round of IPIs. */
int uncadapt_snapshot_now(struct uncadapt_snapshot *snapshot, struct uncadapt_error *error);
/* Copies the newest sample, with no system call. */
void uncadapt_snapshot_latest(struct uncadapt_snapshot *snapshot);
/*
 * Gives a series' value over the time between two snapshots. -EINVAL: there is no such
 * series, or the snapshots are of two sessions.
 */
int uncadapt_series_between(const struct uncadapt_snapshot *before,
			    const struct uncadapt_snapshot *after, uint32_t series,
			    struct uncadapt_value *value);
/* Gives an event between two snapshots, over all its devices. See uncadapt_series_between(). */
int uncadapt_event_between(const struct uncadapt_snapshot *before,
			   const struct uncadapt_snapshot *after, uint32_t event,
			   struct uncadapt_value *value);
/*
 * Gives each series' integer between two snapshots, with no formulas. It is for tracers
 * that read at every function call. @integers needs room for series_count. @after must not
 * be the older one. Where it leaves UINT64_MAX, as for a formula or an invalid reading,
 * ask uncadapt_series_between().
 */
int uncadapt_integers_between(const struct uncadapt_snapshot *before,
			      const struct uncadapt_snapshot *after, uint64_t *integers);

/*
 * Recordings. The descriptor stays the caller's, and may be a pipe.
 */

/* Starts a recording on @fd, of a session that is not started yet. */
int uncadapt_record(struct uncadapt_session *session, int fd, struct uncadapt_error *error);
/*
 * Writes the samples that are ready to the recording. Takes the place of uncadapt_drain().
 * After uncadapt_stop(), one call ends the file.
 */
int uncadapt_save(struct uncadapt_session *session, struct uncadapt_error *error);
/* Opens a session whose values are drained from a recording. It needs no module. */
struct uncadapt_session *uncadapt_replay(int fd, struct uncadapt_error *error);
/*
 * Leaves a replay with only these events and devices; NULL is all. @events may
 * have shell patterns, and "sw:NAME" chooses among the software counters. Call
 * it right after uncadapt_replay(): events and series are numbered anew.
 */
int uncadapt_select(struct uncadapt_session *session, const char *events, const char *devices,
		    struct uncadapt_error *error);
/*
 * Leaves a replay, and its totals, with the time from the first sample at or
 * after @from_ns to the first at or after @to_ns. Both count from its start.
 * Values are joined up to the first sample of each @period_ns from @from_ns on,
 * or with 0 not at all. A ratio is formed from sums, and gets in @integer its
 * weight in a mean. A level is invalid for a time offline, like the rest. Call it
 * before the first value.
 */
int uncadapt_resample(struct uncadapt_session *session, int64_t from_ns, int64_t to_ns,
		      uint64_t period_ns, struct uncadapt_error *error);

/*
 * Tables: what the machine offers, and what its registers hold now.
 */
struct uncadapt_table;

struct uncadapt_entry {
	const char *name;
	const char *unit; /* "" for a register's raw bits */
	const char *device; /* in a list: "node" or "cpu"; in a reading: "node0", "cpu3" */
	const char *description;
	const char *problem; /* NULL, or why it cannot be read here */
	uint64_t address; /* of a register; else 0 */
	uint64_t integer; /* reading of a register */
	double value; /* reading of a level or a setting; else NaN */
	/* NULL but for a setting: in a list its valid values, in a reading its value as text. */
	const char *setting;
};

/*
 * Lists the events, registers and settings whose names match @pattern. That is a shell
 * pattern, or else a part of the name, in any letter case. NULL matches all.
 */
struct uncadapt_table *uncadapt_list(const char *pattern, struct uncadapt_error *error);

/*
 * Reads registers, settings and levels once. @names is a comma list such as
 * "0x611,PKG_ENERGY_STATUS,uncore.max,temp.package". The table has an entry for each name
 * and device. A name that is unknown or outside the policy fails the call; one that faults
 * on a device has a @problem there.
 */
struct uncadapt_table *uncadapt_read(const char *names, const char *devices,
				     struct uncadapt_error *error);
/* Returns an entry of a table. NULL past the last one. */
const struct uncadapt_entry *uncadapt_table_entry(const struct uncadapt_table *table,
						  uint32_t index);
/* Frees a table and its entries. Accepts NULL. */
void uncadapt_table_free(struct uncadapt_table *table);

/*
 * Writing. @settings is a comma list such as "uncore.max=2.0GHz,0x1a4=0xf", and
 * @devices is as for a session. All of them are written, or none.
 */
struct uncadapt_lease;

/*
 * Writes settings under a lease. It holds until uncadapt_release(), the end of this
 * process, an exec, or the end of the grant.
 */
struct uncadapt_lease *uncadapt_lease(const char *settings, const char *devices,
				      struct uncadapt_error *error);
/*
 * Checks that a lease still holds. Fails if a setting no longer has its leased value.
 * Registers given as such are not compared.
 */
int uncadapt_lease_check(struct uncadapt_lease *lease, struct uncadapt_error *error);
/*
 * Ends a lease, which undoes its writes. Accepts NULL. In a forked child it leaves the
 * parent's lease in force.
 */
void uncadapt_release(struct uncadapt_lease *lease);
/*
 * Writes settings that outlast the process. They hold until uncadapt_reset(), the end of
 * the grant, or the module's unloading.
 */
int uncadapt_write(const char *settings, const char *devices, struct uncadapt_error *error);
/* Undoes this user's uncadapt_write()s, or with CAP_SYS_ADMIN everyone's. Returns how many. */
int uncadapt_reset(struct uncadapt_error *error);

/*
 * The policy: who may measure what. Documentation/policy.md has the format.
 */
struct uncadapt_policy;

/*
 * Starts a collection of rule sets. Each argument may be NULL. With @name, all
 * files form that one set. @users and @groups are comma lists of names or ids,
 * who get the rules that no "for" line precedes. @cpus, such as "0-3,8", narrows
 * every rule.
 */
struct uncadapt_policy *uncadapt_policy_new(const char *name, const char *users, const char *groups,
					    const char *cpus, struct uncadapt_error *error);
/*
 * Adds the rules of a file, or of a profile such as "monitor". After a failure, nothing
 * can be loaded.
 */
int uncadapt_policy_add(struct uncadapt_policy *policy, const char *path,
			struct uncadapt_error *error);
/* Checks the rule sets. Changes nothing, and needs neither privilege nor the module. */
int uncadapt_policy_check(struct uncadapt_policy *policy, struct uncadapt_error *error);
/*
 * Loads the rule sets into the module. Adds or replaces all of the sets, or none. Needs
 * CAP_SYS_ADMIN on the host.
 */
int uncadapt_policy_load(struct uncadapt_policy *policy, struct uncadapt_error *error);
/* Returns a remark for the administrator, after a check or a load. NULL past the last one. */
const char *uncadapt_policy_remark(const struct uncadapt_policy *policy, uint32_t index);
/* Frees a collection of rule sets. Accepts NULL. What was loaded stays in force. */
void uncadapt_policy_free(struct uncadapt_policy *policy);

/* Removes a rule set. UNCADAPT_ERR_UNKNOWN_NAME: none of that name is loaded. */
int uncadapt_policy_drop(const char *name, struct uncadapt_error *error);
/*
 * Returns the policy in force, as the text of a file that can be loaded. The caller must
 * free() it.
 */
char *uncadapt_policy_show(struct uncadapt_error *error);

/*
 * Software counters: a program's own counts, for 'uncadapt stat' and 'record' to
 * put beside the hardware's. They need no module. A forked child keeps the
 * declarations, and counts from 0. Updates write only to the thread's own memory.
 * Its first one takes a lock to get some. With UNCADAPT_DISABLE defined, these
 * calls compile to nothing, and do not evaluate their arguments.
 */

enum uncadapt_counter_kind {
	UNCADAPT_SUM, /* a plain counter: the sum of every uncadapt_counter_add() */
	UNCADAPT_GAUGE, /* the newest uncadapt_counter_set(); or, never set, the sum of the adds */
	UNCADAPT_HIGH_WATER, /* the largest uncadapt_counter_raise() */
	UNCADAPT_TIMER, /* the sum of every uncadapt_timer_stop(), or of cycles that are added */
};

/*
 * Declares a software counter. Returns a handle, the same one for the same declaration, or
 * 0 after a failure. Updates of handle 0 do no harm. @name has up to 127 bytes and @unit
 * up to 15; NULL is "count". @kind is an enum uncadapt_counter_kind. A timer's unit is
 * always "s".
 */
uint32_t uncadapt_counter_declare(const char *name, const char *unit, uint32_t kind,
				  struct uncadapt_error *error);

/* Adds @amount to a counter or a gauge. */
void uncadapt_counter_add(uint32_t counter, int64_t amount);
/* Sets a gauge to @value. */
void uncadapt_counter_set(uint32_t gauge, int64_t value);
/* Raises a high-water mark to @value, unless it is higher already. */
void uncadapt_counter_raise(uint32_t high_water, uint64_t value);
/* Returns the time stamp counter, to pass to uncadapt_timer_stop(). */
uint64_t uncadapt_timer_start(void);
/* Adds the time since uncadapt_timer_start() returned @start to a timer. */
void uncadapt_timer_stop(uint32_t timer, uint64_t start);

/*
 * Marks a counter that the program cannot count here. From now on it reads as invalid,
 * never as 0.
 */
void uncadapt_counter_unavailable(uint32_t counter);

/*
 * Reads a counter over all threads of this process, past and present. A timer's value is
 * in nanoseconds. Takes no lock. -EOPNOTSUPP: unavailable. -EINVAL: no such counter.
 */
int uncadapt_counter_read(uint32_t counter, int64_t *value);

struct uncadapt_counter {
	const char *name;
	const char *unit;
	uint32_t handle;
	uint32_t kind; /* enum uncadapt_counter_kind */
};

/* Returns one of this process's counters, oldest first. NULL past the last one. */
const struct uncadapt_counter *uncadapt_counter(uint32_t index);

/*
 * Calls @watcher once for each counter. That is now for those that exist, and for a later
 * one in the thread that declares it. Calls never overlap, and may use counters.
 */
typedef void uncadapt_watcher(void *context, const struct uncadapt_counter *counter);
int uncadapt_counter_watch(uncadapt_watcher *watcher, void *context, struct uncadapt_error *error);
/* Ends an uncadapt_counter_watch(). Call it before @watcher's code is unloaded. */
void uncadapt_counter_unwatch(uncadapt_watcher *watcher, void *context);

/*
 * Named regions. They nest. Unless a recorder runs the program, both calls return
 * at once; with UNCADAPT_DISABLE defined, they compile to nothing.
 */

/* Begins a named region in this thread. */
void uncadapt_region_begin(const char *name);
/* Ends this thread's innermost region. */
void uncadapt_region_end(void);

/*
 * Nothing below is for direct use. Without UNCADAPT_DISABLE, updates are inline;
 * (uncadapt_counter_add)(...) calls the function.
 */
#ifdef UNCADAPT_DISABLE

#define UNCADAPT_SKIP(a, b) ((void)sizeof(a), (void)sizeof(b))
#define UNCADAPT_GIVE(a, b, result)  \
	__extension__({              \
		UNCADAPT_SKIP(a, b); \
		result;              \
	})

#define uncadapt_counter_declare(name, unit, kind, error) \
	UNCADAPT_GIVE(name, unit, (UNCADAPT_SKIP(kind, error), 1U))
#define uncadapt_counter_add(counter, amount)	  UNCADAPT_SKIP(counter, amount)
#define uncadapt_counter_set(gauge, value)	  UNCADAPT_SKIP(gauge, value)
#define uncadapt_counter_raise(high_water, value) UNCADAPT_SKIP(high_water, value)
#define uncadapt_timer_start()			  UNCADAPT_GIVE(0, 0, (uint64_t)0)
#define uncadapt_timer_stop(timer, start)	  UNCADAPT_SKIP(timer, start)
#define uncadapt_counter_unavailable(counter)	  UNCADAPT_SKIP(counter, 0)
#define uncadapt_counter_read(counter, value)	  UNCADAPT_GIVE(counter, value, -EOPNOTSUPP)
#define uncadapt_counter(index) UNCADAPT_GIVE(index, 0, (const struct uncadapt_counter *)0)
#define uncadapt_counter_watch(watcher, context, error) \
	UNCADAPT_GIVE(&*(watcher), context, (UNCADAPT_SKIP(error, 0), 0))
#define uncadapt_counter_unwatch(watcher, context) UNCADAPT_SKIP(&*(watcher), context)
#define uncadapt_region_begin(name)		   UNCADAPT_SKIP(name, 0)
#define uncadapt_region_end()			   ((void)0)

#elif defined(__GNUC__) && defined(__x86_64__)

/* The thread's slots, two for each counter; NULL before its first update. */
extern __thread uint64_t *uncadapt_slots __attribute__((tls_model("initial-exec")));

#define UNCADAPT_SLOT_MASK 0xffeU

static inline void uncadapt_slot_add(uint64_t *slot, int64_t amount)
{
	/* One instruction, so that a signal handler's update cannot be lost. */
	__asm__ __volatile__("addq %1, %0" : "+m"(slot[0]) : "er"(amount));
}

/* The second word ranks the threads' values: by time for a gauge, by size for a high-water mark. */
static inline void uncadapt_slot_set(uint64_t *slot, int64_t value)
{
	__asm__ __volatile__("movq %2, %0; rdtsc; shlq $32, %%rdx; orq %%rdx, %%rax; movq %%rax, %1"
			     : "=m"(slot[0]), "=m"(slot[1])
			     : "er"(value)
			     : "rax", "rdx");
}

static inline void uncadapt_slot_raise(uint64_t *slot, int64_t value)
{
	if ((uint64_t)value > slot[1])
		__atomic_store_n(&slot[1], (uint64_t)value, __ATOMIC_RELAXED);
}

#define UNCADAPT_UPDATE(how, counter, value)                                                \
	__extension__({                                                                     \
		const uint32_t uncadapt_handle = (counter);                                 \
		const int64_t uncadapt_number = (int64_t)(value);                           \
		if (__builtin_expect(!!uncadapt_slots, 1))                                  \
			uncadapt_slot_##how(uncadapt_slots +                                \
						    (uncadapt_handle & UNCADAPT_SLOT_MASK), \
					    uncadapt_number);                               \
		else                                                                        \
			(uncadapt_counter_##how)(uncadapt_handle, uncadapt_number);         \
	})

#define uncadapt_counter_add(counter, amount)	  UNCADAPT_UPDATE(add, counter, amount)
#define uncadapt_counter_set(gauge, value)	  UNCADAPT_UPDATE(set, gauge, value)
#define uncadapt_counter_raise(high_water, value) UNCADAPT_UPDATE(raise, high_water, value)
#define uncadapt_timer_start()			  ((uint64_t)__builtin_ia32_rdtsc())
#define uncadapt_timer_stop(timer, start) \
	UNCADAPT_UPDATE(add, timer, __builtin_ia32_rdtsc() - (start))

#endif

#ifdef __cplusplus
}
#endif

#endif
