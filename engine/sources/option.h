/* Options as the user wrote them: OPTIONS (header 'true'), read_csv(..., header => true), COPY ... (HEADER). */
#pragma once
#include "engine/base/context.h"

typedef struct SourceOption {
    const char *name;
    const char *value;          /* as text; NULL when none is given, or for a list. "*" for FORCE_QUOTE * */
    LIST(const char *) columns; /* of FORCE_QUOTE (a, b) and its kin */
    int position;               /* as in Error */
} SourceOption;
typedef LIST(SourceOption) SourceOptions;
