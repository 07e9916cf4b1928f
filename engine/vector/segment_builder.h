/* From batches, which may arrive on several threads, to segments in row order. For example, as a RowSink:
 *
 *     builder = segment_builder_create(cx, columns);
 *     segment_builder_add(builder, lane_cx, batch, morsel);    for each batch
 *     segment_builder_finish(builder, cx, &segments);          then segment_retain() those to keep
 */
#pragma once
#include "engine/vector/batch.h"
#include "engine/vector/chunk.h"

typedef struct SegmentBuilder SegmentBuilder;

/* It lives in cx->arena, and so do the references to its segments. */
SegmentBuilder *segment_builder_create(Context *cx, FieldList columns);
/* Copies the batch's first columns. Batches of one `morsel` come in order on one cx->lane, and rising morsel numbers
 * are the order of the rows. */
void segment_builder_add(SegmentBuilder *builder, Context *cx, Batch *batch, uint64_t morsel);
/* Joins small neighbours and, when there are enough rows to gain by it, shares each column's dictionary. */
MUST_USE bool segment_builder_finish(SegmentBuilder *builder, Context *cx, SegmentList *segments);

enum { SMALL_SEGMENT = SEGMENT_ROWS / 4 }; /* heavier ones scan at full speed, and are not joined */
/* So many of its rows, or more if they are few but wide, on a scale where SEGMENT_ROWS is a full segment. */
size_t segment_weight(const Segment *segment, size_t width, size_t rows);

/* The same rows with runs of small segments joined, and without those whose bit in live[segment] is clear.
 * `live`, and any mask in it, may be NULL. Large segments that lose no row are returned as they are. */
MUST_USE bool segments_compact(Context *cx, FieldList columns, SegmentList *segments, const uint64_t *const *live);
/* The same rows with one sorted dictionary for each column that suits one. */
MUST_USE bool segments_share_dictionaries(Context *cx, size_t width, SegmentList *segments);
/* One column of the segments, for statistics.h. */
ChunkList segments_column(Arena *arena, SegmentList segments, size_t column);
