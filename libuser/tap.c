// SPDX-License-Identifier: BSD-3-Clause
/* From the words of a board to entries. Nonsense there makes nonsense of that track alone. */
#include "session.h"
#include "tap.h"

/* Of the 78 hours that a region's clock holds, this leaves the last for small steps back. */
#define CLOCK_RANGE_NS (77ULL * 3600 * NS_PER_SEC)

/* A thread can enter between a tick's time and its read, which is such a step. */
static uint64_t clock_difference(uint64_t a, uint64_t b)
{
	const uint64_t difference = (a - b) << REGION_SHIFT >> REGION_SHIFT;

	return difference < CLOCK_RANGE_NS ? difference : 0;
}

/* A region's time so far, modulo 2^48. */
static uint64_t clock_reading(struct word clock)
{
	return (clock.raw >> REGION_SHIFT) + (clock.raw & REGION_INSIDE ? clock.time_ns : 0);
}

/* These are known as of now, and not as of a tick. */
void tap_find_flags(struct tap *tap, const struct board *board, uint64_t period_ns)
{
	const struct cell *cell = &board->cells[tap->index];
	struct word clock;
	uint64_t stays;

	if (tap->kind != TRACK_INSIDE) {
		if (__atomic_load_n(&cell->is_unavailable, __ATOMIC_RELAXED))
			tap->found_flags = TRACK_UNAVAILABLE;
		return;
	}
	stays = __atomic_load_n(&cell->stays, __ATOMIC_RELAXED);
	clock.raw = __atomic_load_n(&board->rows[SHARED_ROW][tap->index].rank, __ATOMIC_RELAXED);
	clock.time_ns = monotonic_ns();
	tap->found_flags =
		stays && (tap->value + clock_difference(clock_reading(clock), tap->value)) / stays <
					period_ns ?
			TRACK_SHORT :
			0;
}

static uint64_t change_at(struct tap *tap, struct word word, double cycle_ns)
{
	const uint64_t cycles = word.raw - tap->cycles;

	if (tap->kind == TRACK_INSIDE) {
		tap->has_wrapped |=
			word.time_ns > (tap->read_ns ?: tap->cell.born_ns) + CLOCK_RANGE_NS;
		tap->read_ns = word.time_ns;
		return clock_difference(clock_reading(word), tap->value);
	}
	if ((int)tap->kind != UNCADAPT_TIMER)
		return word.raw - tap->value;
	tap->cycles = word.raw;
	return __builtin_llround((double)(int64_t)cycles * cycle_ns);
}

void tap_report(struct tap *tap, uint32_t pid, struct intake *intake, const struct moment *moment,
		bool has_ended)
{
	const uint64_t start_ns = intake->session->info.start_ns;
	const struct word word = has_ended ? tap->last : tap->sampled;
	const uint64_t change = word.time_ns ? change_at(tap, word, moment->cycle_ns) : 0;
	const uint32_t flags = tap->found_flags | (word.time_ns ? 0 : TRACK_UNREAD) |
			       (tap->has_wrapped ? TRACK_UNAVAILABLE : 0) |
			       (has_ended ? TRACK_ENDED : 0);

	if (!tap->is_declared) {
		const uint64_t since_ns =
			max_u64(min_u64(tap->cell.born_ns, moment->time_ns), start_ns) - start_ns;

		follow_say(intake, &(struct entry){ ENTRY_TRACK, .pid = pid, .kind = tap->kind,
						    .since_ns = since_ns, .name = tap->cell.name,
						    .unit = tap->cell.unit });
		tap->is_declared = true;
		tap->track = intake->track_count++;
	}
	if (change)
		follow_say(intake,
			   &(struct entry){ ENTRY_VALUE, .track = tap->track, .change = change });
	if (flags != tap->flags)
		follow_say(intake,
			   &(struct entry){ ENTRY_FLAGS, .track = tap->track, .change = flags });
	tap->value += change;
	tap->flags = flags;
	tap->sampled.time_ns = 0;
}
