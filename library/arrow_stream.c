/* A result as an Arrow stream. */
#include "engine/vector/arrow.h"
#include "library/library.h"
#include <errno.h>

typedef struct Export {
    catalpa_rows *rows;
    void *out;
} Export;

static int export_with(struct ArrowArrayStream *stream, bool (*work)(Context *cx, void *argument), void *out)
{
    catalpa_rows *rows = stream->private_data;
    if (library_call(rows->owner, work, &(Export){rows, out}))
        return 0;
    return strcmp(rows->owner->error.sqlstate, SQLSTATE_OUT_OF_MEMORY) == 0 ? ENOMEM : EINVAL;
}

static bool export_schema(Context *cx, void *argument)
{
    const Export *export = argument;
    arrow_export_schema(cx, export->rows->columns, export->out);
    return true;
}

static bool export_next(Context *cx, void *argument)
{
    const Export *export = argument;
    catalpa_rows *rows = export->rows;
    *(struct ArrowArray *)export->out = (struct ArrowArray){0};
    return rows->exported == rows->batches.count ||
           arrow_export_batch(cx, rows->columns, rows->batches.items[rows->exported++], export->out);
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    return export_with(stream, export_schema, out);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    return export_with(stream, export_next, out);
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    return ((catalpa_rows *)stream->private_data)->owner->error.message;
}

static void release(struct ArrowArrayStream *stream)
{
    catalpa_free_rows(stream->private_data);
    stream->release = NULL;
}

bool catalpa_to_arrow(catalpa_frame *frame, struct ArrowArrayStream *stream)
{
    catalpa_rows *rows = catalpa_collect(frame);
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, rows ? release : NULL, rows};
    return rows != NULL;
}
