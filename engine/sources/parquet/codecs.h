/* The compression of Parquet's pages. */
#pragma once
#include "engine/base/context.h"
#include "engine/sources/parquet/spec.h"

/* False if no codec that can be written has this name. */
bool codec_named(const char *name, Codec *codec);
/* Sets *plain to exactly `size` bytes, followed by LANE_SLACK more as `stored` must be. False, with no error, if the
 * data is corrupt. */
MUST_USE bool codec_expand(Arena *arena, Codec codec, Text stored, size_t size, Text *plain);
Text codec_compress(Arena *arena, Codec codec, Text plain);
uint32_t page_checksum(Text stored);
