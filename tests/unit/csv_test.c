#include "engine/base/cpu.h"
#include "engine/base/parallel.h"
#include "engine/sources/compression.h"
#include "engine/types/numeric/numeric.h"
#include "tests/unit/files.h"

static const Relation *csv(const char *content, const char *option)
{
    write_file("t.csv", text_of(content));
    return file_relation_create(cx, &(FileTable){.options = OPTIONS("path=t.csv", option)});
}

static const struct {
    const char *content, *columns, *rows, *notice, *option;
} shapes[] = {
    {"id,name\n1,Ines\n2,Tomás\n", "id int8, name text", "1|Ines\n2|Tomás\n"},
    {"id;name\r\n1;Okafor, Ada\r\n\r\n2;Lind, Per", "id int8, name text", "1|Okafor, Ada\n2|Lind, Per\n"},
    {"a\tb\r1\t's\r2\tx'\r", "a int8, b text", "1|'s\n2|x'\n"},
    {"\xef\xbb\xbf\"a\"|b\n\"1\"|\"\"\n2|\n", "a int8, b text", "1|\n2|<null>\n"},
    {"a,b\n1,\"x\n\n\"\"y\"\"\"\n", "a int8, b text", "1|x\n\n\"y\"\n"},
    {"a,b\n1,24\" wide\n2,\"x, y\"\n", "a int8, b text", "1|24\" wide\n2|x, y\n"},
    {"a,b\n1,\"\\\"x\\\", y\"\n", "a int8, b text", "1|\"x\", y\n"},
    {"a,b\n1,\"C:\\\"\n", "a int8, b text", "1|C:\\\n"},
    {"task\nwater\n\nbuy rice; tea, salt\n", "task text", "water\n<null>\nbuy rice; tea, salt\n"},
    {"name\nOkafor, Ada\nLind, Per\nRoe, Ann\n", "name text", "Okafor, Ada\nLind, Per\nRoe, Ann\n"},
    {"preis\n1,5\n2,25\n", "preis numeric", "1.50\n2.25\n"},
    {"a,b,\n1,2,\n", "a int8, b int8", "1|2\n"},
    {"a,b\n1,2,\n3,4,\n", "a int8, b int8", "1|2\n3|4\n"},
    {"a,b,\n1,2\n3,4\n", "a int8, b int8", "1|2\n3|4\n"},
    {"a,b,c\n1,2,\n3,4,\n", "a int8, b int8, c text", "1|2|<null>\n3|4|<null>\n"},
    {"sep=:\na:b\n1:2\n", "a int8, b int8", "1|2\n"},
    {"7,Noor\n8,Olle\n", "_c0 int8, _c1 text", "7|Noor\n8|Olle\n"},
    {"7,Noor\n", "_c0 int8, _c1 text", "7|Noor\n"},
    {"crop,2021,2022\noats,310,295\n", "crop text, 2021 int8, 2022 int8", "oats|310|295\n"},
    {",tag, tag ,tag\n0,a,b,c\n", "_c0 int8, tag text, tag_2 text, tag_3 text", "0|a|b|c\n"},
    {"#by,me\n#on,Monday\nid,n\n1,2\n", "id int8, n int8", "1|2\n", "skip"},
    {"7,x\n8,1\n", "7 int8, x int8", "8|1\n", "header"},
    {"id, name\n1, Ines\n2, Per\n", "id int8, name text", "1| Ines\n2| Per\n", "skip_spaces"},
    {"id, name\n1, \"Ines\"\n2, \n", "id int8, name text", "1|Ines\n2|<null>\n", NULL, "skip_spaces=true"},
    {"a, b, c\n1, x, \"y, z\"\n2, , w\n", "a int8, b text, c text", "1|x|y, z\n2|<null>|w\n", "skip_spaces"},
    {"id,name\n1, Ines\n2,Per\n", "id int8, name text", "1| Ines\n2|Per\n"},
    {"at,depth\n,m\nA,1\nB,2\n", "at text, depth text", "<null>|m\nA|1\nB|2\n", "skip_after_header"},
    {"at,depth\n,m\nA,1\nB,2\n", "at text, depth int8", "A|1\nB|2\n", NULL, "skip_after_header=1"},
    {"id,name\n", "id text, name text", ""},
    {"", "", ""},
    {"#id,n\n#1,2\n", "#id text, n int8", "#1|2\n"},
    {"Stock, June\n\na;b;c\n1;x;2\n", "a int8, b text, c int8", "1|x|2\n", "skip"},
    {"Stock,,\n,,\na,b,c\n1,x,2\n", "a int8, b text, c int8", "1|x|2\n", "skip"},
    {"Birds\nbird,home\nwren,hedge\n", "bird text, home text", "wren|hedge\n", "skip"},
    {"# gauge 12, weir\n# metres\nday,level\n1,1.42\n", "day int8, level numeric", "1|1.42\n", "skip"},
    {"a,b\n1,2\n,\n", "a int8, b int8", "1|2\n<null>|<null>\n", "skip_empty_rows"},
    {"a,b\n1,2\n,\n", "a int8, b int8", "1|2\n", .option = "skip_empty_rows=true"},
    {"x\ny,z\na,b\n1,2\n", "a int8, b int8", "1|2\n", .option = "skip=2"},
    {"a,b\n%it's \"x\n1,2\n", "a int8, b int8", "1|2\n", .option = "comment=%"},
    {"a,b\n1,-\n2,NA\n", "a int8, b text", "1|<null>\n2|NA\n", .option = "null=-"},
    {"a,b\n1,2\n3\n4,5,6\n", "a int8, b int8", "1|2\n", "dropped 2 malformed rows, starting at line 3",
     "mode=dropmalformed"},
    {"a,b\n1,2\n3\n4,5,6\n", "a int8, b int8", "1|2\n3|<null>\n4|5\n", "line 3", "mode=permissive"},
    {"a,b\n1,\"x\n2,y\n3,z\n", "a int8, b text", "2|y\n3|z\n", "line 2", "mode=dropmalformed"},
    {"a,b\n1,caf\xe9\n", "a int8, b text", "1|café\n", .option = "encoding=windows-1252"},
};

LOOP_TEST(finds_the_shape_of_a_file, COUNT_OF(shapes))
{
    const Relation *relation = csv(shapes[_i].content, shapes[_i].option);
    assert_ok(relation);
    ck_assert_str_eq(listed_columns(relation), shapes[_i].columns);
    ck_assert_pstr_eq(scanned_rows(relation), shapes[_i].rows);
    if (shapes[_i].notice)
        ck_assert_msg(strstr(notices_sent(), shapes[_i].notice), "%s", notices_sent());
    else
        ck_assert_str_eq(notices_sent(), "");
}

/* Cells and values are separated by bars. No values means the cells, unchanged, as text. */
static const struct {
    const char *cells, *type, *values, *notice, *option;
} columns[] = {
    {"TRUE|false|NA", "bool", "t|f|<null>"},
    {"0|-7| 12 |9223372036854775807", "int8", "0|-7|12|9223372036854775807"},
    {"1|48151623424815162342", "numeric", "1|48151623424815162342"},
    {"3|.1|-19.95|71234567890123456.78", "numeric", "3.00|0.10|-19.95|71234567890123456.78"},
    {"4|2E-8|NaN", "float8", "4|2e-08|NaN"},
    {"0.5|0.30000000000000004", "float8", "0.5|0.30000000000000004"},
    {"0.30000000000000004|0.30000000000000005", "numeric", "0.30000000000000004|0.30000000000000005"},
    {"1,29|1.249,5", "numeric", "1.29|1249.50"},
    {"12,400.50|86.2", "numeric", "12400.50|86.20"},
    {"1 234,5|7", "numeric", "1234.5|7.0"},
    {"1,234,567|8", "int8", "1234567|8"},
    {"1.250|2.500", "numeric", "1.250|2.500"},
    {"1,250|12,500", "text", .notice = "decimal"},
    {"1,250|12,500", "numeric", "1.250|12.500", .option = "decimal=,"},
    {"1|00501", "text"},
    {"+4412|1", "text"},
    {"1|2|3|Total", "text", .notice = "holds \"Total\""},
    {"15%|2", "text"},
    {"1|1e999", "text"},
    {"1e3|48151623424815162342", "text"},
    {"555 123 456|555 987 654", "text"},
    {"192.168.100.200|192.168.100.201", "text"},
    {"Nan|NA", "text"},
    {"2024-02-29|2024/3/1|N/A", "date", "2024-02-29|2024-03-01|<null>"},
    {"2023-02-28|2023-02-29", "text"},
    {"03.04.2024|25.04.2024", "date", "2024-04-03|2024-04-25"},
    {"4 Jun 2024|05-JULY-2024", "date", "2024-06-04|2024-07-05"},
    {"3/4/2024|4/25/2024 1:30 PM", "timestamp", "2024-03-04 00:00:00|2024-04-25 13:30:00"},
    {"03/04/2024|11/05/2024", "text", .notice = "dateformat"},
    {"25/04/24|26/04/24", "text", .notice = "dateformat"},
    {"25/04/24|3/4/24", "date", "2024-04-25|2024-04-03", .option = "dateformat=dd/MM/yy"},
    {"20240131T0905|20240201", "timestamp", "2024-01-31 09:05:00|2024-02-01 00:00:00",
     .option = "timestampformat=yyyyMMdd['T'HHmm]"},
    {"2024-07-01T12:00:00Z|2024-07-01 12:00+05:30", "timestamptz", "2024-07-01 12:00:00+00|2024-07-01 06:30:00+00"},
    {"2024-07-01T12:00:00Z|2024-07-01 12:00", "text", .notice = "timestampformat"},
    {"2024-07-01 12:00:00.123456789", "text"},
    {"8:30|17:05:30.25|12:01 am", "time", "08:30:00|17:05:30.25|00:01:00"},
    {"A81D44F0-19C2-4B7E-8D35-6E90F2B3C1AA", "uuid", "a81d44f0-19c2-4b7e-8d35-6e90f2b3c1aa"},
};

static const char *as_rows(const char *cells, const char *prefix, size_t repeats_of_first)
{
    Buffer rows = {cx->arena};
    for (size_t i = 0; i < repeats_of_first; i++)
        buffer_printf(&rows, "%s%.*s\n", prefix, (int)strcspn(cells, "|"), cells);
    for (size_t length; *cells; cells += length + (cells[length] == '|'))
        buffer_printf(&rows, "%s%.*s\n", prefix, (int)(length = strcspn(cells, "|")), cells);
    return buffer_string(&rows);
}

/* Each case again with its first cell repeated, so that what decides comes after the sample. */
LOOP_TEST(types_come_from_every_cell, 2 * COUNT_OF(columns))
{
    size_t repeats = _i % 2 ? 2000 : 0, index = (size_t)_i / 2;
    const Relation *relation =
        csv(format(cx, "n;v\n%s", as_rows(columns[index].cells, "1;", repeats)), columns[index].option);
    assert_ok(relation);
    ck_assert_str_eq(relation->columns.items[1].type->name, columns[index].type);
    const char *values = columns[index].values ? columns[index].values : columns[index].cells;
    ck_assert(strcmp(scanned_rows(relation), as_rows(values, "1|", repeats)) == 0);
    ck_assert(columns[index].notice ? strstr(notices_sent(), columns[index].notice) != NULL : !notices_sent()[0]);
}

static const struct {
    const char *content, *sqlstate, *says, *option;
} errors[] = {
    {"a,b\n1,2\n3,4,5\n6,7\n", "22P04", "expected 2 fields, found 3 (file \"t.csv\", line 3)"},
    {"a,b\r\n\"1\n\",2\r\n3\r\n4,5\r\n", "22P04", "line 4, column \"b\""},
    {"a,b,c\n1,2\n3,4\n", "22P04", "line 2"},
    {"a,b\n1,\"x\n2,y\n", "22P04", "never closed (file \"t.csv\", line 2, column \"b\")"},
    {"a,b\n1,\"x\"y\n", "22P04", "line 2"},
    {"a,b\n1,x\n2,caf\xe9\n", "22021", "line 3"},
    {"\x1f\x8b\x08", "22000", "truncated"},
    {"a\n", "42601", "delimeter", "delimeter=,"},
    {"a\n", "22023", "mode", "mode=lax"},
};

LOOP_TEST(errors_say_where, COUNT_OF(errors))
{
    ck_assert_ptr_null(csv(errors[_i].content, errors[_i].option));
    ck_assert_str_eq(cx->error.sqlstate, errors[_i].sqlstate);
    ck_assert_msg(strstr(cx->error.message, errors[_i].says), "%s", cx->error.message);
}

static const Relation *declared(const char *content, const char *option)
{
    Field fields[] = {{"name", &type_varchar, NO_TYPMOD},
                      {"age", &type_int2, NO_TYPMOD},
                      {"pay", &type_numeric, numeric_typmod(4, 1)}};
    write_file("t.csv", text_of(content));
    return file_relation_create(
        cx, &(FileTable){.options = OPTIONS("path=t.csv", option), .columns = {fields, COUNT_OF(fields)}});
}

TEST(declared_columns_follow_their_types)
{
    ck_assert_pstr_eq(scanned_rows(declared("Fay, 052,1.26\nGus,+7,3\n", NULL)), "Fay|52|1.3\nGus|7|3.0\n");
    ck_assert_pstr_eq(scanned_rows(declared("a|b|c|\nFay|1|2|\n", NULL)), "Fay|1|2.0\n");
    assert_fails(scanned_rows(declared("Fay,1,1000.0\n", "header=false")), "22003");
    ck_assert_ptr_null(scanned_rows(declared("Fay,1,1\nGus,40000,1\n", NULL)));
    ck_assert_ptr_nonnull(strstr(cx->error.message, "line 2, column \"age\""));
}

TEST(modes_apply_to_values_that_do_not_fit)
{
    const char *content = "Fay,1,1\nGus,x,y\nHal,3,3\n";
    ck_assert_pstr_eq(scanned_rows(declared(content, "mode=dropmalformed")), "Fay|1|1.0\nHal|3|3.0\n");
    ck_assert_ptr_nonnull(strstr(notices_sent(), "dropped 1 malformed row, starting at line 2"));
    ck_assert_pstr_eq(scanned_rows(declared(content, "mode=permissive")), "Fay|1|1.0\nGus|<null>|<null>\nHal|3|3.0\n");
}

TEST(only_mentioned_columns_are_typed)
{
    write_file("t.csv", TEXT("Größe,b\n1,2\n"));
    ColumnNames mentioned = {(const char *[]){"grÖße"}, 1};
    const Relation *relation =
        file_relation_create(cx, &(FileTable){.options = OPTIONS("path=t.csv"), .mentioned = &mentioned});
    ck_assert_str_eq(listed_columns(relation), "Größe int8, b text");
}

static void add_random_row(Buffer *file, Buffer *expected, const char *line_end, bool is_tricky)
{
    static const char *const parts[] = {"a", "é", " ", "wxyz", ",", "\n", "\"", "\r\n", "\n7,1.5,2020-01-01,x\n"};
    int64_t bound = powers_of_ten[random_between(0, INT64_DIGITS)];
    const char *integer = format(cx, "%lld", (long long)random_between(-bound, bound));
    const char *decimal =
        format(cx, "%lld.%02d", (long long)random_between(-bound, bound) / 1000000, (int)random_between(1, 99));
    const char *date = format(cx, "%04d-%02d-%02d", (int)random_between(1, 9999), (int)random_between(1, 12),
                              (int)random_between(1, 28));
    bool has_null = random_between(0, 9) == 0;
    buffer_printf(file, "%s,%s,%s,%s", integer, has_null ? "" : decimal, date, is_tricky ? "\"t" : "t");
    buffer_printf(expected, "%s|%s|%s|t", integer, has_null ? "<null>" : decimal, date);
    for (int64_t i = random_between(0, 12); i > 0; i--) {
        const char *part = parts[random_between(0, is_tricky ? COUNT_OF(parts) - 1 : 3)];
        buffer_add_string(file, part[0] == '"' ? "\"\"" : part);
        buffer_add_string(expected, part);
    }
    buffer_printf(file, "%s%s", is_tricky ? "\"" : "", line_end);
    buffer_add_char(expected, '\n');
}

/* Over a megabyte, so that ranges and windows end at all sorts of places. */
LOOP_TEST(random_tables_are_read_back, 9)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const Compression compressions[] = {COMPRESSION_NONE, COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_NONE,
                                               COMPRESSION_ZSTD};
    Isa best = cpu_isa;
    cpu_isa = MIN(best, (Isa)(_i % 3));
    Buffer file = {cx->arena}, expected = {cx->arena};
    buffer_printf(&file, "i,d,day,t%*s%s", _i * 7, "", line_ends[_i / 3]);
    for (size_t row = 0; row < 25000; row++)
        add_random_row(&file, &expected, line_ends[_i / 3], random_between(0, _i % 2 ? 1 : 5000) == 0);
    write_file("t.csv", compress_member(cx->arena, compressions[_i % 5], buffer_text(&file)));
    cx->pool = pool_create(3);
    const Relation *relation = file_relation_create(cx, &(FileTable){.options = OPTIONS("path=t.csv")});
    assert_ok(relation);
    ck_assert_str_eq(listed_columns(relation), "i int8, d numeric, day date, t text");
    ck_assert(strcmp(scanned_rows(relation), buffer_string(&expected)) == 0);
    pool_destroy(cx->pool);
    cpu_isa = best;
}
