// SPDX-License-Identifier: BSD-3-Clause
/*
 * A program that counts as its arguments say:
 *   add|set|raise NAME N    time NAME MS    unavailable NAME    declare N
 *   begin NAME    end    sleep MS    spin US    sim COMMAND    kill    scribble SEED
 *   repeat N ... next    threads N ... next    forks N ... next
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "board.h"

#define require(condition) ((condition) ? (void)0 : err(2, "%s", #condition))

static char **act(char **word);

static void sim(const char *command)
{
	const int fd = open("/sys/kernel/debug/uncore_sim/control", O_WRONLY);

	require(write(fd, command, strlen(command)) > 0);
	close(fd);
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SEC + now.tv_nsec;
}

static void sleep_ms(long ms)
{
	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * NS_PER_MS }, NULL);
}

static uint32_t declare(const char *name, enum uncadapt_counter_kind kind)
{
	struct uncadapt_error error;
	const uint32_t counter =
		uncadapt_counter_declare(name, strstr(name, "bytes") ? "B" : NULL, kind, &error);

	if (!counter)
		errx(1, "%s", error.message);
	return counter;
}

static char **past_block(char **word)
{
	for (int depth = 1; depth; word++)
		depth += !strcmp(*word, "repeat") + !strcmp(*word, "threads") +
			 !strcmp(*word, "forks") - !strcmp(*word, "next");
	return word;
}

static void *act_in_thread(void *words)
{
	return act(words);
}

static void run_block(const char *how, long count, char **block)
{
	pthread_t threads[count];

	for (long i = 0; i < count; i++) {
		if (!strcmp(how, "repeat"))
			act(block);
		else if (!strcmp(how, "threads"))
			require(!pthread_create(&threads[i], NULL, act_in_thread, block));
		else if (!fork())
			_exit(!act(block));
	}
	for (long i = 0; i < count && !strcmp(how, "threads"); i++)
		pthread_join(threads[i], NULL);
	while (wait(NULL) > 0)
		;
}

/* Fills what a recorder reads with noise, and asks it to look. */
static void scribble(long seed)
{
	struct board *board;

	uncadapt_counter_add(declare("first", UNCADAPT_SUM), 1);
	board = (void *)((char *)uncadapt_slots - offsetof(struct board, rows[1]));
	require(board->magic == BOARD_MAGIC);
	srand48(seed);
	for (int round = 0; round < 4; round++) {
		char name[] = { 'a' + round, 0 };

		for (uint32_t cell = 1; cell < 300; cell++) {
			for (size_t i = 0; i < sizeof(struct cell); i++)
				((char *)&board->cells[cell])[i] = (char)lrand48();
			board->cells[cell].kind = lrand48() % 6;
			board->cells[cell].is_unavailable = lrand48() % 2;
			board->rows[cell % 3][cell] =
				(struct uad_slot){ mrand48() * lrand48(), mrand48() * mrand48() };
		}
		board->cell_count = 2 + round;
		declare(name, UNCADAPT_SUM);
		board->cell_count = round == 3 ? UINT32_MAX : 300;
		board->row_count = seed % 2 ? 5 : mrand48();
		sleep_ms(30);
	}
}

static char **act_once(char **word)
{
	const char *verb = word[0], *text = word[1];
	const long number = text ? atol(text) : 0;

	if (!strcmp(verb, "add")) {
		uncadapt_counter_add(declare(text, UNCADAPT_SUM), atol(word[2]));
	} else if (!strcmp(verb, "set")) {
		uncadapt_counter_set(declare(text, UNCADAPT_GAUGE), atol(word[2]));
	} else if (!strcmp(verb, "raise")) {
		uncadapt_counter_raise(declare(text, UNCADAPT_HIGH_WATER), atol(word[2]));
	} else if (!strcmp(verb, "time")) {
		const uint32_t timer = declare(text, UNCADAPT_TIMER);
		const uint64_t start = uncadapt_timer_start();

		sleep_ms(atol(word[2]));
		uncadapt_timer_stop(timer, start);
	} else {
		goto shorter;
	}
	return word + 3;

shorter:
	if (!strcmp(verb, "end")) {
		uncadapt_region_end();
		return word + 1;
	}
	if (!strcmp(verb, "kill"))
		raise(SIGKILL);
	else if (!strcmp(verb, "begin"))
		uncadapt_region_begin(text);
	else if (!strcmp(verb, "unavailable"))
		uncadapt_counter_unavailable(declare(text, UNCADAPT_SUM));
	else if (!strcmp(verb, "sleep"))
		sleep_ms(number);
	else if (!strcmp(verb, "sim"))
		sim(text);
	else if (!strcmp(verb, "scribble"))
		scribble(number);
	else if (!strcmp(verb, "spin"))
		for (const uint64_t end = now_ns() + number * 1000; now_ns() < end;)
			;
	else if (!strcmp(verb, "declare"))
		for (long i = 1; i <= number; i++) {
			char name[32];

			snprintf(name, sizeof(name), "c%ld", i);
			uncadapt_counter_add(declare(name, UNCADAPT_SUM), i);
		}
	else {
		run_block(verb, number, word + 2);
		return past_block(word + 2);
	}
	return word + 2;
}

static char **act(char **word)
{
	while (*word && strcmp(*word, "next"))
		word = act_once(word);
	return word;
}

int main(int, char **argv)
{
	act(argv + 1);
	return 0;
}
