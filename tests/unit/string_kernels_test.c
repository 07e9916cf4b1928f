/* The string kernels against their row functions, and the byte scans against plain loops, on every instruction set. */
#include "engine/codegen/program.h"
#include "engine/functions/strings/strings.h"
#include "tests/unit/random_vector.h"
#include "tests/unit/sql.h"

static Text random_text(size_t most_characters)
{
    static const char *const characters[] = {"a", "a", "b", "B", " ", "é", "Ж", "€", "李", "😀"};
    Buffer text = {cx->arena};
    for (size_t left = random_next() % (most_characters + 1); left > 0; left--)
        buffer_add_string(&text, characters[random_next() % COUNT_OF(characters)]);
    return text_of(buffer_string(&text));
}

TEST(scans_agree_with_plain_loops)
{
    do {
        for (int round = 0; round < 2000; round++) {
            Text text = random_text(round % 2 ? 150 : 5), needle = random_text(4);
            size_t characters = 0;
            for (size_t at = 0; at < text.length; at += utf8_size(text.data[at]))
                if (utf8_offset(text, characters++) != at)
                    ck_abort_msg("offset of character %zu in \"%s\"", characters, text.data);
            ck_assert_uint_eq(utf8_offset(text, characters), text.length);
            ck_assert_uint_eq(utf8_length(text), characters);
            ck_assert_int_eq(text_is_ascii(text), characters == text.length);
            if (needle.length)
                ck_assert_ptr_eq(text_find(text, needle), strstr(text.data, needle.data));
        }
    } while (next_isa());
}

static const char *const calls[] = {
    "s LIKE '%ab%'",     "s LIKE 'a%b_%€'",   "s NOT LIKE '%_Ж%a%'", "s ILIKE '%жB%'",
    "s LIKE '%'",        "upper(s)",          "lower(s || 'İ')",     "casefold(right(s, 9))",
    "length(s)",         "octet_length(s)",   "length(s::char(20))", "substr(s, n)",
    "substr(s, n, 5)",   "left(s, n)",        "right(s, n)",         "s || 'x' || s",
    "concat(s, '-', s)", "left(id::text, n)", "substr(s::bytea, n)", "left(s, 1) IN ('a', '李', '')",
};

/* Once over whole stored columns, whose texts lie end to end, and once over scattered rows. */
LOOP_TEST(kernels_agree_with_row_functions, COUNT_OF(calls))
{
    Database *database = open_database(NULL);
    Session *session = open_session(database);
    Buffer rows = {cx->arena};
    for (int id = 0; id < 1500; id++)
        buffer_printf(&rows, id % 9 ? ",(%d,%d,'%s')" : ",(%d,%d,NULL)", id, (int)random_between(-5, 30),
                      random_text(50).data);
    assert_runs(session, "CREATE TEMP TABLE t AS SELECT * FROM (VALUES %s) v (id, n, s)", buffer_string(&rows) + 1);

    const char *sql = format(cx, "SELECT %1$s FROM t UNION ALL SELECT %1$s FROM t WHERE id %% 3 = 0", calls[_i]);
    codegen_kernels = false;
    const char *expected = ask(session, "%s", sql);
    ck_assert_uint_gt(strlen(expected), 2000);
    codegen_kernels = true;
    do
        ck_assert_msg(strcmp(ask(session, "%s", sql), expected) == 0, "%s", calls[_i]);
    while (next_isa());
    session_close(session);
    database_close(database);
}
