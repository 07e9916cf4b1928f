#include "engine/cache/cached_column.h"
#include "engine/base/parallel.h"
#include "engine/vector/column_builder.h"
#include "engine/vector/segment_builder.h"
#include "engine/vector/statistics.h"

void cached_column_retain(const CachedColumn *column)
{
    ((CachedColumn *)column)->references++;
}

void cached_column_release(const CachedColumn *column)
{
    if (--((CachedColumn *)column)->references == 0)
        arena_free((Arena *)&column->arena);
}

static void release_owned_column(void *column)
{
    cached_column_release(column);
}

static void release_chunks(void *resource)
{
    const CachedColumn *column = resource;
    for (size_t i = 0; i < column->chunks.count; i++)
        chunk_release(column->chunks.items[i]);
    if (column->sample)
        chunk_release(column->sample);
}

static const CachedColumn *column_create(Context *cx, const Type *type, ChunkList chunks)
{
    Arena arena = {0};
    CachedColumn *column = NEW(&arena, CachedColumn);
    *column = (CachedColumn){arena, 1, type};
    arena_defer(cx->arena, release_owned_column, column);
    arena_defer(&column->arena, release_chunks, column);
    column->chunks.items = NEW_ARRAY(&column->arena, const Chunk *, chunks.count);
    for (size_t i = 0; i < chunks.count; i++) {
        const Dictionary *dictionary = chunks.items[i]->vector.dictionary;
        chunk_retain(column->chunks.items[column->chunks.count++] = chunks.items[i]);
        column->bytes += chunk_bytes(chunks.items[i]);
        if (dictionary && (i == 0 || dictionary != chunks.items[i - 1]->vector.dictionary))
            column->bytes += dictionary_bytes(dictionary);
    }
    column->statistics = column_measure(cx, chunks);
    column->sample = column_sample(cx, chunks);
    if (column->sample)
        chunk_retain(column->sample);
    return column;
}

typedef struct Publication {
    FieldList fields;
    SegmentList segments;
    CachedRows *rows;
} Publication;

static bool publish_column(Context *cx, void *argument, size_t index)
{
    const Publication *publication = argument;
    if (publication->segments.count && !publication->segments.items[0]->columns[index])
        return true;
    ChunkList chunks = segments_column(cx->arena, publication->segments, index);
    if (!column_share_dictionary(cx, chunks))
        return false;
    publication->rows->columns[index] = column_create(cx, publication->fields.items[index].type, chunks);
    return true;
}

bool cached_rows_create(Context *cx, FieldList fields, SegmentList segments, CachedRows *rows)
{
    *rows = (CachedRows){0, NEW_ARRAY(cx->arena, const CachedColumn *, fields.count)};
    for (size_t i = 0; i < segments.count; i++)
        rows->count += segments.items[i]->rows;
    return parallel_for(cx, fields.count, publish_column, &(Publication){fields, segments, rows});
}
