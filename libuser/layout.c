// SPDX-License-Identifier: BSD-3-Clause
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "device.h"
#include "layout.h"

/* A machine whose CPUs keep coming and going must not make a session grow. */
#define MAX_NOTICES 64

/* For the event that was added last. NULL when memory runs out. */
struct series *layout_add_series(struct layout *layout, uint32_t device, uint32_t node)
{
	const char *name = arena_strndup(&layout->arena, device_name(device).text, SIZE_MAX);
	struct uncadapt_event *event = &layout->events[layout->event_count - 1].public;
	struct series *series =
		name ? ARENA_APPEND(&layout->arena, layout->series, layout->series_count) : NULL;

	if (!series)
		return NULL;
	if (!event->series_count++)
		event->first_series = layout->series_count - 1;
	series->public = (struct uncadapt_series){
		.device = name,
		.event = layout->event_count - 1,
		.is_node = !UAD_DEVICE_IS_CPU(device),
		.number = UAD_DEVICE_NUMBER_OF(device),
		.node = node,
	};
	return series;
}

/* Says nothing twice. */
void layout_notice(struct layout *layout, const char *format, ...)
{
	char text[sizeof(struct uncadapt_error)] = "further notices are left out";
	const char **notice;
	va_list arguments;
	const char *copy;

	if (layout->notice_count < MAX_NOTICES) {
		va_start(arguments, format);
		vsnprintf(text, sizeof(text), format, arguments);
		va_end(arguments);
	}
	for (uint32_t i = 0; i < layout->notice_count; i++)
		if (!strcmp(layout->notices[i], text))
			return;

	copy = arena_strndup(&layout->arena, text, sizeof(text));
	notice = copy ? ARENA_APPEND(&layout->arena, layout->notices, layout->notice_count) : NULL;
	if (notice)
		*notice = copy;
}
