/* The process's memory budget, and the allocator that draws on it.
 * Large blocks come from huge-page regions and are reused, so a repeated query takes no page faults. */
#pragma once
#include "engine/base/base.h"

/* A block aligned to 64 bytes, not zeroed; NULL when the budget or the system refuses. */
MUST_USE void *memory_allocate(size_t size);
/* The same, for one that is likely to outlive its statement. */
MUST_USE void *memory_allocate_lasting(size_t size);
/* `size` is the one that the block was allocated with. A NULL block is ignored. */
void memory_free(void *block, size_t size);

void memory_set_limit(size_t bytes);
size_t memory_limit(void);
size_t memory_used(void);

/* Asked to give back `bytes` before an allocation is refused. It may run on any thread, inside any allocation,
 * so it must not allocate or wait for a lock that is held around allocations. */
typedef void (*MemoryReclaimer)(void *owner, size_t bytes);
void memory_set_reclaimer(MemoryReclaimer reclaim, void *owner);

/* Whether this many more bytes would fit, once the reclaimer has been asked for what is missing. */
bool memory_make_room(size_t bytes);
/* Whether they would not, beside a quarter of the limit that is left for scans, scratch and other statements. */
bool memory_is_short(size_t more);

/* For tests: refuses the n-th allocation from now, counting from 1; 0 for none. Returns what was left of the last n. */
size_t memory_refuse_nth(size_t n);

/* Returns free pages to the system, keeping at most `keep` bytes for reuse. */
void memory_trim(size_t keep);
