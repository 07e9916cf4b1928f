/* point: two doubles. It has no order and no equality of its own. */
#pragma once
#include "engine/types/type.h"

extern const Type type_point, type_point_array;

typedef struct Point {
    double x, y;
} Point;

static inline Point point_open(Value value)
{
    Point point;
    memcpy(&point, value.bytes, sizeof(point));
    return point;
}

static inline Value point_value(Point point)
{
    Value value;
    memcpy(value.bytes, &point, sizeof(point));
    return value;
}
