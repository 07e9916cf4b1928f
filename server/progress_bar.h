/* A line on standard error, if that is a terminal, that shows while `catalpa -c` has long printed nothing. */
#pragma once
#include "engine/base/arena.h"

/* It stops, and is erased, when the arena goes. */
void progress_bar_start(Arena *arena);
/* Call before printing, or reading the terminal: the bar is erased, and stays away until progress_bar_allow(). */
void progress_bar_hide(void);
void progress_bar_allow(void);
