/* money: a count of cents in 64 bits, written as in the C locale: -$1,234.50. */
#pragma once
#include "engine/types/type.h"

extern const Type type_money, type_money_array;

enum { MONEY_SCALE = 2, MONEY_UNIT = 100 };
