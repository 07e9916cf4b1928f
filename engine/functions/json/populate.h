/* SQL values from JSON. */
#pragma once
#include "engine/functions/json/document.h"

/* Arrays fill arrays and objects fill records, by key; all else is read from its text. */
MUST_USE bool json_populate(Context *cx, Json json, const Type *type, int32_t typmod, Datum *result);
