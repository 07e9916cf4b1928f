/* A spilled batch is its width, its Vectors with offsets in place of pointers, and then their arrays. */
#include "engine/execution/spill.h"
#include "engine/base/file_io.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/vector/convert.h"
#include "engine/vector/page_file.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LEAST_ALLOWANCE = 4 << 20,
    LEAST_SPILL = 1 << 20,
};

bool should_spill(size_t held, size_t more)
{
    return held >= LEAST_SPILL && memory_is_short(more);
}

size_t spill_allowance(const Context *cx)
{
    size_t wanted = memory_limit() / 2;
    while (wanted > LEAST_ALLOWANCE && memory_is_short(wanted))
        wanted -= wanted / 4;
    return MAX(wanted / parallel_width(cx), LEAST_ALLOWANCE);
}

struct SpillFile {
    _Atomic int descriptor;
    _Atomic uint64_t size;
};

static void close_file(void *resource)
{
    SpillFile *file = resource;
    if (file->descriptor >= 0)
        close(file->descriptor);
}

SpillFile *spill_file_create(Context *cx)
{
    SpillFile *file = MAKE(cx->arena, SpillFile, -1);
    arena_defer(cx->arena, close_file, file);
    return file;
}

static bool open_once(SpillFile *file, Context *cx)
{
    if (file->descriptor >= 0)
        return true;
    int descriptor = temporary_file_open(cx, NULL), reason = descriptor < 0 ? errno : 0, none = -1;
    if (!reason && !atomic_compare_exchange_strong(&file->descriptor, &none, descriptor))
        close(descriptor);
    return !reason || fail_temporary_file(cx, "create", reason);
}

static const void *add_array(Buffer *out, const void *data, size_t size)
{
    size_t padding = -out->length % sizeof(Value);
    memset(buffer_reserve(out, padding), 0, padding);
    size_t offset = out->length += padding;
    buffer_add(out, data, size);
    return (const void *)offset;
}

static bool holds_pointers(const Vector *vector)
{
    return vector->form == VECTOR_VALUE && !vector->lasting && vector->type->storage == STORAGE_NUMERIC;
}

static Vector add_packed(Buffer *out, Arena *scratch, const Vector *vector, size_t n)
{
    const Value *values = vector_values(scratch, vector, n);
    uint32_t *offsets = arena_lanes(scratch, (n + 1) * sizeof(uint32_t));
    Vector packed = {vector->type, VECTOR_PACKED, sizeof(uint32_t), .heap = add_array(out, NULL, 0)};
    offsets[0] = 0;
    for (size_t i = 0; i < n; i++) {
        buffer_add_text(out, values[i].text);
        offsets[i + 1] = offsets[i] + (uint32_t)values[i].text.length;
    }
    packed.data = add_array(out, offsets, (n + 1) * sizeof(uint32_t));
    return packed;
}

static Vector add_vector(Buffer *out, Arena *scratch, const Vector *vector, size_t n)
{
    Vector stored = *vector;
    if (vector->type->storage == STORAGE_BYTES && !vector->lasting) {
        stored = add_packed(out, scratch, vector, n);
    } else if (holds_pointers(vector)) {
        Value *values = arena_copy(scratch, vector->data, n * sizeof(Value));
        for (Value *value = values; value < values + n; value++) {
            Text bytes = numeric_big_bytes(value->numeric);
            if (numeric_form(value->numeric) == NUMERIC_BIG)
                value->numeric.high = (uintptr_t)add_array(out, bytes.data, bytes.length);
        }
        stored.data = add_array(out, values, n * sizeof(Value));
    } else {
        stored.data = add_array(out, vector->data, n * vector->width);
    }
    stored.nulls = vector->nulls ? add_array(out, vector->nulls, n) : NULL;
    return stored;
}

static size_t encoded_size(Batch *batch)
{
    size_t size = sizeof(size_t);
    for (size_t i = 0; i < batch->width; i++) {
        const Vector *vector = batch_column(batch, i);
        size += sizeof(Vector) + 4 * sizeof(Value) + batch->count * (vector->width + sizeof(uint32_t));
        for (size_t row = 0; vector->type->storage == STORAGE_BYTES && !vector->lasting && row < batch->count; row++)
            size += vector_value(vector, row).text.length;
        if (holds_pointers(vector))
            size += values_heap_size(vector->type, vector->data, batch->count) + batch->count * sizeof(uint64_t);
    }
    return size;
}

bool spill_write(SpillFile *file, Context *cx, Batch *batch, Spilled *place)
{
    size_t size = encoded_size(batch);
    if (size > UINT32_MAX)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "rows are too large to be set aside on disk");
    Buffer out = {cx->arena};
    buffer_reserve(&out, size);
    buffer_add(&out, &batch->width, sizeof(size_t));
    out.length += batch->width * sizeof(Vector);
    for (size_t i = 0; i < batch->width; i++) {
        Vector stored = add_vector(&out, cx->arena, batch_column(batch, i), batch->count);
        memcpy(out.data + sizeof(size_t) + i * sizeof(Vector), &stored, sizeof(stored));
    }
    if (!context_check(cx) || !open_once(file, cx))
        return false;
    *place = (Spilled){atomic_fetch_add(&file->size, out.length), out.length, batch->count};
    return write_fully(file->descriptor, buffer_text(&out), (off_t)place->offset) ||
           fail_temporary_file(cx, "write to", errno);
}

static void restore_pointers(Vector *vector, char *base, size_t n)
{
    vector->data = base + (uintptr_t)vector->data;
    vector->nulls = vector->nulls ? (uint8_t *)base + (uintptr_t)vector->nulls : NULL;
    if (vector->form == VECTOR_PACKED)
        vector->heap = base + (uintptr_t)vector->heap;
    if (holds_pointers(vector))
        values_relocate(vector->type, (Value *)vector->data, n, (uintptr_t)base);
}

Batch *spill_read(SpillFile *file, Context *cx, Spilled place)
{
    char *bytes = arena_lanes(cx->arena, place.size);
    ssize_t got = read_fully(file->descriptor, bytes, place.size, (off_t)place.offset);
    if (got != (ssize_t)place.size) {
        fail_temporary_file(cx, "read", got < 0 ? errno : EIO);
        return NULL;
    }
    Batch *batch = batch_create(cx->arena, place.rows, *(size_t *)bytes);
    Vector *vectors = (Vector *)(bytes + sizeof(size_t));
    for (size_t i = 0; i < batch->width; i++) {
        restore_pointers(&vectors[i], bytes, place.rows);
        batch->columns[i] = (BatchColumn){&vectors[i]};
    }
    return batch;
}
