/* One value of any type, in 16 bytes. Whether it is NULL is kept beside it. All zeros is valid for every
 * storage class (0, empty bytes), and is what a NULL holds. */
#pragma once
#include "engine/base/text.h"

/* An exact decimal with its display scale. Read as a 128-bit integer: bits 0-1 are the form, bits 2-15 the scale,
 * and the rest, in the inline form, the signed coefficient: the value is coefficient / 10^scale.
 * Every value whose coefficient fits in NUMERIC_INLINE_BITS is inline. */
typedef struct Numeric {
    uint64_t low, high;
} Numeric;
typedef enum {
    NUMERIC_INLINE,
    NUMERIC_BIG,     /* `high` points to bytes that hold no pointers; bits 32-63 are their length */
    NUMERIC_SPECIAL, /* NaN or an infinity */
} NumericForm;
enum { NUMERIC_INLINE_BITS = 110, NUMERIC_MAX_SCALE = 16383 }; /* bits of the magnitude */

static inline NumericForm numeric_form(Numeric n)
{
    return (NumericForm)(n.low & 3);
}

static inline int numeric_scale(Numeric n)
{
    return (int)(n.low >> 2 & NUMERIC_MAX_SCALE);
}

static inline Int128 numeric_coefficient(Numeric n)
{
    return (Int128)((UInt128)n.high << 64 | n.low) >> 16;
}

static inline Numeric numeric_inline(Int128 coefficient, int scale)
{
    UInt128 bits = (UInt128)coefficient << 16 | (unsigned)scale << 2;
    return (Numeric){(uint64_t)bits, (uint64_t)(bits >> 64)};
}

static inline Text numeric_big_bytes(Numeric n)
{
    return (Text){(const char *)(uintptr_t)n.high, n.low >> 32};
}

typedef struct Interval {
    int64_t microseconds;
    int32_t days, months;
} Interval;

typedef union Value {
    Text text;       /* STORAGE_BYTES */
    int64_t integer; /* STORAGE_INT: dates count days, and times microseconds, from 2000-01-01 */
    double real;     /* STORAGE_FLOAT: a float4 is held as the double of the same value */
    Numeric numeric; /* STORAGE_NUMERIC */
    Interval interval;
    uint8_t bytes[16]; /* STORAGE_FIXED: these two */
} Value;

static inline Value value_int(int64_t integer)
{
    Value value = {{0}};
    value.integer = integer;
    return value;
}

static inline Value value_float(double real)
{
    Value value = {{0}};
    value.real = real;
    return value;
}

static inline Value value_text(Text text)
{
    return (Value){.text = text};
}

static inline Value value_numeric(Numeric numeric)
{
    return (Value){.numeric = numeric};
}

/* A value that may be NULL. */
typedef struct Datum {
    Value value;
    bool is_null;
} Datum;
#define DATUM_NULL ((Datum){.is_null = true})
