#include "engine/sources/parquet/chunk_writer.h"
#include "engine/sources/parquet/codecs.h"
#include "engine/sources/parquet/encodings.h"
#include "engine/sources/parquet/stored_form.h"
#include "engine/types/containers/array.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include "engine/vector/convert.h"

/* A column's levels, and its values without the NULLs. */
typedef struct Shredded {
    LIST(uint32_t) definitions, repetitions;
    Vector values;
    size_t count;
} Shredded;

static Shredded shred_scalars(Arena *arena, const Vector *vector, size_t rows)
{
    Shredded shredded = {{arena_lanes(arena, rows * sizeof(uint32_t)), rows}, .values = *vector, .count = rows};
    for (size_t row = 0; row < rows; row++)
        shredded.definitions.items[row] = !vector->nulls || !vector->nulls[row];
    if (!vector->nulls)
        return shredded;
    uint32_t *present = arena_lanes(arena, rows * sizeof(uint32_t));
    shredded.count = 0;
    for (uint32_t row = 0; row < rows; shredded.count += !vector->nulls[row++])
        present[shredded.count] = row;
    shredded.values = vector_gather(arena, vector, present, shredded.count);
    return shredded;
}

static Shredded shred_arrays(Arena *arena, const Vector *vector, size_t rows)
{
    enum { NULL_LIST, EMPTY_LIST, NULL_ELEMENT, ELEMENT };
    Shredded shredded = {0};
    LIST(Value) values = {0};
    for (size_t row = 0; row < rows; row++) {
        Datum datum = vector_datum(vector, row);
        Array array = array_open(vector->type, datum.value);
        for (size_t i = 0; i < MAX(array.count, 1); i++) {
            Datum item = array.count ? array_get(&array, i) : DATUM_NULL;
            list_push(arena, &shredded.repetitions, i > 0);
            list_push(arena, &shredded.definitions,
                      datum.is_null  ? NULL_LIST
                      : !array.count ? EMPTY_LIST
                      : item.is_null ? NULL_ELEMENT
                                     : ELEMENT);
            if (!item.is_null)
                list_push(arena, &values, item.value);
        }
    }
    shredded.values = vector_from_values(arena, vector->type->element, values.items, NULL, values.count);
    shredded.count = values.count;
    return shredded;
}

static void put_integers(Arena *arena, const SchemaNode *leaf, const Vector *values, size_t count, Buffer *out)
{
    const Type *type = leaf->type;
    int64_t *wide = arena_lanes(arena, count * sizeof(int64_t));
    convert_ints(wide, sizeof(*wide), values->data, values->width, count);
    if (type->category == 'D' && type != &type_time) {
        int64_t epoch = type == &type_date ? UNIX_EPOCH_DATE : UNIX_EPOCH_TIMESTAMP,
                infinity = type == &type_date ? INT32_MAX : INT64_MAX;
        for (size_t i = 0; i < count; i++)
            wide[i] = wide[i] == infinity ? infinity : wide[i] == -infinity - 1 ? -infinity : wide[i] - epoch;
    }
    if (type != &type_bool) {
        void *narrow = arena_lanes(arena, count * leaf->length);
        convert_ints(narrow, leaf->length, wide, sizeof(*wide), count);
        buffer_add(out, narrow, count * leaf->length);
        return;
    }
    uint8_t *bits = NEW_ARRAY(arena, uint8_t, divide_up(count, 8));
    for (size_t i = 0; i < count; i++)
        bits[i / 8] |= (uint8_t)(wide[i] << (i % 8));
    buffer_add(out, bits, divide_up(count, 8));
}

static bool put_byte_array(Context *cx, const ColumnLayout *layout, const Type *type, Value value, Buffer *out)
{
    size_t start = out->length;
    buffer_add_big_endian(out, 0, sizeof(uint32_t));
    if (layout->method == WRITE_NATIVE && type != &type_jsonb)
        buffer_add_text(out, value.text);
    else if (!(layout->method == WRITE_STORED ? stored_form_write : type->output)(cx, type, value, out))
        return false;
    uint32_t length = (uint32_t)(out->length - start - sizeof(length));
    memcpy(out->data + start, &length, sizeof(length));
    return true;
}

static bool put_value(Context *cx, const ColumnLayout *layout, const Type *type, Value value, Buffer *out)
{
    const SchemaNode *leaf = layout->leaf;
    Int128 coefficient;
    if (leaf->physical == PHYSICAL_BYTE_ARRAY)
        return put_byte_array(cx, layout, type, value, out);
    if (leaf->physical == PHYSICAL_FLOAT) {
        buffer_add(out, &(float){(float)value.real}, sizeof(float));
    } else if (type != &type_numeric) {
        buffer_add(out, &value, leaf->length);
    } else if (!numeric_to_int128(value.numeric, leaf->annotation.scale, &coefficient)) {
        return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "numeric value is too large for Parquet");
    } else if (leaf->physical == PHYSICAL_INT64) {
        buffer_add(out, &(int64_t){(int64_t)coefficient}, sizeof(int64_t));
    } else {
        buffer_add_big_endian(out, (uint64_t)(coefficient >> 64), sizeof(uint64_t));
        buffer_add_big_endian(out, (uint64_t)coefficient, sizeof(uint64_t));
    }
    return true;
}

static bool holds_integers(const SchemaNode *leaf, const Vector *values)
{
    return leaf->physical <= PHYSICAL_INT64 && values->form == VECTOR_INT && values->scale == leaf->annotation.scale;
}

static bool put_plain(Context *cx, const ColumnLayout *layout, const Vector *values, size_t count, Buffer *out)
{
    if (holds_integers(layout->leaf, values)) {
        put_integers(cx->arena, layout->leaf, values, count, out);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        if (!put_value(cx, layout, values->type, vector_value(values, i), out))
            return false;
    return true;
}

/* The distinct values, and each value's place among them. */
typedef struct Coding {
    Vector distinct;
    size_t count;
    uint32_t *codes;
} Coding;

/* Codes, and integers of a small range, are numbered anew, since only some of them may occur. */
static bool find_coding(Arena *arena, const Vector *values, size_t count, Coding *coding)
{
    enum { WIDEST_RANGE = 4 * SEGMENT_ROWS };
    uint64_t span = (uint64_t)values->max - (uint64_t)values->min;
    if (!vector_has_ints(values) || values->type == &type_bool || count == 0 || span >= WIDEST_RANGE)
        return false;
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, span + 1), *firsts = arena_lanes(arena, count * sizeof(uint32_t));
    uint32_t *codes = arena_lanes(arena, count * sizeof(uint32_t)), distinct = 0;
    WITH_WIDTH(values->width, Lane, {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t *number = &numbers[((const Lane *)values->data)[i] - values->min];
            if (!*number) {
                firsts[distinct] = i;
                *number = ++distinct;
            }
            codes[i] = *number - 1;
        }
    });
    *coding = (Coding){vector_gather(arena, values, firsts, distinct), distinct, codes};
    return distinct <= count / 2;
}

static void put_levels(Buffer *out, const uint32_t *levels, size_t count, uint8_t most)
{
    if (most == 0)
        return;
    size_t start = out->length;
    buffer_add_big_endian(out, 0, sizeof(uint32_t));
    hybrid_encode(out, levels, count, bit_length(most));
    uint32_t length = (uint32_t)(out->length - start - sizeof(length));
    memcpy(out->data + start, &length, sizeof(length));
}

static bool put_page(Context *cx, Codec codec, PageType type, Encoding encoding, size_t count, Text plain, Buffer *out,
                     EncodedChunk *encoded)
{
    if (plain.length > TEXT_MAX_LENGTH)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "values are too long for a Parquet page");
    Text stored = codec_compress(cx->arena, codec, plain);
    size_t start = out->length;
    ThriftWriter writer = {out};
    thrift_begin(&writer, THRIFT_ELEMENT);
    thrift_put_int(&writer, HEADER_TYPE, THRIFT_I32, type);
    thrift_put_int(&writer, HEADER_PLAIN_BYTES, THRIFT_I32, (int64_t)plain.length);
    thrift_put_int(&writer, HEADER_STORED_BYTES, THRIFT_I32, (int64_t)stored.length);
    thrift_put_int(&writer, HEADER_CRC, THRIFT_I32, (int32_t)page_checksum(stored));
    thrift_begin(&writer, type == PAGE_DATA ? HEADER_DATA : HEADER_DICTIONARY);
    thrift_put_int(&writer, DATA_VALUES, THRIFT_I32, (int64_t)count);
    thrift_put_int(&writer, DATA_ENCODING, THRIFT_I32, encoding);
    if (type == PAGE_DATA) {
        thrift_put_int(&writer, DATA_DEFINITION_ENCODING, THRIFT_I32, ENCODING_RLE);
        thrift_put_int(&writer, DATA_REPETITION_ENCODING, THRIFT_I32, ENCODING_RLE);
    }
    thrift_end(&writer);
    thrift_end(&writer);
    encoded->plain_bytes += out->length - start + plain.length;
    buffer_add_text(out, stored);
    return true;
}

static void find_bounds(Arena *owner, const SchemaNode *leaf, Vector values, size_t count, EncodedChunk *encoded)
{
    enum { LONGEST_BOUND = 64 };
    if (count > 0 && holds_integers(leaf, &values) && leaf->type != &type_bool) {
        vector_measure(&values, count);
        Vector ends = vector_of_ints(values.type, (int64_t[]){values.min, values.max}, sizeof(int64_t), 0, 0);
        Buffer bounds = {owner};
        put_integers(owner, leaf, &ends, 2, &bounds);
        encoded->min = (Text){bounds.data, leaf->length};
        encoded->max = (Text){bounds.data + leaf->length, leaf->length};
    } else if (count > 0 && leaf->type == values.type && leaf->annotation.kind == LOGICAL_STRING) {
        Text min = vector_value(&values, 0).text, max = min;
        for (size_t i = 1; i < count; i++) {
            Text text = vector_value(&values, i).text;
            min = text_compare(text, min) < 0 ? text : min;
            max = text_compare(text, max) > 0 ? text : max;
        }
        if (MAX(min.length, max.length) <= LONGEST_BOUND) {
            encoded->min = text_copy(owner, min);
            encoded->max = text_copy(owner, max);
        }
    }
}

bool chunk_encode(Context *cx, Arena *owner, const ColumnLayout *layout, Codec codec, const Chunk *chunk,
                  EncodedChunk *encoded)
{
    const SchemaNode *leaf = layout->leaf;
    Shredded shredded =
        (leaf->repetition_level ? shred_arrays : shred_scalars)(cx->arena, &chunk->vector, chunk_summary(chunk)->rows);
    size_t entries = shredded.definitions.count;
    *encoded = (EncodedChunk){.entries = entries, .null_count = entries - shredded.count};
    Buffer pages = {owner}, dictionary = {cx->arena}, data = {cx->arena};
    put_levels(&data, shredded.repetitions.items, entries, leaf->repetition_level);
    put_levels(&data, shredded.definitions.items, entries, leaf->definition_level);
    Coding coding;
    bool is_coded = find_coding(cx->arena, &shredded.values, shredded.count, &coding);
    if (!is_coded)
        coding = (Coding){shredded.values, shredded.count};
    find_bounds(owner, leaf, coding.distinct, coding.count, encoded);
    if (!put_plain(cx, layout, &coding.distinct, coding.count, is_coded ? &dictionary : &data))
        return false;
    if (is_coded) {
        if (!put_page(cx, codec, PAGE_DICTIONARY, ENCODING_PLAIN, coding.count, buffer_text(&dictionary), &pages,
                      encoded))
            return false;
        encoded->dictionary_bytes = pages.length;
        unsigned bits = MAX(bit_length(coding.count - 1), 1);
        buffer_add_char(&data, (char)bits);
        hybrid_encode(&data, coding.codes, shredded.count, bits);
    }
    if (!put_page(cx, codec, PAGE_DATA, is_coded ? ENCODING_RLE_DICTIONARY : ENCODING_PLAIN, entries,
                  buffer_text(&data), &pages, encoded))
        return false;
    encoded->bytes = buffer_text(&pages);
    return true;
}
