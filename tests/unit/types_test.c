#include "engine/types/bits.h"
#include "engine/types/containers/array.h"
#include "engine/types/containers/record.h"
#include "engine/types/floats.h"
#include "engine/types/number_text.h"
#include "engine/types/utf8.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"
#include <inttypes.h>

enum { ROUNDS = 20000 };

TEST(integers_print_as_printf_does_and_read_back)
{
    for (int i = 0; i < ROUNDS; i++) {
        int64_t integer = i ? (int64_t)random_next() >> random_between(0, 63) : INT64_MIN, again;
        char room[NUMBER_TEXT_SIZE];
        Text text = {room, int_print(room, integer)};
        ck_assert_str_eq(text_string(cx->arena, text), format(cx, "%" PRId64, integer));
        ck_assert(int_parse(text, &again) == PARSE_OK && again == integer);
    }
}

TEST(floats_read_back_to_the_same_bits)
{
    for (int i = 0; i < ROUNDS; i++) {
        double real = value_int((int64_t)random_next()).real, again;
        char room[NUMBER_TEXT_SIZE];
        ck_assert(float8_parse((Text){room, float8_print(room, real)}, &again) == PARSE_OK);
        ck_assert(isnan(real) ? isnan(again) : float_bits(again) == float_bits(real));
    }
}

static const struct {
    const char *bytes;
    size_t valid;
} encodings[] = {
    {"plain ASCII, long enough to fill more than one block", 52},
    {"\xc3\xa9\xe2\x98\x83\xf0\x9f\x98\x80", 9},
    {"overlong \xc0\xaf", 9},
    {"overlong \xe0\x9f\xbf", 9},
    {"overlong \xf0\x8f\xbf\xbf", 9},
    {"stray \xc3\xa9\xa9", 8},
    {"no lead \xf5\x80\x80\x80", 8},
    {"three of four \xf0\x9f\x98", 14},
    {"\xc2\x80\xe0\xa0\x80\xed\x9f\xbf\xf0\x90\x80\x80\xf4\x8f\xbf\xbf", 16},
    {"surrogate \xed\xa0\x80", 10},
    {"past the last code point \xf4\x90\x80\x80", 25},
    {"cut short after a whole block of ASCII \xe2\x98", 39},
};

LOOP_TEST(utf8_is_valid_up_to_the_first_bad_sequence, COUNT_OF(encodings))
{
    ck_assert_uint_eq(utf8_valid_prefix(text_of(encodings[_i].bytes)), encodings[_i].valid);
}

/* A long text is checked a stretch at a time, so each case is tried at every place in one. */
LOOP_TEST(utf8_is_judged_alike_in_a_long_text, 2 * COUNT_OF(encodings))
{
    Text tried = text_of(encodings[_i / 2].bytes);
    size_t valid = encodings[_i / 2].valid;
    do {
        for (int before = 1; before < 300; before++) {
            Buffer text = {cx->arena};
            buffer_printf(&text, "%*s%s", before, _i % 2 ? "é" : "", tried.data);
            size_t start = text.length - tried.length;
            buffer_printf(&text, "%300s", "");
            ck_assert_uint_eq(utf8_valid_prefix(buffer_text(&text)),
                              valid < tried.length ? start + valid : text.length);
            text.data[start - 1] = '\0';
            ck_assert_uint_eq(utf8_valid_prefix(buffer_text(&text)), start - 1 - (size_t)_i % 2);
        }
    } while (next_isa());
}

TEST(utf8_counts_and_finds_characters)
{
    static const uint32_t code_points[] = {'a', 0xe9, 0x2603, 0x1f600};
    Buffer text = {cx->arena};
    size_t offsets[100];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        size_t at = offsets[i] = text.length;
        uint32_t code_point = code_points[random_between(0, 3)];
        buffer_add_code_point(&text, code_point);
        ck_assert_uint_eq(utf8_decode(buffer_text(&text), &at), code_point);
        ck_assert_uint_eq(utf8_length(buffer_text(&text)), i + 1);
    }
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        ck_assert_uint_eq(utf8_offset(buffer_text(&text), i), offsets[i]);
}

static const struct {
    const Type *type;
    const char *text;
} samples[] = {
    {&type_bool, "t"},
    {&type_int2, "-32768"},
    {&type_oid, "4294967295"},
    {&type_float4, "-1.1754944e-38"},
    {&type_float8, "9.999999999999999e+22"},
    {&type_numeric, "-Infinity"},
    {&type_char, "\\351"},
    {&type_bytea, "\\x00ff"},
    {&type_varbit, "101100101"},
    {&type_uuid, "018f3c5a-7b00-7abc-9def-0123456789ab"},
    {&type_int4_array, "[0:1][-1:0]={{1,NULL},{3,4}}"},
    {&type_text_array, "{\"\",\"NULL\",NULL,\"a \\\"b\\\\\"}"},
    {&type_numeric_array, "{1.50,NaN,123456789012345678901234567890123456789.5}"},
};

/* Also checks that a binary form that is cut short is refused. */
static void assert_forms_agree(const Type *type, const char *text)
{
    Value value, received;
    Buffer bytes = {cx->arena}, printed = {cx->arena};
    assert_ok(type->input(cx, type, NO_TYPMOD, text_of(text), &value));
    assert_ok(type->send(cx, type, value, &bytes));
    assert_ok(type->receive(cx, type, NO_TYPMOD, buffer_text(&bytes), &received));
    assert_ok(type->output(cx, type, received, &printed));
    ck_assert_str_eq(buffer_string(&printed), text);
    ck_assert_int_eq(type->compare(type, value, received), 0);
    ck_assert_uint_eq(type->hash(type, value), type->hash(type, received));
    for (size_t length = 0; type != &type_bytea && length < bytes.length; length++)
        assert_fails(type->receive(cx, type, NO_TYPMOD, (Text){bytes.data, length}, &received),
                     SQLSTATE_INVALID_BINARY_REPRESENTATION);
}

LOOP_TEST(text_and_binary_forms_agree, COUNT_OF(samples))
{
    assert_forms_agree(samples[_i].type, samples[_i].text);
}

TEST(composite_values_nest_in_arrays)
{
    Field fields[] = {{"n", &type_numeric, NO_TYPMOD}, {"tags", &type_text_array, NO_TYPMOD}};
    const Type *type = composite_type_make(cx->arena, 20000, 20001, "item", (FieldList){fields, COUNT_OF(fields)});
    assert_forms_agree(type, "(,\"{a,\"\"b c\"\"}\")");
    assert_forms_agree(type->array, "{\"(1.5,{})\",NULL}");
}
