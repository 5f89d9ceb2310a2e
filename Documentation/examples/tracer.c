// SPDX-License-Identifier: BSD-3-Clause
#include <stdio.h>
#include <uncadapt.h>

int main(void)
{
	struct uncadapt_value v[64];
	struct uncadapt_error error;
	struct uncadapt_session *s =
		uncadapt_open("power.package,mem.read", NULL, 100 * 1000 * 1000, NULL, &error);

	if (!s || uncadapt_start(s, &error))
		return fprintf(stderr, "%s\n", error.message) > 0;
	for (int round = 0, n; round < 5 && uncadapt_wait(s, -1, NULL) >= 0; round++) {
		while ((n = uncadapt_drain(s, v, 64, NULL)) > 0) {
			for (int i = 0; i < n; i++) {
				const struct uncadapt_series *on = uncadapt_series(s, v[i].series);
				const struct uncadapt_event *event = uncadapt_event(s, on->event);

				printf("%.6f %s %s %g %s\n", v[i].time_ns / 1e9, on->device,
				       event->name, v[i].value, event->unit);
			}
		}
	}
	uncadapt_close(s);
}
