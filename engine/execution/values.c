#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

static bool open_values(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const ValuesNode *node = (const ValuesNode *)base;
    size_t n = node->rows, width = base->output.count, next_computed = 0;
    Batch *computed = node->computed ? code_evaluate(cx, scope, node->computed) : NULL;
    if (node->computed && !computed)
        return false;
    Value *values = arena_allocate(cx->arena, n * width * sizeof(Value));
    uint8_t *nulls = arena_allocate(cx->arena, n * width);
    for (size_t i = 0; i < n * width; i++) {
        const Expr *cell = node->cells.items[i];
        Datum datum =
            cell->kind == EXPR_LITERAL ? cell->literal : vector_datum(batch_column(computed, next_computed++), 0);
        size_t at = i % width * n + i / width;
        values[at] = datum.value;
        nulls[at] = datum.is_null;
    }
    Rows rows = {n, width, NEW_ARRAY(cx->arena, Vector, width)};
    for (size_t i = 0; i < width; i++)
        rows.columns[i] = vector_from_values(cx->arena, base->output.items[i]->type, values + i * n, nulls + i * n, n);
    pipeline_add_source(cx, pipeline, rows_source(cx, base, rows, NULL));
    return true;
}

static void describe_values(Context *cx, const Physical *base, Buffer *out)
{
    size_t rows = ((const ValuesNode *)base)->rows;
    exprs_print(cx, base->output, out);
    buffer_printf(out, ", %zu row%s", rows, rows == 1 ? "" : "s");
}

const Operator values_operator = {"Values", open_values, describe_values};
