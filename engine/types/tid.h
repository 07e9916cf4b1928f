/* tid, the type of ctid: a row's place, shown as (block,offset). The offset is the low 16 bits of an integer. */
#pragma once
#include "engine/types/type.h"

extern const Type type_tid, type_tid_array;
