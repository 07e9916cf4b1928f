/* What can be done with a frame, other than making another. */
#include "engine/types/utf8.h"
#include "library/frames.h"

typedef struct Action {
    catalpa_frame *frame;
    const char *before, *after; /* the statement, around the frame's query */
    const char *name;
    size_t most_rows;
    catalpa_rows *rows;
    const char *text;
} Action;

static bool perform(bool (*work)(Context *cx, void *argument), Action *action)
{
    return action->frame && library_call(action->frame->owner, work, action);
}

static bool run_statement(Context *cx, void *argument)
{
    Action *action = argument;
    catalpa_session *owner = action->frame->owner;
    action->rows = result_create(cx, owner);
    return action->rows &&
           run_sql(cx, owner, format(cx, "%s%s%s", action->before, action->frame->sql, action->after), action->rows);
}

static catalpa_rows *collect(Action action)
{
    if (perform(run_statement, &action))
        return action.rows;
    catalpa_free_rows(action.rows);
    return NULL;
}

catalpa_rows *catalpa_collect(catalpa_frame *frame)
{
    return collect((Action){frame, "", ""});
}

int64_t catalpa_count(catalpa_frame *frame)
{
    catalpa_rows *rows = collect((Action){frame, "SELECT count(*) FROM (", ")"});
    int64_t count = rows ? catalpa_get_int(rows, 0, 0) : -1;
    catalpa_free_rows(rows);
    return count;
}

static bool create_view(Context *cx, void *argument)
{
    const Action *action = argument;
    const char *name = quoted_name(cx, action->name);
    return name && run_sql(cx, action->frame->owner,
                           format(cx, "CREATE OR REPLACE TEMPORARY VIEW %s AS %s", name, action->frame->sql), NULL);
}

bool catalpa_create_view(catalpa_frame *frame, const char *name)
{
    return perform(create_view, &(Action){frame, .name = name});
}

static bool cache(Context *cx, void *argument)
{
    const catalpa_frame *frame = ((Action *)argument)->frame;
    unsigned long long number = ++frame->owner->last_name;
    return run_sql(cx, frame->owner, format(cx, "CACHE TABLE \"cached frame %llu\" AS %s", number, frame->sql), NULL);
}

bool catalpa_cache(catalpa_frame *frame)
{
    return perform(cache, &(Action){frame});
}

static const char *keep_text(Action *action, bool (*work)(Context *cx, void *argument))
{
    bool done = perform(work, action);
    catalpa_free_rows(action->rows);
    return done ? action->text : NULL;
}

static bool explain(Context *cx, void *argument)
{
    Action *action = argument;
    if (!run_statement(cx, action))
        return false;
    Buffer plans = {&action->frame->owner->built};
    for (size_t row = 0; row < catalpa_row_count(action->rows); row++)
        buffer_printf(&plans, "%s\n", result_text(cx, action->rows, row, 0));
    action->text = buffer_string(&plans);
    return true;
}

const char *catalpa_explain(catalpa_frame *frame, bool extended)
{
    return keep_text(&(Action){frame, extended ? "EXPLAIN EXTENDED " : "EXPLAIN ", ""}, explain);
}

static void print_rule(Buffer *out, const size_t *widths, size_t count)
{
    for (size_t column = 0; column < count; column++) {
        buffer_add_char(out, '+');
        for (size_t i = 0; i < widths[column] + 2; i++)
            buffer_add_char(out, '-');
    }
    buffer_add_string(out, "+\n");
}

static void print_line(Buffer *out, const char *const *cells, const size_t *widths, size_t count)
{
    for (size_t column = 0; column < count; column++)
        buffer_printf(out, "| %s%*s ", cells[column], (int)(widths[column] - utf8_length(text_of(cells[column]))), "");
    buffer_add_string(out, "|\n");
}

static bool show(Context *cx, void *argument)
{
    Action *action = argument;
    action->after = format(cx, ") LIMIT %zu", action->most_rows + 1);
    if (!run_statement(cx, action))
        return false;
    size_t width = action->rows->columns.count, found = catalpa_row_count(action->rows),
           height = MIN(found, action->most_rows);
    const char **cells = NEW_ARRAY(cx->arena, const char *, (height + 1) * width);
    size_t *widths = NEW_ARRAY(cx->arena, size_t, width);
    for (size_t i = 0; i < (height + 1) * width; i++) {
        const char *cell =
            i < width ? action->rows->schema.names[i] : result_text(cx, action->rows, i / width - 1, i % width);
        if (cx->error.sqlstate)
            return false;
        cells[i] = cell ? cell : "NULL";
        size_t length = utf8_length(text_of(cells[i]));
        widths[i % width] = MAX(widths[i % width], length);
    }
    Buffer table = {&action->frame->owner->built};
    for (size_t line = 0; line <= height; line++) {
        if (line <= 1)
            print_rule(&table, widths, width);
        print_line(&table, cells + line * width, widths, width);
    }
    print_rule(&table, widths, width);
    if (found > height)
        buffer_printf(&table, "only the first %zu rows are shown\n", height);
    action->text = buffer_string(&table);
    return true;
}

const char *catalpa_show(catalpa_frame *frame, size_t most_rows)
{
    return keep_text(&(Action){frame, "SELECT * FROM (", .most_rows = MIN(most_rows, INT32_MAX)}, show);
}
