/* The plan of a write's changes, and RETURNING, which is resolved over the statement's own ranges and runs over the
 * changes that took effect. */
#include "engine/analyzer/writes.h"

const Relation *placeholder_relation(Context *cx, const char *name, ExprList columns)
{
    static const RelationKind kind = {"Rows"};
    Relation *relation = MAKE(cx->arena, Relation, &kind, name);
    FOR_EACH (column, columns) {
        Field field = field_of(column, column->column.name);
        field.collation = column->collation;
        list_push(cx->arena, &relation->columns, field);
    }
    return relation;
}

static const Expr *action_is(Context *cx, const Expr *action, WriteKind kind)
{
    return expr_compare(cx, COMPARE_EQ, action, expr_int(cx, &type_int4, kind));
}

static ExprList new_row(const Plan *changes, const WriteTarget *target)
{
    return exprs_slice(changes->output, CHANGE_VALUES, target->row.count);
}

/* OLD and NEW give way to a range that has the name already, unless they were renamed. */
static bool open_version(Scope *scope, const WriteTarget *target, const char *alias, const char *name,
                         const WriteTarget **version)
{
    for (size_t i = 0; i < scope->visible.count; i++)
        if (scope->visible.items[i].by_name && same_name(scope->visible.items[i].range->name, alias ? alias : name))
            return !alias ||
                   fail(scope->cx, SQLSTATE_DUPLICATE_ALIAS, "table name \"%s\" specified more than once", alias);
    *version = target_open(scope, target->named, 0, 0);
    if (!*version)
        return false;
    Range *range = (*version)->range;
    range->name = alias ? alias : name;
    range->aliased = range->nullable = true;
    list_push(scope->cx->arena, &scope->visible, (Visible){range, .by_name = true});
    return true;
}

static bool reads(ColumnSet used, const WriteTarget *version, size_t column)
{
    return version && column_set_has(used, version->row.items[column]->column.id);
}

static void add_other_columns(Context *cx, ColumnSet *wanted, ExprList columns, ExprList *others)
{
    FOR_EACH (column, columns) {
        if (column && column_set_has(*wanted, column->column.id)) {
            list_push(cx->arena, others, column);
            column_set_remove_all(wanted, columns_defined(cx, EXPRS(column)));
        }
    }
}

bool resolve_returning(Scope *scope, const Returning *returning, const WriteTarget *target, WriteKind kind,
                       Returned *returned)
{
    Context *cx = scope->cx;
    *returned = (Returned){.target = target};
    if (!returning->targets.count)
        return true;
    Ranges ranges = scope->ranges;
    if (!open_version(scope, target, returning->old_alias, "old", &returned->old) ||
        !open_version(scope, target, returning->new_alias, "new", &returned->new))
        return false;
    if (kind == WRITE_INSERT && returned->old)
        scope->replaced = returned->old->range;
    if (kind == WRITE_MERGE)
        returned->merge_action = scope->merge_action = expr_new_column(cx, "merge_action", &type_text, NO_TYPMOD);
    NamedExprs items = {0};
    scope->place = PLACE_RETURNING;
    FOR_EACH (item, returning->targets)
        if (!resolve_item(scope, item, &items))
            return false;
    for (size_t i = 0; i < items.count; i++) {
        const Expr *value = coerce_to_known(scope->an, items.items[i].value);
        if (!value)
            return false;
        list_push(cx->arena, &returned->list, define_alias(scope->an, value, items.items[i].name));
    }

    ColumnSet used = {0};
    columns_add_used_by_all(cx, &used, returned->list);
    for (size_t i = 0; i < target->row.count; i++)
        if (reads(used, returned->old, i) || (kind >= WRITE_DELETE && reads(used, target, i)))
            list_push(cx->arena, &returned->old_columns, i);
    FOR_EACH (range, ranges)
        if (range != target->range)
            add_other_columns(
                cx, &used,
                exprs_concatenate(cx, range->plan ? range->plan->output : (ExprList){0}, EXPRS(range->present)),
                &returned->others);
    return true;
}

static const Plan *plan_generated(Scope *scope, const WriteTarget *target, const Plan *changes)
{
    Context *cx = scope->cx;
    ExprList list = {0};
    for (size_t i = 0; i < target->row.count; i++) {
        const Column *column = &target->table->columns.items[i];
        if (!column->generated_sql)
            continue;
        const Expr *value =
            resolve_stored(scope->an, target->table, column->generated_sql, target->table, new_row(changes, target));
        if (!(value = coerce_to_column(scope->an, value, &column->field)))
            return NULL;
        list = list.count ? list : exprs_copy(cx, changes->output);
        list.items[CHANGE_VALUES + i] = define_alias(scope->an, value, column->field.name);
    }
    return list.count ? plan_project(cx, list, changes) : changes;
}

static bool require_visible(Call *call, const Value *args, Value *result)
{
    *result = value_int(true);
    return (!call->nulls[0] && args[0].integer) ||
           fail(call->cx, SQLSTATE_WITH_CHECK_OPTION_VIOLATION, "new row violates check option for view \"%.*s\"",
                TEXT_ARGS(args[1].text));
}

static const Plan *plan_check_options(Scope *scope, const WriteTarget *target, const Plan *changes)
{
    static const Function check_option = {
        "check_option", {&type_bool, &type_text}, &type_bool, INTERNAL | VOLATILE, require_visible};
    Context *cx = scope->cx;
    const WriteTarget *written = target_open(scope_open(scope->an, NULL), target->named, 0, 0);
    if (!written)
        return NULL;
    ExprList list = exprs_copy(cx, changes->output);
    target_bind(cx, written, new_row(changes, target), &list);
    const Plan *plan = plan_project(cx, list, changes);
    for (const ViewCondition *check = written->checks.items; check < written->checks.items + written->checks.count;
         check++) {
        const Expr *visible =
            expr_or(cx, EXPRS(action_is(cx, changes->output.items[CHANGE_ACTION], WRITE_DELETE), check->condition));
        const Expr *name = expr_literal(cx, &type_text, (Datum){value_text(text_of(check->view->name))});
        plan = plan_filter(cx, expr_call(cx, &check_option, &type_bool, EXPRS(visible, name)), plan);
    }
    return plan_project(cx, changes->output, plan);
}

const Plan *plan_changes(Scope *scope, const WriteTarget *target, const Change *change, const Returned *returned,
                         const Plan *input)
{
    Context *cx = scope->cx;
    Analyzer *an = scope->an;
    ExprList list = {0};
    list_push(cx->arena, &list, expr_alias(cx, change->action, "action"));
    list_push(cx->arena, &list, expr_alias(cx, change->row_id ? change->row_id : expr_null(cx, &type_int8), "row_id"));
    for (size_t i = 0; i < target->row.count; i++) {
        const Expr *value = change->row.items[i] ? change->row.items[i] : target_default(an, target, i);
        if (!value)
            return NULL;
        list_push(cx->arena, &list, define_alias(an, value, target->row.items[i]->column.name));
    }
    FOR_EACH (column, returned->old_columns) {
        const Expr *old =
            change->old.count ? change->old.items[column] : expr_null(cx, target->row.items[column]->type);
        list_push(cx->arena, &list, define_alias(an, old, "old"));
    }
    FOR_EACH (column, returned->others)
        list_push(cx->arena, &list, define_alias(an, column, column->column.name));
    input = plan_set_calls(scope, &list, input);
    const Plan *plan = plan_project(cx, list, input);
    if (change->action->kind == EXPR_LITERAL && change->action->literal.value.integer == WRITE_DELETE)
        return plan;
    plan = plan_generated(scope, target, plan);
    return plan && target->checks.count ? plan_check_options(scope, target, plan) : plan;
}

static const Expr *action_name(Context *cx, const Expr *action)
{
    const Expr *names[3];
    for (WriteKind kind = WRITE_INSERT; kind <= WRITE_DELETE; kind++)
        names[kind] = expr_literal(cx, &type_text, (Datum){value_text(text_of(write_kind_name(kind)))});
    return expr_case(cx, EXPRS(action_is(cx, action, WRITE_INSERT), names[WRITE_INSERT],
                               action_is(cx, action, WRITE_UPDATE), names[WRITE_UPDATE], names[WRITE_DELETE]));
}

static void bind_version(Context *cx, const WriteTarget *version, ExprList row, const Expr *absent, ExprList *list)
{
    if (!version)
        return;
    target_bind(cx, version, row, list);
    if (version->range->present)
        list_push(cx->arena, list, expr_alias_as(cx, expr_not(cx, absent), version->range->present));
}

void plan_returning(Scope *scope, const Returned *returned, Write *write)
{
    Context *cx = scope->cx;
    if (!returned->list.count)
        return;
    write->written = placeholder_relation(cx, "written", write->changes->output);
    const Plan *scan = plan_scan(cx, write->written);
    const Expr *action = scan->output.items[CHANGE_ACTION], *deleted = action_is(cx, action, WRITE_DELETE);
    ExprList new = new_row(scan, returned->target), old = {0}, shown = exprs_copy(cx, new), list = {0};
    const Expr *const *extra = new.items + new.count;
    FOR_EACH (column, new)
        list_push(cx->arena, &old, expr_null(cx, column->type));
    FOR_EACH (column, returned->old_columns) {
        old.items[column] = *extra++;
        if (write->kind >= WRITE_DELETE)
            shown.items[column] = expr_case(cx, EXPRS(deleted, old.items[column], new.items[column]));
    }
    FOR_EACH (column, returned->others)
        list_push(cx->arena, &list, expr_alias_as(cx, *extra++, column));
    target_bind(cx, returned->target, shown, &list);
    bind_version(cx, returned->old, old, action_is(cx, action, WRITE_INSERT), &list);
    bind_version(cx, returned->new, new, deleted, &list);
    if (returned->merge_action)
        list_push(cx->arena, &list, expr_alias_as(cx, action_name(cx, action), returned->merge_action));
    write->returning = plan_with_all_ctes(scope, plan_project(cx, returned->list, plan_project(cx, list, scan)));
}
