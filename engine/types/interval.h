/* Intervals: months, days and microseconds, kept apart because their lengths vary. */
#pragma once
#include "engine/types/calendar.h"
#include "engine/types/type.h"

/* The fields that a modifier allows, as in INTERVAL DAY TO SECOND. The bits are those of PostgreSQL's typmod. */
enum {
    INTERVAL_MONTH = 1 << 1,
    INTERVAL_YEAR = 1 << 2,
    INTERVAL_DAY = 1 << 3,
    INTERVAL_HOUR = 1 << 10,
    INTERVAL_MINUTE = 1 << 11,
    INTERVAL_SECOND = 1 << 12,
    INTERVAL_ALL_FIELDS = 0x7fff,
};
