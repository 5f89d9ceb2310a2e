/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_ANNOUNCE_H
#define UNCADAPT_ANNOUNCE_H

#include "board.h"

bool announce_is_wanted(void);
struct board *announce_new_board(bool *is_recorded);
bool announce_growth(void);

#endif
