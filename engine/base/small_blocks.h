/* Blocks too small for pages of their own. Each thread keeps a few of the sizes that arenas begin with, because a
 * small statement makes and frees several arenas, and aligned_alloc() would be a fifth of its time. */
#pragma once
#include "engine/base/base.h"

/* Aligned to 64 bytes, of which `size` is a multiple. NULL when the system refuses. */
void *small_block_take(size_t size);
void small_block_give(void *block, size_t size);
