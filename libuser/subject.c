// SPDX-License-Identifier: BSD-3-Clause
/* One process that a recorder follows. Its board is read, but never trusted. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "session.h"
#include "tap.h"

static bool is_selected(struct intake *intake, const char *name)
{
	bool is_found = !intake->patterns.count;

	for (uint32_t i = 0; i < intake->patterns.count; i++) {
		const char *pattern = intake->patterns.items[i];

		if (!strcasecmp(pattern, name) || !fnmatch(pattern, name, FNM_CASEFOLD)) {
			intake->has_matched[i] = true;
			is_found = true;
		}
	}
	return is_found;
}

static void clean(char *text, size_t size)
{
	text[size - 1] = '\0';
	text_to_utf8(text_to_printable(text));
}

/* @subject's taps have room for it. */
static void add_cell(struct subject *subject, struct intake *intake, uint32_t index)
{
	const struct tracks *tracks = intake->session->tracks;
	struct tap tap = { .index = index, .noticed_ns = monotonic_ns() };
	uint32_t series;

	memcpy(&tap.cell, &subject->board->cells[index], sizeof(tap.cell));
	clean(tap.cell.name, sizeof(tap.cell.name));
	clean(tap.cell.unit, sizeof(tap.cell.unit));
	if (tap.cell.kind > KIND_REGION || !*tap.cell.name ||
	    (tap.cell.kind != KIND_REGION && !is_selected(intake, tap.cell.name)))
		return;

	series = 1 + (tap.cell.kind == KIND_REGION ? tracks_series_for(tracks, TRACK_INSIDE) : 0);
	if (intake->series_count + series > MAX_SOFTWARE_SERIES) {
		layout_notice(
			&intake->session->layout,
			"the command's processes have over %u counters and region values, so the rest are left out; select fewer with -e sw:NAME",
			MAX_SOFTWARE_SERIES);
		return;
	}
	intake->series_count += series;
	tap.kind = tap.cell.kind == KIND_REGION ? TRACK_CALLS : tap.cell.kind;
	subject->taps[subject->tap_count++] = tap;
	if (tap.kind == TRACK_CALLS) {
		tap.kind = TRACK_INSIDE;
		subject->taps[subject->tap_count++] = tap;
	}
}

static void find_cells(struct subject *subject, struct intake *intake)
{
	const uint32_t count = min_u64(
		__atomic_load_n(&subject->board->cell_count, __ATOMIC_ACQUIRE), BOARD_CELLS);
	struct tap *taps;

	if (count <= subject->cell_count)
		return;
	taps = reallocarray(subject->taps, subject->tap_count + 2 * (count - subject->cell_count),
			    sizeof(*taps));
	intake->is_short_of_memory |= !taps;
	if (!taps)
		return;
	subject->taps = taps;
	for (; subject->cell_count < count; subject->cell_count++)
		if (subject->cell_count)
			add_cell(subject, intake, subject->cell_count);
}

/* Finds its new counters and threads. */
void subject_look(struct subject *subject, struct intake *intake)
{
	struct board *board = subject->board;
	uint32_t rows;

	/* Pairs with tell_recorder(): what is added from here on brings another call. */
	__atomic_exchange_n(&board->has_called, false, __ATOMIC_SEQ_CST);
	find_cells(subject, intake);
	rows = board_room(
		min_u64(__atomic_load_n(&board->row_count, __ATOMIC_RELAXED), BOARD_ROWS));
	if (!intake->session->timing.period_ns || !subject->tap_count ||
	    (subject->tap_count == subject->sampled_count && rows <= subject->row_count))
		return;
	subject->row_count = max_u64(rows, subject->row_count);
	subject->sampled_count = subject->tap_count;
	samplers_renew(subject, intake);
}

static void let_go(struct subject *subject)
{
	if (subject->board)
		munmap(subject->board, sizeof(*subject->board));
	if (subject->fd >= 0)
		close(subject->fd);
	subject->board = NULL;
	subject->fd = -1;
}

/* Takes its last values, which need no module. */
void subject_end(struct subject *subject, struct intake *intake)
{
	const struct board *board = subject->board;

	samplers_stop(subject, intake);
	if (board)
		find_cells(subject, intake);
	for (struct tap *tap = subject->taps; tap < subject->taps + subject->tap_count; tap++) {
		const struct uad_tally total = board_tally(board, tap->index);

		tap->last = (struct word){ tap_reads_rank(tap) ?
						   total.top.rank :
						   uad_tally_value(&total, tap_is_gauge(tap)),
					   monotonic_ns() };
		tap_find_flags(tap, board, intake->session->timing.period_ns);
	}
	if (board && __atomic_load_n(&board->has_refused, __ATOMIC_RELAXED))
		layout_notice(
			&intake->session->layout,
			"some regions were not measured: a name has 1 to %zu bytes and no control characters, and a process at most %d counters and regions, nested up to %d deep",
			sizeof(board->cells->name) - 1, BOARD_CELLS - 1, MAX_REGION_DEPTH);
	subject->ended_ns = monotonic_ns();
	let_go(subject);
}

/* A forked child has its parent's regions, which would lower each mean. */
static bool is_unentered(struct tap *calls, const struct moment *moment, bool has_ended)
{
	const struct word word = has_ended ? calls->last : calls->sampled;

	if (calls->kind != TRACK_CALLS || calls->is_declared || (word.time_ns && word.raw))
		return false;
	if (word.time_ns) {
		calls[0].cell.born_ns = moment->time_ns;
		calls[1].cell.born_ns = moment->time_ns;
	}
	calls->sampled.time_ns = 0;
	return true;
}

/* Makes its entries for a frame. Returns whether they were its last. */
bool subject_report(struct subject *subject, struct intake *intake, const struct moment *moment)
{
	const bool has_ended =
		moment->is_last || (subject->ended_ns && subject->ended_ns <= moment->time_ns);

	samplers_take(subject, moment->tick);
	for (struct tap *tap = subject->taps; tap < subject->taps + subject->tap_count; tap++) {
		if (!has_ended && tap->noticed_ns > moment->time_ns)
			break;
		if (is_unentered(tap, moment, has_ended)) {
			tap++;
			continue;
		}
		if (subject->board)
			tap_find_flags(tap, subject->board, intake->session->timing.period_ns);
		tap_report(tap, subject->pid, intake, moment, has_ended);
	}
	return has_ended;
}

void subject_free(struct subject *subject)
{
	samplers_free(subject);
	let_go(subject);
	free(subject->taps);
	free(subject);
}
