/* Chunks and segments that own their memory, and are shared by counting references.
 * Each is made with one reference, which belongs to an arena and goes with it; whoever needs it for longer retains
 * it. Their memory draws on the budget, and exhaustion unwinds as it does for an arena. */
#pragma once
#include "engine/vector/segment.h"

typedef LIST(const Chunk *) ChunkList;
typedef LIST(const Segment *) SegmentList;

/* What is known of a chunk's values without reading them. */
typedef struct ChunkSummary {
    size_t rows, null_count;
    bool ascending, strictly_ascending; /* of integers; false if there are NULLs */
} ChunkSummary;

/* A copy of 1 to SEGMENT_ROWS rows in their present form, at the narrowest width, with zones. It is `lasting`.
 * NULL rows must hold an integer or code that another row holds. A dictionary must be from dictionary_create(). */
const Chunk *chunk_create(Arena *owner, const Vector *vector, size_t rows);
void chunk_retain(const Chunk *chunk);
void chunk_release(const Chunk *chunk);
const ChunkSummary *chunk_summary(const Chunk *chunk);
size_t chunk_bytes(const Chunk *chunk); /* without its dictionary */
/* A view that is not `lasting`, for a chunk that goes before the query ends. It cannot be retained. */
const Chunk *chunk_transient(Arena *arena, const Chunk *chunk);

/* A copy of distinct values, with their hashes. The chunks that use it keep it alive. */
const Dictionary *dictionary_create(Arena *owner, const Type *type, const Value *values, size_t count, bool sorted);
size_t dictionary_bytes(const Dictionary *dictionary);

/* A segment that retains these chunks, any of which may be NULL. */
const Segment *segment_create(Arena *owner, size_t rows, const Chunk *const *columns, size_t width);
void segment_retain(const Segment *segment);
void segment_release(const Segment *segment);

/* Whether less than half of the memory budget is in use; of a small budget, as little as a quarter. */
bool segments_may_stay_in_memory(void);
/* The same as segment_create() while that holds. After that, a large segment is
 * paged out: its arrays go to a mapped file (page_file.h), and are used as any others are. No chunk may be NULL. */
const Segment *segment_create_paging(Context *cx, Arena *owner, size_t rows, const Chunk *const *columns, size_t width);
bool segment_is_paged(const Segment *segment);
bool chunk_is_paged(const Chunk *chunk);
/* Call after reading one that may be paged out, to give back the memory that this took. */
void segment_rest(const Segment *segment);
void chunk_rest(const Chunk *chunk);
/* The same, when the arena is freed or reset. */
void chunk_rest_with(Arena *arena, const Chunk *chunk);
