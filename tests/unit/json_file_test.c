#include "engine/base/parallel.h"
#include "tests/unit/files.h"

static const Relation *json(const char *content, const char *option)
{
    write_file("t.json", text_of(content));
    return file_relation_create(cx, &(FileTable){.options = OPTIONS("path=t.json", option)});
}

static const struct {
    const char *content, *columns, *rows, *option;
} tables[] = {
    {"{\"a\":1,\"b\":true}\r\n\n{ \"b\" : null , \"c\":\"x\\u00e9\\n\",\"a\":2.50}", "a numeric, b bool, c text",
     "1.00|t|<null>\n2.50|<null>|xé\n\n"},
    {" [ {\"a\":1},\n{\"a\":2,\"a\":3} ,{} ]\n", "a int8", "1\n3\n<null>\n"},
    {"{\n \"a\": 1\n}{\"\\u0061\":2}", "a int8", "1\n2\n"},
    {"[]", "", ""},
    {"", "", ""},
    {"{\"a\":1e2}\n{\"a\":NaN}", "a float8", "100\nNaN\n"},
    {"{\"a\":\"1\",\"b\":\"true\",\"c\":\"NA\",\"d\":\"2024/01/02\"}", "a text, b text, c text, d text",
     "1|true|NA|2024/01/02\n"},
    {"{\"a\":\"2024-01-02\"}\n{\"a\":\"2024-01-02T03:04\"}", "a timestamp",
     "2024-01-02 00:00:00\n2024-01-02 03:04:00\n"},
    {"{\"a\":\"2024-01-02\"}\n{\"a\":\"\"}", "a text", "2024-01-02\n\n"},
    {"{\"a\":\"31.01.2024\"}", "a date", "2024-01-31\n", "dateformat=dd.MM.yyyy"},
    {"{\"a\":[1,null],\"b\":[]}\n{\"a\":[2.5],\"b\":[\"x\"]}", "a _numeric, b _text", "{1.0,NULL}|{}\n{2.5}|{x}\n"},
    {"{\"a\":1,\"b\":[1,\"x\"],\"c\":[[1]]}\n{\"a\":\"1\"}", "a jsonb, b jsonb, c jsonb",
     "1|[1, \"x\"]|[[1]]\n\"1\"|<null>|<null>\n"},
    {"{\"a\":1}\n{\"z\":2,\"a\":\n{\"a\":3}\nx\n", "a int8", "1\n3\n", "mode=dropmalformed"},
    {"{\"a\":1}\n{\"a\":2,}\n{\"a\":3}", "a int8", "1\n<null>\n3\n", "mode=permissive"},
};

LOOP_TEST(keys_become_typed_columns, COUNT_OF(tables))
{
    const Relation *relation = json(tables[_i].content, tables[_i].option);
    assert_ok(relation);
    ck_assert_str_eq(listed_columns(relation), tables[_i].columns);
    ck_assert_pstr_eq(scanned_rows(relation), tables[_i].rows);
}

static const char *const broken[] = {
    "{\"a\":1}\n{\"a\":01}",
    "{\"a\":1}\n{\"a\":1.}",
    "{\"a\":1}\n{\"a\":[1,]}",
    "{\"a\":1}\n{\"a\":\"\\x\"}",
    "{\"a\":1}\n{\"a\":\"\t\"}",
    "{\"a\":1}\n{\"a\":",
    "{\"a\":1}\n[1]",
    "[{\"a\":1},\n{\"a\":2}",
    "[{\"a\":1},\n{\"a\":2}]x",
    "{\"a\":1}\n{\"a\":\"\xff\"}",
    "{\"a\":\"\"}\n{\"a\":\"\\u0000\"}",
    "{\"a\":1}\n{\"\xff\":1}",
};

LOOP_TEST(a_broken_record_is_refused_with_its_line, COUNT_OF(broken))
{
    ck_assert_ptr_null(scanned_rows(json(broken[_i], NULL)));
    ck_assert_msg(strncmp(cx->error.sqlstate, "22", 2) == 0 && strstr(cx->error.message, "\"t.json\", line 2"), "%s",
                  cx->error.message);
}

TEST(deep_nesting_is_refused)
{
    char *deep = memset(NEW_ARRAY(cx->arena, char, 100001), '[', 100000);
    assert_fails(json(format(cx, "{\"a\":%s", deep), NULL), "22P02");
}

TEST(declared_columns_take_keys_in_any_case)
{
    Field fields[] = {{"n", &type_int4, NO_TYPMOD}, {"t", &type_text, NO_TYPMOD}, {"l", &type_int2_array, NO_TYPMOD}};
    write_file("t.json", TEXT("{\"N\":\"7\",\"t\":{\"k\":1},\"l\":[1],\"other\":0}\n{\"n\":1.5}\n"));
    FileTable table = {.options = OPTIONS("path=t.json", "mode=permissive"), .columns = {fields, COUNT_OF(fields)}};
    ck_assert_pstr_eq(scanned_rows(file_relation_create(cx, &table)), "7|{\"k\":1}|{1}\n<null>|<null>|<null>\n");
    table.options.count = 1;
    assert_fails(scanned_rows(file_relation_create(cx, &table)), "22P02");
}

/* The nested objects would pass for records, and the last record changes one type and adds a key. */
LOOP_TEST(random_records_are_read_back, 4)
{
    enum { ROWS = 15000 };
    bool is_array = _i % 2;
    const char *line = _i / 2 ? "\n" : "";
    Buffer file = {cx->arena}, expected = {cx->arena};
    buffer_add_string(&file, is_array ? "[" : "");
    for (int row = 0; row < ROWS; row++) {
        int n = (int)random_between(-99999, 99999), length = (int)random_between(0, 30);
        buffer_printf(&file, "{%s\"n\": %d,\"s\":\"%*s\\\"},{\"", line, n, length, "");
        buffer_printf(&expected, "%d.0|%*s\"},{|", n, length, "");
        bool is_nested = row == 0 || random_between(0, 2) == 0;
        buffer_printf(&file, is_nested ? ",\"o\":[%s{\"n\":1},%s{\"n\":2}]}" : "%s%s}", line, line);
        buffer_add_string(&expected, is_nested ? "[{\"n\": 1}, {\"n\": 2}]|<null>\n" : "<null>|<null>\n");
        buffer_printf(&file, "%s", is_array ? "," : "\n");
    }
    buffer_printf(&file, "{\"late\":true,\"n\":0.5}%s", is_array ? "]" : "");
    buffer_add_string(&expected, "0.5|<null>|<null>|t\n");
    cx->pool = pool_create(3);
    const Relation *relation = json(buffer_string(&file), NULL);
    assert_ok(relation);
    ck_assert_str_eq(listed_columns(relation), "n numeric, s text, o jsonb, late bool");
    ck_assert(strcmp(scanned_rows(relation), buffer_string(&expected)) == 0);
    pool_destroy(cx->pool);
}
