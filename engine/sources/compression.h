/* gzip and zstd, as streams. */
#pragma once
#include "engine/base/context.h"

typedef enum { COMPRESSION_DETECT, COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

/* By an option's value; false if it names none. */
bool compression_named(const char *name, Compression *compression);
/* By a file's first bytes, and by the end of its name. */
Compression compression_of_content(Text start);
Compression compression_of_name(const char *path);

/* Data that has grown so large by expanding so many times over is taken for a decompression bomb. Real data rarely
 * reaches a tenth of the ratio, and one row over and over passes it with gzip. LZ4 cannot, so a stored table never
 * does. */
enum { BOMB_BYTES = 512 << 20, BOMB_EXPANSION = 256 };

static inline bool expands_like_bomb(uint64_t expanded, uint64_t compressed)
{
    return expanded / BOMB_EXPANSION > compressed;
}

/* Fails with 54000 for a bomb. */
MUST_USE bool expansion_check(Context *cx, const char *file, uint64_t expanded, uint64_t compressed);

/* Room for output; a step moves `next` on. */
typedef struct Room {
    char *next, *end;
} Room;

typedef struct Decompressor Decompressor;

/* It lives in the arena. */
Decompressor *decompressor_create(Arena *arena, Compression compression);
/* Takes from the front of `in` until that is empty or the room is full. False, with no error, for corrupt data. */
MUST_USE bool decompressor_step(Decompressor *decompressor, Text *in, Room *out);
/* Whether the data may end here: members can follow one another, but none is under way. */
bool decompressor_is_between_members(const Decompressor *decompressor);

/* One whole member in the arena. Members joined end to end are a valid file, so any thread may make one. */
Text compress_member(Arena *arena, Compression compression, Text plain);
