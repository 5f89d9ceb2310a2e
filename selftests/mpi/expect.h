/* SPDX-License-Identifier: BSD-3-Clause */
/* Holds what the wrapper counted in this process against what a test did. */
#ifndef EXPECT_H
#define EXPECT_H

/*
 * @format lists every count and byte total that should have moved since the last call, in
 * alphabetical order and without "OMPI_": "BYTES_SENT_USER=8 SEND=1". Rank 0 prints
 * "NAME|MOVED|EXPECTED" for the script to compare.
 */
__attribute__((format(printf, 2, 3))) void expect(const char *name, const char *format, ...);

/* Prints such a line for two numbers. */
void expect_number(const char *name, long actual, long expected);

/* A counter's value by its whole name; -1 if it is unavailable, -2 if there is none. */
long counter_value(const char *name);

#endif
