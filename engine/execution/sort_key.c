#include "engine/execution/sort_key.h"

#include "engine/vector/keys.h"

enum { TEXT_STEP = 7, FEW_ROWS = 256, ROWS_AHEAD = 32 };

SortFields sort_fields(Arena *arena, const Rows *rows, SortOrders order)
{
    SortFields fields = {0};
    for (size_t i = 0; i < order.count; i++) {
        Vector key = rows->columns[order.items[i].column];
        SortField field = {FIELD_COMPARE, 64, key, order.items[i].descending};
        if (key.nulls)
            list_push(arena, &fields, (SortField){FIELD_NULL, 1, key, order.items[i].nulls_first});
        if (key.form == VECTOR_INT || (key.form == VECTOR_DICTIONARY && key.dictionary->sorted)) {
            field.kind = FIELD_INT;
            field.bits = bit_length((uint64_t)key.max - (uint64_t)key.min);
        } else if (key.form == VECTOR_FLOAT) {
            field.kind = FIELD_FLOAT;
        } else if (key.type->bytewise) {
            field.kind = FIELD_TEXT;
        } else if ((key.type->storage == STORAGE_NUMERIC || key.type == &type_interval || key.type == &type_uuid) &&
                   rows->count > FEW_ROWS) {
            list_push(arena, &fields, (SortField){FIELD_FLOAT, 64, key, field.descending});
        }
        if (field.bits)
            list_push(arena, &fields, field);
    }
    return fields;
}

/* The first field after those that fit in one code with this one. */
static size_t level_end(SortFields fields, size_t first)
{
    size_t end = first;
    for (unsigned bits = 0; end < fields.count && bits + fields.items[end].bits <= 64; end++)
        bits += fields.items[end].bits;
    return end;
}

static uint64_t text_code(Text text, size_t offset)
{
    size_t left = text.length - offset;
    uint64_t bytes = 0;
    if (left > TEXT_STEP) {
        memcpy(&bytes, text.data + offset, sizeof(bytes));
        return (__builtin_bswap64(bytes) & ~(uint64_t)0xff) | (TEXT_STEP + 1);
    }
    for (size_t i = 0; i < left; i++)
        bytes |= (uint64_t)(uint8_t)text.data[offset + i] << (56 - 8 * i);
    return bytes | left;
}

static void encode_text(const Vector *key, size_t offset, uint64_t flip, SortItem *items, size_t n)
{
    enum { AHEAD = 8 };
    const Value *values = key->form == VECTOR_VALUE ? key->data : NULL;
    for (size_t i = 0; i < n; i++) {
        if (values && i + 2 * (size_t)AHEAD < n) {
            __builtin_prefetch(&values[items[i + 2 * (size_t)AHEAD].row]);
            __builtin_prefetch((const void *)((uintptr_t)values[items[i + AHEAD].row].text.data + offset));
        }
        items[i].code = text_code(vector_datum(key, items[i].row).value.text, offset) ^ flip;
    }
}

/* Appends the field's bits to each code. NULL rows, which their FIELD_NULL has set apart, all get the same. */
static void encode_field(const SortField *field, size_t offset, bool is_first, SortItem *items, size_t n)
{
    const Vector *key = &field->vector;
    const uint8_t *nulls = key->nulls;
    uint64_t flip = field->descending ? UINT64_MAX >> (64 - field->bits) : 0, keep = is_first ? 0 : UINT64_MAX;
    unsigned shift = field->bits % 64;
    if (field->kind == FIELD_NULL) {
        for (size_t i = 0; i < n; i++)
            items[i].code = (items[i].code & keep) << 1 | (nulls[items[i].row] ^ flip);
    } else if (field->kind == FIELD_INT) {
        uint64_t min = (uint64_t)key->min;
        WITH_WIDTH(key->width, Lane, {
            const Lane *data = key->data;
            for (size_t i = 0; i < n; i++) {
                __builtin_prefetch(&data[items[MIN(i + ROWS_AHEAD, n - 1)].row]);
                uint64_t code = nulls && nulls[items[i].row] ? 0 : (uint64_t)data[items[i].row] - min;
                items[i].code = (items[i].code & keep) << shift | (code ^ flip);
            }
        });
    } else if (key->form == VECTOR_FLOAT) {
        const double *data = key->data;
        for (size_t i = 0; i < n; i++) {
            __builtin_prefetch(&data[items[MIN(i + ROWS_AHEAD, n - 1)].row]);
            items[i].code = float_rank(nulls && nulls[items[i].row] ? 0 : data[items[i].row]) ^ flip;
        }
    } else if (field->kind == FIELD_FLOAT) {
        for (size_t i = 0; i < n; i++)
            items[i].code = key_order_code(key->type, vector_datum(key, items[i].row).value) ^ flip;
    } else {
        encode_text(key, offset, flip, items, n);
    }
}

void sort_encode(SortFields fields, SortLevel level, SortItem *items, size_t n)
{
    size_t end = level_end(fields, level.field);
    for (size_t i = level.field; i < end; i++)
        encode_field(&fields.items[i], level.offset, i == level.field, items, n);
}

SortLevel sort_next_level(SortFields fields, SortLevel level, uint64_t code)
{
    const SortField *field = &fields.items[level.field];
    if (field->kind == FIELD_TEXT && (uint8_t)(field->descending ? ~code : code) > TEXT_STEP)
        return (SortLevel){level.field, level.offset + TEXT_STEP};
    return (SortLevel){level_end(fields, level.field)};
}

int sort_compare(const SortField *field, uint32_t a, uint32_t b)
{
    const Vector *key = &field->vector;
    if (vector_is_null(key, a))
        return 0;
    int order = key->type->compare(key->type, vector_value(key, a), vector_value(key, b));
    return field->descending ? COMPARE(0, order) : order;
}
