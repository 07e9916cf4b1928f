/* Aggregates that fold bits: bool_and, bool_or, bit_and, bit_or and bit_xor. A boolean is one bit. */
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/vector/simd.h"

typedef enum { FOLD_AND, FOLD_OR, FOLD_XOR } Fold;

typedef struct Bits {
    int64_t folded; /* inverted for AND, so that every fold starts from 0 */
    bool seen;
} Bits;

static Fold fold_of(const Call *call)
{
    return *(const Fold *)call->function->data;
}

INLINE int64_t fold_in(Fold fold, int64_t folded, int64_t bits)
{
    return fold == FOLD_XOR ? folded ^ bits : folded | (fold == FOLD_AND ? ~bits : bits);
}

static int64_t unfolded(Fold fold, int64_t folded)
{
    return fold == FOLD_AND ? ~folded : folded;
}

static bool bits_add(Call *call, void *state, const Value *args)
{
    Bits *bits = state;
    *bits = (Bits){fold_in(fold_of(call), bits->folded, args[0].integer), true};
    return true;
}

static bool bits_merge(Call *call, void *state, const void *other)
{
    const Bits *later = other;
    Value value = value_int(unfolded(fold_of(call), later->folded));
    return !later->seen || bits_add(call, state, &value);
}

static bool bits_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Bits *bits = state;
    return bits->seen ? return_int(unfolded(fold_of(call), bits->folded), result) : call_return_null(call);
}

KERNEL(int64_t, fold_all, (Fold fold, int64_t folded, const Vector *rows, size_t n), (fold, folded, rows, n))
{
    WITH_WIDTH(rows->width, Lane, {
        const Lane *data = rows->data;
        Lane narrow = 0;
        for (size_t i = 0; i < n; i++)
            narrow = (Lane)fold_in(fold, narrow, data[i]);
        return fold_in(fold, folded, unfolded(fold, narrow));
    });
}

static bool bits_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    Bits *bits = states;
    Fold fold = fold_of(call);
    for (size_t group = 0; !groups->ids && group < groups->count; group++) {
        Vector rows;
        size_t n = group_rows(call->cx->arena, groups, group, args[0], &rows);
        if (n)
            bits[group] = (Bits){fold_all(fold, bits[group].folded, &rows, n), true};
    }
    for (size_t i = 0; groups->ids && i < groups->rows; i++) {
        Bits *own = &bits[groups->ids[i]];
        if (!vector_is_null(args[0], i))
            *own = (Bits){fold_in(fold, own->folded, vector_int(args[0], i)), true};
    }
    return true;
}

static const Aggregate bits = {sizeof(Bits), bits_add, bits_merge, bits_finish, bits_add_kernel};

#define FOLDS(T, fold)                                             \
    {&(T)}, &(T), TOTAL, .aggregate = &bits, .data = &(const Fold) \
    {                                                              \
        fold                                                       \
    }

static const Function functions[] = {
    {"bool_and", FOLDS(type_bool, FOLD_AND)}, {"every", FOLDS(type_bool, FOLD_AND)},
    {"bool_or", FOLDS(type_bool, FOLD_OR)},   {"bit_and", FOLDS(type_int2, FOLD_AND)},
    {"bit_and", FOLDS(type_int4, FOLD_AND)},  {"bit_and", FOLDS(type_int8, FOLD_AND)},
    {"bit_or", FOLDS(type_int2, FOLD_OR)},    {"bit_or", FOLDS(type_int4, FOLD_OR)},
    {"bit_or", FOLDS(type_int8, FOLD_OR)},    {"bit_xor", FOLDS(type_int2, FOLD_XOR)},
    {"bit_xor", FOLDS(type_int4, FOLD_XOR)},  {"bit_xor", FOLDS(type_int8, FOLD_XOR)},
};

const FunctionFamily bitwise_aggregates_family = {"Boolean and bitwise aggregates", FAMILY_FUNCTIONS(functions)};
