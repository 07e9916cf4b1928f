#include "engine/vector/chunk.h"
#include "engine/base/cpu.h"
#include "engine/base/memory.h"
#include "engine/vector/convert.h"
#include "engine/vector/page_file.h"

/* The head of each shared object, which is one block: the struct, then its arrays. */
typedef struct Shared {
    _Atomic size_t references;
    size_t bytes;
} Shared;

typedef struct SharedDictionary {
    Shared shared;
    Dictionary dictionary;
} SharedDictionary;

typedef struct SharedChunk {
    Shared shared;
    Chunk chunk;
    ChunkSummary summary;
    size_t array_bytes; /* from vector.data on */
    PageFile *file;     /* where those are, if not in this block */
    Zone zones[];
} SharedChunk;

typedef struct SharedSegment {
    Shared shared;
    Segment segment;
    size_t width;
    const PageFile *file; /* of its chunks that are paged out */
    const Chunk *columns[];
} SharedSegment;

static void *shared_allocate(size_t bytes)
{
    Shared *shared = memory_allocate_lasting(bytes);
    if (!shared)
        unwind_out_of_memory(bytes);
    atomic_init(&shared->references, 1);
    shared->bytes = bytes;
    return shared;
}

static bool was_last_reference(Shared *shared)
{
    return atomic_fetch_sub(&shared->references, 1) == 1;
}

static SharedDictionary *shared_dictionary(const Dictionary *dictionary)
{
    return CONTAINER_OF(dictionary, SharedDictionary, dictionary);
}

static void dictionary_release(void *resource)
{
    Shared *shared = resource;
    if (was_last_reference(shared))
        memory_free(shared, shared->bytes);
}

const Dictionary *dictionary_create(Arena *owner, const Type *type, const Value *values, size_t count, bool sorted)
{
    size_t values_at = round_up(sizeof(SharedDictionary), 64), hashes_at = values_at + count * sizeof(Value);
    size_t heap_at = hashes_at + count * sizeof(uint64_t);
    SharedDictionary *shared = shared_allocate(heap_at + values_heap_size(type, values, count) + LANE_SLACK);
    char *block = (char *)shared;
    Value *copies = (Value *)(block + values_at);
    uint64_t *hashes = (uint64_t *)(block + hashes_at);
    values_pack(type, copies, block + heap_at, values, count);
    for (size_t i = 0; i < count; i++)
        hashes[i] = type->hash(type, copies[i]);
    shared->dictionary = (Dictionary){dictionary_new_id(), count, copies, hashes, sorted};
    arena_defer(owner, dictionary_release, shared);
    return &shared->dictionary;
}

size_t dictionary_bytes(const Dictionary *dictionary)
{
    return shared_dictionary(dictionary)->shared.bytes;
}

static SharedChunk *shared_chunk(const Chunk *chunk)
{
    return CONTAINER_OF(chunk, SharedChunk, chunk);
}

void chunk_retain(const Chunk *chunk)
{
    shared_chunk(chunk)->shared.references++;
}

void chunk_release(const Chunk *chunk)
{
    Shared *shared = &shared_chunk(chunk)->shared;
    if (!was_last_reference(shared))
        return;
    if (chunk->vector.dictionary)
        dictionary_release(shared_dictionary(chunk->vector.dictionary));
    if (shared_chunk(chunk)->file)
        page_file_release(shared_chunk(chunk)->file);
    memory_free(shared, shared->bytes);
}

static void release_owned_chunk(void *chunk)
{
    chunk_release(chunk);
}

const ChunkSummary *chunk_summary(const Chunk *chunk)
{
    return &shared_chunk(chunk)->summary;
}

size_t chunk_bytes(const Chunk *chunk)
{
    const SharedChunk *shared = shared_chunk(chunk);
    return shared->shared.bytes + (shared->file ? shared->array_bytes : 0);
}

const Chunk *chunk_transient(Arena *arena, const Chunk *chunk)
{
    Chunk *view = arena_copy(arena, chunk, sizeof(Chunk));
    view->vector.lasting = false;
    return view;
}

KERNEL(size_t, count_nulls, (const uint8_t *nulls, size_t rows), (nulls, rows))
{
    uint32_t count = 0;
    for (size_t i = 0; i < rows; i++)
        count += nulls[i];
    return count;
}

KERNEL(void, find_order, (const Vector *vector, size_t rows, ChunkSummary *summary), (vector, rows, summary))
{
    enum { STRIDE = 512 }; /* most columns are out of order at once */
    WITH_WIDTH(vector->width, Lane, {
        const Lane *data = vector->data;
        Lane falls = 0, repeats = 0;
        for (size_t first = 1; first < rows && !falls; first += STRIDE) {
            for (size_t i = first, end = MIN(first + STRIDE, rows); i < end; i++) {
                falls |= data[i] < data[i - 1];
                repeats |= data[i] == data[i - 1];
            }
        }
        summary->ascending = !falls;
        summary->strictly_ascending = !falls && !repeats;
    });
}

/* Fills the zones, and gives the vector their range and its narrowest width. */
static void measure_zones(Vector *vector, size_t rows, Zone *zones)
{
    Zone whole = {INT64_MAX, INT64_MIN};
    for (size_t first = 0; first < rows; first += BATCH_ROWS) {
        Vector slice = vector_slice(vector, first);
        vector_measure(&slice, MIN(rows - first, (size_t)BATCH_ROWS));
        zones[first / BATCH_ROWS] = (Zone){slice.min, slice.max};
        whole = (Zone){MIN(whole.min, slice.min), MAX(whole.max, slice.max)};
    }
    vector->min = whole.min;
    vector->max = whole.max;
    vector->width = width_for(whole.min, whole.max);
}

static size_t vector_heap_size(const Vector *vector, size_t rows)
{
    if (vector->form == VECTOR_PACKED)
        return ((const uint32_t *)vector->data)[rows] - ((const uint32_t *)vector->data)[0];
    return vector->form == VECTOR_VALUE ? values_heap_size(vector->type, vector->data, rows) : 0;
}

static void copy_rows(Vector *copy, void *data, char *heap, const Vector *vector, size_t rows)
{
    copy->data = data;
    if (vector->form == VECTOR_PACKED) {
        const uint32_t *offsets = vector->data, first = offsets[0];
        for (size_t i = 0; i <= rows; i++)
            ((uint32_t *)data)[i] = offsets[i] - first;
        copy->heap = offsets[rows] > first ? memcpy(heap, vector->heap + first, offsets[rows] - first) : heap;
    } else if (vector->form == VECTOR_VALUE) {
        values_pack(vector->type, data, heap, vector->data, rows);
    } else {
        convert_ints(data, copy->width, vector->data, vector->width, rows);
    }
}

const Chunk *chunk_create(Arena *owner, const Vector *vector, size_t rows)
{
    assert(rows > 0 && rows <= SEGMENT_ROWS && !vector->constant);
    Vector copy = *vector;
    Zone zones[SEGMENT_ROWS / BATCH_ROWS];
    size_t zone_count = vector_has_ints(vector) ? divide_up(rows, BATCH_ROWS) : 0;
    if (zone_count)
        measure_zones(&copy, rows, zones);
    ChunkSummary summary = {rows, vector->nulls ? count_nulls(vector->nulls, rows) : 0};

    size_t data_at = round_up(sizeof(SharedChunk) + zone_count * sizeof(Zone), 64);
    size_t nulls_at = data_at + round_up((rows + (vector->form == VECTOR_PACKED)) * copy.width, 64);
    size_t heap_at = nulls_at + (summary.null_count ? round_up(rows, 64) : 0);
    SharedChunk *shared = shared_allocate(heap_at + vector_heap_size(vector, rows) + LANE_SLACK);
    char *block = (char *)shared;

    copy_rows(&copy, block + data_at, block + heap_at, vector, rows);
    copy.nulls = summary.null_count ? memcpy(block + nulls_at, vector->nulls, rows) : NULL;
    copy.lasting = true;
    if (copy.form == VECTOR_DICTIONARY)
        shared_dictionary(copy.dictionary)->shared.references++;
    else
        copy.dictionary = NULL;
    if (copy.form == VECTOR_INT && !copy.nulls)
        find_order(&copy, rows, &summary);
    shared->chunk = (Chunk){copy, zone_count ? memcpy(shared->zones, zones, zone_count * sizeof(Zone)) : NULL};
    shared->summary = summary;
    shared->array_bytes = shared->shared.bytes - data_at;
    shared->file = NULL;
    arena_defer(owner, release_owned_chunk, &shared->chunk);
    return &shared->chunk;
}

static SharedSegment *shared_segment(const Segment *segment)
{
    return CONTAINER_OF(segment, SharedSegment, segment);
}

void segment_retain(const Segment *segment)
{
    shared_segment(segment)->shared.references++;
}

void segment_release(const Segment *segment)
{
    SharedSegment *shared = shared_segment(segment);
    if (!was_last_reference(&shared->shared))
        return;
    for (size_t i = 0; i < shared->width; i++)
        if (shared->columns[i])
            chunk_release(shared->columns[i]);
    memory_free(shared, shared->shared.bytes);
}

static void release_owned_segment(void *segment)
{
    segment_release(segment);
}

const Segment *segment_create(Arena *owner, size_t rows, const Chunk *const *columns, size_t width)
{
    SharedSegment *shared = shared_allocate(sizeof(SharedSegment) + width * sizeof(Chunk *));
    shared->segment = (Segment){rows, shared->columns};
    shared->width = width;
    shared->file = NULL;
    for (size_t i = 0; i < width; i++) {
        shared->columns[i] = columns[i];
        if (columns[i])
            chunk_retain(columns[i]);
        if (columns[i] && shared_chunk(columns[i])->file)
            shared->file = shared_chunk(columns[i])->file;
    }
    arena_defer(owner, release_owned_segment, &shared->segment);
    return &shared->segment;
}

/* A dictionary stays in memory, so a chunk gives up a large one. */
static const Chunk *without_large_dictionary(Arena *owner, const Chunk *chunk)
{
    enum { LARGE_DICTIONARY_BYTES = 32 << 10 };
    const Vector *coded = &chunk->vector;
    if (!coded->dictionary || dictionary_bytes(coded->dictionary) < LARGE_DICTIONARY_BYTES)
        return chunk;
    size_t rows = chunk_summary(chunk)->rows;
    uint32_t *offsets = NEW_ARRAY(owner, uint32_t, rows + 1);
    Buffer heap = {owner};
    for (size_t row = 0; row < rows; row++) {
        buffer_add_text(&heap, vector_datum(coded, row).value.text);
        if (heap.length > INT32_MAX)
            return chunk;
        offsets[row + 1] = (uint32_t)heap.length;
    }
    return chunk_create(owner,
                        &(Vector){coded->type, VECTOR_PACKED, sizeof(*offsets), .data = offsets, .nulls = coded->nulls,
                                  .heap = heap.data},
                        rows);
}

/* Its values must not point into its own arrays. */
static bool can_move(const Chunk *chunk)
{
    const Vector *vector = &chunk->vector;
    return !shared_chunk(chunk)->file &&
           (vector->form != VECTOR_VALUE || !vector_heap_size(vector, chunk_summary(chunk)->rows));
}

static const Chunk *moved_to(Arena *owner, const Chunk *chunk, PageFile *file, const char *arrays)
{
    const SharedChunk *old = shared_chunk(chunk);
    const char *old_arrays = chunk->vector.data;
    size_t head_bytes = (size_t)(old_arrays - (const char *)old);
    SharedChunk *moved = shared_allocate(head_bytes);
    memcpy(&moved->chunk, &old->chunk, head_bytes - offsetof(SharedChunk, chunk));
    Vector *vector = &moved->chunk.vector;
    vector->data = arrays;
    vector->nulls = vector->nulls ? (const uint8_t *)arrays + ((const char *)vector->nulls - old_arrays) : NULL;
    vector->heap = vector->form == VECTOR_PACKED ? arrays + (vector->heap - old_arrays) : NULL;
    vector->lasting = !vector->heap; /* a pointer that was kept would bring its page back after the rest */
    moved->chunk.zones = chunk->zones ? moved->zones : NULL;
    moved->file = file;
    page_file_retain(file);
    if (vector->dictionary)
        shared_dictionary(vector->dictionary)->shared.references++;
    arena_defer(owner, release_owned_chunk, &moved->chunk);
    return &moved->chunk;
}

bool segments_may_stay_in_memory(void)
{
    enum { WORKING_BYTES = 256 << 20 }; /* that loading a wide file may take, however small the limit */
    size_t limit = memory_limit();
    return memory_used() + MIN(MAX(limit / 2, WORKING_BYTES), limit - limit / 4) < limit;
}

const Segment *segment_create_paging(Context *cx, Arena *owner, size_t rows, const Chunk *const *columns, size_t width)
{
    enum { WORTH_A_FILE_BYTES = 64 << 10 };
    size_t bytes = 0;
    for (size_t i = 0; i < width; i++)
        bytes += chunk_bytes(columns[i]);
    if (bytes < WORTH_A_FILE_BYTES || segments_may_stay_in_memory())
        return segment_create(owner, rows, columns, width);

    Context scratch = context_fork(cx, arena_child(owner));
    const Chunk **chunks = NEW_ARRAY(scratch.arena, const Chunk *, width);
    Text *arrays = NEW_ARRAY(scratch.arena, Text, width);
    for (size_t i = 0; i < width; i++) {
        chunks[i] = without_large_dictionary(scratch.arena, columns[i]);
        arrays[i] =
            can_move(chunks[i]) ? (Text){chunks[i]->vector.data, shared_chunk(chunks[i])->array_bytes} : (Text){0};
    }
    PageFile *file = page_file_create(&scratch, scratch.arena, arrays, width);
    for (size_t i = 0; i < width; i++)
        chunks[i] = file && arrays[i].length ? moved_to(scratch.arena, chunks[i], file, arrays[i].data) : columns[i];
    const Segment *segment = segment_create(owner, rows, chunks, width);
    arena_free(scratch.arena);
    return segment;
}

bool segment_is_paged(const Segment *segment)
{
    return shared_segment(segment)->file != NULL;
}

void segment_rest(const Segment *segment)
{
    if (segment_is_paged(segment))
        page_file_rest(shared_segment(segment)->file);
}

bool chunk_is_paged(const Chunk *chunk)
{
    return shared_chunk(chunk)->file != NULL;
}

void chunk_rest(const Chunk *chunk)
{
    if (chunk_is_paged(chunk))
        page_file_rest(shared_chunk(chunk)->file);
}

static void rest_deferred(void *chunk)
{
    chunk_rest(chunk);
}

void chunk_rest_with(Arena *arena, const Chunk *chunk)
{
    if (chunk_is_paged(chunk))
        arena_defer(arena, rest_deferred, (void *)chunk);
}
