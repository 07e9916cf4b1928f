/* The entry points. */
#include "engine/analyzer/check_analysis.h"
#include "engine/analyzer/writes.h"

const Plan *analyze_query(Context *cx, Analysis *analysis, const Plan *parsed)
{
    Analyzer an = {cx, analysis, parsed};
    const Plan *plan = resolve_query(&an, NULL, parsed);
    return plan && check_analysis(&an, plan) ? plan : NULL;
}

const Write *analyze_write(Context *cx, Analysis *analysis, const Plan *parsed)
{
    Analyzer an = {cx, analysis, parsed};
    const Write *write = resolve_write(&an, NULL, parsed);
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
