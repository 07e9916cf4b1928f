#include "engine/base/cpu.h"
#include "engine/sources/copy.h"
#include "engine/sources/file_list.h"
#include "engine/sources/parquet/codecs.h"
#include "engine/sources/parquet/encodings.h"
#include "engine/sources/parquet/segments.h"
#include "engine/sources/parquet/spread.h"
#include "engine/sources/parquet/values.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/segment_builder.h"
#include "tests/unit/files.h"
#include "tests/unit/random_vector.h"
#include <fcntl.h>
#include <unistd.h>

static Text with_slack(Text bytes)
{
    return (Text){memcpy(arena_lanes(cx->arena, bytes.length), bytes.data, bytes.length), bytes.length};
}

LOOP_TEST(runs_and_packed_bits_are_read_back, 32)
{
    enum { COUNT = 1003 };
    unsigned bits = (unsigned)_i + 1;
    uint32_t values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = i % 200 > 120 ? values[i - 1] : (uint32_t)(random_next() >> (64 - bits));
    Buffer encoded = {cx->arena};
    hybrid_encode(&encoded, values, COUNT, bits);
    Text input = with_slack(buffer_text(&encoded));
    do {
        const uint32_t *decoded = hybrid_decode(cx->arena, input, bits, COUNT);
        ck_assert(decoded && memcmp(decoded, values, sizeof(values)) == 0);
    } while (next_isa());
    ck_assert_ptr_null(hybrid_decode(cx->arena, (Text){input.data, input.length / 2}, bits, COUNT));
}

LOOP_TEST(stored_values_are_spread_around_nulls, SAMPLE_SPARSE_INTS + 1)
{
    enum { ENTRIES = 1003 };
    uint8_t *nulls = arena_lanes(cx->arena, ENTRIES);
    size_t count = 0;
    for (size_t i = 0; i < ENTRIES; i++)
        count += !(nulls[i] = random_between(20, ENTRIES - 20) < (int64_t)i);
    Vector stored = random_vector(_i, count, false);
    do {
        Vector spread = spread_values(cx->arena, stored, count, nulls, ENTRIES);
        for (size_t i = 0, next = 0; i < ENTRIES; i++)
            ck_assert_int_eq(vector_int(&spread, i), vector_int(&stored, nulls[i] ? 0 : next++));
    } while (next_isa());
}

/* Encoded by hand from the specification: 7, 5, 3, 1, 2, 3, 4, 5 as steps from the least, which is -2. */
TEST(deltas_are_summed)
{
    Text input = with_slack(TEXT("\x08\x01\x08\x0e\x03\x02\xc0\x3f"));
    RawValues raw;
    ck_assert(raw_values_decode(cx->arena, &(SchemaNode){.physical = PHYSICAL_INT32, .length = 4},
                                ENCODING_DELTA_BINARY_PACKED, input, 8, &raw));
    ck_assert_mem_eq(raw.data, ((int32_t[]){7, 5, 3, 1, 2, 3, 4, 5}), 8 * sizeof(int32_t));
}

/* Copies of every length, from every distance, between stretches that do not compress. */
LOOP_TEST(pages_expand_to_what_was_compressed, 6)
{
    static const Codec codecs[] = {CODEC_SNAPPY, CODEC_SNAPPY, CODEC_GZIP, CODEC_BROTLI, CODEC_ZSTD, CODEC_LZ4_RAW};
    Buffer plain = {cx->arena};
    while (plain.length < 200000) {
        for (int64_t i = random_between(1, _i ? 5 : 300); i > 0; i--)
            buffer_add_char(&plain, (char)random_next());
        size_t distance = (size_t)random_between(1, (int64_t)MIN(plain.length, (size_t)1 << plain.length % 16));
        for (int64_t i = random_between(0, 100); i > 0; i--)
            buffer_add_char(&plain, plain.data[plain.length - distance]);
    }
    Text stored = with_slack(codec_compress(cx->arena, codecs[_i], buffer_text(&plain))), expanded;
    do {
        ck_assert(codec_expand(cx->arena, codecs[_i], stored, plain.length, &expanded) &&
                  text_equal(expanded, buffer_text(&plain)));
        ck_assert(
            !codec_expand(cx->arena, codecs[_i], (Text){stored.data, stored.length - 9}, plain.length, &expanded));
        ck_assert(!codec_expand(cx->arena, codecs[_i], stored, plain.length - 1, &expanded));
    } while (next_isa());
}

TEST(damaged_snappy_means_the_same_to_every_instruction_set)
{
    Buffer plain = {cx->arena};
    while (plain.length < 8000)
        buffer_add_text(&plain,
                        text_of(format(cx, "%d%*s", (int)random_between(0, 300), (int)random_between(0, 4) * 9, "")));
    Text stored = codec_compress(cx->arena, CODEC_SNAPPY, buffer_text(&plain));
    const Isa best = cpu_isa;
    for (int round = 0; round < 1000; round++, cpu_isa = best) {
        Text damaged = with_slack(stored), first, other;
        ((char *)damaged.data)[random_between(0, (int64_t)stored.length - 1)] = (char)random_next();
        bool is_valid = codec_expand(cx->arena, CODEC_SNAPPY, damaged, plain.length, &first);
        while (next_isa()) {
            ck_assert(codec_expand(cx->arena, CODEC_SNAPPY, damaged, plain.length, &other) == is_valid);
            ck_assert(!is_valid || text_equal(first, other));
        }
    }
}

LOOP_TEST(decimals_of_each_length_keep_their_sign_and_size, 32)
{
    enum { COUNT = 40, SCALE = 2 };
    size_t length = (size_t)_i / 2 + 1, significant = MIN(length, _i % 2 ? 9 : 8);
    char *bytes = arena_lanes(cx->arena, COUNT * length);
    Int128 expected[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = (Int128)((UInt128)random_next() << 64 | random_next()) >> (128 - 8 * significant);
        for (size_t at = 0; at < length; at++)
            bytes[i * length + at] = (char)(expected[i] >> 8 * (length - 1 - at));
    }
    SchemaNode leaf = {.annotation.scale = SCALE, .physical = PHYSICAL_FIXED_BYTE_ARRAY, length, &type_numeric};
    Vector vector;
    assert_ok(raw_values_convert(cx, &leaf, &(RawValues){bytes, length, COUNT}, &vector));
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_int_eq(numeric_compare(vector_value(&vector, i).numeric, numeric_inline(expected[i], SCALE)), 0);
}

static Batch *random_batch(size_t rows, FieldList *columns)
{
    Batch *batch = batch_create(cx->arena, rows, SAMPLE_KIND_COUNT);
    for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        batch_set(batch, kind, random_vector(kind, rows, kind % 3 > 0));
        list_push(cx->arena, columns, (Field){format(cx, "c%d", kind), batch_column(batch, kind)->type, NO_TYPMOD});
    }
    return batch;
}

TEST(a_stored_table_comes_back_exactly)
{
    FieldList columns = {0};
    Batch *batch = random_batch(3000, &columns);
    SegmentBuilder *builder = segment_builder_create(cx, columns);
    segment_builder_add(builder, cx, batch, 0);
    int descriptor = open(write_file("t", TEXT("")), O_RDWR);
    descriptor_close_with(cx->arena, descriptor);
    SegmentList written, read;
    assert_ok(segment_builder_finish(builder, cx, &written) &&
              parquet_write_segments(cx, descriptor, columns, written) &&
              parquet_read_segments(cx, descriptor, "t", columns, &read));
    size_t differences = 0;
    for (size_t c = 0; c < columns.count; c++) {
        const Vector *before = batch_column(batch, c), *after = &read.items[0]->columns[c]->vector;
        for (size_t row = 0; row < batch->count; row++) {
            differences += compare_vector_rows(before, row, after, row) != 0;
            if (before->type == &type_numeric)
                differences += numeric_scale(vector_datum(before, row).value.numeric) !=
                               numeric_scale(vector_datum(after, row).value.numeric);
        }
    }
    ck_assert_uint_eq(differences, 0);
}

static Text written_file(void)
{
    FieldList columns = {0};
    Batch *batch = random_batch(40, &columns);
    CopyOptions options;
    const char *path = write_file("t.parquet", TEXT(""));
    assert_ok(copy_options_parse(cx, OPTIONS("format=parquet"), COPY_TO, columns, &options));
    FileWriter *writer = file_writer_open(cx, &options, path);
    assert_ok(writer && file_writer_add(writer, cx, batch) && file_writer_finish(writer, cx));
    int descriptor = open(path, O_RDONLY);
    descriptor_close_with(cx->arena, descriptor);
    enum { ROOM = 1 << 16 };
    char *bytes = arena_allocate(cx->arena, ROOM);
    return (Text){bytes, (size_t)read(descriptor, bytes, ROOM)};
}

TEST(a_damaged_file_gives_rows_or_a_clear_error)
{
    Text whole = written_file();
    FileTable table = {.options = OPTIONS("path=t.parquet")};
    size_t refused = 0;
    for (size_t trial = 0; trial < 150; trial++) {
        char *damaged = arena_copy(cx->arena, whole.data, whole.length);
        damaged[random_between(0, (int64_t)whole.length - 1)] ^= (char)random_between(1, 255);
        write_file("t.parquet", (Text){damaged, whole.length - (trial == 0)});
        if (scanned_rows(file_relation_create(cx, &table)))
            continue;
        ck_assert_msg(strncmp(cx->error.sqlstate, "22", 2) == 0 || error_is(cx, "0A000"), "%s", cx->error.message);
        refused++;
        error_clear(cx);
    }
    ck_assert_uint_gt(refused, 75);
}
