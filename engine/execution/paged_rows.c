/* The file is written with system calls, so that a full disk is an error and not a signal. A column takes the one form
 * that holds any values of its type, since it is written before all of them have been seen. */
#include "engine/execution/paged_rows.h"
#include "engine/base/file_io.h"
#include "engine/vector/convert.h"
#include "engine/vector/page_file.h"
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WINDOW_BYTES = 256 << 20, RESIDENT_BYTES = 8 << 20 };

/* A part of the file that is mapped as one. */
typedef struct Mapping {
    char *start;
    size_t size, used;
    off_t offset;
} Mapping;

struct PagedRows {
    Arena *arena;
    int descriptor;
    off_t size;
    LIST(Mapping *) mappings;
    size_t bytes_per_row;
    _Atomic size_t bytes_read;
};

static void unmap(void *mapping)
{
    munmap(((Mapping *)mapping)->start, ((Mapping *)mapping)->size);
}

static Mapping *extend(PagedRows *paged, Context *cx, size_t size)
{
    Mapping *mapping = MAKE(paged->arena, Mapping, .size = round_up(size, WINDOW_BYTES), .offset = paged->size);
    paged->size += (off_t)mapping->size;
    if (ftruncate(paged->descriptor, paged->size) != 0 ||
        (mapping->start = mmap(NULL, mapping->size, PROT_READ, MAP_SHARED, paged->descriptor, mapping->offset)) ==
            MAP_FAILED) {
        fail_temporary_file(cx, "extend", errno);
        return NULL;
    }
    arena_defer(paged->arena, unmap, mapping);
    list_push(paged->arena, &paged->mappings, mapping);
    return mapping;
}

const void *paged_reserve(PagedRows *paged, Context *cx, size_t size)
{
    size = round_up(size, 64);
    Mapping *last = paged->mappings.count ? paged->mappings.items[paged->mappings.count - 1] : NULL;
    if ((!last || last->used + size + LANE_SLACK > last->size) && !(last = extend(paged, cx, size + LANE_SLACK)))
        return NULL;
    last->used += size;
    return last->start + last->used - size;
}

bool paged_write(const PagedRows *paged, Context *cx, const void *to, const void *from, size_t size)
{
    Mapping *const *mapping = paged->mappings.items;
    while ((uintptr_t)to - (uintptr_t)(*mapping)->start >= (*mapping)->size)
        mapping++;
    off_t offset = (*mapping)->offset + ((const char *)to - (*mapping)->start);
    return write_fully(paged->descriptor, (Text){from, size}, offset) || fail_temporary_file(cx, "write to", errno);
}

/* Points the values at a copy of their bytes in the file. */
static bool write_heap(PagedRows *paged, Context *cx, Vector *part, size_t n)
{
    size_t size = values_heap_size(part->type, part->data, n);
    const char *address = paged_reserve(paged, cx, size);
    if (!address)
        return false;
    Value *values = arena_lanes(cx->arena, n * sizeof(Value));
    char *heap = arena_lanes(cx->arena, size);
    values_pack(part->type, values, heap, part->data, n);
    values_relocate(part->type, values, n, (uintptr_t)address - (uintptr_t)heap);
    for (size_t i = 0; part->nulls && i < n; i++)
        values[i] = part->nulls[i] ? (Value){0} : values[i];
    part->data = values;
    return paged_write(paged, cx, address, heap, size);
}

static bool write_part(PagedRows *paged, Context *cx, Vector *whole, size_t first, Vector part, size_t n)
{
    if (whole->form == VECTOR_INT) {
        whole->min = first ? MIN(whole->min, part.min) : part.min;
        whole->max = first ? MAX(whole->max, part.max) : part.max;
        part = vector_resize(cx->arena, &part, n, whole->width);
    } else if (whole->form == VECTOR_VALUE) {
        bool has_heap = part.form != VECTOR_INT && !part.lasting && part.type->storage != STORAGE_FIXED;
        part = vector_as_values(cx->arena, &part, n);
        if (has_heap && !write_heap(paged, cx, &part, n))
            return false;
    }
    return paged_write(paged, cx, (const char *)whole->data + first * whole->width, part.data, n * whole->width) &&
           (!part.nulls || paged_write(paged, cx, whole->nulls + first, part.nulls, n));
}

static bool reserve_column(PagedRows *paged, Context *cx, const Type *type, size_t count, Vector *column)
{
    *column = type->storage == STORAGE_INT     ? vector_of_ints(type, NULL, sizeof(int64_t), 0, 0)
              : type->storage == STORAGE_FLOAT ? vector_of_floats(type, NULL)
                                               : vector_of_values(type, NULL);
    return (column->data = paged_reserve(paged, cx, count * column->width)) &&
           (column->nulls = paged_reserve(paged, cx, count));
}

static bool write_rows(PagedRows *paged, Context *cx, Stream *stream, Rows *rows)
{
    bool *has_null = NEW_ARRAY(cx->home, bool, rows->width);
    size_t first = 0;
    for (Batch *batch; first < rows->count; first += batch->count, arena_reset(cx->arena)) {
        if (!stream_next(stream, cx, &batch))
            return false;
        for (size_t i = 0; i < rows->width; i++) {
            has_null[i] |= batch_column(batch, i)->nulls != NULL;
            if (!write_part(paged, cx, &rows->columns[i], first, *batch_column(batch, i), batch->count))
                return false;
        }
    }
    for (size_t i = 0; i < rows->width; i++)
        rows->columns[i].nulls = has_null[i] ? rows->columns[i].nulls : NULL;
    return true;
}

PagedRows *paged_rows_create(Context *cx, ExprList columns, Stream *stream, size_t count, Rows *rows)
{
    if (!rows_check_count(cx, count))
        return NULL;
    PagedRows *paged = MAKE(cx->arena, PagedRows, cx->arena, temporary_file_open(cx, cx->arena));
    if (paged->descriptor < 0) {
        fail_temporary_file(cx, "create", errno);
        return NULL;
    }
    *rows = (Rows){count, columns.count, NEW_ARRAY(cx->arena, Vector, columns.count)};
    for (size_t i = 0; i < columns.count; i++)
        if (!reserve_column(paged, cx, columns.items[i]->type, count, &rows->columns[i]))
            return NULL;
    Context writing = context_fork(cx, cx->arena);
    writing.arena = arena_child(cx->arena);
    if (!write_rows(paged, &writing, stream, rows)) {
        error_store(cx, &writing.error);
        return NULL;
    }
    arena_free(writing.arena);
    FOR_EACH (mapping, paged->mappings)
        paged->bytes_per_row += divide_up(mapping->used, count);
    return paged;
}

void paged_rows_note_read(PagedRows *paged, size_t rows)
{
    if (!paged || atomic_fetch_add(&paged->bytes_read, rows * paged->bytes_per_row) < RESIDENT_BYTES)
        return;
    paged->bytes_read = 0;
    FOR_EACH (mapping, paged->mappings)
        madvise(mapping->start, mapping->used, MADV_DONTNEED);
}
