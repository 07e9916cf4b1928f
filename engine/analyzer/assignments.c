/* The values that INSERT and SET give to columns and to parts of them. */
#include "engine/analyzer/domains.h"
#include "engine/analyzer/records.h"
#include "engine/analyzer/writes.h"

static bool set_column(Context *cx, const WriteTarget *target, size_t named, int position, Destination *destination)
{
    if (target->places[named] < 0)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position,
                       "cannot change column \"%s\" of view \"%s\", which is computed",
                       target->named->columns.items[named].field.name, target->named->name);
    *destination =
        (Destination){target->places[named], .field = target->table->columns.items[target->places[named]].field};
    return true;
}

static bool resolve_destination(Context *cx, const WriteTarget *target, const Expr *parsed, Destination *destination)
{
    const Expr *root = parsed;
    while (!expr_is_unresolved(root, UNRESOLVED_COLUMN))
        root = root->args.items[0];
    const char *name = root->unresolved->parts.items[0].text;
    int named = entry_column_named(target->named, name);
    if (named < 0)
        return fail_at(cx, SQLSTATE_UNDEFINED_COLUMN, root->position, "column \"%s\" of relation \"%s\" does not exist",
                       name, target->named->name);
    if (!set_column(cx, target, (size_t)named, root->position, destination))
        return false;
    destination->part = root == parsed ? NULL : parsed;
    return narrow_to_part(cx, parsed, &destination->field);
}

/* A column may be named again only if each mention is of a part. */
static bool repeats(Destinations earlier, const Destination *destination)
{
    for (const Destination *other = earlier.items; other < earlier.items + earlier.count; other++)
        if (other->column == destination->column && !(other->part && destination->part))
            return true;
    return false;
}

bool resolve_destinations(Scope *scope, const WriteTarget *target, ExprList names, size_t width, int position,
                          Destinations *destinations)
{
    Context *cx = scope->cx;
    size_t available = names.count ? names.count : target->named->columns.count;
    for (size_t i = 0; i < (names.count ? names.count : MIN(width, available)); i++) {
        Destination destination;
        if (names.count ? !resolve_destination(cx, target, names.items[i], &destination)
                        : !set_column(cx, target, i, position, &destination))
            return false;
        if ((names.count || target->named != target->table) && repeats(*destinations, &destination))
            return fail_at(cx, SQLSTATE_DUPLICATE_COLUMN, names.count ? names.items[i]->position : position,
                           "column \"%s\" specified more than once", destination.field.name);
        list_push(cx->arena, destinations, destination);
    }
    return width == destinations->count ||
           fail_at(cx, SQLSTATE_SYNTAX_ERROR, position, "INSERT has more %s",
                   width > available ? "expressions than target columns" : "target columns than expressions");
}

const Expr *admit_value(Scope *scope, const WriteTarget *target, const Destination *destination, const Expr *value,
                        Overriding overriding)
{
    Context *cx = scope->cx;
    const Column *column = &target->table->columns.items[destination->column];
    if (expr_is_unresolved(value, UNRESOLVED_DEFAULT) && destination->part)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, value->position,
                            "cannot set a part of a column to DEFAULT");
    if (expr_is_unresolved(value, UNRESOLVED_DEFAULT))
        return target_default(scope->an, target, (size_t)destination->column);
    value = coerce_to_column(scope->an, value->kind == EXPR_UNRESOLVED ? resolve(scope, value) : value,
                             &destination->field);
    if (value && column->identity && overriding == OVERRIDING_USER_VALUE)
        return target_default(scope->an, target, (size_t)destination->column);
    if (value && (column->generated_sql || (column->identity == IDENTITY_ALWAYS && overriding == OVERRIDING_NOTHING))) {
        error_store(cx, &(Error){SQLSTATE_GENERATED_ALWAYS,
                                 format(cx, "column \"%s\" can only be given its DEFAULT", column->field.name),
                                 column->identity ? "It is an identity column defined as GENERATED ALWAYS."
                                                  : "It is a generated column.",
                                 column->identity ? "An INSERT can say OVERRIDING SYSTEM VALUE." : NULL});
        return NULL;
    }
    return value;
}

/* A column whose parts were assigned must suit its domain as a whole. */
static bool constrain_wholes(Analyzer *an, const WriteTarget *target, Destinations destinations, ExprList row)
{
    FOR_EACH (destination, destinations) {
        const Expr **item = &row.items[destination.column];
        if (destination.part &&
            !(*item = constrain(an, *item, &target->table->columns.items[destination.column].field)))
            return false;
    }
    return true;
}

bool inserted_row(Scope *scope, const WriteTarget *target, Destinations destinations, ExprList values, ExprList *row)
{
    Context *cx = scope->cx;
    *row = (ExprList){NEW_ARRAY(cx->arena, const Expr *, target->row.count), target->row.count};
    for (size_t i = 0; i < destinations.count; i++) {
        const Destination *destination = &destinations.items[i];
        const Expr **item = &row->items[destination->column], *column = target->row.items[destination->column];
        const Expr *before = *item || !destination->part
                                 ? *item
                                 : relabel(cx, expr_null(cx, column->type), column->type, column->typmod);
        if (!(*item = replace_part(scope, destination->part, before, values.items[i])))
            return false;
    }
    return constrain_wholes(scope->an, target, destinations, *row);
}

/* The values of SET (a, b) = ..., parsed or resolved. */
static bool split_row(Scope *scope, const Assignment *set, ExprList *values)
{
    Context *cx = scope->cx;
    const Expr *source = set->value;
    if (expr_is_unresolved(source, UNRESOLVED_ROW)) {
        FOR_EACH (field, source->args) {
            ExprList expanded = {&field, 1};
            if (expr_is_unresolved(field, UNRESOLVED_STAR) && !resolve_items(scope, EXPRS(field), &expanded))
                return false;
            exprs_append(cx, values, expanded);
        }
    } else if (expr_is_unresolved(source, UNRESOLVED_SCALAR_SUBQUERY)) {
        const Plan *plan = resolve_subquery_plan(scope, source);
        if (!plan)
            return false;
        NamedExprs fields = {0};
        FOR_EACH (column, plan->output)
            list_push(cx->arena, &fields, (NamedExpr){column->column.name, column});
        const Expr *record = scalar_subquery(scope->an, record_of(cx, fields, NULL), plan);
        for (size_t i = 0; i < fields.count; i++)
            list_push(cx->arena, values, record_field_at(scope->an, record, i));
    } else {
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, source->position,
                       "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression");
    }
    return values->count == set->targets.count ||
           fail_at(cx, SQLSTATE_SYNTAX_ERROR, source->position, "number of columns does not match number of values");
}

bool updated_row(Scope *scope, const WriteTarget *target, AssignmentList assignments, bool *assigned, ExprList *row)
{
    Context *cx = scope->cx;
    Destinations earlier = {0};
    *row = exprs_copy(cx, target->row);
    scope->place = PLACE_UPDATE;
    for (const Assignment *set = assignments.items; set < assignments.items + assignments.count; set++) {
        ExprList values = {0};
        if (!set->is_multiple)
            list_push(cx->arena, &values, set->value);
        else if (!split_row(scope, set, &values))
            return false;
        for (size_t i = 0; i < values.count; i++) {
            Destination destination;
            if (!values.items[i] || !resolve_destination(cx, target, set->targets.items[i], &destination))
                return false;
            if (repeats(earlier, &destination))
                return fail(cx, SQLSTATE_SYNTAX_ERROR, "multiple assignments to same column \"%s\"",
                            destination.field.name);
            list_push(cx->arena, &earlier, destination);
            const Expr **item = &row->items[destination.column];
            if (!(*item = replace_part(scope, destination.part, *item,
                                       admit_value(scope, target, &destination, values.items[i], OVERRIDING_NOTHING))))
                return false;
            assigned[destination.column] = true;
        }
    }
    for (size_t i = 0; i < row->count; i++)
        assigned[i] |= target->table->columns.items[i].generated_sql != NULL;
    return constrain_wholes(scope->an, target, earlier, *row);
}
