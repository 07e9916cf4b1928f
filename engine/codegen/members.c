#include "engine/codegen/members.h"
#include "engine/base/byte_scan.h"
#include "engine/codegen/compare.h"
#include "engine/codegen/value_set.h"

enum {
    BITS_FOR_ANY_LIST = 1 << 18, /* a bitmap may be this long, and BITS_FOR_EACH_ITEM more for each item */
    BITS_FOR_EACH_ITEM = 256,
    FEW_INTEGERS = 12, /* so many are faster compared one by one than hashed */
};

/* The items that a vector of integers at one scale can hold. */
typedef struct IntMembers {
    int scale;
    int64_t min, max;
    ValueSet values;
    LaneSet *bitmap; /* if they are close enough together */
    struct IntMembers *next;
} IntMembers;

struct Members {
    Arena *arena;
    ValueSet values;
    bool has_null;
    uint64_t lengths; /* of bytewise items: a bit for each length, modulo 64 */
    bool all_short;   /* the items are bytewise, and each has a short_text_key() */
    IntMembers *by_scale;
};

LaneSet lane_set_make(Arena *arena, int64_t low, const uint64_t *bits, size_t count)
{
    size_t first = 0, last = 0, members = 0;
    FOR_EACH_ROW(bit, bits, count, first = members++ ? first : bit; last = bit)
    if (members == 0 || members == last - first + 1)
        return (LaneSet){{low + (int64_t)first, members}, .is_range = true};
    uint64_t *copy = arena_zeroed(arena, mask_words(count) * sizeof(*copy) + LANE_SLACK);
    mask_assign(copy, bits, count);
    return (LaneSet){{low, last + 1, copy}};
}

void keep_lanes_in(uint64_t *mask, const Vector *vector, size_t rows, const LaneSet *set)
{
    const IntSet *bits = &set->bits;
    int64_t high = bits->span ? bits->low + (int64_t)(bits->span - 1) : 0;
    if (bits->span == 0 || vector->min > high || vector->max < bits->low)
        mask_clear(mask, rows);
    else if (set->is_range)
        keep_lanes_between(mask, vector, rows, bits->low, high, true);
    else
        mask_keep_members(mask, vector, rows, bits);
}

/* A text of up to seven bytes as an integer of its own; -1 for any longer one. */
static inline int64_t short_text_key(Text text)
{
    if (text.length == 0 || text.length >= sizeof(int64_t))
        return text.length ? -1 : 0;
    return (int64_t)(load_bytes(text.data, text.length) | (uint64_t)1 << (8 * text.length));
}

Members *members_create(Arena *arena, const Type *type, const Datum *items, size_t count)
{
    Members *members = MAKE(arena, Members, arena, value_set_make(arena, type, count), .all_short = type->bytewise);
    for (size_t i = 0; i < count; i++) {
        members->has_null |= items[i].is_null;
        if (items[i].is_null)
            continue;
        value_set_add(&members->values, items[i].value);
        if (type->bytewise) {
            members->lengths |= (uint64_t)1 << (items[i].value.text.length % 64);
            members->all_short &= short_text_key(items[i].value.text) >= 0;
        }
    }
    return members;
}

static LaneSet *make_bitmap(Arena *arena, const IntMembers *ints)
{
    size_t count = ints->values.count;
    uint64_t distance = count ? (uint64_t)ints->max - (uint64_t)ints->min : 0;
    if (distance >= MIN(BITS_FOR_ANY_LIST + BITS_FOR_EACH_ITEM * count, INT32_MAX))
        return NULL;
    uint64_t *bits = NEW_ARRAY(arena, uint64_t, mask_words(distance + 1));
    for (size_t i = 0; i < count; i++)
        mask_set(bits, (uint64_t)ints->values.values[i].integer - (uint64_t)ints->min);
    LaneSet set = lane_set_make(arena, ints->min, bits, distance + 1);
    return arena_copy(arena, &set, sizeof(set));
}

static const IntMembers *members_at_scale(Members *members, int scale)
{
    for (const IntMembers *ints = members->by_scale; ints; ints = ints->next)
        if (ints->scale == scale)
            return ints;

    const ValueSet *items = &members->values;
    IntMembers *ints = MAKE(members->arena, IntMembers, scale, INT64_MAX, INT64_MIN,
                            value_set_make(members->arena, &type_int8, items->count), .next = members->by_scale);
    for (size_t i = 0; i < items->count; i++) {
        Scaled item;
        if (members->all_short)
            item = (Scaled){short_text_key(items->values[i].text), true};
        else if (!value_scaled(items->type, items->values[i], scale, &item))
            continue;
        if (!item.exact || item.floor != (int64_t)item.floor)
            continue;
        value_set_add(&ints->values, value_int((int64_t)item.floor));
        ints->min = MIN(ints->min, (int64_t)item.floor);
        ints->max = MAX(ints->max, (int64_t)item.floor);
    }
    ints->bitmap = make_bitmap(members->arena, ints);
    return members->by_scale = ints;
}

static void keep_found_ints(uint64_t *mask, const Vector *vector, size_t rows, const IntMembers *ints)
{
    if (ints->bitmap)
        return keep_lanes_in(mask, vector, rows, ints->bitmap);
    if (ints->values.count > FEW_INTEGERS) {
        keep_lanes_between(mask, vector, rows, ints->min, ints->max, true);
        KEEP_ROWS_WHERE(row, mask, rows, value_set_has(&ints->values, value_int(vector_int(vector, row))))
        return;
    }
    uint64_t absent[BATCH_WORDS];
    mask_assign(absent, mask, rows);
    for (size_t i = 0; i < ints->values.count; i++)
        keep_lanes_between(absent, vector, rows, ints->values.values[i].integer, ints->values.values[i].integer, false);
    mask_subtract(mask, absent, rows);
}

static void keep_found_short_texts(uint64_t *mask, Vector vector, size_t rows, Members *members)
{
    int64_t keys[BATCH_ROWS + LANE_SLACK / sizeof(int64_t)];
    memset(keys, 0, rows * sizeof(*keys));
    FOR_EACH_ROW(row, mask, rows, keys[row] = short_text_key(vector_value(&vector, row).text))
    Vector keyed = vector_of_ints(&type_int8, keys, sizeof(*keys), INT64_MIN, INT64_MAX);
    keep_found_ints(mask, &keyed, rows, members_at_scale(members, 0));
}

static inline bool is_member(const Members *members, Value value)
{
    if (members->values.type->bytewise && !(members->lengths >> (value.text.length % 64) & 1))
        return false;
    return value_set_has(&members->values, value);
}

void keep_members(uint64_t *mask, const Vector *vector, size_t rows, Members *members, bool wanted)
{
    if (members->has_null && !wanted)
        return mask_clear(mask, rows);
    if (members->values.count > 0) /* nothing is in an empty array, not even NULL */
        keep_nulls(mask, vector, rows, false);

    uint64_t found[BATCH_WORDS];
    mask_assign(found, mask, rows);
    if (members->values.count == 0)
        mask_clear(found, rows);
    else if (vector->form == VECTOR_INT && !vector->constant)
        keep_found_ints(found, vector, rows, members_at_scale(members, vector->scale));
    else if (members->all_short)
        keep_found_short_texts(found, *vector, rows, members);
    else
        KEEP_ROWS_WHERE(row, found, rows, is_member(members, vector_value(vector, row)))
    mask_keep_where(mask, found, wanted, rows);
}
