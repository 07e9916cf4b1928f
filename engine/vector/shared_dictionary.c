/* Merging the dictionaries of a column's chunks into one that is sorted. */
#include "engine/base/parallel.h"
#include "engine/vector/column_builder.h"
#include "engine/vector/recode.h"
#include "engine/vector/string_table.h"
#include <stdlib.h>

enum {
    ALWAYS_SHARED = 65536, /* distinct values; more are shared only if each stands for several rows */
    ROWS_PER_VALUE = 8,
};

typedef struct Merge {
    ChunkList chunks;
    StringTable table;
    uint32_t **numbers; /* for each chunk: the table's number for each of its codes or, if it is packed, its rows */
    uint32_t *ranks;    /* the final code for each number */
    const Dictionary *dictionary;
} Merge;

static bool is_already_shared(ChunkList chunks)
{
    const Dictionary *first = chunks.items[0]->vector.dictionary;
    for (size_t i = 0; i < chunks.count; i++)
        if (chunks.items[i]->vector.dictionary != first)
            return false;
    return first && first->sorted;
}

static size_t most_distinct(ChunkList chunks)
{
    size_t coded_rows = 0;
    for (size_t i = 0; i < chunks.count; i++)
        coded_rows += chunks.items[i]->vector.dictionary ? chunk_summary(chunks.items[i])->rows : 0;
    return MAX((size_t)ALWAYS_SHARED, coded_rows / ROWS_PER_VALUE);
}

static uint32_t *number_values(StringTable *table, const Chunk *chunk)
{
    const Vector *vector = &chunk->vector;
    size_t count = vector->dictionary ? vector->dictionary->count : chunk_summary(chunk)->rows;
    uint32_t *numbers = arena_allocate(table->arena, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        Datum datum = vector->dictionary ? (Datum){vector->dictionary->values[i]} : vector_datum(vector, i);
        numbers[i] =
            datum.is_null ? 0 : string_table_number_padded(table, datum.value.text.data, datum.value.text.length);
    }
    return numbers;
}

/* False if there are too many, or none. */
static bool collect_values(Merge *merge)
{
    size_t limit = most_distinct(merge->chunks);
    for (size_t i = 0; i < merge->chunks.count && merge->table.count <= limit; i++) {
        const Chunk *chunk = merge->chunks.items[i];
        const Dictionary *dictionary = chunk->vector.dictionary;
        bool as_before = i > 0 && dictionary && dictionary == merge->chunks.items[i - 1]->vector.dictionary;
        merge->numbers[i] = as_before ? merge->numbers[i - 1] : number_values(&merge->table, chunk);
    }
    return merge->table.count > 0 && merge->table.count <= limit;
}

typedef struct SortEntry {
    uint64_t prefix; /* the first bytes, ordered as an integer */
    const Value *value;
} SortEntry;

static int compare_entries(const void *left, const void *right)
{
    const SortEntry *a = left, *b = right;
    return a->prefix != b->prefix ? COMPARE(a->prefix, b->prefix) : text_compare(a->value->text, b->value->text);
}

static void sort_values(Merge *merge, const Type *type)
{
    const StringTable *table = &merge->table;
    SortEntry *entries = arena_allocate(table->arena, table->count * sizeof(SortEntry));
    for (size_t i = 0; i < table->count; i++)
        entries[i] = (SortEntry){__builtin_bswap64(table->keys[i].head), &table->values[i]};
    qsort(entries, table->count, sizeof(SortEntry), compare_entries);
    Value *sorted = arena_allocate(table->arena, table->count * sizeof(Value));
    merge->ranks = arena_allocate(table->arena, table->count * sizeof(uint32_t));
    for (size_t rank = 0; rank < table->count; rank++) {
        sorted[rank] = *entries[rank].value;
        merge->ranks[entries[rank].value - table->values] = (uint32_t)rank;
    }
    merge->dictionary = dictionary_create(table->arena, type, sorted, table->count, true);
}

static bool recode_chunk(Context *cx, void *argument, size_t index)
{
    const Merge *merge = argument;
    const Vector *old = &merge->chunks.items[index]->vector;
    size_t rows = chunk_summary(merge->chunks.items[index])->rows;
    const uint32_t *numbers = merge->numbers[index], *ranks = merge->ranks;
    Arena *scratch = arena_child(cx->arena);
    uint32_t *restrict codes = arena_lanes(scratch, rows * sizeof(uint32_t));
    if (old->dictionary) {
        size_t count = old->dictionary->count;
        uint32_t *table = arena_allocate(scratch, count * sizeof(*table));
        for (size_t code = 0; code < count; code++)
            table[code] = ranks[numbers[code]];
        recode(codes, old, rows, table, count);
    } else {
        for (size_t i = 0; i < rows; i++)
            codes[i] = ranks[numbers[i]];
    }
    Vector recoded = {old->type,     VECTOR_DICTIONARY,   sizeof(uint32_t),
                      .data = codes, .nulls = old->nulls, .dictionary = merge->dictionary};
    merge->chunks.items[index] = chunk_create(cx->arena, &recoded, rows);
    arena_free(scratch);
    return true;
}

bool column_share_dictionary(Context *cx, ChunkList chunks)
{
    for (size_t i = 0; i < chunks.count; i++)
        if (chunk_is_paged(chunks.items[i])) /* new codes would be in memory */
            return true;
    const Type *type = chunks.count ? chunks.items[0]->vector.type : NULL;
    if (!type || type->storage != STORAGE_BYTES || !type->bytewise || is_already_shared(chunks))
        return true;
    Arena *scratch = arena_child(cx->arena);
    Merge merge = {chunks, string_table_make(scratch), NEW_ARRAY(scratch, uint32_t *, chunks.count)};
    bool succeeded = true;
    if (collect_values(&merge)) {
        sort_values(&merge, type);
        succeeded = parallel_for(cx, chunks.count, recode_chunk, &merge);
    }
    arena_free(scratch);
    return succeeded;
}
