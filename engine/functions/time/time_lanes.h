/* Whole vectors of dates and timestamps, for kernels. Results have bounds, but no type and no NULLs. */
#pragma once
#include "engine/functions/numbers/lanes.h"
#include "engine/types/time/datetime.h"

/* A date or timestamp vector with bounds that show every row to be finite; false if one is not, or is near the end
 * of the range. A date then also fits a timestamp, and a timestamp can be moved to any zone. */
MUST_USE bool time_lanes_finite(const Vector *vector, size_t n, Vector *finite);

/* These take finite vectors that are not constant. */
Vector time_lanes_dates(Arena *arena, const Vector *timestamps, size_t n);
Vector time_lanes_times(Arena *arena, const Vector *timestamps, size_t n);
Vector time_lanes_midnights(Arena *arena, const Vector *dates, size_t n);
Vector time_lanes_to_local(Arena *arena, const TimeZone *zone, const Vector *timestamps, size_t n);
Vector time_lanes_to_utc(Arena *arena, const TimeZone *zone, const Vector *timestamps, size_t n);

/* A vector's integers at one width; and a vector of such an array, with tight bounds. */
static inline const int32_t *time_lanes_int32(Arena *arena, const Vector *vector, size_t n)
{
    return vector_resize(arena, vector, n, sizeof(int32_t)).data;
}

static inline const int64_t *time_lanes_int64(Arena *arena, const Vector *vector, size_t n)
{
    return vector_resize(arena, vector, n, sizeof(int64_t)).data;
}
