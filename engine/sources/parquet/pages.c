#include "engine/sources/parquet/pages.h"
#include "engine/sources/compression.h"
#include "engine/sources/parquet/codecs.h"
#include "engine/sources/parquet/spread.h"
#include "engine/sources/parquet/values.h"

enum {
    USUAL_HEADER_BYTES = 1 << 10,
    LONGEST_HEADER = 16 << 20,
    MOST_PAGE_ENTRIES = 1 << 27,
    MOST_EXPANSION = 1 << 20, /* of a page by any codec */
};

typedef struct Page {
    Thrift header;
    Text stored;
    size_t plain_bytes;
} Page;

LeafReader leaf_reader_make(Arena *arena, const ParquetFile *file, int descriptor, size_t group, size_t leaf)
{
    return (LeafReader){arena,      arena_child(arena), file->source,
                        descriptor, file->leaves[leaf], file->groups.items[group].chunks[leaf]};
}

static bool fail_page(Context *cx, const LeafReader *reader)
{
    return source_file_check(cx, reader->source, reader->descriptor) &&
           fail_corrupt(cx, reader->source, format(cx, "a page of column \"%s\"", reader->leaf->name));
}

static bool read_bytes(Context *cx, const LeafReader *reader, size_t size, Text *bytes)
{
    char *data = arena_lanes(cx->arena, size);
    *bytes = (Text){data};
    return source_file_read(cx, reader->source, reader->descriptor, reader->unread.offset, data, size, &bytes->length);
}

/* Some writers got the length of a chunk wrong, so only the file's end bounds a page. */
static bool read_page(Context *cx, LeafReader *reader, Page *page)
{
    Text start, rest;
    for (size_t size = USUAL_HEADER_BYTES;; size *= 16) {
        if (!read_bytes(cx, reader, size, &start))
            return false;
        rest = start;
        if (thrift_read(cx->arena, &rest, &page->header))
            break;
        if (start.length < size || size >= LONGEST_HEADER)
            return fail_page(cx, reader);
    }
    reader->unread.offset += start.length - rest.length;
    uint64_t stored_bytes = (uint64_t)thrift_int(&page->header, HEADER_STORED_BYTES, -1);
    page->plain_bytes = (uint64_t)thrift_int(&page->header, HEADER_PLAIN_BYTES, -1);
    if (stored_bytes > MIN(reader->source->version.size - reader->unread.offset, INT32_MAX) ||
        page->plain_bytes > MIN(stored_bytes * MOST_EXPANSION, INT32_MAX))
        return fail_page(cx, reader);
    if (!expansion_check(cx, reader->source->name, reader->plain_bytes += page->plain_bytes,
                         reader->stored_bytes += stored_bytes))
        return false;
    if (!take_bytes(&rest, stored_bytes, &page->stored) && !read_bytes(cx, reader, stored_bytes, &page->stored))
        return false;
    reader->unread.offset += stored_bytes;
    const Thrift *checksum = thrift_field(&page->header, HEADER_CRC);
    return !checksum || (uint32_t)checksum->integer == page_checksum(page->stored) || fail_page(cx, reader);
}

static bool decode_values(Context *cx, const LeafReader *reader, Encoding encoding, Text input, size_t count,
                          Vector *vector)
{
    RawValues raw;
    if (!raw_values_decode(cx->arena, reader->leaf, encoding, input, count, &raw))
        return fail_page(cx, reader);
    if (raw_values_convert(cx, reader->leaf, &raw, vector))
        return true;
    cx->error.message =
        format(cx, "%s (file \"%s\", column \"%s\")", cx->error.message, reader->source->name, reader->leaf->name);
    return error_store(cx, &cx->error);
}

/* Text stays coded, with a Dictionary that only a ColumnBuilder may be given: it has no hashes, and may repeat. */
static bool read_dictionary(Context *cx, LeafReader *reader, const Page *page)
{
    uint64_t count = (uint64_t)thrift_int(thrift_field(&page->header, HEADER_DICTIONARY), DATA_VALUES, -1);
    Text plain;
    Vector *values = &reader->dictionary;
    cx->arena = reader->arena;
    Text stored = page->stored;
    if (reader->unread.codec == CODEC_NONE)
        stored.data = memcpy(arena_lanes(cx->arena, stored.length), stored.data, stored.length);
    if (values->type || count > MOST_PAGE_ENTRIES ||
        !codec_expand(cx->arena, reader->unread.codec, stored, page->plain_bytes, &plain))
        return fail_page(cx, reader);
    if (!decode_values(cx, reader, ENCODING_PLAIN, plain, count, values))
        return false;
    reader->dictionary_count = count;
    if (values->form == VECTOR_INT)
        *values = vector_resize(cx->arena, values, count, width_for(values->min, values->max));
    else if (values->form == VECTOR_PACKED)
        *values = (Vector){values->type, VECTOR_DICTIONARY, sizeof(uint32_t),
                           .dictionary = MAKE(cx->arena, Dictionary, dictionary_new_id(), count,
                                              vector_values(cx->arena, values, count))};
    return true;
}

static bool all_below(const uint32_t *numbers, size_t count, size_t limit)
{
    Vector vector = vector_of_measured_ints(&type_int4, numbers, sizeof(*numbers), count);
    return count == 0 || (vector.min >= 0 && (size_t)vector.max < limit);
}

/* `usual` is the level that needs no array. */
static bool decode_levels(Arena *arena, Text runs, uint8_t most, uint8_t usual, size_t count, const uint32_t **levels)
{
    *levels = NULL;
    if (most == 0 || hybrid_is_run_of(runs, usual, count))
        return true;
    *levels = hybrid_decode(arena, runs, bit_length(most), count);
    return *levels && all_below(*levels, count, most + 1U);
}

/* In a page of the first version, levels come before the values in the same compressed bytes. */
static bool take_levels(Arena *arena, Text *input, int64_t encoding, uint8_t most, uint8_t usual, size_t count,
                        const uint32_t **levels)
{
    Text runs = {0};
    if (most == 0 || encoding == ENCODING_RLE)
        return (most == 0 || take_prefixed(input, &runs)) && decode_levels(arena, runs, most, usual, count, levels);
    *levels = encoding == ENCODING_BIT_PACKED ? bit_packed_decode(arena, input, bit_length(most), count) : NULL;
    return *levels && all_below(*levels, count, most + 1U);
}

/* Decodes the levels, and leaves the bytes of the values. */
static bool split_page(Arena *arena, LeafReader *reader, const Page *page, const Thrift *data, Text *values)
{
    uint8_t repeated = reader->leaf->repetition_level, defined = reader->leaf->definition_level;
    size_t count = reader->entries;
    if (data->id == HEADER_DATA)
        return codec_expand(arena, reader->unread.codec, page->stored, page->plain_bytes, values) &&
               take_levels(arena, values, thrift_int(data, DATA_REPETITION_ENCODING, -1), repeated, 0, count,
                           &reader->repetitions) &&
               take_levels(arena, values, thrift_int(data, DATA_DEFINITION_ENCODING, -1), defined, defined, count,
                           &reader->definitions);
    Text rest = page->stored, repetitions, definitions;
    Codec codec = thrift_int(data, V2_IS_COMPRESSED, true) ? reader->unread.codec : CODEC_NONE;
    return take_bytes(&rest, (uint64_t)thrift_int(data, V2_REPETITION_BYTES, 0), &repetitions) &&
           take_bytes(&rest, (uint64_t)thrift_int(data, V2_DEFINITION_BYTES, 0), &definitions) &&
           repetitions.length + definitions.length <= page->plain_bytes &&
           decode_levels(arena, repetitions, repeated, 0, count, &reader->repetitions) &&
           decode_levels(arena, definitions, defined, defined, count, &reader->definitions) &&
           codec_expand(arena, codec, rest, page->plain_bytes - repetitions.length - definitions.length, values);
}

static bool read_data(Context *cx, LeafReader *reader, const Page *page, const Thrift *data)
{
    Arena *arena = cx->arena;
    size_t entries = reader->entries = (uint64_t)thrift_int(data, DATA_VALUES, -1);
    Text input;
    if (entries > MIN(reader->unread.values, MOST_PAGE_ENTRIES) || !split_page(arena, reader, page, data, &input))
        return fail_page(cx, reader);
    reader->unread.values -= entries;
    uint8_t *nulls = reader->definitions ? arena_lanes(arena, entries) : NULL;
    size_t count = nulls ? mark_nulls(nulls, reader->definitions, reader->leaf->definition_level, entries) : entries;
    if (count == 0) {
        reader->values = vector_repeat(arena, reader->leaf->type, DATUM_NULL, entries);
        return true;
    }
    Encoding encoding = (Encoding)thrift_int(data, data->id == HEADER_DATA ? DATA_ENCODING : V2_ENCODING, -1);
    Vector stored = reader->dictionary;
    const uint32_t *places = NULL;
    if (encoding == ENCODING_RLE_DICTIONARY || encoding == ENCODING_PLAIN_DICTIONARY) {
        places = input.length
                     ? hybrid_decode(arena, (Text){input.data + 1, input.length - 1}, (uint8_t)input.data[0], count)
                     : NULL;
        if (!places || !all_below(places, count, reader->dictionary_count))
            return fail_page(cx, reader);
    } else if (!decode_values(cx, reader, encoding, input, count, &stored)) {
        return false;
    }
    if (stored.form == VECTOR_DICTIONARY)
        stored.data = places;
    else if (places)
        stored = vector_gather(arena, &stored, places, count);
    reader->values = count < entries ? spread_values(arena, stored, count, nulls, entries) : stored;
    return true;
}

static bool read_next_page(Context *cx, LeafReader *reader)
{
    Page page;
    arena_reset(cx->arena = reader->page_arena);
    reader->entries = reader->next = 0;
    if (!context_check(cx) || !read_page(cx, reader, &page))
        return false;
    int64_t type = thrift_int(&page.header, HEADER_TYPE, -1);
    if (type == PAGE_DICTIONARY)
        return read_dictionary(cx, reader, &page);
    if (type != PAGE_DATA && type != PAGE_DATA_V2)
        return true;
    const Thrift *data = thrift_field(&page.header, type == PAGE_DATA ? HEADER_DATA : HEADER_DATA_V2);
    return data ? read_data(cx, reader, &page, data) : fail_page(cx, reader);
}

bool leaf_reader_fill(Context *cx, LeafReader *reader)
{
    Arena *owner = cx->arena;
    bool succeeded = true;
    while (succeeded && reader->next == reader->entries && reader->unread.values > 0)
        succeeded = read_next_page(cx, reader);
    cx->arena = owner;
    return succeeded;
}
