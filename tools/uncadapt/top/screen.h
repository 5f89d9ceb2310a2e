/* SPDX-License-Identifier: BSD-3-Clause */
/* Draws a view on ncurses's standard screen, at whatever size that has. */
#ifndef TOP_SCREEN_H
#define TOP_SCREEN_H

#include "view.h"

struct screen {
	const struct view *view;
	bool is_unicode;
	bool has_colour;
	/* The body lies between the title and the footer, and may be longer than the screen. */
	int first_line; /* that is visible */
	int line; /* that is being drawn; afterwards, how many there are */
};

void screen_init(struct screen *screen, const struct view *view);
void screen_draw(struct screen *screen);
/* Ignores keys that do not scroll. */
void screen_scroll(struct screen *screen, int key);

#endif
