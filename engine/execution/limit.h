/* The values of LIMIT and OFFSET. */
#pragma once
#include "engine/execution/scope.h"

typedef struct RowWindow {
    uint64_t count; /* UINT64_MAX for no limit */
    uint64_t offset;
} RowWindow;

MUST_USE bool row_window_evaluate(Context *cx, const Scope *scope, const Code *code, RowWindow *window);
