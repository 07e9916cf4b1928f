#include "tests/unit/random_vector.h"
#include "engine/base/cpu.h"
#include "engine/base/hash.h"
#include "tests/unit/harness.h"
#include <math.h>

enum { TEXT_COUNT = 300 };

/* Distinct texts that share long prefixes. */
static Value sample_text(int64_t number)
{
    return value_text(number ? text_of(format(cx, "%.*s%d", (int)(number % 20), "a common beginning: ", (int)number))
                             : TEXT(""));
}

static Value sample_value(SampleKind kind)
{
    static const double odd_floats[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    int64_t small = random_between(-100, 100);
    switch (kind) {
    case SAMPLE_TINY_INTS:
        return value_int(small % 3);
    case SAMPLE_SHORT_INTS:
        return value_int(random_between(-400, 400));
    case SAMPLE_MEDIUM_INTS:
        return value_int(random_between(-900, 900) * 101);
    case SAMPLE_SPARSE_INTS:
        return value_int((int64_t)hash_int((uint64_t)random_between(0, 2000)));
    case SAMPLE_FLOATS:
        return value_float(small % 10 ? (double)small / 8 : odd_floats[random_next() % COUNT_OF(odd_floats)]);
    case SAMPLE_PRICES:
        return value_numeric(numeric_inline(small * 50, 2));
    case SAMPLE_MIXED_NUMERICS:
        return value_numeric(random_next() % 2 ? numeric_inline(small * 5, 1) : numeric_inline(small * 250, 3));
    default:
        return sample_text(random_between(0, TEXT_COUNT - 1));
    }
}

static Vector coded_texts(size_t n, const uint8_t *nulls)
{
    Value *entries = NEW_ARRAY(cx->arena, Value, TEXT_COUNT);
    uint64_t *hashes = NEW_ARRAY(cx->arena, uint64_t, TEXT_COUNT);
    for (int64_t i = 0; i < TEXT_COUNT; i++) {
        entries[i] = sample_text(i);
        hashes[i] = type_text.hash(&type_text, entries[i]);
    }
    int16_t *codes = arena_lanes(cx->arena, n * sizeof(int16_t));
    for (size_t i = 0; i < n; i++)
        codes[i] = (int16_t)random_between(0, TEXT_COUNT - 1);
    return (Vector){&type_text,
                    VECTOR_DICTIONARY,
                    sizeof(int16_t),
                    .lasting = true,
                    .data = codes,
                    .nulls = nulls,
                    .max = TEXT_COUNT - 1,
                    .dictionary = MAKE(cx->arena, Dictionary, dictionary_new_id(), TEXT_COUNT, entries, hashes)};
}

Vector random_vector(SampleKind kind, size_t n, bool with_nulls)
{
    uint8_t *nulls = with_nulls ? arena_lanes(cx->arena, n) : NULL;
    Value *values = NEW_ARRAY(cx->arena, Value, n);
    for (size_t i = 0; i < n; i++) {
        values[i] = sample_value(kind);
        if (nulls)
            nulls[i] = random_next() % 7 == 0;
    }
    if (kind == SAMPLE_CODED_TEXTS)
        return coded_texts(n, nulls);
    const Type *type = kind < SAMPLE_FLOATS    ? &type_int8
                       : kind == SAMPLE_FLOATS ? &type_float8
                       : kind < SAMPLE_TEXTS   ? &type_numeric
                                               : &type_text;
    return vector_from_values(cx->arena, type, values, nulls, n);
}

int compare_vector_rows(const Vector *a, size_t a_row, const Vector *b, size_t b_row)
{
    Datum x = vector_datum(a, a_row), y = vector_datum(b, b_row);
    return x.is_null || y.is_null ? x.is_null - y.is_null : COMPARE(a->type->compare(a->type, x.value, y.value), 0);
}

bool next_isa(void)
{
    if (cpu_isa == ISA_BASELINE)
        return false;
    cpu_isa--;
    return true;
}
