/* Ranges and multiranges. Both are sets of values, held alike: ranges that are not empty, in order, with gaps between
 * them. A range value has at most one, and empty bytes are the empty set. */
#pragma once
#include "engine/types/containers/array.h"

/* X(prefix, subtype, is_discrete, then the OIDs of the range type, its array, the multirange type and its array). */
#define FOR_EACH_RANGE_TYPE(X)                          \
    X(int4, int4, true, 3904, 3905, 4451, 6150)         \
    X(num, numeric, false, 3906, 3907, 4532, 6151)      \
    X(ts, timestamp, false, 3908, 3909, 4533, 6152)     \
    X(tstz, timestamptz, false, 3910, 3911, 4534, 6153) \
    X(date, date, true, 3912, 3913, 4535, 6155)         \
    X(int8, int8, true, 3926, 3927, 4536, 6157)
#define DECLARE_RANGE_TYPES(prefix, ...)                                                           \
    extern const Type type_##prefix##range, type_##prefix##range_array, type_##prefix##multirange, \
        type_##prefix##multirange_array;
FOR_EACH_RANGE_TYPE(DECLARE_RANGE_TYPES)
#undef DECLARE_RANGE_TYPES

extern const Type type_anyrange, type_anymultirange, type_anycompatiblerange, type_anycompatiblemultirange;

/* The `details` of a range type (kind 'r') and of its multirange type (kind 'm'). */
typedef struct RangeFamily {
    const Type *subtype, *range, *multirange;
    bool is_discrete; /* integers or dates, whose bounds are always made [) */
} RangeFamily;

/* Makes a range type and its multirange type. The array of each has the next OID. */
const Type *range_types_make(Arena *arena, const Type *subtype, const char *name, Oid oid, Oid multirange_oid);
/* The name that a multirange type has unless it is given one. */
const char *multirange_name_for(Arena *arena, const char *range_name);

static inline const RangeFamily *range_family(const Type *type)
{
    return type->kind == 'r' || type->kind == 'm' ? type->details : NULL;
}

/* A bound is a place on the subtype's line: just before its value, just after it, or at one end. */
typedef enum { BOUND_FIRST = -2, BOUND_BEFORE = -1, BOUND_AFTER = 1, BOUND_LAST = 2 } BoundSide;
typedef struct Bound {
    BoundSide side;
    Value value;
} Bound;

typedef struct ValueRange {
    Bound lower, upper;
} ValueRange;
typedef LIST(ValueRange) RangeList;

static inline bool bound_is_infinite(Bound bound)
{
    return bound.side == BOUND_FIRST || bound.side == BOUND_LAST;
}

/* A NULL value is no bound. */
static inline Bound bound_lower(Datum value, bool inclusive)
{
    return (Bound){value.is_null ? BOUND_FIRST : inclusive ? BOUND_BEFORE : BOUND_AFTER, value.value};
}

static inline Bound bound_upper(Datum value, bool inclusive)
{
    return (Bound){value.is_null ? BOUND_LAST : inclusive ? BOUND_AFTER : BOUND_BEFORE, value.value};
}

static inline int bound_compare(const Type *subtype, Bound a, Bound b)
{
    int order = bound_is_infinite(a) || bound_is_infinite(b) ? 0 : subtype->compare(subtype, a.value, b.value);
    return order ? order : COMPARE(a.side, b.side);
}

/* Takes the first range off a value's bytes; false if there is none. The bounds may point into them. */
bool range_take(const Type *subtype, Text *rest, ValueRange *range);
/* Adds a range to a value's bytes, unless it is empty. It must come after the others, and not touch them. */
void range_append(const Type *subtype, ValueRange range, Buffer *out);
/* The value of a range as a user wrote it: checks that the bounds are in order, and makes discrete ones [). */
MUST_USE bool range_make(Context *cx, const RangeFamily *family, ValueRange range, Value *result);
/* From the first range's lower bound to the last one's upper; false for the empty set. */
bool ranges_hull(const Type *subtype, Text set, ValueRange *hull);
/* Each range as a value of its own, pointing into this one. */
DatumList ranges_split(Arena *arena, const Type *subtype, Value value);
/* Adds a value's ranges to the list. */
void ranges_collect(Arena *arena, const Type *subtype, Value value, RangeList *list);
/* The union of ranges in any order, which it sorts. */
Value ranges_unite(Arena *arena, const Type *subtype, RangeList list);
