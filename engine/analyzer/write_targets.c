/* What a statement writes to: a table, or a view simple enough that each of its rows is one row of a table. */
#include "engine/analyzer/domains.h"
#include "engine/analyzer/writes.h"
#include "engine/catalog/catalog.h"
#include "engine/catalog/domains.h"
#include "engine/parser/parser.h"

static WriteTarget *open_table(Scope *scope, const CatalogEntry *table, Privileges needs, int position)
{
    Context *cx = scope->cx;
    if (table->kind == ENTRY_SYSTEM_RELATION)
        return fail_null(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied: \"%s\" is a system catalog",
                         table->name);
    if (table->kind != ENTRY_TABLE)
        return fail_null_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, position, "cannot change %s \"%s\"",
                            table->kind == ENTRY_FILE_TABLE ? "the read-only file table" : entry_kind_name(table->kind),
                            table->name);
    Range *range = range_for_relation(scope, table, needs, position);
    if (!range)
        return NULL;
    size_t width = table->columns.count;
    WriteTarget *target = MAKE(cx->arena, WriteTarget, table, table, range, range->plan->output,
                               NEW_ARRAY(cx->arena, int, width), NEW_ARRAY(cx->arena, const Column *, width));
    range_row_id(scope, range);
    for (size_t i = 0; i < width; i++) {
        target->places[i] = (int)i;
        target->fillers[i] = &table->columns.items[i];
    }
    return target;
}

static WriteTarget *fail_not_updatable(Context *cx, const CatalogEntry *view)
{
    error_store(cx,
                &(Error){SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, format(cx, "cannot change view \"%s\"", view->name),
                         "Only a view of one table or view, without WITH, DISTINCT, grouping, windows, set functions "
                         "or LIMIT, can be written."});
    return NULL;
}

static bool is_simple(const Plan *query)
{
    const UnresolvedPlan *select = query->unresolved;
    return select->kind == UNRESOLVED_SELECT && !select->with && !select->tail.limit && !select->tail.offset &&
           !select->select.distinct && !select->select.group_by.count && !select->select.having &&
           query->children.count == 1 && plan_is_unresolved(plan_child(query), UNRESOLVED_TABLE) &&
           !plan_child(query)->unresolved->table.sample;
}

static WriteTarget *open_within(Scope *scope, const CatalogEntry *named, Privileges needs, int position, bool checked);

/* Gives the target that the view's text names, with the view's own columns in `items`. */
static WriteTarget *open_view_text(Analyzer *an, const CatalogEntry *view, Privileges needs, bool checked,
                                   NamedExprs *items)
{
    Context *cx = an->cx;
    StatementList statements = {0};
    if (!parse_script(cx, text_of(view->view.sql), &statements))
        return NULL;
    const Plan *query = statements.items[0]->query;
    if (!is_simple(query))
        return fail_not_updatable(cx, view);
    const UnresolvedPlan *from = plan_child(query)->unresolved;
    const SelectBlock *block = &query->unresolved->select;
    CatalogName name = name_in_catalog(an, from->table.name);
    const CatalogEntry *base = catalog_require_relation(cx, &name);
    Scope *scope = scope_open(an, NULL);
    WriteTarget *target =
        base ? open_within(scope, base, needs, 0, checked || view->view.check == VIEW_CHECK_CASCADED) : NULL;
    if (!target)
        return NULL;
    target->range->name = name.name;
    if (!range_apply_alias(scope, target->range, &from->alias))
        return NULL;
    scope_show(scope, target->range);
    scope->window_specs = block->windows;
    FOR_EACH (item, block->targets)
        if (!resolve_item(scope, item, items))
            return NULL;
    bool returns_sets = false;
    for (size_t i = 0; i < items->count; i++)
        returns_sets |= (items->items[i].value->traits & EXPR_HAS_SET) != 0;
    if (returns_sets || scope->aggregates.count || scope->windows.count)
        return fail_not_updatable(cx, view);
    const Expr *where = block->where ? resolve_condition(scope, PLACE_WHERE, block->where, "WHERE") : NULL;
    if (where)
        list_push(cx->arena, &target->filters, where);
    if (where && (checked || view->view.check))
        list_push(cx->arena, &target->checks, (ViewCondition){view, where});
    return where || !block->where ? target : NULL;
}

static WriteTarget *open_view(Scope *scope, const CatalogEntry *view, Privileges needs, int position, bool checked)
{
    Context *cx = scope->cx;
    Analyzer *an = scope->an;
    const CatalogEntry *within =
        an->expansion && an->expansion->entry->kind == ENTRY_VIEW ? an->expansion->entry : NULL;
    RelationUse *use =
        MAKE(cx->arena, RelationUse, view, within, needs, NEW_ARRAY(cx->arena, bool, view->columns.count));
    list_push(cx->arena, &an->analysis->uses, use);
    NamedExprs items = {0};
    if (!expansion_enter(an, view, (ExprList){0}))
        return NULL;
    WriteTarget *target = open_view_text(an, view, needs, checked, &items);
    expansion_leave(an, position);
    if (!target)
        return NULL;
    Range *range = range_add(scope, view->name);
    range->entry = target->named = view;
    range->plan = target->range->plan;
    range->row_id = target->range->row_id;
    columns_add_defined(cx, &scope->defined, range->plan->output);
    target->range = range;
    target->places = NEW_ARRAY(cx->arena, int, view->columns.count);
    for (size_t i = 0; i < view->columns.count; i++) {
        const Column *column = &view->columns.items[i];
        const Expr *value = coerce_to_known(an, items.items[i].value);
        list_push(cx->arena, &range->columns,
                  (RangeColumn){catalog_column_name(within, view, i), value, &use->columns[i]});
        target->places[i] = value->kind == EXPR_COLUMN ? (int)exprs_find_column(target->row, value->column.id) : -1;
        if (target->places[i] >= 0 && catalog_default_sql(cx, column))
            target->fillers[target->places[i]] = column;
    }
    return target;
}

static WriteTarget *open_within(Scope *scope, const CatalogEntry *named, Privileges needs, int position, bool checked)
{
    return named->kind == ENTRY_VIEW ? open_view(scope, named, needs, position, checked)
                                     : open_table(scope, named, needs, position);
}

WriteTarget *target_open(Scope *scope, const CatalogEntry *named, Privileges needs, int position)
{
    return open_within(scope, named, needs, position, false);
}

const Plan *target_rows(Scope *scope, const WriteTarget *target)
{
    const Plan *scan = target->range->plan;
    return target->filters.count ? plan_filter(scope->cx, expr_and(scope->cx, target->filters), scan) : scan;
}

void target_bind(Context *cx, const WriteTarget *target, ExprList values, ExprList *list)
{
    for (size_t i = 0; i < target->row.count; i++)
        list_push(cx->arena, list, expr_alias_as(cx, values.items[i], target->row.items[i]));
}

const Expr *resolve_stored(Analyzer *an, const CatalogEntry *owner, const char *sql, const CatalogEntry *table,
                           ExprList row)
{
    Scope *scope = scope_open(an, NULL);
    Range *range = range_add(scope, table->name);
    for (size_t i = 0; i < row.count; i++)
        list_push(an->cx->arena, &range->columns, (RangeColumn){table->columns.items[i].field.name, row.items[i]});
    scope_show(scope, range);
    if (!expansion_enter(an, owner, (ExprList){0}))
        return NULL;
    const Expr *parsed = parse_expression(an->cx, text_of(sql));
    const Expr *value = parsed ? resolve_in(scope, row.count ? PLACE_GENERATED : PLACE_DEFAULT, parsed) : NULL;
    expansion_leave(an, 0);
    return value;
}

const Expr *resolve_default(Analyzer *an, const CatalogEntry *table, const Column *filler, const Field *field)
{
    const char *sql = catalog_default_sql(an->cx, filler);
    const CatalogEntry *owner = sql ? table : domain_with_default(an->cx, field);
    if (!owner)
        return constrain(an, relabel(an->cx, expr_null(an->cx, field->type), field->type, field->typmod), field);
    return coerce_to_column(
        an, resolve_stored(an, owner, sql ? sql : owner->domain.value.default_sql, table, (ExprList){0}), field);
}

const Expr *target_default(Analyzer *an, const WriteTarget *target, size_t column)
{
    const Column *stored = &target->table->columns.items[column];
    if (stored->generated_sql) /* which is computed later, from the other columns */
        return resolve_default(an, target->table, stored,
                               &(Field){.type = stored->field.type, .typmod = stored->field.typmod});
    return resolve_default(an, target->table, target->fillers[column], &stored->field);
}
