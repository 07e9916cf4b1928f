#include "engine/sources/copy.h"
#include "tests/unit/files.h"

static Field fields[] = {{"n", &type_int4, NO_TYPMOD}, {"t", &type_text, NO_TYPMOD}};
static const FieldList columns = {fields, COUNT_OF(fields)};

static void print_batch(Batch *batch, Buffer *out)
{
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t i = 0; i < batch->width; i++) {
            const Vector *vector = batch_column(batch, i);
            buffer_add(out, "|", i > 0);
            if (vector_is_null(vector, row))
                buffer_add_string(out, "<null>");
            else
                assert_ok(vector->type->output(cx, vector->type, vector_value(vector, row), out));
        }
        buffer_add_char(out, '\n');
    }
}

/* Feeds the data in pieces of random sizes up to `most`. NULL after an error. */
static const char *read_copy(SourceOptions given, Text data, int64_t most)
{
    CopyOptions options;
    assert_ok(copy_options_parse(cx, given, COPY_FROM, columns, &options));
    CopyReader *reader = copy_reader_create(cx, &options, "x");
    Buffer out = {cx->arena};
    for (size_t at = 0, size = 1; size > 0; at += size) {
        size = (size_t)random_between(1, most);
        size = MIN(size, data.length - at);
        if (size)
            copy_reader_feed(reader, (Text){data.data + at, size});
        else
            copy_reader_end(reader);
        for (Batch *batch;; print_batch(batch, &out)) {
            if (!copy_reader_next(reader, cx, &batch))
                return NULL;
            if (!batch)
                break;
        }
    }
    return buffer_string(&out);
}

/* `result` is the rows, or a SQLSTATE and the error's context. */
static const struct {
    const char *options[3], *data, *result;
} inputs[] = {
    {{NULL}, "1\ta\\tb\\\\\\x41\\101\\q\n\\N\t\n 3 \t\\\\N", "1|a\tb\\AAq\n<null>|\n3|\\N\n"},
    {{NULL}, "1\ta\\\nb\r\n2\tc\r\n\\.\r\nignored", "1|a\nb\n2|c\n"},
    {{"format=csv"}, "1,\"\"\n2,\n\"3\",a\"b,\"\"c\"d\n", "1|\n2|<null>\n3|ab,\"cd\n"},
    {{"format=csv", "escape=\\"}, "1,\"a\\\"b\\\\\\c\"\n", "1|a\"b\\\\c\n"},
    {{"format=csv", "null=NA"}, "NA,\"NA\"\n1,\n", "<null>|NA\n1|\n"},
    {{"format=csv", "force_null=*"}, "\"\",\"\"\n", "<null>|<null>\n"},
    {{"format=csv", "header=match"}, "n,\"t\"\n1,a\n", "1|a\n"},
    {{"format=csv", "default=D"}, "D,\"D\"\n", "<null>|D|t|f\n"},
    {{"encoding=LATIN1"}, "1\tcaf\xe9\n", "1|café\n"},
    {{"on_error=ignore"}, "1\ta\nx\tb\n3\tc\n", "1|a\n3|c\n"},
    {{"on_error=ignore", "reject_limit=1"}, "x\ta\ny\tb\n", "22P02 COPY x, line 2, column n: \"y\""},
    {{"format=csv", "header=match"}, "n,u\n", "22P04 COPY x, line 1"},
    {{NULL}, "1\ta\n2\n", "22P04 COPY x, line 2: \"2\""},
    {{NULL}, "1\ta\tb\n", "22P04 COPY x, line 1: \"1\ta\tb\""},
    {{NULL}, "1\ta\n2\tb\r\n", "22P04 COPY x, line 2: \"2\tb\""},
    {{NULL}, "1\ta\\.\n", "22P04 COPY x, line 1: \"1\ta\\.\""},
    {{NULL}, "1\ta\n3000000000\tb\n", "22003 COPY x, line 2, column n: \"3000000000\""},
    {{NULL}, "1\ta\n2\t\xff\n", "22021 COPY x, line 2"},
    {{NULL}, "1\t\\0\n", "22021 COPY x, line 1, column t: \"...\""},
    {{"format=csv"}, "1,\"a\n", "22P04 COPY x, line 1: \"1,\"a\n\""},
};

LOOP_TEST(reads_as_postgresql_does_however_the_input_is_cut, 2 * COUNT_OF(inputs))
{
    const char *rows = read_copy(options_of(inputs[_i / 2].options), text_of(inputs[_i / 2].data), _i % 2 ? 1 : 10000);
    ck_assert_str_eq(rows ? rows : format(cx, "%s %s", cx->error.sqlstate, cx->error.where), inputs[_i / 2].result);
}

static Batch *random_batch(size_t rows)
{
    static const char *const parts[] = {"a", "é", "\\", "N", ".", ",", "\t", "\n", "\r", "\"", "'", " ", "\b"};
    Value *numbers = NEW_ARRAY(cx->arena, Value, rows), *texts = NEW_ARRAY(cx->arena, Value, rows);
    uint8_t *nulls = NEW_ARRAY(cx->arena, uint8_t, rows + 1);
    for (size_t row = 0; row < rows; row++) {
        Buffer text = {cx->arena};
        for (int64_t i = random_between(0, 5); i > 0; i--)
            buffer_add_string(&text, parts[random_between(0, row % 500 > 50 ? 1 : COUNT_OF(parts) - 1)]);
        numbers[row] = value_int(random_between(INT32_MIN, INT32_MAX) >> random_between(0, 31));
        texts[row] = value_text(buffer_text(&text));
        nulls[row] = random_between(0, 9) == 0;
    }
    Batch *batch = batch_create(cx->arena, rows, 2);
    batch_set(batch, 0, vector_from_values(cx->arena, &type_int4, numbers, nulls, rows));
    batch_set(batch, 1, vector_from_values(cx->arena, &type_text, texts, nulls + 1, rows));
    return batch;
}

static const char *const round_trips[][4] = {
    {"format=text"},
    {"format=text", "delimiter=,", "header=true"},
    {"format=csv"},
    {"format=csv", "quote='", "escape=\\"},
    {"format=csv", "null=a", "encoding=LATIN1"},
    {"format=binary"},
};

LOOP_TEST(what_is_written_is_read_back, COUNT_OF(round_trips))
{
    CopyOptions options;
    assert_ok(copy_options_parse(cx, options_of(round_trips[_i]), COPY_TO, columns, &options));
    Batch *batch = random_batch(3000);
    Buffer data = {cx->arena}, expected = {cx->arena};
    Vector rows;
    assert_ok(copy_write_header(cx, &options, &data) && copy_write_rows(cx, &options, batch, &rows));
    for (size_t row = 0; row < batch->count; row++)
        buffer_add_text(&data, vector_value(&rows, row).text);
    copy_write_trailer(&options, &data);
    print_batch(batch, &expected);
    const char *read = read_copy(options_of(round_trips[_i]), buffer_text(&data), 700);
    assert_ok(read);
    ck_assert(strcmp(read, buffer_string(&expected)) == 0);
}

LOOP_TEST(a_file_appears_only_when_it_is_finished, 3)
{
    const char *path = (const char *[]){"t.csv", "t.csv.gz", "t.csv.zst"}[_i];
    write_file("other", TEXT(""));
    CopyOptions options;
    assert_ok(copy_options_parse(cx, OPTIONS("format=csv", "header=true"), COPY_TO, columns, &options));
    FileWriter *writer = file_writer_open(cx, &options, path);
    Batch *batch = random_batch(1000);
    assert_ok(file_writer_add(writer, cx, file_writer_encode(writer, cx, batch)));
    FileTable table = {.options = OPTIONS(format(cx, "path=%s", path), "escape=\""), .columns = columns};
    assert_fails(file_relation_create(cx, &table), "58P01");
    assert_ok(file_writer_finish(writer, cx));
    Buffer expected = {cx->arena};
    print_batch(batch, &expected);
    ck_assert(strcmp(scanned_rows(file_relation_create(cx, &table)), buffer_string(&expected)) == 0);
    assert_fails(file_writer_open(cx, &options, "../t.csv"), "42501");
}
