#include "engine/functions/aggregates/float_rows.h"
#include "engine/base/cpu.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/shared.h"
#include <math.h>

size_t group_floats(Call *call, const Groups *groups, size_t group, const Vector *const *args, const double **runs)
{
    const uint8_t *nulls = argument_nulls(call, args, groups->rows);
    size_t count = 0;
    for (size_t i = 0; i < call->count; i++) {
        Vector values = *args[i], rows;
        values.nulls = nulls;
        count = group_rows(call->cx->arena, groups, group, &values, &rows);
        runs[i] = rows.data;
    }
    return count;
}

KERNEL(bool, any_above, (const double *data, size_t n, double limit), (data, n, limit))
{
    int64_t above = 0;
    for (size_t i = 0; i < n; i++)
        above |= fabs(data[i]) > limit;
    return above;
}

bool floats_exceed(const double *data, size_t n, double limit)
{
    return any_above(data, n, limit);
}

enum { PARTS = 32 }; /* enough sums at once to keep the adders busy */

#define RETURN_SUM_OF(term)                           \
    double parts[PARTS] = {0}, total = 0;             \
    size_t start = 0;                                 \
    for (; start + PARTS <= n; start += PARTS)        \
        for (size_t part = 0; part < PARTS; part++) { \
            size_t i = start + part;                  \
            parts[part] += (term);                    \
        }                                             \
    for (size_t i = start; i < n; i++)                \
        total += (term);                              \
    for (size_t part = 0; part < PARTS; part++)       \
        total += parts[part];                         \
    return total

KERNEL(double, sum_in_parts, (const double *data, size_t n), (data, n))
{
    RETURN_SUM_OF(data[i]);
}

double floats_sum(const double *data, size_t n)
{
    return sum_in_parts(data, n);
}

KERNEL(double, comoment_in_parts, (const double *x, double x_mean, const double *y, double y_mean, size_t n),
       (x, x_mean, y, y_mean, n))
{
    RETURN_SUM_OF((x[i] - x_mean) * (y[i] - y_mean));
}

double floats_comoment(const double *x, double x_mean, const double *y, double y_mean, size_t n)
{
    return comoment_in_parts(x, x_mean, y, y_mean, n);
}
