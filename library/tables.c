/* A program's records and Arrow arrays, as temporary tables. */
#include "engine/vector/arrow.h"
#include "library/library.h"

/* Rows on their way in. `next` gives a batch in cx->arena, or NULL at the end. */
typedef struct Import {
    catalpa_session *owner;
    const char *table;
    FieldList columns;
    bool (*next)(struct Import *import, Context *cx, Batch **batch);
} Import;

static const char *load_statements(Context *cx, const Import *import)
{
    const char *table = quoted_name(cx, import->table);
    if (!table)
        return NULL;
    Buffer sql = {cx->arena};
    buffer_printf(&sql, "CREATE TEMPORARY TABLE %s (", table);
    for (size_t i = 0; i < import->columns.count; i++) {
        const Field *column = &import->columns.items[i];
        const char *name = quoted_name(cx, column->name);
        if (!name)
            return NULL;
        buffer_printf(&sql, "%s%s %s", i ? ", " : "", name, type_display_name(cx, column->type, column->typmod));
    }
    buffer_printf(&sql, "); COPY %s FROM STDIN", table);
    return buffer_string(&sql);
}

static bool copy_batches(Context *cx, Import *import, Portal *portal)
{
    Context reading = context_fork(cx, arena_child(cx->arena));
    for (Batch *batch; import->next(import, &reading, &batch); arena_reset(reading.arena)) {
        if (!batch)
            return true;
        if (!portal_copy_batch(portal, batch))
            return fail_as_session(cx, import->owner);
    }
    return error_store(cx, &reading.error);
}

/* The two statements are one transaction, so a failure leaves no table. */
static bool run_load(Context *cx, void *argument)
{
    Import *import = argument;
    Session *session = import->owner->session;
    const char *sql = load_statements(cx, import);
    if (!sql || !session_submit(session, text_of(sql)))
        return sql && fail_as_session(cx, import->owner);
    for (Portal *portal; session_next_portal(session, &portal);) {
        if (!portal)
            return true;
        portal_execute(portal, 0, NULL);
        Batch *unused;
        PortalStep step = portal_next(portal, &unused);
        if (step == STEP_COPY_IN && !copy_batches(cx, import, portal))
            return false;
        if ((step == STEP_COPY_IN ? portal_next(portal, &unused) : step) == STEP_FAILED)
            break;
    }
    return fail_as_session(cx, import->owner);
}

static bool load(Context *cx, Import *import)
{
    bool loaded = context_guard(cx, run_load, import);
    if (!loaded)
        session_abort(import->owner->session);
    return loaded;
}

typedef struct RecordImport {
    Import base;
    const char *records;
    size_t count, size;
    const catalpa_field *fields;
    size_t field_count;
} RecordImport;

static bool next_records(Import *base, Context *cx, Batch **batch)
{
    RecordImport *import = (RecordImport *)base;
    size_t n = MIN(import->count, BATCH_ROWS);
    *batch = n ? batch_create(cx->arena, n, import->field_count) : NULL;
    Value *values = arena_allocate(cx->arena, n * sizeof(Value));
    uint8_t *nulls = arena_allocate(cx->arena, n);
    for (size_t column = 0; n && column < import->field_count; column++) {
        const catalpa_field *field = &import->fields[column];
        for (size_t i = 0; i < n; i++) {
            Datum datum;
            if (!host_read(cx, field->type, import->records + i * import->size + field->offset, field->size, &datum))
                return false;
            values[i] = datum.value;
            nulls[i] = datum.is_null;
        }
        batch_set(*batch, column, vector_from_values(cx->arena, base->columns.items[column].type, values, nulls, n));
    }
    import->records = n ? import->records + n * import->size : NULL;
    import->count -= n;
    return true;
}

static bool load_records(Context *cx, void *argument)
{
    RecordImport *import = argument;
    if ((import->count && !import->records) || (import->field_count && !import->fields))
        return fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "the records or their fields are NULL");
    for (size_t i = 0; i < import->field_count; i++) {
        const catalpa_field *field = &import->fields[i];
        const HostType *host = host_type(cx, field->type);
        if (!host || !check_text(cx, field->name))
            return false;
        if ((host->size && host->size != field->size) || field->size > import->size ||
            field->offset > import->size - field->size)
            return fail(cx, SQLSTATE_DATATYPE_MISMATCH,
                        "field \"%s\" does not have the size of its type, or lies outside the record", field->name);
        list_push(cx->arena, &import->base.columns, (Field){field->name, host->type, NO_TYPMOD});
    }
    return load(cx, &import->base);
}

bool catalpa_register_records(catalpa_session *session, const char *table, const void *records, size_t count,
                              size_t size, const catalpa_field *fields, size_t field_count)
{
    return library_call(
        session, load_records,
        &(RecordImport){{session, table, .next = next_records}, records, count, size, fields, field_count});
}

typedef struct ArrowImport {
    Import base;
    struct ArrowArrayStream *stream; /* optional */
    struct ArrowSchema *schema;
    struct ArrowArray *array;
    size_t next_row;
} ArrowImport;

static bool fail_as_stream(Context *cx, struct ArrowArrayStream *stream, int code)
{
    const char *reason = stream->get_last_error(stream);
    return fail(cx, SQLSTATE_IO_ERROR, "the Arrow stream failed: %s", reason ? reason : strerror(code));
}

static bool next_arrow(Import *base, Context *cx, Batch **batch)
{
    ArrowImport *import = (ArrowImport *)base;
    struct ArrowArray *array = import->array;
    *batch = NULL;
    while (!array->release || import->next_row == (size_t)array->length) {
        if (!import->stream)
            return true;
        if (array->release)
            array->release(array);
        import->next_row = 0;
        int code = import->stream->get_next(import->stream, array);
        if (code || !array->release)
            return !code || fail_as_stream(cx, import->stream, code);
    }
    if (array->n_children != import->schema->n_children || array->null_count > 0)
        return fail(cx, SQLSTATE_DATA_EXCEPTION,
                    "an Arrow array has other columns than its schema, or rows that are NULL");
    size_t n = MIN((size_t)array->length - import->next_row, BATCH_ROWS),
           first = (size_t)array->offset + import->next_row;
    *batch = batch_create(cx->arena, n, base->columns.count);
    for (size_t i = 0; i < base->columns.count; i++) {
        Vector vector;
        if (!arrow_import_rows(cx, import->schema->children[i], array->children[i], first, n, &vector))
            return false;
        batch_set(*batch, i, vector);
    }
    import->next_row += n;
    return true;
}

static bool load_arrow(Context *cx, void *argument)
{
    ArrowImport *import = argument;
    int code =
        import->stream && import->stream->release ? import->stream->get_schema(import->stream, import->schema) : 0;
    if (code)
        return fail_as_stream(cx, import->stream, code);
    if (!import->schema || !import->schema->release || !import->array || strcmp(import->schema->format, "+s") != 0)
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "a table needs an Arrow struct array that has not been released");
    for (int64_t i = 0; i < import->schema->n_children; i++) {
        Field field;
        if (!arrow_import_field(cx, import->schema->children[i], &field))
            return false;
        list_push(cx->arena, &import->base.columns, field);
    }
    return load(cx, &import->base);
}

static bool register_arrow(ArrowImport import)
{
    bool loaded = library_call(import.base.owner, load_arrow, &import);
    if (import.array && import.array->release)
        import.array->release(import.array);
    if (import.schema && import.schema->release)
        import.schema->release(import.schema);
    if (import.stream && import.stream->release)
        import.stream->release(import.stream);
    return loaded;
}

bool catalpa_register_arrow(catalpa_session *session, const char *table, struct ArrowSchema *schema,
                            struct ArrowArray *array)
{
    return register_arrow((ArrowImport){{session, table, .next = next_arrow}, NULL, schema, array});
}

bool catalpa_register_arrow_stream(catalpa_session *session, const char *table, struct ArrowArrayStream *stream)
{
    return register_arrow(
        (ArrowImport){{session, table, .next = next_arrow}, stream, &(struct ArrowSchema){0}, &(struct ArrowArray){0}});
}
