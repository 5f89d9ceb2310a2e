// SPDX-License-Identifier: BSD-3-Clause
/*
 * The calls that are only counted and timed. Each of their arguments is an integer or a pointer,
 * which x86-64 passes as one word, so a wrapper needs to know only how many there are.
 */
#include "counters.h"

#define REPEAT_1(item)	item(1)
#define REPEAT_2(item)	REPEAT_1(item), item(2)
#define REPEAT_3(item)	REPEAT_2(item), item(3)
#define REPEAT_4(item)	REPEAT_3(item), item(4)
#define REPEAT_5(item)	REPEAT_4(item), item(5)
#define REPEAT_6(item)	REPEAT_5(item), item(6)
#define REPEAT_7(item)	REPEAT_6(item), item(7)
#define REPEAT_8(item)	REPEAT_7(item), item(8)
#define REPEAT_9(item)	REPEAT_8(item), item(9)
#define REPEAT_10(item) REPEAT_9(item), item(10)
#define REPEAT_11(item) REPEAT_10(item), item(11)
#define REPEAT_12(item) REPEAT_11(item), item(12)

#define PARAMETER(n) uintptr_t word##n
#define ARGUMENT(n)  word##n
#define ZERO(...)    0

/* Not inline: a copy in each wrapper would gain little beside a collective. */
static __attribute__((noinline)) uint64_t enter(enum counter_id id)
{
	return waiting_call_start(id);
}

static __attribute__((noinline)) int leave(uint64_t start, int err)
{
	call_stop(start);
	return err;
}

/* The assertion holds the table against the library's prototype. */
#define C_PLAIN(Name, count)                                                            \
	static_assert(sizeof(PMPI_##Name(REPEAT_##count(ZERO))) == sizeof(int), #Name); \
	__attribute__((visibility("default"))) int plain_##Name(                        \
		REPEAT_##count(PARAMETER)) __asm__("MPI_" #Name);                       \
	int plain_##Name(REPEAT_##count(PARAMETER))                                     \
	{                                                                               \
		typeof(plain_##Name) *call = (void *)PMPI_##Name;                       \
		uint64_t start = enter(CALL_##Name);                                    \
		return leave(start, call(REPEAT_##count(ARGUMENT)));                    \
	}
#define C_CALL(...)
#include "../calls.h"
