/* Reads some morsels of a RelationScan in order, whichever way it gives them. */
#pragma once
#include "engine/plan/relation.h"

typedef struct ScanReader {
    RelationScan *scan;
    size_t next_morsel, end;
    Arena *morsel_arena; /* of a morsel that is read bit by bit */
    void *state;         /* of that, until its end */
    Arena *arena;        /* of the parts */
    ScanParts parts;
} ScanReader;

/* They live in the arena. */
ScanReader scan_reader_of_morsel(Arena *arena, RelationScan *scan, size_t morsel);
ScanReader scan_reader_of_all(Arena *arena, RelationScan *scan);

static inline bool scan_reader_has_more(const ScanReader *reader)
{
    return reader->state || (reader->next_morsel < reader->end && !reader->scan->ended);
}

/* Replaces `parts` by the next ones, of which there may be none. */
MUST_USE bool scan_reader_next(ScanReader *reader, Context *cx);
