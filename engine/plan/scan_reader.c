#include "engine/plan/scan_reader.h"

ScanReader scan_reader_of_morsel(Arena *arena, RelationScan *scan, size_t morsel)
{
    return (ScanReader){scan, morsel, morsel + 1, scan->begin ? arena_child(arena) : NULL,
                        .arena = scan->begin ? arena_child(arena) : arena};
}

/* The `morsels` of a sequential scan, if it gives any, are a limit. */
ScanReader scan_reader_of_all(Arena *arena, RelationScan *scan)
{
    size_t end = scan->sequential && !scan->morsels ? SIZE_MAX : scan->morsels;
    return (ScanReader){scan, 0, end, arena_child(arena), .arena = arena_child(arena)};
}

static bool read_parts(ScanReader *reader, Context *cx)
{
    RelationScan *scan = reader->scan;
    if (scan->begin && !reader->state) {
        arena_reset(cx->arena = reader->morsel_arena);
        if (!(reader->state = scan->begin(scan, cx, reader->next_morsel++)))
            return false;
    }
    cx->arena = reader->arena;
    if (!scan->begin)
        return scan->read(scan, cx, reader->next_morsel++, &reader->parts);
    if (!scan->read_more(scan, cx, reader->state, &reader->parts))
        return false;
    reader->state = reader->parts.count ? reader->state : NULL;
    return true;
}

bool scan_reader_next(ScanReader *reader, Context *cx)
{
    if (reader->morsel_arena) /* else it reads just once, into its owner's arena */
        arena_reset(reader->arena);
    reader->parts = (ScanParts){0};
    Arena *outer = cx->arena;
    bool succeeded = read_parts(reader, cx);
    cx->arena = outer;
    return succeeded;
}
