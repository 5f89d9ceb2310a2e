// SPDX-License-Identifier: BSD-3-Clause
/* Counts the events on the command line for a second, knowing only PAPI. See papi.md. */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void check(int status, const char *what)
{
	if (status < 0) {
		fprintf(stderr, "%s: %s\n", what, PAPI_strerror(status));
		exit(EXIT_FAILURE);
	}
}

int main(int argc, char **argv)
{
	long long values[argc];
	int set = PAPI_NULL;

	check(PAPI_library_init(PAPI_VER_CURRENT), "PAPI_library_init");
	check(PAPI_create_eventset(&set), "PAPI_create_eventset");
	for (int i = 1; i < argc; i++)
		check(PAPI_add_named_event(set, argv[i]), argv[i]);

	check(PAPI_start(set), "PAPI_start");
	sleep(1);
	check(PAPI_stop(set, values), "PAPI_stop");

	for (int i = 1; i < argc; i++)
		printf("%-40s %lld\n", argv[i], values[i - 1]);
	return 0;
}
