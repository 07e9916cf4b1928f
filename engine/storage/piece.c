#include "engine/storage/piece.h"
#include "engine/base/bytes.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/types/containers/record.h"
#include "engine/vector/segment_builder.h"
#include <stdlib.h>
#include <xxhash.h>

enum {
    INLINE_ROWS = 16384, /* the most that a piece holds itself; and the most bytes */
    INLINE_BYTES = 1 << 20,
    FILE_BYTES = 32 << 20, /* in memory: a file is written and read whole */
};

/* Input has passed its checksum, but nothing is read past its end all the same. */
static uint64_t next_number(Text *in)
{
    uint64_t number;
    take_varint(in, &number);
    return number;
}

Text ids_encode(Arena *arena, RowIds ids, int64_t origin)
{
    Buffer out = {arena};
    for (size_t first = 0, end = 0; first < ids.count; first = end) {
        while (end < ids.count && ids.items[end] - ids.items[first] == (int64_t)(end - first))
            end++;
        buffer_add_varint(&out, (uint64_t)(ids.items[first] - origin));
        buffer_add_varint(&out, end - first);
        origin = ids.items[end - 1] + 1;
    }
    return buffer_text(&out);
}

RowIds ids_decode(Arena *arena, Text encoded, int64_t origin)
{
    RowIds ids = {0};
    for (Text runs = encoded; runs.length > 0; ids.capacity += next_number(&runs))
        next_number(&runs);
    ids.items = arena_allocate(arena, ids.capacity * sizeof(*ids.items));
    while (encoded.length > 0) {
        origin += (int64_t)next_number(&encoded);
        for (uint64_t length = next_number(&encoded); length > 0; length--)
            ids.items[ids.count++] = origin++;
    }
    return ids;
}

uint64_t piece_checksum(const Piece *piece)
{
    uint64_t sum = (uint64_t)piece->first_id ^ (uint64_t)piece->file.number << 32 ^ piece->file.checksum;
    const Text parts[] = {piece->ids, piece->rows, piece->dead};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        sum = XXH3_64bits_withSeed(parts[i].data, parts[i].length, sum);
    return sum;
}

/* A value is 0 for NULL, or 1 + its length and then its bytes: those of its Value, little-endian and without trailing
 * zeros, or those that the Value points to. A big numeric has the first half of its Value and then those. */
static void encode_value(Buffer *out, const Type *type, Datum datum)
{
    Text own = {(const char *)datum.value.bytes, 0}, pointed = {0};
    if (datum.is_null) {
        buffer_add_varint(out, 0);
        return;
    }
    if (type->storage == STORAGE_BYTES) {
        pointed = datum.value.text;
    } else if (type->storage == STORAGE_NUMERIC && numeric_form(datum.value.numeric) == NUMERIC_BIG) {
        own.length = sizeof(datum.value.numeric.low);
        pointed = numeric_big_bytes(datum.value.numeric);
    } else {
        for (own.length = sizeof(Value); own.length > 0 && own.data[own.length - 1] == 0;)
            own.length--;
    }
    buffer_add_varint(out, 1 + own.length + pointed.length);
    buffer_add_text(out, own);
    buffer_add_text(out, pointed);
}

static Datum decode_value(Text *in, const Type *type)
{
    uint64_t tag = next_number(in);
    if (tag == 0)
        return DATUM_NULL;
    Text bytes = {0};
    take_bytes(in, MIN(tag - 1, in->length), &bytes);
    Datum datum = {0};
    if (type->storage == STORAGE_BYTES)
        return (Datum){value_text(bytes)};
    memcpy(datum.value.bytes, bytes.data, MIN(bytes.length, sizeof(Value)));
    if (type->storage == STORAGE_NUMERIC && numeric_form(datum.value.numeric) == NUMERIC_BIG)
        datum.value.numeric.high = (uintptr_t)(bytes.data + sizeof(datum.value.numeric.low));
    return datum;
}

/* Some slots' live rows within a range of ids. */
typedef struct Span {
    const Table *table;
    size_t first_slot, end_slot;
    int64_t from, to;
} Span;

/* Stops once there are more than `most`. */
static RowIds span_ids(Arena *arena, Span span, size_t most, RowIds *places)
{
    RowIds ids = {0};
    for (size_t number = span.first_slot; number < span.end_slot && ids.count <= most; number++) {
        const Slot *slot = &span.table->slots.items[number];
        for (size_t row = 0; row < slot->segment->rows; row++) {
            int64_t id = slot_id(slot, row);
            if (id < span.from || id >= span.to || (slot->live && !mask_test(slot->live->words, row)))
                continue;
            list_push(arena, &ids, id);
            if (places)
                list_push(arena, places, row_place(number, row));
        }
    }
    return ids;
}

/* A record's bytes hold the addresses of its fields' types, which mean nothing to the next process. */
static bool holds_records(const Type *type)
{
    return type_is_record(type->element ? type->element : type);
}

/* False if the rows are too many or too long, or cannot be kept as they are in memory. */
static bool make_inline(Context *cx, Span span, Pieces *pieces)
{
    RowIds places = {0}, ids = span_ids(cx->arena, span, INLINE_ROWS, &places);
    FieldList columns = span.table->shape->columns;
    Buffer rows = {cx->arena};
    for (size_t i = 0; i < ids.count; i++) {
        for (size_t column = 0; column < columns.count; column++) {
            if (ids.count > INLINE_ROWS || rows.length > INLINE_BYTES || holds_records(columns.items[column].type))
                return false;
            encode_value(&rows, columns.items[column].type, table_datum(span.table, places.items[i], column));
        }
    }
    if (columns.count == 0 && ids.count > INLINE_ROWS)
        ids = span_ids(cx->arena, span, SIZE_MAX, NULL);
    if (ids.count > 0)
        list_push(cx->arena, pieces,
                  (Piece){ids.items[0], ids_encode(cx->arena, ids, ids.items[0]), buffer_text(&rows)});
    return true;
}

static bool span_segments(Context *cx, Span span, SegmentList *segments)
{
    const uint64_t **masks = NEW_ARRAY(cx->arena, const uint64_t *, span.end_slot - span.first_slot);
    bool all_whole = true;
    for (size_t number = span.first_slot; number < span.end_slot; number++) {
        const Slot *slot = &span.table->slots.items[number];
        size_t rows = slot->segment->rows;
        if (slot->live || slot->first_id < span.from || slot_id(slot, rows - 1) >= span.to) {
            uint64_t *mask = memset(arena_lanes(cx->arena, mask_words(rows) * 8), 0, mask_words(rows) * 8);
            for (size_t row = 0; row < rows; row++)
                if (slot_id(slot, row) >= span.from && slot_id(slot, row) < span.to &&
                    (!slot->live || mask_test(slot->live->words, row)))
                    mask_set(mask, row);
            masks[segments->count] = mask;
            all_whole = false;
        }
        list_push(cx->arena, segments, slot->segment);
    }
    return all_whole || segments_compact(cx, span.table->shape->columns, segments, masks);
}

typedef struct FileJob {
    DataFiles *files;
    LIST(Span) spans;
    const bool *keep;
    Piece *pieces;
} FileJob;

static bool make_file(Context *cx, void *argument, size_t index)
{
    const FileJob *job = argument;
    Span span = job->spans.items[index];
    Context scratch = context_fork(cx, arena_child(cx->arena));
    RowIds ids = span_ids(scratch.arena, span, SIZE_MAX, NULL);
    Piece *piece = &job->pieces[index];
    SegmentList segments = {0};
    bool written = true;
    if (ids.count > 0) {
        *piece = (Piece){ids.items[0], ids_encode(cx->arena, ids, ids.items[0]),
                         .file = data_file_reserve(cx->arena, job->files, job->keep)};
        written = (span_segments(&scratch, span, &segments) &&
                   data_file_write(&scratch, job->files, span.table->shape->columns, segments, &piece->file)) ||
                  error_store(cx, &scratch.error);
    }
    arena_free(scratch.arena);
    for (size_t slot = span.first_slot; slot < span.end_slot; slot++)
        segment_rest(span.table->slots.items[slot].segment);
    return written;
}

static void divide_into_files(Context *cx, Span span, FileJob *job)
{
    size_t most = MIN((size_t)FILE_BYTES, memory_limit() / 32), bytes = most;
    for (size_t slot = span.first_slot; slot < span.end_slot; slot++) {
        if (bytes >= most) {
            list_push(cx->arena, &job->spans, (Span){span.table, slot, slot, span.from, span.to});
            bytes = 0;
        }
        job->spans.items[job->spans.count - 1].end_slot++;
        const Segment *segment = span.table->slots.items[slot].segment;
        bytes += segment->rows * sizeof(int64_t); /* its ids */
        for (size_t column = 0; column < span.table->shape->columns.count; column++)
            bytes += chunk_bytes(segment->columns[column]);
    }
}

bool pieces_of_rows(Context *cx, DataFiles *files, const Table *table, int64_t from, int64_t to, const bool *keep,
                    Pieces *pieces)
{
    Span span = {table, MAX(table_first_slot_from(table, from + 1), 1) - 1, table_first_slot_from(table, to), from, to};
    const Slot *first = span.first_slot < span.end_slot ? &table->slots.items[span.first_slot] : NULL;
    span.first_slot += first && slot_id(first, first->segment->rows - 1) < from;
    if (make_inline(cx, span, pieces))
        return true;
    context_will_wait(cx);
    FileJob job = {files, .keep = keep};
    divide_into_files(cx, span, &job);
    size_t count = job.spans.count;
    job.pieces = NEW_ARRAY(cx->arena, Piece, count);
    if (!parallel_for(cx, count, make_file, &job) || !data_files_sync(cx, files))
        return false;
    for (size_t i = 0; i < count; i++)
        if (job.pieces[i].file.number)
            list_push(cx->arena, pieces, job.pieces[i]);
    return true;
}

/* Gathers the rows of consecutive small pieces into batches. */
typedef struct Unpacker {
    Table *draft;
    SegmentBuilder *builder;
    RowIds ids;
    Value *values; /* BATCH_ROWS for each column */
    uint8_t *nulls;
    size_t count;
} Unpacker;

static void flush_batch(Context *cx, Unpacker *unpacker)
{
    FieldList columns = unpacker->draft->shape->columns;
    Arena *scratch = arena_child(cx->arena);
    Batch *batch = batch_create(scratch, unpacker->count, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        batch_set(batch, i,
                  vector_from_values(scratch, columns.items[i].type, unpacker->values + i * BATCH_ROWS,
                                     unpacker->nulls + i * BATCH_ROWS, batch->count));
    if (batch->count > 0)
        segment_builder_add(unpacker->builder, cx, batch, 0);
    arena_free(scratch);
    unpacker->count = 0;
}

static void unpack(Context *cx, Unpacker *unpacker, Text rows, RowIds ids)
{
    FieldList columns = unpacker->draft->shape->columns;
    if (!unpacker->builder)
        unpacker->builder = segment_builder_create(cx, columns);
    for (size_t i = 0; i < ids.count; i++) {
        list_push(cx->arena, &unpacker->ids, ids.items[i]);
        for (size_t column = 0; column < columns.count; column++) {
            Datum datum = decode_value(&rows, columns.items[column].type);
            unpacker->values[column * BATCH_ROWS + unpacker->count] = datum.value;
            unpacker->nulls[column * BATCH_ROWS + unpacker->count] = datum.is_null;
        }
        if (++unpacker->count == BATCH_ROWS)
            flush_batch(cx, unpacker);
    }
}

static bool append_unpacked(Context *cx, Unpacker *unpacker)
{
    SegmentList segments;
    if (!unpacker->builder)
        return true;
    flush_batch(cx, unpacker);
    if (!segment_builder_finish(unpacker->builder, cx, &segments))
        return false;
    table_append_as(cx, unpacker->draft, segments, unpacker->ids.items);
    unpacker->builder = NULL;
    unpacker->ids.count = 0;
    return true;
}

static bool append_file(Context *cx, const DataFiles *files, const Piece *piece, RowIds ids, Table *draft)
{
    SegmentList segments;
    if (!data_file_read(cx, files, &piece->file, draft->shape->columns, ids.count, &segments))
        return false;
    table_append_as(cx, draft, segments, ids.items);
    arena_release(cx->arena, ids.items);
    return true;
}

/* All at once, so that each mask is copied once. */
static void delete_dead(Context *cx, Pieces pieces, Table *draft)
{
    uint64_t **masks = NEW_ARRAY(cx->arena, uint64_t *, draft->slots.count);
    for (const Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        RowIds dead = ids_decode(cx->arena, piece->dead, 0);
        for (size_t i = 0; i < dead.count; i++) {
            RowPlace place = table_find(draft, dead.items[i]);
            if (place == NO_PLACE)
                continue;
            uint64_t **mask = &masks[place / SEGMENT_ROWS];
            *mask = *mask ? *mask : NEW_ARRAY(cx->arena, uint64_t, SEGMENT_ROWS / 64);
            mask_set(*mask, (size_t)(place % SEGMENT_ROWS));
        }
        arena_release(cx->arena, dead.items);
    }
    table_remove(cx, draft, (SlotMasks)masks);
}

static int compare_pieces(const void *a, const void *b)
{
    return COMPARE(((const Piece *)a)->first_id, ((const Piece *)b)->first_id);
}

bool pieces_to_table(Context *cx, const DataFiles *files, Pieces pieces, Table *draft)
{
    if (pieces.count == 0)
        return true;
    qsort(pieces.items, pieces.count, sizeof(Piece), compare_pieces);
    size_t cells = draft->shape->columns.count * BATCH_ROWS;
    Unpacker unpacker = {draft, .values = arena_allocate(cx->arena, cells * sizeof(Value)),
                         .nulls = arena_allocate(cx->arena, cells)};
    for (const Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        RowIds ids = ids_decode(cx->arena, piece->ids, piece->first_id);
        if (!piece->file.number)
            unpack(cx, &unpacker, piece->rows, ids);
        else if (!append_unpacked(cx, &unpacker) || !append_file(cx, files, piece, ids, draft))
            return false;
    }
    if (!append_unpacked(cx, &unpacker))
        return false;
    delete_dead(cx, pieces, draft);
    return true;
}
