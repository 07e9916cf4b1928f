#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include "engine/vector/arrow.h"
#include "engine/vector/convert.h"
#include "engine/vector/render.h"

static const struct {
    const Type *type;
    const char *format;
    size_t width;
} fixed_formats[] = {
    {&type_bool, "b"},
    {&type_int2, "s", 2},
    {&type_int4, "i", 4},
    {&type_int8, "l", 8},
    {&type_oid, "I", 4},
    {&type_float4, "f", 4},
    {&type_float8, "g", 8},
    {&type_date, "tdD", 4},
    {&type_time, "ttu", 8},
    {&type_timestamp, "tsu:", 8},
    {&type_timestamptz, "tsu:UTC", 8},
};

static ptrdiff_t fixed_format(const Type *type)
{
    for (size_t i = 0; i < COUNT_OF(fixed_formats); i++)
        if (fixed_formats[i].type == type)
            return (ptrdiff_t)i;
    return -1;
}

static bool is_decimal(const Field *field)
{
    return field->type == &type_numeric && field->typmod != NO_TYPMOD &&
           numeric_typmod_precision(field->typmod) <= INT128_DIGITS && numeric_typmod_scale(field->typmod) >= 0 &&
           numeric_typmod_scale(field->typmod) <= numeric_typmod_precision(field->typmod);
}

/* The memory of one exported structure. Until it is handed over, it goes with the arena that it was made for. */
typedef struct Owner {
    Arena *arena; /* which lives in its own first block */
} Owner;

static void free_unless_handed_over(void *resource)
{
    Owner *owner = resource;
    if (owner->arena)
        arena_free(owner->arena);
}

static Owner *owners_create(Context *cx, size_t count)
{
    Owner *owners = NEW_ARRAY(cx->arena, Owner, count);
    for (size_t i = 0; i < count; i++) {
        arena_defer(cx->arena, free_unless_handed_over, &owners[i]);
        Arena arena = {0};
        owners[i].arena = arena_allocate(&arena, sizeof(Arena));
        *owners[i].arena = arena;
    }
    return owners;
}

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    schema->release = NULL;
    arena_free(schema->private_data);
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    array->release = NULL;
    arena_free(array->private_data);
}

static const char *format_of(Context *cx, const Field *field)
{
    if (is_decimal(field))
        return format(cx, "d:%d,%d", numeric_typmod_precision(field->typmod), numeric_typmod_scale(field->typmod));
    ptrdiff_t fixed = fixed_format(field->type);
    return fixed >= 0 ? fixed_formats[fixed].format : field->type == &type_bytea ? "z" : "u";
}

void arrow_export_schema(Context *cx, FieldList columns, struct ArrowSchema *schema)
{
    Owner *owners = owners_create(cx, columns.count + 1);
    Arena *root = owners[columns.count].arena;
    struct ArrowSchema **children = NEW_ARRAY(root, struct ArrowSchema *, columns.count);
    for (size_t i = 0; i < columns.count; i++) {
        Arena *own = owners[i].arena;
        children[i] = MAKE(root, struct ArrowSchema, arena_string(own, format_of(cx, &columns.items[i])),
                           arena_string(own, columns.items[i].name), .flags = ARROW_FLAG_NULLABLE,
                           .release = release_schema, .private_data = own);
    }
    *schema = (struct ArrowSchema){"+s",
                                   "",
                                   .n_children = (int64_t)columns.count,
                                   .children = children,
                                   .release = release_schema,
                                   .private_data = root};
    memset(owners, 0, (columns.count + 1) * sizeof(Owner));
}

static bool export_decimals(Context *cx, Arena *arena, const Field *field, const Vector *vector, size_t n,
                            const void **buffers)
{
    Int128 *decimals = memset(arena_lanes(arena, n * sizeof(Int128)), 0, n * sizeof(Int128));
    buffers[1] = decimals;
    for (size_t i = 0; i < n; i++)
        if (!vector_is_null(vector, i) &&
            !numeric_to_int128(vector_value(vector, i).numeric, numeric_typmod_scale(field->typmod), &decimals[i]))
            return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "Arrow has no decimal for NaN, in column \"%s\"",
                        field->name);
    return true;
}

static bool export_texts(Context *cx, Arena *arena, const Vector *vector, size_t n, const void **buffers)
{
    const Text *texts = vector_render(cx, vector, n, vector->type == &type_bytea);
    if (!texts)
        return false;
    size_t size = 0;
    for (size_t i = 0; i < n; i++)
        size += texts[i].length;
    if (size > INT32_MAX)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "a batch has over 2 GB of text in one column");
    int32_t *offsets = arena_lanes(arena, (n + 1) * sizeof(int32_t));
    Buffer bytes = {arena, arena_lanes(arena, size), .capacity = size + 1};
    offsets[0] = 0;
    for (size_t i = 0; i < n; i++) {
        buffer_add_text(&bytes, texts[i]);
        offsets[i + 1] = (int32_t)bytes.length;
    }
    buffers[1] = offsets;
    buffers[2] = bytes.data;
    return true;
}

/* Arrow counts from 1970, and has no infinite dates. */
static bool shift_epoch(Context *cx, const Field *field, const Vector *vector, size_t n, void *data)
{
    bool is_date = field->type == &type_date;
    for (size_t i = 0; i < n; i++) {
        int64_t value = vector_is_null(vector, i) ? 0 : vector_int(vector, i), shifted;
        if (is_date ? date_is_infinite(value)
                    : timestamp_is_infinite(value) || __builtin_sub_overflow(value, UNIX_EPOCH_TIMESTAMP, &shifted))
            return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "a value of column \"%s\" is beyond Arrow's range",
                        field->name);
        if (is_date)
            ((int32_t *)data)[i] = (int32_t)(value - UNIX_EPOCH_DATE);
        else
            ((int64_t *)data)[i] = value - UNIX_EPOCH_TIMESTAMP;
    }
    return true;
}

static bool export_fixed(Context *cx, Arena *arena, const Field *field, const Vector *vector, size_t n,
                         const void **buffers)
{
    size_t width = fixed_formats[fixed_format(field->type)].width;
    void *data = arena_lanes(arena, width ? n * width : mask_words(n) * sizeof(uint64_t));
    buffers[1] = data;
    if (field->type == &type_bool) {
        mask_fill(data, n);
        mask_keep_between(data, vector, n, 1, 1);
    } else if (field->type == &type_float4) {
        for (size_t i = 0; i < n; i++)
            ((float *)data)[i] = (float)((const double *)vector->data)[i];
    } else if (field->type->category == 'D' && field->type != &type_time) {
        return shift_epoch(cx, field, vector, n, data);
    } else {
        convert_ints(data, width, vector->data, vector->width, n);
    }
    return true;
}

static bool export_column(Context *cx, Arena *arena, const Field *field, const Vector *vector, size_t n,
                          struct ArrowArray *array)
{
    const void **buffers = NEW_ARRAY(arena, const void *, 3);
    *array = (struct ArrowArray){(int64_t)n, .n_buffers = 2, .buffers = buffers, .release = release_array,
                                 .private_data = arena};
    if (vector->nulls) {
        uint64_t *valid = mask_allocate(arena, n);
        mask_fill(valid, n);
        mask_drop_nulls(valid, vector->nulls, n);
        buffers[0] = valid;
        array->null_count = (int64_t)(n - mask_count(valid, n));
    }
    if (is_decimal(field))
        return export_decimals(cx, arena, field, vector, n, buffers);
    if (fixed_format(field->type) >= 0)
        return export_fixed(cx, arena, field, vector, n, buffers);
    array->n_buffers = 3;
    return export_texts(cx, arena, vector, n, buffers);
}

bool arrow_export_batch(Context *cx, FieldList columns, Batch *batch, struct ArrowArray *array)
{
    Owner *owners = owners_create(cx, columns.count + 1);
    Arena *root = owners[columns.count].arena;
    struct ArrowArray **children = NEW_ARRAY(root, struct ArrowArray *, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        if (!export_column(cx, owners[i].arena, &columns.items[i], batch_column(batch, i), batch->count,
                           children[i] = NEW(root, struct ArrowArray)))
            return false;
    *array = (struct ArrowArray){(int64_t)batch->count,
                                 .n_buffers = 1,
                                 .n_children = (int64_t)columns.count,
                                 .buffers = NEW(root, const void *),
                                 .children = children,
                                 .release = release_array,
                                 .private_data = root};
    memset(owners, 0, (columns.count + 1) * sizeof(Owner));
    return true;
}
