/* Points: their relative positions, their distance, and their arithmetic as complex numbers. */
#include "engine/functions/numbers/floats.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/floats.h"
#include "engine/types/methods.h"
#include "engine/types/point.h"

/* Coordinates this near each other count as the same. */
static const double tolerance = 1e-6;

static bool is_near(double a, double b)
{
    return a == b || fabs(a - b) <= tolerance;
}

static bool is_same(Point a, Point b)
{
    if (isunordered(a.x, b.x) || isunordered(a.y, b.y))
        return float_order(a.x, b.x) == 0 && float_order(a.y, b.y) == 0;
    return is_near(a.x, b.x) && is_near(a.y, b.y);
}

#define DEFINE_TEST(name, condition)                               \
    static bool name(Call *call, const Value *args, Value *result) \
    {                                                              \
        Point a = point_open(args[0]), b = point_open(args[1]);    \
        return return_int(condition, result);                      \
    }
DEFINE_TEST(left_of, a.x + tolerance < b.x)
DEFINE_TEST(right_of, a.x > b.x + tolerance)
DEFINE_TEST(below, a.y + tolerance < b.y)
DEFINE_TEST(above, a.y > b.y + tolerance)
DEFINE_TEST(vertical, is_near(a.x, b.x))
DEFINE_TEST(horizontal, is_near(a.y, b.y))
DEFINE_TEST(same, is_same(a, b))
DEFINE_TEST(different, !is_same(a, b))

static bool make(Call *call, const Value *args, Value *result)
{
    return return_value(point_value((Point){args[0].real, args[1].real}), result);
}

static bool coordinate(Call *call, const Value *args, Value *result)
{
    Point point = point_open(args[0]);
    return (uint64_t)args[1].integer > 1 ? call_return_null(call)
                                         : return_float(args[1].integer ? point.y : point.x, result);
}

static bool set_coordinate(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0] || call->nulls[2])
        return call->nulls[0] ? call_return_null(call) : return_value(args[0], result);
    if (call->nulls[1] || (uint64_t)args[1].integer > 1)
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "array subscript out of range");
    Point point = point_open(args[0]);
    *(args[1].integer ? &point.y : &point.x) = args[2].real;
    return return_value(point_value(point), result);
}

static bool is_bounded(Point point)
{
    return !isinf(point.x) && !isinf(point.y);
}

static bool distance(Call *call, const Value *args, Value *result)
{
    Point a = point_open(args[0]), b = point_open(args[1]);
    return return_checked_float(call, hypot(a.x - b.x, a.y - b.y), !is_bounded(a) || !is_bounded(b), true, result);
}

static bool slope(Call *call, const Value *args, Value *result)
{
    Point a = point_open(args[0]), b = point_open(args[1]);
    return return_float(is_near(a.x, b.x) ? INFINITY : is_near(a.y, b.y) ? 0 : (a.y - b.y) / (a.x - b.x), result);
}

static Point times(Point a, Point b)
{
    return (Point){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

static bool arithmetic(Call *call, const Value *args, Value *result)
{
    Point a = point_open(args[0]), b = point_open(args[1]), point;
    char symbol = call->function->symbol[0];
    if (symbol == '/') {
        double norm = b.x * b.x + b.y * b.y;
        if (norm == 0)
            return b.x == 0 && b.y == 0 ? fail_division_by_zero(call->cx) : fail_float_underflow(call->cx);
        point = times(a, (Point){b.x, -b.y});
        point = (Point){point.x / norm, point.y / norm};
    } else {
        point = symbol == '*'   ? times(a, b)
                : symbol == '+' ? (Point){a.x + b.x, a.y + b.y}
                                : (Point){a.x - b.x, a.y - b.y};
    }
    if (!is_bounded(point) && is_bounded(a) && is_bounded(b))
        return fail_float_overflow(call->cx);
    return return_value(point_value(point), result);
}

#define POINT &type_point

static const Function functions[] = {
    {"point", {&type_float8, &type_float8}, POINT, TOTAL, make},
    {"point_coordinate", {POINT, &type_int8}, &type_float8, TOTAL | INTERNAL, coordinate},
    {"point_set_coordinate", {POINT, &type_int8, &type_float8}, POINT, INTERNAL, set_coordinate},
    {"point_left", {POINT, POINT}, &type_bool, TOTAL, left_of, .symbol = "<<"},
    {"point_right", {POINT, POINT}, &type_bool, TOTAL, right_of, .symbol = ">>"},
    {"point_below", {POINT, POINT}, &type_bool, TOTAL, below, .symbol = "<<|"},
    {"point_above", {POINT, POINT}, &type_bool, TOTAL, above, .symbol = "|>>"},
    {"point_vert", {POINT, POINT}, &type_bool, TOTAL, vertical, .symbol = "?|"},
    {"point_horiz", {POINT, POINT}, &type_bool, TOTAL, horizontal, .symbol = "?-"},
    {"isvertical", {POINT, POINT}, &type_bool, TOTAL, vertical},
    {"ishorizontal", {POINT, POINT}, &type_bool, TOTAL, horizontal},
    {"point_eq", {POINT, POINT}, &type_bool, TOTAL, same, .symbol = "~="},
    {"point_ne", {POINT, POINT}, &type_bool, TOTAL, different, .symbol = "<>"},
    {"point_distance", {POINT, POINT}, &type_float8, STRICT, distance, .symbol = "<->"},
    {"slope", {POINT, POINT}, &type_float8, TOTAL, slope},
    {"point_add", {POINT, POINT}, POINT, STRICT, arithmetic, .symbol = "+"},
    {"point_sub", {POINT, POINT}, POINT, STRICT, arithmetic, .symbol = "-"},
    {"point_mul", {POINT, POINT}, POINT, STRICT, arithmetic, .symbol = "*"},
    {"point_div", {POINT, POINT}, POINT, STRICT, arithmetic, .symbol = "/"},
    {"point_send", {POINT}, &type_bytea, TOTAL, binary_form_row},
};

const FunctionFamily points_family = {"Points", FAMILY_FUNCTIONS(functions)};
