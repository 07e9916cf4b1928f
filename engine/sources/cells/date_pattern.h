/* Spark's patterns for dates and times: dd/MM/yyyy, yyyy-MM-dd'T'HH:mm[:ss][.SSS]XXX. */
#pragma once
#include "engine/sources/cells/moment.h"

/* Whether it has a year and a month, and only letters that are known. */
bool date_pattern_is_valid(const char *pattern);
/* Takes the whole text. A two-digit year is from 2000 to 2099. */
bool date_pattern_read(const char *pattern, Text text, Moment *moment);
FieldOrder date_pattern_order(const char *pattern);
