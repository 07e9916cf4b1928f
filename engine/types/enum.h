/* Enum types. A value is an integer, and the order of the integers is that of the labels. */
#pragma once
#include "engine/types/type.h"

typedef struct EnumLabel {
    const char *name;
    int64_t value; /* leave gaps, so that a label can be added between two others */
} EnumLabel;
typedef LIST(EnumLabel) EnumLabelList;

/* Makes the type and its array type in the arena, copying the labels, whose values must ascend. */
const Type *enum_type_make(Arena *arena, Oid oid, Oid array_oid, const char *name, EnumLabelList labels);

static inline EnumLabelList enum_labels(const Type *type)
{
    return *(const EnumLabelList *)type->details;
}
