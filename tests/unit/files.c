#include "tests/unit/files.h"
#include "engine/plan/scan_reader.h"
#include "engine/sources/roots.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static Buffer notices;

static void record_notice(Supervisor *supervisor, Severity severity, const Error *notice)
{
    buffer_printf(&notices, "%s. %s\n", notice->message, notice->hint ? notice->hint : "");
}

/* The root is one level down, so that a test can put files outside it. */
static void make_root(void)
{
    const char *root = format(cx, "%s/root", scratch_folder());
    ck_assert_int_eq(mkdir(root, 0700), 0);
    assert_ok(cx->file_roots = file_roots_create(cx, &root, 1, NULL));
    cx->supervisor = MAKE(cx->home, Supervisor, .notice = record_notice);
    notices = (Buffer){cx->home};
}

const char *write_file(const char *name, Text content)
{
    if (!cx->file_roots)
        make_root();
    const char *path = file_roots_absolute(cx, name);
    for (const char *slash = path + 1; (slash = strchr(slash, '/')); slash++)
        mkdir(text_string(cx->arena, (Text){path, (size_t)(slash - path)}), 0700);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert(content.length == 0 || fwrite(content.data, content.length, 1, file) == 1);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

SourceOptions options_of(const char *const *pairs)
{
    SourceOptions options = {0};
    for (; *pairs; pairs++) {
        const char *equals = strchr(*pairs, '=');
        list_push(cx->arena, &options,
                  (SourceOption){text_string(cx->arena, (Text){*pairs, (size_t)(equals - *pairs)}), equals + 1});
    }
    return options;
}

static void print_segment(const Segment *segment, size_t width, Buffer *out)
{
    for (size_t row = 0; row < segment->rows; row++) {
        for (size_t i = 0; i < width; i++) {
            const Vector *vector = &segment->columns[i]->vector;
            buffer_add_string(out, i ? "|" : "");
            if (vector_is_null(vector, row))
                buffer_add_string(out, "<null>");
            else if (!vector->type->output(cx, vector->type, vector_value(vector, row), out))
                ck_abort_msg("%s", cx->error.message);
        }
        buffer_add_char(out, '\n');
    }
}

const char *scanned_rows(const Relation *relation)
{
    if (!relation)
        return NULL;
    int *columns = NEW_ARRAY(cx->arena, int, relation->columns.count);
    for (size_t i = 0; i < relation->columns.count; i++)
        columns[i] = (int)i;
    RelationScan *scan = relation->kind->open(cx, relation, &(ScanRequest){columns, relation->columns.count});
    if (!scan)
        return NULL;
    Buffer out = {cx->arena};
    for (ScanReader reader = scan_reader_of_all(cx->arena, scan); scan_reader_has_more(&reader);) {
        if (!scan_reader_next(&reader, cx))
            return NULL;
        for (size_t i = 0; i < reader.parts.count; i++)
            print_segment(reader.parts.items[i].segment, relation->columns.count, &out);
    }
    return buffer_string(&out);
}

const char *listed_columns(const Relation *relation)
{
    Buffer out = {cx->arena};
    for (size_t i = 0; i < relation->columns.count; i++)
        buffer_printf(&out, "%s%s %s", i ? ", " : "", relation->columns.items[i].name,
                      relation->columns.items[i].type->name);
    return buffer_string(&out);
}

const char *notices_sent(void)
{
    return buffer_string(&notices);
}
