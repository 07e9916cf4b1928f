/* macaddr and macaddr8: hardware addresses. A value is the address's 6 or 8 bytes. */
#pragma once
#include "engine/types/type.h"

extern const Type type_macaddr, type_macaddr_array, type_macaddr8, type_macaddr8_array;

enum { MACADDR_BYTES = 6, MACADDR8_BYTES = 8, MACADDR_MAKER_BYTES = 3 };

/* A macaddr as a macaddr8, which has FF:FE after the maker's part. */
Value macaddr_widen(Arena *arena, Text address);
