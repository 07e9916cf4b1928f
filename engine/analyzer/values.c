/* VALUES as a query. Each column takes the common type of its cells. */
#include "engine/analyzer/collations.h"
#include "engine/analyzer/queries.h"

static bool check_values_width(Context *cx, ExprList parsed, size_t width, size_t expected)
{
    return width == expected ||
           fail_at(cx, SQLSTATE_SYNTAX_ERROR, expr_start(parsed.items[0]), "VALUES lists must all be the same length");
}

const Plan *resolve_values(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    size_t rows = parsed->unresolved->values.rows.count, width = 0;
    ExprList cells = {0}, output = {0};
    scope->place = PLACE_VALUES;
    for (size_t r = 0; r < rows; r++) {
        ExprList written = parsed->unresolved->values.rows.items[r], row;
        if (!resolve_items(scope, written, &row) || (r > 0 && !check_values_width(cx, written, row.count, width)))
            return NULL;
        width = row.count;
        exprs_append(cx, &cells, row);
    }
    ExprList column = {NEW_ARRAY(cx->arena, const Expr *, rows), rows};
    for (size_t c = 0; c < width; c++) {
        for (size_t r = 0; r < rows; r++)
            column.items[r] = cells.items[r * width + c];
        Field field = {format(cx, "column%zu", c + 1)};
        if (!unify(scope->an, column, "VALUES", &field) ||
            !combine_collations(scope->an, column, false, &field.collation))
            return NULL;
        for (size_t r = 0; r < rows; r++)
            cells.items[r * width + c] = column.items[r];
        list_push(cx->arena, &output, column_for_field(scope->an, &field));
    }
    return plan_values(cx, output, rows, cells);
}
