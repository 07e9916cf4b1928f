/* Snappy decompression. Most Parquet files use it, and Debian 12's library calls memmove() for every element, which
 * takes three times as long as all the rest of reading them. */
#pragma once
#include "engine/base/text.h"

/* False unless the data is valid and makes exactly `size` bytes. Both buffers are followed by LANE_SLACK bytes. */
MUST_USE bool snappy_expand(Text stored, char *out, size_t size);
