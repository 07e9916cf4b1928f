/* Runs of pages from one huge-page region, for memory.c. Freed runs stay resident and are reused lowest first. */
#pragma once
#include "engine/base/base.h"

enum { PAGE_BYTES = 4096 };

/* Sizes are multiples of PAGE_BYTES. NULL when the system has no more. */
void *pages_take(size_t size);
void pages_give(void *start, size_t size);
/* Returns free pages to the system, highest first, until at most `keep` free bytes may be resident. */
void pages_trim(size_t keep);
