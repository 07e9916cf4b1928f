/* A bound is held as its side, and if it has a value, the size of its cell in 4 bytes and the cell. */
#include "engine/types/ranges/range.h"
#include "engine/base/hash.h"
#include "engine/types/containers/array.h"
#include "engine/types/containers/cell.h"
#include "engine/types/methods.h"
#include "engine/types/ranges/range_io.h"
#include "engine/types/time/calendar.h"
#include "engine/types/utf8.h"
#include <stdlib.h>

static Bound take_bound(const Type *subtype, Text *rest)
{
    Bound bound = {(int8_t)rest->data[0]};
    size_t size = 1;
    if (!bound_is_infinite(bound)) {
        Text cell = {rest->data + size + sizeof(uint32_t), load_uint32(rest->data + size)};
        bound.value = cell_read(subtype->storage, cell);
        size += sizeof(uint32_t) + cell.length;
    }
    *rest = (Text){rest->data + size, rest->length - size};
    return bound;
}

bool range_take(const Type *subtype, Text *rest, ValueRange *range)
{
    if (!rest->length)
        return false;
    range->lower = take_bound(subtype, rest);
    range->upper = take_bound(subtype, rest);
    return true;
}

static void append_bound(const Type *subtype, Bound bound, Buffer *out)
{
    buffer_add_char(out, (char)bound.side);
    if (bound_is_infinite(bound))
        return;
    uint32_t size = (uint32_t)cell_size(subtype->storage, bound.value);
    buffer_add(out, &size, sizeof(size));
    out->length += cell_write(subtype->storage, bound.value, buffer_reserve(out, size));
}

void range_append(const Type *subtype, ValueRange range, Buffer *out)
{
    if (bound_compare(subtype, range.lower, range.upper) >= 0)
        return;
    append_bound(subtype, range.lower, out);
    append_bound(subtype, range.upper, out);
}

/* Among integers and dates, just after one value is just before the next. */
static bool make_canonical(Context *cx, const Type *subtype, Bound *bound)
{
    bool is_date = subtype == &type_date;
    if (bound->side != BOUND_AFTER || (is_date && date_is_infinite(bound->value.integer)))
        return true;
    if (is_date && !date_in_range(bound->value.integer + 1))
        return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "date out of range");
    if (bound->value.integer == integer_type_max(subtype))
        return fail_out_of_range(cx, subtype);
    *bound = (Bound){BOUND_BEFORE, value_int(bound->value.integer + 1)};
    return true;
}

bool range_make(Context *cx, const RangeFamily *family, ValueRange range, Value *result)
{
    const Type *subtype = family->subtype;
    if (!bound_is_infinite(range.lower) && !bound_is_infinite(range.upper) &&
        subtype->compare(subtype, range.lower.value, range.upper.value) > 0)
        return fail(cx, SQLSTATE_DATA_EXCEPTION, "range lower bound must be less than or equal to range upper bound");
    if (family->is_discrete && bound_compare(subtype, range.lower, range.upper) < 0 &&
        !(make_canonical(cx, subtype, &range.lower) && make_canonical(cx, subtype, &range.upper)))
        return false;
    Buffer out = {cx->arena};
    range_append(subtype, range, &out);
    *result = value_text(buffer_text(&out));
    return true;
}

bool ranges_hull(const Type *subtype, Text set, ValueRange *hull)
{
    if (!range_take(subtype, &set, hull))
        return false;
    for (ValueRange next; range_take(subtype, &set, &next);)
        hull->upper = next.upper;
    return true;
}

DatumList ranges_split(Arena *arena, const Type *subtype, Value value)
{
    DatumList list = {0};
    for (Text rest = value.text; range_take(subtype, &rest, &(ValueRange){0}); value.text = rest)
        list_push(arena, &list, (Datum){value_text((Text){value.text.data, value.text.length - rest.length})});
    return list;
}

void ranges_collect(Arena *arena, const Type *subtype, Value value, RangeList *list)
{
    for (ValueRange range; range_take(subtype, &value.text, &range);)
        list_push(arena, list, range);
}

static int compare_ranges(const void *first, const void *second, void *subtype)
{
    const ValueRange *a = first, *b = second;
    int order = bound_compare(subtype, a->lower, b->lower);
    return order ? order : bound_compare(subtype, a->upper, b->upper);
}

Value ranges_unite(Arena *arena, const Type *subtype, RangeList list)
{
    Buffer out = {arena};
    if (list.count > 1)
        qsort_r(list.items, list.count, sizeof(ValueRange), compare_ranges, (void *)subtype);
    for (size_t i = 0; i < list.count;) {
        ValueRange run = list.items[i++];
        for (; i < list.count && bound_compare(subtype, list.items[i].lower, run.upper) <= 0; i++)
            if (bound_compare(subtype, list.items[i].upper, run.upper) >= 0)
                run.upper = list.items[i].upper;
        range_append(subtype, run, &out);
    }
    return value_text(buffer_text(&out));
}

static int range_compare(const Type *type, Value a, Value b)
{
    const Type *subtype = range_family(type)->subtype;
    int order = 0;
    for (ValueRange x, y;
         !order && a.text.length && range_take(subtype, &b.text, &y) && range_take(subtype, &a.text, &x);)
        order = compare_ranges(&x, &y, (void *)subtype);
    return order ? order : COMPARE(a.text.length, b.text.length);
}

static uint64_t range_hash(const Type *type, Value value)
{
    const Type *subtype = range_family(type)->subtype;
    uint64_t hash = 0;
    while (value.text.length) {
        Bound bound = take_bound(subtype, &value.text);
        hash = hash_int(hash + (uint64_t)bound.side) ^ subtype->hash(subtype, bound.value);
    }
    return hash;
}

#define RANGE_TYPE(type_oid, type_name, type_kind, family, form)                                               \
    .oid = (type_oid), .name = (type_name), .sql_name = (type_name), .storage = STORAGE_BYTES, .length = -1,   \
    .kind = (type_kind), .category = 'R', .details = (family), .input = form##_input, .output = form##_output, \
    .receive = form##_receive, .send = form##_send, .compare = range_compare, .hash = range_hash

#define DEFINE_TYPE(id, type_oid, array_oid, type_kind, family, form)                                            \
    const Type type_##id = {RANGE_TYPE(type_oid, #id, type_kind, &(family), form), .array = &type_##id##_array}; \
    const Type type_##id##_array = {ARRAY_TYPE(array_oid, "_" #id, #id "[]", &type_##id), ARRAY_ORDER};
#define DEFINE_FAMILY(prefix, subtype, is_discrete, range_oid, range_array_oid, multirange_oid, multirange_array_oid) \
    static const RangeFamily prefix##_ranges = {&type_##subtype, &type_##prefix##range, &type_##prefix##multirange,   \
                                                is_discrete};                                                         \
    DEFINE_TYPE(prefix##range, range_oid, range_array_oid, 'r', prefix##_ranges, range)                               \
    DEFINE_TYPE(prefix##multirange, multirange_oid, multirange_array_oid, 'm', prefix##_ranges, multirange)
FOR_EACH_RANGE_TYPE(DEFINE_FAMILY)

const char *multirange_name_for(Arena *arena, const char *range_name)
{
    const char *word = strstr(range_name, "range");
    Buffer name = {arena};
    if (word)
        buffer_printf(&name, "%.*smulti%s", (int)(word - range_name), range_name, word);
    else
        buffer_printf(&name, "%s_multirange", range_name);
    return text_string(arena, utf8_clip(buffer_text(&name), NAME_MAX_BYTES));
}

const Type *range_types_make(Arena *arena, const Type *subtype, const char *name, Oid oid, Oid multirange_oid)
{
    RangeFamily *family = MAKE(arena, RangeFamily, subtype);
    const char *range_name = arena_string(arena, name), *multirange_name = multirange_name_for(arena, name);
    Type *range = MAKE(arena, Type, RANGE_TYPE(oid, range_name, 'r', family, range));
    Type *multirange = MAKE(arena, Type, RANGE_TYPE(multirange_oid, multirange_name, 'm', family, multirange));
    array_type_attach(arena, range, oid + 1);
    array_type_attach(arena, multirange, multirange_oid + 1);
    family->range = range;
    family->multirange = multirange;
    return range;
}
