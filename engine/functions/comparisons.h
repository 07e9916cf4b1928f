/* The comparison operators, which follow from the type table. */
#pragma once
#include "engine/functions/registry.h"

/* The six operators for each ordered type, each pair of integer or float types, and arrays, records and enums. */
FunctionFamily comparison_family_make(Context *cx);
