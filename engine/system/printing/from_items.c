/* The items of a query's FROM, and the names by which the rest of it refers to them. */
#include "engine/base/identifier.h"
#include "engine/system/printing/printer.h"

static bool is_taken(const QueryLevel *level, const char *name)
{
    for (; level; level = level->outer)
        FOR_EACH (other, level->ranges)
            if (strcmp(other.name, name) == 0)
                return true;
    return false;
}

void name_ranges(Printer *printer, QueryLevel *level, const Plan *item)
{
    stack_check();
    if (plan_is_unresolved(item, UNRESOLVED_JOIN)) {
        FOR_EACH (side, item->children)
            name_ranges(printer, level, side);
        return;
    }
    const Range *range = transcript_range(printer->transcript, item);
    const char *own = range->entry && !range->aliased ? range->entry->name
                      : range->name                   ? range->name
                                                      : "unnamed_subquery";
    const char *name = own;
    for (int number = 1; is_taken(level, name); number++)
        name = format(printer->cx, "%s_%d", own, number);
    list_push(printer->cx->arena, &level->ranges, (NamedRange){item, range, name});
}

/* A table's columns go by the names that they have now. */
static const char *column_name(const NamedRange *named, size_t at)
{
    const CatalogEntry *entry = named->range->entry;
    if (entry && entry->kind != ENTRY_FILE_TABLE && at >= named->parsed->unresolved->alias.columns.count)
        return entry->columns.items[at].field.name;
    return named->range->columns.items[at].name;
}

const char *level_column_name(const QueryLevel *level, const Expr *column, const NamedRange **range)
{
    for (*range = level->ranges.items; *range < level->ranges.items + level->ranges.count; ++*range) {
        RangeColumns columns = (*range)->range->columns;
        for (size_t i = 0; i < columns.count; i++)
            if (columns.items[i].value->kind == EXPR_COLUMN && columns.items[i].value->column.id == column->column.id)
                return column_name(*range, i);
    }
    return NULL;
}

void print_names(Printer *printer, NameList names)
{
    for (size_t i = 0; i < names.count; i++)
        buffer_printf(&printer->out, "%s%s", i ? ", " : "(", identifier_quoted(printer->cx, names.items[i]));
    put(printer, names.count ? ")" : "");
}

static void print_join_condition(Printer *printer, const UnresolvedPlan *join, const Range *range)
{
    NameList merged = {0};
    if (join->join.condition) {
        put(printer, printer->pretty ? " ON " : " ON (");
        print_expression(printer, range->join.condition, BINDS_NOTHING);
        put(printer, printer->pretty ? "" : ")");
        return;
    }
    for (size_t i = 0; i < expr_conjuncts(printer->cx, range->join.condition).count; i++)
        list_push(printer->cx->arena, &merged, range->columns.items[i].name);
    put(printer, merged.count ? " USING " : "");
    print_names(printer, merged);
}

static void print_join(Printer *printer, const Plan *item)
{
    static const char *const kinds[] = {
        [JOIN_INNER] = "", [JOIN_LEFT] = "LEFT ", [JOIN_RIGHT] = "RIGHT ", [JOIN_FULL] = "FULL "};
    const UnresolvedPlan *join = item->unresolved;
    const Range *range = transcript_range(printer->transcript, item);
    bool encloses_right = printer->pretty && plan_is_unresolved(plan_right(item), UNRESOLVED_JOIN);
    printer->gave_up |= join->alias.name.text || join->join.using_alias;
    put(printer, printer->pretty ? "" : "(");
    print_from_item(printer, plan_child(item));
    put_line(printer, -3, range->join.condition ? kinds[join->join.kind] : "CROSS ");
    put(printer, encloses_right ? "JOIN (" : "JOIN ");
    print_from_item(printer, plan_right(item));
    put(printer, encloses_right ? ")" : "");
    print_join_condition(printer, join, range);
    put(printer, printer->pretty ? "" : ")");
}

/* Only one call of a function that returns a set has a spelling here. */
static void print_function(Printer *printer, const NamedRange *named)
{
    const UnresolvedPlan *item = named->parsed->unresolved;
    const Plan *plan = named->range->plan;
    while (plan->kind == PLAN_PROJECT)
        plan = plan_child(plan);
    if (plan->kind != PLAN_GENERATE || plan->generate.calls.count != 1 || item->function.columns.count) {
        printer->gave_up = true;
        return;
    }
    put(printer, item->lateral || plan->generate.calls.items[0]->traits & EXPR_HAS_COLUMN ? "LATERAL " : "");
    print_expression(printer, plan->generate.calls.items[0], BINDS_NOTHING);
    put(printer, item->function.ordinality ? " WITH ORDINALITY" : "");
}

/* Returns the name that it goes by with no alias; NULL if it needs one. */
static const char *print_source(Printer *printer, const NamedRange *named)
{
    const UnresolvedPlan *item = named->parsed->unresolved;
    const CatalogEntry *entry = named->range->entry;
    switch (item->kind) {
    case UNRESOLVED_TABLE:
        printer->gave_up |= item->table.sample != NULL;
        put(printer,
            entry ? catalog_sql_name(printer->cx, entry) : identifier_quoted(printer->cx, item->table.name.name));
        return named->range->aliased ? NULL : entry ? entry->name : item->table.name.name;
    case UNRESOLVED_DERIVED_TABLE:
        put(printer, item->lateral ? "LATERAL (" : "(");
        print_query(printer, plan_child(named->parsed), (NameList){0});
        put(printer, ")");
        return NULL;
    case UNRESOLVED_TABLE_FUNCTION:
        print_function(printer, named);
        return NULL;
    default:
        printer->gave_up = true;
        return NULL;
    }
}

void print_from_item(Printer *printer, const Plan *item)
{
    stack_check();
    if (plan_is_unresolved(item, UNRESOLVED_JOIN)) {
        print_join(printer, item);
        return;
    }
    const NamedRange *named = printer->level->ranges.items;
    while (named->parsed != item)
        named++;
    if (!same_name(print_source(printer, named), named->name))
        buffer_printf(&printer->out, " %s", identifier_quoted(printer->cx, named->name));
    NameList names = {0};
    if (item->unresolved->alias.columns.count || plan_is_unresolved(item, UNRESOLVED_TABLE_FUNCTION))
        for (size_t i = 0; i < named->range->columns.count; i++)
            list_push(printer->cx->arena, &names, column_name(named, i));
    print_names(printer, names);
}
