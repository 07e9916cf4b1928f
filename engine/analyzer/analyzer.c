/* The entry points. */
#include "engine/analyzer/check_analysis.h"
#include "engine/analyzer/writes.h"

const Plan *analyze_query(Context *cx, Analysis *analysis, const Plan *parsed)
{
    Analyzer an = {cx, analysis, parsed};
    if (analysis->function)
        enter_function_body(&an);
    const Plan *plan = resolve_query(&an, NULL, parsed);
    if (plan && analysis->yields_result)
        plan = plan_function_result(&an, plan);
    return plan && check_analysis(&an, plan) ? plan : NULL;
}

const Write *analyze_write(Context *cx, Analysis *analysis, const Plan *parsed)
{
    Analyzer an = {cx, analysis, parsed};
    if (analysis->function)
        enter_function_body(&an);
    Write *write = resolve_write(&an, NULL, parsed);
    if (write && analysis->yields_result) {
        write->returning = plan_function_result(&an, write->returning);
        write = write->returning ? write : NULL;
    }
    return write && check_analysis(&an, write->changes) ? write : NULL;
}

const Write *analyze_load(Context *cx, Analysis *analysis, const CatalogEntry *table, const int *columns,
                          const Plan *rows)
{
    return write_for_rows(&(Analyzer){cx, analysis}, table, columns, rows);
}

const Expr *analyze_expression(Context *cx, Analysis *analysis, const Standalone *standalone, const Expr *parsed)
{
    static const struct {
        Place place;
        const char *condition; /* the construct, if it takes a boolean */
    } places[] = {
        [STANDALONE_DEFAULT] = {PLACE_DEFAULT},     [STANDALONE_CHECK] = {PLACE_CHECK, "CHECK"},
        [STANDALONE_GENERATED] = {PLACE_GENERATED}, [STANDALONE_INDEX] = {PLACE_INDEX},
        [STANDALONE_TRANSFORM] = {PLACE_TRANSFORM}, [STANDALONE_INDEX_PREDICATE] = {PLACE_INDEX_PREDICATE, "WHERE"},
        [STANDALONE_ARGUMENT] = {PLACE_ARGUMENT},   [STANDALONE_COPY_WHERE] = {PLACE_COPY_WHERE, "WHERE"},
    };
    Analyzer an = {cx, analysis, .expansion = standalone->owner ? &(Expansion){standalone->owner} : NULL};
    Scope *scope = scope_open(&an, NULL);
    scope_show(scope, range_add_plan(scope, standalone->table, plan_values(cx, standalone->columns, 0, (ExprList){0})));
    const Expr *value = resolve_in(scope, places[standalone->place].place, parsed);
    if (places[standalone->place].condition)
        return coerce_argument(&an, value, &type_bool, places[standalone->place].condition);
    return standalone->target ? coerce_to_column(&an, value, standalone->target) : coerce_to_known(&an, value);
}

bool analyze_type_name(Context *cx, Analysis *analysis, const TypeName *name, Field *field)
{
    return resolve_type_name(&(Analyzer){cx, analysis}, name, field);
}

const Expr *analyze_default(Context *cx, const CatalogEntry *table, const Column *column)
{
    return resolve_default(&(Analyzer){cx, NEW(cx->arena, Analysis)}, table, column, &column->field);
}
