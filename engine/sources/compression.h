/* gzip and zstd, as streams. */
#pragma once
#include "engine/base/context.h"

typedef enum { COMPRESSION_DETECT, COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

/* By an option's value; false if it names none. */
bool compression_named(const char *name, Compression *compression);
/* By a file's first bytes, and by the end of its name. */
Compression compression_of_content(Text start);
Compression compression_of_name(const char *path);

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
