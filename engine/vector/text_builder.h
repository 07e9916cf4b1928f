/* One chunk of byte strings in the making, for column_builder.c: as dictionary codes, until too few repeat, then
 * packed. */
#pragma once
#include "engine/vector/column_builder.h"
#include "engine/vector/string_table.h"

typedef struct TextBuilder {
    Arena *arena;
    const Type *type;
    size_t rows, capacity, null_count;
    uint8_t *nulls;
    uint32_t *lanes; /* each row's code; once packed, the offsets of the rows in `heap` */
    bool packed;
    StringTable table;
    Buffer heap;
    uint64_t translated_id; /* the dictionary that rows last came with */
    uint32_t *translation;  /* our code for each of its codes, or UINT32_MAX if that is not known yet */
    size_t untranslated;    /* how many are not */
} TextBuilder;

TextBuilder text_builder_make(Arena *arena, const Type *type, size_t expected_rows);
/* Together they may add up to SEGMENT_ROWS rows. */
void text_builder_add(TextBuilder *builder, const Vector *vector, size_t rows);
void text_builder_add_slices(TextBuilder *builder, const Slices *slices);
/* The rows, in the builder's memory. A dictionary belongs to its arena. */
Vector text_builder_finish(TextBuilder *builder);
