/* Exact sums, of integers and numerics. */
#include "engine/functions/aggregates/sum.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/registry.h"
#include "engine/types/methods.h"
#include "engine/types/money.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/simd.h"
#include <stdlib.h>

/* A sum that has outgrown 64 bits: `run` is the values, at `scale`, since `rest` was last updated. */
typedef struct LargeSum {
    Int128 run;
    int scale;
    Numeric rest;
    Buffer bytes; /* of `rest`, when it is not inline */
} LargeSum;

static bool add_to_rest(Call *call, LargeSum *sum, Numeric addend)
{
    if (!numeric_add(call->cx, sum->rest, addend, &sum->rest))
        return false;
    if (numeric_form(sum->rest) == NUMERIC_BIG && numeric_big_bytes(sum->rest).data != sum->bytes.data) {
        sum->bytes.arena = call->memo_arena; /* a merge may run on another thread than the one that made the sum */
        sum->bytes.length = 0;
        buffer_add_text(&sum->bytes, numeric_big_bytes(sum->rest));
        sum->rest.high = (uintptr_t)sum->bytes.data;
    }
    return true;
}

static LargeSum *enlarge(Call *call, Sum *sum)
{
    if (sum->tag != TAG_LARGE) {
        sum->large = MAKE(call->memo_arena, LargeSum, sum->small, tag_scale(sum->tag));
        sum->tag = TAG_LARGE;
    }
    return sum->large;
}

/* Adds at the larger of the two scales, which is the one that a sum shows. False if that overflows. */
static bool add_aligned(Int128 *total, int *total_scale, Int128 addend, int scale)
{
    Int128 sum = *total;
    int gap = scale - *total_scale;
    if (gap < -INT64_DIGITS || gap > INT64_DIGITS)
        return false;
    Int128 *coarser = gap > 0 ? &sum : &addend;
    if (gap && *coarser == (int64_t)*coarser)
        *coarser = (Int128)(int64_t)*coarser * powers_of_ten[abs(gap)];
    else if (gap && __builtin_mul_overflow(*coarser, powers_of_ten[abs(gap)], coarser))
        return false;
    if (__builtin_add_overflow(sum, addend, &sum))
        return false;
    *total = sum;
    *total_scale = MAX(*total_scale, scale);
    return true;
}

bool sum_add_scaled(Call *call, Sum *sum, Int128 addend, int scale)
{
    if (sum->tag != TAG_LARGE) {
        Int128 total = sum->small;
        int total_scale = sum->tag ? tag_scale(sum->tag) : scale;
        if (add_aligned(&total, &total_scale, addend, scale) && total == (int64_t)total) {
            *sum = (Sum){{(int64_t)total}, scale_tag(total_scale)};
            return true;
        }
    }
    LargeSum *large = enlarge(call, sum);
    if (add_aligned(&large->run, &large->scale, addend, scale))
        return true;
    Numeric earlier = numeric_from_int128(call->cx, large->run, large->scale);
    large->run = addend;
    large->scale = scale;
    return add_to_rest(call, large, earlier);
}

bool sum_add_numeric(Call *call, Sum *sum, Numeric addend)
{
    if (numeric_form(addend) == NUMERIC_INLINE)
        return sum_add_scaled(call, sum, numeric_coefficient(addend), numeric_scale(addend));
    return add_to_rest(call, enlarge(call, sum), addend);
}

static bool sum_add(Call *call, void *state, const Value *args)
{
    if (call->types[0]->storage == STORAGE_INT)
        return sum_add_scaled(call, state, args[0].integer, 0);
    return sum_add_numeric(call, state, args[0].numeric);
}

bool sum_merge(Call *call, void *state, const void *other)
{
    const Sum *later = other;
    if (later->tag != TAG_LARGE)
        return !later->tag || sum_add_scaled(call, state, later->small, tag_scale(later->tag));
    return sum_add_scaled(call, state, later->large->run, later->large->scale) &&
           add_to_rest(call, enlarge(call, state), later->large->rest);
}

bool sum_total(Context *cx, const Sum *sum, Numeric *total)
{
    if (sum->tag == TAG_LARGE)
        return numeric_add(cx, sum->large->rest, numeric_from_int128(cx, sum->large->run, sum->large->scale), total);
    *total = numeric_inline(sum->small, tag_scale(sum->tag));
    return true;
}

static bool sum_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Sum *sum = state;
    if (!sum->tag)
        return call_return_null(call);
    Numeric total;
    if (!sum_total(call->cx, sum, &total))
        return false;
    if (call->result_type->storage == STORAGE_NUMERIC) {
        *result = value_copy(call->cx->arena, &type_numeric, value_numeric(total));
        return true;
    }
    *result = value_int(0);
    return numeric_to_int(total, &result->integer) || fail_out_of_range(call->cx, call->result_type);
}

/* The caller knows that a batch of them cannot overflow. */
KERNEL(int64_t, sum_all, (const Vector *vector, size_t n), (vector, n))
{
    int64_t total = 0;
    WITH_WIDTH(vector->width, Lane, {
        const Lane *data = vector->data;
        for (size_t i = 0; i < n; i++)
            total += data[i];
    });
    return total;
}

KERNEL(int64_t, sum_masked, (const Vector *vector, const uint64_t *mask, size_t n), (vector, mask, n))
{
    WITH_WIDTH(vector->width, Lane, return simd_sum(isa, vector->data, sizeof(Lane), mask, n));
}

/* The upper halves exactly, and the whole as it wraps. */
KERNEL(Int128, sum_widely, (const int64_t *data, size_t n), (data, n))
{
    uint64_t wrapped = 0, uppers = 0;
    for (size_t i = 0; i < n; i++) {
        wrapped += (uint64_t)data[i];
        uppers += ((uint64_t)data[i] ^ (uint64_t)1 << 63) >> 32;
    }
    uppers -= (uint64_t)n << 31;
    return (Int128)(int64_t)uppers * ((int64_t)1 << 32) + (wrapped - (uppers << 32));
}

/* Adding integers cannot fail, short of a sum with more digits than numeric allows. */
static void add_integer(Call *call, Sum *sum, Int128 addend, int scale)
{
    sum_add_scaled(call, sum, addend, scale);
}

static void add_by_masks(Call *call, Sum *sums, const Groups *groups, const Vector *values)
{
    bool is_narrow = values->width < sizeof(int64_t) ||
                     (values->min >= INT64_MIN / BATCH_ROWS && values->max <= INT64_MAX / BATCH_ROWS);
    size_t n = groups->rows;
    uint64_t mask[BATCH_WORDS];
    for (size_t group = 0; group < groups->count; group++) {
        Vector rows;
        size_t count = is_narrow ? group_mask(groups, group, values, mask)
                                 : group_rows(call->cx->arena, groups, group, values, &rows);
        if (count == 0)
            continue;
        Int128 total = !is_narrow   ? sum_widely(rows.data, count)
                       : count == n ? sum_all(values, n)
                                    : sum_masked(values, mask, n);
        add_integer(call, &sums[group], total, values->scale);
    }
}

INLINE void add_by_ids(Call *call, Sum *sums, const Groups *groups, const Vector *values, const uint8_t *nulls)
{
    const uint32_t *ids = groups->ids, tag = scale_tag(values->scale);
    size_t n = groups->rows;
    WITH_WIDTH(values->width, Lane, {
        const Lane *data = values->data;
        for (size_t i = 0; i < n; i++) {
            Sum *sum = &sums[ids[i]];
            int64_t present = nulls ? nulls[i] - 1 : -1, total; /* all ones, or 0 for NULL */
            if (UNLIKELY((sum->tag | tag) != tag || __builtin_add_overflow(sum->small, data[i] & present, &total))) {
                if (present)
                    add_integer(call, sum, data[i], values->scale);
                continue;
            }
            sum->small = total;
            sum->tag = nulls ? sum->tag | (tag & (uint32_t)present) : tag;
        }
    });
}

/* A bit for the scale of each, or 0 unless all are inline, with under 64 decimals and 100 bits.
 * The caller passes `one`, since gcc does not vectorise the shift of a constant. */
KERNEL(uint64_t, find_scales, (const uint64_t *words, size_t n, uint64_t one), (words, n, one))
{
    uint64_t scales = 0, faults = 0;
    for (size_t i = 0; i < n; i++) {
        scales |= one << (words[2 * i] >> 2 & 63);
        faults |= (words[2 * i] & 0xff03) | (words[2 * i + 1] + ((uint64_t)1 << 51)) >> 52;
    }
    return faults ? 0 : scales;
}

/* Neither word of a coefficient needs a carry within a batch. */
KERNEL(Int128, sum_at_scale, (const uint64_t *words, size_t n, uint64_t scale), (words, n, scale))
{
    uint64_t lower = 0, upper = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t counts = -(uint64_t)((words[2 * i] & 0xffff) == scale << 2);
        lower += words[2 * i] >> 16 & counts;
        upper += words[2 * i + 1] & counts;
    }
    return (Int128)(int64_t)upper * ((int64_t)1 << 48) + lower;
}

/* Quotients, whose scales differ. A few groups' are added up a scale at a time. */
static bool add_inline_numerics(Call *call, Sum *sums, const Groups *groups, const Vector *vector)
{
    const Value *values = vector->data;
    uint64_t scales = find_scales(vector->data, groups->rows, 1);
    if (!scales)
        return false;
    for (size_t group = 0; !groups->ids && group < groups->count; group++) {
        Vector rows;
        size_t count = group_rows(call->cx->arena, groups, group, vector, &rows);
        FOR_EACH_BIT (scale, count < groups->rows ? find_scales(rows.data, count, 1) : scales)
            add_integer(call, &sums[group], sum_at_scale(rows.data, count, scale), (int)scale);
    }
    if (!groups->ids)
        return true;
    const uint32_t *ids = groups->ids;
    for (size_t i = 0; i < groups->rows; i++) {
        __builtin_prefetch(&sums[ids[MIN(i + 16, groups->rows - 1)]]);
        if (!vector_is_null(vector, i))
            add_integer(call, &sums[ids[i]], numeric_coefficient(values[i].numeric), numeric_scale(values[i].numeric));
    }
    return true;
}

static bool sum_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    if (args[0]->form != VECTOR_INT)
        return add_inline_numerics(call, states, groups, args[0]);
    if (!groups->ids)
        add_by_masks(call, states, groups, args[0]);
    else if (args[0]->nulls)
        add_by_ids(call, states, groups, args[0], args[0]->nulls);
    else
        add_by_ids(call, states, groups, args[0], NULL);
    return true;
}

/* Returns all their tags' bits. */
KERNEL(uint32_t, read_sums,
       (const Sum *sums, size_t n, int64_t *restrict totals, uint8_t *restrict nulls, bool *any_null),
       (sums, n, totals, nulls, any_null))
{
    const int64_t *words = (const int64_t *)sums;
    uint32_t tags = 0, empty = 0;
    for (size_t i = 0; i < n; i++) {
        uint32_t tag = (uint32_t)words[2 * i + 1];
        totals[i] = words[2 * i];
        nulls[i] = tag == 0;
        empty |= tag == 0;
        tags |= tag;
    }
    *any_null = empty;
    return tags;
}

static bool sum_finish_kernel(Call *call, const void *states, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    int64_t *totals = arena_lanes(arena, n * sizeof(int64_t));
    uint8_t *nulls = arena_lanes(arena, n);
    bool any_null;
    uint32_t tags = read_sums(states, n, totals, nulls, &any_null);
    if (tags && tags != scale_tag(tag_scale(tags)))
        return false;
    Vector wide = vector_of_ints(call->result_type, totals, sizeof(int64_t), 0, 0);
    wide.scale = (int16_t)tag_scale(tags);
    wide.nulls = any_null ? nulls : NULL;
    vector_measure(&wide, n);
    *result = vector_resize(arena, &wide, n, width_for(wide.min, wide.max));
    return true;
}

static const Aggregate sum = {sizeof(Sum), sum_add, sum_merge, sum_finish, sum_add_kernel, sum_finish_kernel};

static const Function functions[] = {
    {"sum", {&type_int2}, &type_int8, STRICT, .aggregate = &sum},
    {"sum", {&type_int4}, &type_int8, STRICT, .aggregate = &sum},
    {"sum", {&type_int8}, &type_numeric, STRICT, .aggregate = &sum},
    {"sum", {&type_numeric}, &type_numeric, STRICT, .aggregate = &sum},
    {"sum", {&type_money}, &type_money, STRICT, .aggregate = &sum},
};

const FunctionFamily sum_family = {"Exact sums", FAMILY_FUNCTIONS(functions)};
