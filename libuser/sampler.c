// SPDX-License-Identifier: BSD-3-Clause
/* The kernel's streams on one process's board. They never change, so new ones replace them. */
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "error.h"
#include "session.h"
#include "tap.h"

/*
 * What a timer and each read of a slot are taken to need of a period. Unchecked, boards could have
 * all the streams of a CPU throttled, other users' too.
 */
#define TIMER_NS 2000
#define READ_NS	 200

struct sampler {
	struct sampler *next;
	struct stream stream;
	uint64_t stride; /* the session's ticks in one of its own */
	uint32_t first_tap;
	uint32_t tap_count;
};

/* A stream reads one page of each row. */
static uint32_t page_of(const struct tap *tap)
{
	return tap->index / UAD_ROW_SLOTS;
}

static int start(struct sampler *sampler, const struct subject *subject, struct intake *intake,
		 struct uncadapt_error *error)
{
	const struct uncadapt_session *session = intake->session;
	const struct tap *taps = subject->taps + sampler->first_tap;
	const uint32_t most =
		min_u64(min_u64(UAD_MAX_CHANNELS, UAD_MAX_ROW_READS / subject->row_count),
			subject->tap_count - sampler->first_tap);
	struct uad_channel channels[UAD_MAX_CHANNELS];
	struct timing timing = session->timing;
	struct rows rows = { &subject->board->rows[0][page_of(taps) * UAD_ROW_SLOTS],
			     sizeof(subject->board->rows[0]), subject->row_count, channels };
	int err;

	for (const struct tap *tap = taps; tap < taps + most && page_of(tap) == page_of(taps);
	     tap++) {
		const uint32_t slot = tap->index % UAD_ROW_SLOTS;

		channels[rows.channel_count++] = (struct uad_channel){
			.source = UAD_SOURCE_SOFTWARE,
			.flags = tap_is_gauge(tap) ? UAD_CHANNEL_GAUGE : 0,
			.address = tap_reads_rank(tap) ? UAD_SLOT_RANK(slot) : UAD_SLOT_VALUE(slot),
		};
	}
	sampler->tap_count = rows.channel_count;
	timing.period_ns *= sampler->stride;
	err = stream_open_rows(&sampler->stream, UAD_DEVICE_CPU(subject->cpu), &rows, &timing,
			       error);
	/* The grant may not reach that CPU. */
	if (err)
		err = stream_open_rows(&sampler->stream, session->layout.streams[0].device, &rows,
				       &timing, error);
	if (err)
		return err;
	err = watch_ring(session, &sampler->stream, error);
	if (!err && ioctl(sampler->stream.fd, UAD_IOC_START))
		err = fail_errno(error, "cannot start sampling");
	if (err)
		stream_close(&sampler->stream);
	return err;
}

static void drop(struct sampler **link)
{
	struct sampler *sampler = *link;

	*link = sampler->next;
	stream_close(&sampler->stream);
	free(sampler);
}

/* Passes over what comes before the session's @tick, and returns that tick's record or NULL. */
static const struct uad_record *advance(struct sampler *sampler, uint64_t tick)
{
	struct stream *stream = &sampler->stream;
	const struct uad_record *record = NULL;

	stream->head = __atomic_load_n(&stream->producer->head, __ATOMIC_ACQUIRE);
	for (; stream->tail != stream->head; stream->tail++) {
		record = stream_record(stream, stream->tail);
		if (!record->flags && record->tick * sampler->stride >= tick)
			break;
	}
	/* The kernel wakes us only once for each tail. Pairs with its acquire of that. */
	__atomic_store_n(&stream->consumer->tail, stream->tail, __ATOMIC_RELEASE);
	return stream->tail != stream->head && record->tick * sampler->stride == tick ? record :
											NULL;
}

static uint32_t state_of(const struct sampler *sampler)
{
	return __atomic_load_n(&sampler->stream.producer->state, __ATOMIC_ACQUIRE);
}

/* Gives the taps their readings at @tick. Newer samplers see more rows, so theirs count. */
void samplers_take(struct subject *subject, uint64_t tick)
{
	for (struct sampler **link = &subject->samplers; *link;) {
		struct sampler *sampler = *link;
		const bool has_stopped = state_of(sampler) == UAD_STATE_STOPPED;
		const struct uad_record *record = advance(sampler, tick);

		if (record) {
			const __u64 *values = record->data + UAD_VALID_WORDS(sampler->tap_count);

			for (uint32_t i = 0; i < sampler->tap_count; i++)
				subject->taps[sampler->first_tap + i].sampled =
					(struct word){ values[i], record->time_ns };
			advance(sampler, tick + 1);
		}
		if (has_stopped && sampler->stream.tail == sampler->stream.head)
			drop(link);
		else
			link = &sampler->next;
	}
}

/* Those that still hold a tick stay until it is taken. */
static void stop_all(struct subject *subject)
{
	for (const struct sampler *sampler = subject->samplers; sampler; sampler = sampler->next)
		ioctl(sampler->stream.fd, UAD_IOC_STOP);
	samplers_take(subject, 0);
}

static void unload(struct subject *subject, struct intake *intake)
{
	intake->loads_ns[subject->cpu] -= subject->load_ns;
	subject->load_ns = 0;
}

void samplers_stop(struct subject *subject, struct intake *intake)
{
	stop_all(subject);
	unload(subject, intake);
}

/* One of the process's own, where the rows are in the cache, and where ranks share the work. */
static uint32_t choose_cpu(const struct subject *subject, const struct intake *intake)
{
	cpu_set_t cpus[MAX_CPUS / CPU_SETSIZE];
	uint32_t best = MAX_CPUS;

	if (sched_getaffinity((pid_t)subject->pid, sizeof(cpus), cpus))
		return subject->cpu;
	for (int cpu = 0, left = CPU_COUNT_S(sizeof(cpus), cpus); left; cpu++) {
		if (!CPU_ISSET_S(cpu, sizeof(cpus), cpus))
			continue;
		left--;
		if (best == MAX_CPUS || intake->loads_ns[cpu] < intake->loads_ns[best])
			best = cpu;
	}
	return best % MAX_CPUS;
}

/* Returns on how many ticks it gets one turn. It may take half of what its CPU has left. */
static uint64_t place(struct subject *subject, struct intake *intake)
{
	const uint64_t cost_ns =
		TIMER_NS + (uint64_t)subject->tap_count * subject->row_count * READ_NS;
	uint64_t stride;

	unload(subject, intake);
	subject->cpu = choose_cpu(subject, intake);
	stride = 1 +
		 2 * cost_ns / (intake->session->timing.period_ns - intake->loads_ns[subject->cpu]);
	subject->load_ns = cost_ns / stride;
	intake->loads_ns[subject->cpu] += subject->load_ns;
	return stride;
}

/* Without them, the counts still arrive at the process's end. */
void samplers_renew(struct subject *subject, struct intake *intake)
{
	const uint64_t stride = place(subject, intake);
	struct sampler *fresh = NULL, **end = &fresh;
	struct uncadapt_error error;

	if (stride > 1)
		layout_notice(
			&intake->session->layout,
			"there are so many counters and threads that some are sampled on only some ticks; select fewer with -e sw:NAME, or use a longer -I");
	for (uint32_t first = 0; first < subject->tap_count; end = &(*end)->next) {
		struct sampler *sampler = malloc(sizeof(*sampler));

		if (sampler)
			*sampler = (struct sampler){ .stride = stride, .first_tap = first };
		if (sampler ? start(sampler, subject, intake, &error) : fail_memory(&error)) {
			layout_notice(&intake->session->layout,
				      "some software counters have only totals: %s", error.message);
			free(sampler);
			break;
		}
		advance(sampler, 0);
		first += sampler->tap_count;
		*end = sampler;
	}
	stop_all(subject);
	for (end = &subject->samplers; *end;)
		end = &(*end)->next;
	*end = fresh;
}

bool subject_has_sampled(struct subject *subject, uint64_t tick)
{
	for (struct sampler *sampler = subject->samplers; sampler; sampler = sampler->next) {
		const struct uad_producer *producer = sampler->stream.producer;

		if (!advance(sampler, tick) && state_of(sampler) == UAD_STATE_RUNNING &&
		    __atomic_load_n(&producer->next_tick, __ATOMIC_ACQUIRE) <=
			    tick / sampler->stride)
			return false;
	}
	return true;
}

void samplers_free(struct subject *subject)
{
	while (subject->samplers)
		drop(&subject->samplers);
}
