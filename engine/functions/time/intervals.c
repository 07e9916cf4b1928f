/* Operators, functions and aggregates of intervals. */
#include "engine/functions/time/arguments.h"

static bool add(Call *call, const Value *args, Value *result)
{
    return interval_add(call->cx, args[0].interval, args[1].interval, &result->interval);
}

static bool subtract(Call *call, const Value *args, Value *result)
{
    return interval_subtract(call->cx, args[0].interval, args[1].interval, &result->interval);
}

static bool negate(Call *call, const Value *args, Value *result)
{
    return interval_negate(call->cx, args[0].interval, &result->interval);
}

static bool multiply(Call *call, const Value *args, Value *result)
{
    size_t factor_at = call->function->args[1] == &type_float8;
    return interval_multiply(call->cx, args[!factor_at].interval, args[factor_at].real, &result->interval);
}

static bool divide(Call *call, const Value *args, Value *result)
{
    return interval_divide(call->cx, args[0].interval, args[1].real, &result->interval);
}

/* Carries whole large units out of the small ones, and gives both one sign. */
static void carry(Int128 *large, Int128 *small, int64_t small_in_large)
{
    Int128 total = *large * small_in_large + *small;
    *large = total / small_in_large;
    *small = total % small_in_large;
}

typedef struct Justification {
    bool of_hours, of_days;
} Justification;

static bool justify(Call *call, const Value *args, Value *result)
{
    const Justification *wanted = call->function->data;
    Interval interval = args[0].interval;
    if (interval_infinity(interval))
        return return_value(args[0], result);
    Int128 months = interval.months, days = interval.days, microseconds = interval.microseconds;
    if (wanted->of_days && wanted->of_hours) {
        days += months * DAYS_PER_MONTH;
        months = 0;
    }
    if (wanted->of_hours)
        carry(&days, &microseconds, MICROS_PER_DAY);
    if (wanted->of_days)
        carry(&months, &days, DAYS_PER_MONTH);
    return interval_make(call->cx, months, days, microseconds, &result->interval);
}

typedef struct Total {
    Interval sum;
    int64_t count;
} Total;

static bool total_add(Call *call, void *state, const Value *args)
{
    Total *total = state;
    total->count++;
    return interval_add(call->cx, total->sum, args[0].interval, &total->sum);
}

static bool total_merge(Call *call, void *state, const void *other)
{
    Total *total = state;
    const Total *later = other;
    total->count += later->count;
    return interval_add(call->cx, total->sum, later->sum, &total->sum);
}

static bool sum_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Total *total = state;
    return total->count ? return_value((Value){.interval = total->sum}, result) : call_return_null(call);
}

static bool average_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Total *total = state;
    return total->count ? interval_divide(call->cx, total->sum, (double)total->count, &result->interval)
                        : call_return_null(call);
}

static const Aggregate sum = {sizeof(Total), total_add, total_merge, sum_finish};
static const Aggregate average = {sizeof(Total), total_add, total_merge, average_finish};
static const Justification hours = {.of_hours = true}, days = {.of_days = true}, both = {true, true};

static const Function functions[] = {
    {"interval_pl", {&type_interval, &type_interval}, &type_interval, STRICT, add, .symbol = "+"},
    {"interval_mi", {&type_interval, &type_interval}, &type_interval, STRICT, subtract, .symbol = "-"},
    {"interval_um", {&type_interval}, &type_interval, STRICT, negate, .symbol = "-"},
    {"interval_mul", {&type_interval, &type_float8}, &type_interval, STRICT, multiply, .symbol = "*"},
    {"mul_d_interval", {&type_float8, &type_interval}, &type_interval, STRICT, multiply, .symbol = "*"},
    {"interval_div", {&type_interval, &type_float8}, &type_interval, STRICT, divide, .symbol = "/"},
    {"justify_hours", {&type_interval}, &type_interval, STRICT, justify, .data = &hours},
    {"justify_days", {&type_interval}, &type_interval, STRICT, justify, .data = &days},
    {"justify_interval", {&type_interval}, &type_interval, STRICT, justify, .data = &both},
    {"sum", {&type_interval}, &type_interval, STRICT, .aggregate = &sum},
    {"avg", {&type_interval}, &type_interval, STRICT, .aggregate = &average},
};

const FunctionFamily intervals_family = {"Intervals", FAMILY_FUNCTIONS(functions)};
