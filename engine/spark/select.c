/* Writing a SELECT out, and nesting one in another. Every name in a query is unique, so none needs a qualifier. */
#include "engine/spark/select.h"

void select_add_column(Context *cx, Select *select, const Expr *named, Term term)
{
    list_push(cx->arena, &select->columns, (NamedTerm){named->column.id, named->column.name, term});
}

const char *order_sql(Context *cx, OrderKeys keys)
{
    Strings parts = {0};
    FOR_EACH (key, keys)
        list_push(
            cx->arena, &parts,
            format(cx, "%s%s NULLS %s", key.sql, key.descending ? " DESC" : "", key.nulls_first ? "FIRST" : "LAST"));
    return strings_joined(cx, parts, ", ");
}

bool translate_keys(Translation *t, NamedTerms scope, ExprList exprs, Strings *keys)
{
    Terms terms;
    if (exprs.count > SPARK_MOST_TERMS || !translate_exprs(t, scope, exprs, &terms))
        return false;
    FOR_EACH (term, terms) {
        const char *key = term_key(t->cx, &term);
        if (!key)
            return false;
        list_push(t->cx->arena, keys, key);
    }
    return true;
}

bool translate_order(Translation *t, NamedTerms scope, ExprList keys, OrderKeys *order)
{
    Strings sql = {0};
    *order = (OrderKeys){0};
    if (exprs_any(keys, EXPR_HAS_SUBQUERY) || !translate_keys(t, scope, keys, &sql))
        return false;
    for (size_t i = 0; i < keys.count; i++) {
        const Expr *key = keys.items[i];
        list_push(t->cx->arena, order, (OrderKey){sql.items[i], key->sort.descending, key->sort.nulls_first});
    }
    return true;
}

/* Adds an item to a select list, and returns its name. */
static const char *add_item(Translation *t, Strings *items, const char *sql, const char *like)
{
    const char *name = translation_name(t, like);
    list_push(t->cx->arena, items, format(t->cx, "%s AS %s", sql, name));
    return name;
}

static Strings list_columns(Translation *t, NamedTerms *columns)
{
    Strings items = {0};
    columns->items = arena_copy(t->cx->arena, columns->items, columns->count * sizeof(NamedTerm));
    columns->capacity = 0;
    for (NamedTerm *column = columns->items; column < columns->items + columns->count; column++) {
        column->term.sql = add_item(t, &items, column->term.sql, column->name);
        column->term.unchecked = NULL;
    }
    for (NamedTerm *column = columns->items; column < columns->items + columns->count; column++)
        if (column->term.shown)
            column->term.shown = add_item(t, &items, column->term.shown, "scale");
    return items;
}

static const char *write_select(Context *cx, const Select *select, Strings items, bool sorted)
{
    Buffer out = {cx->arena};
    buffer_printf(&out, "SELECT %s",
                  items.count          ? strings_joined(cx, items, ", ")
                  : select->is_grouped ? "count(*) > 0"
                                       : "true");
    if (select->from)
        buffer_printf(&out, " FROM %s", select->from);
    if (select->where.count)
        buffer_printf(&out, " WHERE %s", strings_joined(cx, select->where, " AND "));
    if (select->group.count)
        buffer_printf(&out, " GROUP BY %s", strings_joined(cx, select->group, ", "));
    if (select->order.count && (sorted || select->limit))
        buffer_printf(&out, " ORDER BY %s", order_sql(cx, select->order));
    if (select->limit)
        buffer_add_string(&out, select->limit);
    return buffer_string(&out);
}

const char *select_sql(Translation *t, const Select *select, ExprList columns, bool sorted, Terms *outputs)
{
    NamedTerms listed = {0};
    FOR_EACH (wanted, columns)
        list_push(t->cx->arena, &listed,
                  (NamedTerm){wanted->column.id, wanted->column.name, *term_of_column(select->columns, wanted)});
    Strings items = list_columns(t, &listed);
    *outputs = (Terms){0};
    FOR_EACH (column, listed)
        list_push(t->cx->arena, outputs, column.term);
    return write_select(t->cx, select, items, sorted);
}

Select select_nested(Translation *t, const Select *select)
{
    Select outer = {select->columns};
    Strings items = list_columns(t, &outer.columns);
    FOR_EACH (key, select->order)
        list_push(t->cx->arena, &outer.order,
                  (OrderKey){add_item(t, &items, key.sql, "key"), key.descending, key.nulls_first});
    outer.from = format(t->cx, "(%s)", write_select(t->cx, select, items, false));
    return outer;
}

Select select_extensible(Translation *t, const Select *select)
{
    return select->computes || select->limit || !select->from ? select_nested(t, select) : *select;
}
