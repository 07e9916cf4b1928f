/* Runs of pages from huge-page regions, for memory.c. Freed runs stay resident and are reused lowest first.
 * What lasts has a region of its own, so that the scratch used in making it leaves no gaps there. */
#pragma once
#include "engine/base/base.h"

enum { PAGE_BYTES = 4096 };

typedef enum { PAGES_SCRATCH, PAGES_LASTING, PAGE_KINDS } PageKind;

/* Sizes are multiples of PAGE_BYTES. NULL when the system has no more. Free pages are returned to the system rather
 * than let more than `most_resident` bytes be resident. */
void *pages_take(PageKind kind, size_t size, size_t most_resident);
void pages_give(void *start, size_t size);
/* Returns free pages to the system, highest first, until at most `keep` free bytes may be resident. */
void pages_trim(size_t keep);
