#include "engine/vector/render.h"
#include "protocol/backend.h"
#include "protocol/data_row.h"
#include "protocol/frontend.h"
#include "protocol/scram.h"
#include "tests/unit/harness.h"

static void assert_bytes(Text got, Text wanted)
{
    ck_assert_uint_eq(got.length, wanted.length);
    ck_assert_mem_eq(got.data, wanted.data, wanted.length);
}

TEST(a_message_is_framed_only_when_whole)
{
    Text input = TEXT("Q\0\0\0\x0dSELECT 1\0S");
    Message message;
    for (size_t length = 0; length <= input.length; length++) {
        assert_ok(message_frame(cx, FRAMING_SESSION, (Text){input.data, length}, &message));
        ck_assert_uint_eq(message.size, length < 14 ? 0 : 14);
    }
    assert_bytes(message.body, TEXT("SELECT 1\0"));
}

TEST(only_messages_with_sql_or_values_may_be_long)
{
    Message message;
    assert_ok(message_frame(cx, FRAMING_SESSION, TEXT("B\x3f\0\0\0"), &message));
    assert_fails(message_frame(cx, FRAMING_SESSION, TEXT("B\x40\0\0\0"), &message), SQLSTATE_PROTOCOL_VIOLATION);
    assert_fails(message_frame(cx, FRAMING_SESSION, TEXT("S\0\1\0\0"), &message), SQLSTATE_PROTOCOL_VIOLATION);
    assert_fails(message_frame(cx, FRAMING_PASSWORD, TEXT("p\0\1\0\0"), &message), SQLSTATE_PROTOCOL_VIOLATION);
    assert_fails(message_frame(cx, FRAMING_STARTUP, TEXT("\0\1\0\0"), &message), SQLSTATE_PROTOCOL_VIOLATION);
}

static const Text bind_body = TEXT("p\0s\0\0\2\0\0\0\1\0\2\xff\xff\xff\xff\0\0\0\2hi\0\1\0\1");

TEST(bind_is_decoded)
{
    BindMessage bind;
    assert_ok(decode_bind(cx, bind_body, &bind));
    ck_assert_str_eq(bind.statement.data, "s");
    ck_assert_uint_eq(bind.value_count, 2);
    ck_assert_ptr_null(bind.values[0].data);
    assert_bytes(bind.values[1], TEXT("hi"));
    ck_assert(!format_is_binary(bind.value_formats, 0) && format_is_binary(bind.value_formats, 1));
    ck_assert(format_is_binary(bind.result_formats, 7));
}

TEST(a_bind_that_is_cut_short_anywhere_is_refused)
{
    BindMessage bind;
    for (size_t length = 0; length < bind_body.length; length++)
        assert_fails(decode_bind(cx, (Text){bind_body.data, length}, &bind), SQLSTATE_PROTOCOL_VIOLATION);
}

TEST(a_declared_count_allocates_nothing_that_the_message_lacks)
{
    BindMessage bind;
    size_t held = cx->arena->held;
    assert_fails(decode_bind(cx, TEXT("\0\0\0\0\xff\xff"), &bind), SQLSTATE_PROTOCOL_VIOLATION);
    ck_assert_uint_lt(cx->arena->held - held, 16 << 10);
}

TEST(startup_options_come_before_other_settings)
{
    Startup startup;
    assert_ok(decode_startup(cx, TEXT("\0\3\0\2user\0ann\0a\0b\0options\0-c c=d\\ e --f-g=h-i\0\0"), &startup));
    ck_assert_str_eq(startup.database, "ann");
    Buffer seen = {cx->arena};
    for (size_t i = 0; i < startup.settings.count; i++)
        buffer_printf(&seen, "[%s=%s]", startup.settings.items[i].name, startup.settings.items[i].value);
    ck_assert_str_eq(buffer_string(&seen), "[c=d e][f_g=h-i][a=b]");
}

TEST(replication_is_refused)
{
    Startup startup;
    assert_fails(decode_startup(cx, TEXT("\0\3\0\0user\0ann\0replication\0database\0\0"), &startup),
                 SQLSTATE_FEATURE_NOT_SUPPORTED);
}

TEST(an_errors_position_counts_characters)
{
    Buffer out = {cx->arena};
    reply_error((Output){&out}, &(Error){"42601", "m", .position = 5}, TEXT("éé x"));
    assert_bytes(buffer_text(&out), TEXT("E\0\0\0\x20SERROR\0VERROR\0C42601\0Mm\0P3\0\0"));
}

TEST(rows_of_every_length_are_encoded_end_to_end)
{
    enum { ROWS = 70 };
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&()*+";
    Value texts[ROWS], numbers[ROWS];
    uint8_t nulls[ROWS];
    Buffer wanted = {cx->arena};
    for (size_t i = 0; i < ROWS; i++) {
        texts[i] = value_text((Text){letters, i});
        numbers[i] = value_int(-(int64_t)i);
        nulls[i] = i % 3 == 0;
        buffer_add_char(&wanted, 'D');
        buffer_add_big_endian(&wanted, 14 + i + (nulls[i] ? 0 : 4), 4);
        buffer_add_big_endian(&wanted, 2, 2);
        buffer_add_big_endian(&wanted, i, 4);
        buffer_add(&wanted, letters, i);
        buffer_add_big_endian(&wanted, nulls[i] ? UINT32_MAX : 4, 4);
        if (!nulls[i])
            buffer_add_big_endian(&wanted, -i, 4);
    }
    Batch *rows = batch_create(cx->arena, ROWS, 2);
    batch_set(rows, 0, vector_from_values(cx->arena, &type_text, texts, NULL, ROWS));
    batch_set(rows, 1, vector_from_values(cx->arena, &type_int4, numbers, nulls, ROWS));
    const RowEncoder *encoder = data_row_encoder(cx->arena, &(ResultShape){.binary = (bool[]){false, true}}, NULL);
    size_t next = 0;
    assert_bytes(data_row_run(encoder->encode(encoder, cx, rows), &next), buffer_text(&wanted));
    ck_assert_uint_eq(next, ROWS);
}

static const struct {
    const Type *type;
    const char *texts[3];
} rendered[] = {
    {&type_int8, {"0", "-9223372036854775808", "42"}},
    {&type_numeric, {"0.00", "-0.05", "1234.50"}},
    {&type_numeric, {"1.5", "NaN", "2"}},
    {&type_float8, {"1e+300", "-0", "0.1"}},
    {&type_date, {"2024-02-29", "infinity", "0044-03-15 BC"}},
    {&type_timestamp, {"2024-02-29 01:02:03.5", "-infinity", "1999-12-31 23:59:59"}},
    {&type_bytea, {"\\x", "\\x00ff", "\\x"}},
};
LOOP_TEST(a_rendered_column_reads_as_its_values_do, COUNT_OF(rendered))
{
    const Type *type = rendered[_i].type;
    Value values[4] = {0};
    for (size_t i = 0; i < 3; i++)
        assert_ok(type->input(cx, type, NO_TYPMOD, text_of(rendered[_i].texts[i]), &values[i]));
    Vector vector = vector_from_values(cx->arena, type, values, (uint8_t[]){0, 0, 0, 1}, 4);
    const Text *cells = vector_render(cx, &vector, 4, false);
    for (size_t i = 0; i < 3; i++)
        assert_bytes(cells[i], text_of(rendered[_i].texts[i]));
    ck_assert_uint_eq(cells[3].length, 0);
}

/* What a client that has this key would send last. */
static Text client_final(const Scram *scram, const ScramKey *client_key)
{
    const char *unproven = format(cx, "c=%s,r=%s", scram->binding, scram->nonce);
    const char *transcript = format(cx, "%.*s,%s", TEXT_ARGS(buffer_text(&scram->transcript)), unproven);
    ScramKey proof = scram_sign(&scram->verifier.stored_key, text_of(transcript));
    for (size_t i = 0; i < SCRAM_KEY_SIZE; i++)
        proof.bytes[i] ^= client_key->bytes[i];
    return text_of(format(cx, "%s,p=%s", unproven, scram_encode(cx->arena, proof.bytes, SCRAM_KEY_SIZE)));
}

LOOP_TEST(only_the_right_key_passes_scram, 2)
{
    ScramKey right = {{1}}, wrong = {{2}};
    Scram scram = {"ann", {SCRAM_ITERATIONS, TEXT("salt"), scram_hash(&right)}};
    assert_ok(scram_challenge(cx, &scram, TEXT("SCRAM-SHA-256"), TEXT("n,,n=,r=abc")));
    if (_i == 0)
        assert_ok(scram_conclude(cx, &scram, client_final(&scram, &right)));
    else
        assert_fails(scram_conclude(cx, &scram, client_final(&scram, &wrong)), SQLSTATE_INVALID_PASSWORD);
}

static const char *const malformed[] = {"", "n", "n,,", "n,,n=", "n,,r=abc", "n,,n=,r=", "p=tls-unique,,n=,r=abc"};
LOOP_TEST(a_malformed_scram_message_is_refused, COUNT_OF(malformed))
{
    Scram scram = {"ann"};
    assert_fails(scram_challenge(cx, &scram, TEXT("SCRAM-SHA-256"), text_of(malformed[_i])),
                 SQLSTATE_PROTOCOL_VIOLATION);
}

TEST(a_verifier_reads_back_from_its_stored_form)
{
    Verifier made = verifier_make(cx->arena, "pencil"), read;
    ck_assert(verifier_parse(cx->arena, verifier_format(cx->arena, &made), &read));
    assert_bytes(read.salt, made.salt);
    ck_assert_mem_eq(&read.server_key, &made.server_key, SCRAM_KEY_SIZE);
    ck_assert(!verifier_parse(cx->arena, "SCRAM-SHA-256$4096:c2FsdA==$c2hvcnQ=:c2hvcnQ=", &read));
}
