/* Queries, from their parsed form and the analyzer's transcript. A clause's keyword hangs to the left of the indent. */
#include "engine/base/identifier.h"
#include "engine/system/printing/printer.h"

enum { STEP = 8 };

/* What the place of a query asks of its columns. Both are optional. */
typedef struct Outputs {
    NameList names;
    ExprList types; /* for the literals that a UNION gives a type */
    bool is_nameless;
} Outputs;

static void print_level(Printer *printer, const Plan *parsed, Outputs outputs);

static void print_filter(Printer *printer, const Expr *condition)
{
    put(printer, " FILTER (WHERE ");
    print_expression(printer, condition, BINDS_NOTHING);
    put(printer, ")");
}

static void print_call_start(Printer *printer, const Expr *call, const char *prefix, ExprList arguments)
{
    buffer_printf(&printer->out, "%s(%s", identifier_quoted(printer->cx, call->function->name), prefix);
    print_list(printer, arguments, ", ", BINDS_NOTHING);
    put(printer, !arguments.count && call->function->aggregate && !(call->function->flags & ORDERED_SET) ? "*" : "");
}

static void print_aggregate(Printer *printer, const Expr *call)
{
    ExprList arguments = aggregate_arguments(call), keys = aggregate_sort_keys(call);
    bool is_within = call->function->flags & ORDERED_SET;
    print_call_start(printer, call, call->aggregate.distinct ? "DISTINCT " : "",
                     exprs_slice(arguments, 0, arguments.count - (is_within ? keys.count : 0)));
    print_keys(printer, is_within ? ") WITHIN GROUP (ORDER BY " : " ORDER BY ", keys);
    put(printer, ")");
    if (call->aggregate.has_filter)
        print_filter(printer, aggregate_filter(call));
}

/* A count that analysis has made a bigint, as the plain number that was written. */
static const char *count_text(Printer *printer, const Expr *count)
{
    while (count->kind == EXPR_CAST)
        count = count->args.items[0];
    printer->gave_up |= count->kind != EXPR_LITERAL || count->literal.is_null;
    return printer->gave_up ? "" : format(printer->cx, "%lld", (long long)count->literal.value.integer);
}

static void print_window_call(Printer *printer, const Expr *call, const WindowGroup *window)
{
    Frame frame = call->window.frame;
    size_t end = call->args.count;
    const char *last = frame_bound_has_offset(frame.end) ? count_text(printer, call->args.items[--end]) : "";
    const char *first = frame_bound_has_offset(frame.start) ? count_text(printer, call->args.items[--end]) : "";
    print_call_start(printer, call, "", exprs_slice(call->args, 0, end - call->window.has_filter));
    put(printer, ")");
    if (call->window.has_filter)
        print_filter(printer, call->args.items[end - 1]);
    put(printer, " OVER (");
    print_keys(printer, "PARTITION BY ", window->partition);
    print_keys(printer, window->partition.count ? " ORDER BY " : "ORDER BY ", window->order);
    if (frame.unit != FRAME_RANGE || frame.start != BOUND_UNBOUNDED_PRECEDING || frame.end != BOUND_CURRENT_ROW ||
        frame.exclusion) {
        put(printer, window->partition.count || window->order.count ? " " : "");
        frame_print(frame, first, last, &printer->out);
    }
    put(printer, ")");
}

/* The aggregate or window call that a column of the level stands for, or NULL. */
static const Expr *call_behind(const QueryLevel *level, const Expr *column, const WindowGroup **window)
{
    const QueryReading *reading = level->reading;
    ptrdiff_t at = exprs_find_column(reading->aggregates, column->column.id);
    if (at >= 0)
        return expr_unaliased(reading->aggregates.items[at]);
    for (size_t i = 0; i < reading->windows.count; i++) {
        *window = &reading->windows.items[i];
        at = exprs_find_column((*window)->calls, column->column.id);
        if (at >= 0)
            return expr_unaliased((*window)->calls.items[at]);
    }
    return NULL;
}

bool is_query_call(const Printer *printer, const Expr *column)
{
    return printer->level && call_behind(printer->level, column, &(const WindowGroup *){0});
}

/* A column goes without its table only where the whole query has just one. */
void print_query_column(Printer *printer, const Expr *column)
{
    for (const QueryLevel *level = printer->level; level; level = level->outer) {
        const WindowGroup *window = NULL;
        const NamedRange *range;
        const Expr *call = call_behind(level, column, &window);
        const char *name = call ? NULL : level_column_name(level, column, &range);
        if (call && call->kind == EXPR_WINDOW)
            print_window_call(printer, call, window);
        else if (call)
            print_aggregate(printer, call);
        if (name && (printer->level->outer || level->ranges.count > 1))
            buffer_printf(&printer->out, "%s.", identifier_quoted(printer->cx, range->name));
        if (name)
            identifier_print(&printer->out, name);
        if (call || name)
            return;
    }
    printer->gave_up = true;
}

/* x IN, x < ANY or x < ALL. The test compares a value with the subquery's column, perhaps cast. */
static void print_quantifier(Printer *printer, const Expr *test, bool is_all)
{
    if (test->kind != EXPR_COMPARE) {
        printer->gave_up = true;
        return;
    }
    print_expression(printer, test->args.items[0], BINDS_TIGHT);
    if (test->comparison == COMPARE_EQ && !is_all)
        put(printer, " IN ");
    else
        buffer_printf(&printer->out, " %s %s ", comparison_symbol(test->comparison), is_all ? "ALL" : "ANY");
}

void print_subquery(Printer *printer, const Expr *subquery, bool negated)
{
    const QueryReading *reading = transcript_query(printer->transcript, subquery->subquery.plan);
    SubqueryKind kind = subquery->subquery.kind;
    if (!reading) {
        printer->gave_up = true;
        return;
    }
    put(printer, kind == SUBQUERY_EXISTS ? "(EXISTS " : kind == SUBQUERY_ANY ? "(" : "");
    if (kind == SUBQUERY_ANY)
        print_quantifier(printer, negated ? subquery->args.items[0]->args.items[0] : subquery->args.items[0], negated);
    put(printer, "(");
    print_level(printer, reading->parsed, (Outputs){.is_nameless = true});
    put(printer, kind == SUBQUERY_SCALAR ? ")" : "))");
}

static const char *name_of_column(const QueryLevel *level, const Expr *column)
{
    const char *name = NULL;
    for (; level && !name; level = level->outer)
        name = level_column_name(level, column, &(const NamedRange *){0});
    return name;
}

static void print_output(Printer *printer, const Expr *value, const char *name, const Type *type, bool is_nameless)
{
    Context *cx = printer->cx;
    const char *own_name = is_nameless ? "?column?" : NULL;
    if (value->kind == EXPR_LITERAL && value->type == &type_unknown) {
        Datum datum = value->literal;
        printer->gave_up |=
            !datum.is_null && !type->input(cx, type, NO_TYPMOD, value->literal.value.text, &datum.value);
        value = printer->gave_up || printer->is_exact ? value : expr_literal(cx, type, datum);
    }
    print_expression(printer, value, BINDS_NOTHING);
    if (value->kind == EXPR_COLUMN && !is_query_call(printer, value))
        own_name = name_of_column(printer->level, value);
    if (!same_name(own_name, name))
        buffer_printf(&printer->out, " AS %s", identifier_quoted(cx, name));
}

static void print_select_list(Printer *printer, const SelectList *list, Outputs outputs)
{
    for (size_t i = 0; i < list->names.count; i++) {
        const Expr *value = list->values.items[i];
        put(printer, i ? "," : " ");
        if (i && !(value->kind == EXPR_CASE && !is_nullif(value)))
            put_line(printer, -4, "");
        print_output(printer, value, i < outputs.names.count ? outputs.names.items[i] : list->names.items[i],
                     i < outputs.types.count ? outputs.types.items[i]->type : &type_text, outputs.is_nameless);
    }
}

static void print_clause(Printer *printer, int further, const char *keyword, const Expr *condition)
{
    if (condition) {
        put_line(printer, further, keyword);
        print_expression(printer, condition, BINDS_NOTHING);
    }
}

static void print_key_clause(Printer *printer, const char *keyword, ExprList keys)
{
    if (keys.count)
        put_line(printer, -6, "");
    print_keys(printer, keyword, keys);
}

static ExprList sort_keys(Context *cx, const SelectList *list, size_t count)
{
    ExprList keys = {0};
    for (size_t i = 0; i < MIN(count, list->order.count); i++) {
        const Ordering *ordering = &list->order.items[i];
        __auto_type sort = ordering->parsed->unresolved->sort;
        list_push(cx->arena, &keys,
                  expr_sort_key(cx, list->values.items[ordering->item], sort.descending, sort.nulls_first));
    }
    return keys;
}

static void print_select(Printer *printer, const Plan *parsed, Outputs outputs)
{
    const QueryReading *reading = printer->level->reading;
    const SelectList *list = &reading->list;
    ExprList distinct_on = {0};
    FOR_EACH (item, list->distinct_on)
        list_push(printer->cx->arena, &distinct_on, list->values.items[item]);
    printer->gave_up |= reading->group_by.sets.count > 0;
    printer->indent += STEP;
    put(printer, list->distinct ? " SELECT DISTINCT" : " SELECT");
    print_keys(printer, " DISTINCT ON (", distinct_on);
    put(printer, distinct_on.count ? ")" : "");
    print_select_list(printer, list, outputs);
    for (size_t i = 0; i < parsed->children.count; i++) {
        put(printer, i ? "," : "");
        put_line(printer, i ? -4 : -5, i ? "" : "FROM ");
        print_from_item(printer, parsed->children.items[i]);
    }
    print_clause(printer, -6, "WHERE ", reading->where);
    print_key_clause(printer, "GROUP BY ", reading->group_by.keys);
    print_clause(printer, -7, "HAVING ", reading->having);
    print_key_clause(printer, "ORDER BY ", sort_keys(printer->cx, list, parsed->unresolved->tail.order.count));
}

static void print_values(Printer *printer, const Plan *plan)
{
    size_t width = plan->output.count;
    printer->gave_up |= plan->kind != PLAN_VALUES;
    for (size_t row = 0; !printer->gave_up && row < plan->values.rows; row++) {
        put(printer, row ? ", (" : " VALUES (");
        print_list(printer, exprs_slice(plan->values.cells, row * width, width), ",", BINDS_NOTHING);
        put(printer, ")");
    }
}

static bool is_bare_set_operation(const Plan *parsed)
{
    return plan_is_unresolved(parsed, UNRESOLVED_SET_OPERATION) && !parsed->unresolved->with && !query_has_tail(parsed);
}

static void print_set_operation(Printer *printer, const Plan *parsed, Outputs outputs);

/* A chain of one operator to the left needs no parentheses. Returns whether it ended on a line of its own. */
static bool print_operand(Printer *printer, const Plan *operand, const Plan *chain, Outputs outputs)
{
    const UnresolvedPlan *node = operand->unresolved;
    if (!is_bare_set_operation(operand)) {
        bool is_enclosed = node->with || query_has_tail(operand);
        put(printer, is_enclosed ? "(" : "");
        print_level(printer, operand, outputs);
        put(printer, is_enclosed ? ")" : "");
        return false;
    }
    if (chain && node->set.op == chain->unresolved->set.op && node->set.all == chain->unresolved->set.all) {
        print_set_operation(printer, operand, outputs);
        return false;
    }
    put(printer, "(");
    printer->indent += STEP;
    put_line(printer, 0, "");
    print_set_operation(printer, operand, outputs);
    printer->indent -= STEP;
    put_line(printer, 0, ")");
    return true;
}

static void print_set_operation(Printer *printer, const Plan *parsed, Outputs outputs)
{
    static const char *const words[] = {"UNION", "INTERSECT", "EXCEPT"};
    stack_check();
    if (print_operand(printer, plan_child(parsed), parsed, outputs))
        put(printer, " ");
    else
        put_line(printer, 0, "");
    buffer_printf(&printer->out, "%s%s ", words[parsed->unresolved->set.op], parsed->unresolved->set.all ? " ALL" : "");
    if (!is_bare_set_operation(plan_right(parsed)))
        put_line(printer, 0, "");
    outputs.is_nameless = true;
    print_operand(printer, plan_right(parsed), NULL, outputs);
}

/* Its keys are written as the numbers of columns. */
static void print_set_order(Printer *printer, ExprList keys, ExprList columns)
{
    for (size_t i = 0; i < keys.count; i++) {
        const UnresolvedExpr *key = keys.items[i]->unresolved, *value = keys.items[i]->args.items[0]->unresolved;
        int64_t number = value->kind == UNRESOLVED_LITERAL ? value->literal.integer : 0;
        for (size_t at = 0; value->kind == UNRESOLVED_COLUMN && at < columns.count; at++)
            number = same_name(value->parts.items[0].text, columns.items[at]->column.name) ? (int64_t)at + 1 : number;
        if (i == 0)
            put_line(printer, -6, "ORDER BY ");
        buffer_printf(&printer->out, "%s%lld%s", i ? ", " : "", (long long)number,
                      sort_direction_text(key->sort.descending, key->sort.nulls_first));
    }
}

static void print_limit(Printer *printer, const char *keyword, const Expr *count)
{
    if (!count)
        return;
    printer->gave_up |=
        !expr_is_unresolved(count, UNRESOLVED_LITERAL) || count->unresolved->literal.kind != LITERAL_INTEGER;
    put_line(printer, -7, keyword);
    buffer_printf(&printer->out, "%lld", printer->gave_up ? 0 : (long long)count->unresolved->literal.integer);
}

static void print_with(Printer *printer, const WithClause *with)
{
    static const char *const hints[] = {"", "MATERIALIZED ", "NOT MATERIALIZED "};
    printer->indent += STEP;
    for (size_t i = 0; i < with->tables.count; i++) {
        const CommonTable *table = with->tables.items[i];
        NameList names = {0};
        FOR_EACH (column, table->columns)
            list_push(printer->cx->arena, &names, column.text);
        printer->gave_up |= table->search.by.count || table->cycle.by.count;
        put(printer, i ? ", " : with->recursive ? " WITH RECURSIVE " : " WITH ");
        identifier_print(&printer->out, table->name.text);
        print_names(printer, names);
        buffer_printf(&printer->out, " AS %s(", hints[table->materialize]);
        put_line(printer, 0, "");
        print_level(printer, table->query, (Outputs){0});
        put_line(printer, 0, ")");
    }
    printer->indent -= STEP;
    put_line(printer, 0, "");
}

static void print_body(Printer *printer, const Plan *parsed, Outputs outputs)
{
    const QueryTail *tail = &parsed->unresolved->tail;
    const Plan *plan = printer->level->reading->plan;
    if (plan_is_unresolved(parsed, UNRESOLVED_SELECT)) {
        print_select(printer, parsed, outputs);
    } else if (plan_is_unresolved(parsed, UNRESOLVED_VALUES)) {
        print_values(printer, plan);
    } else {
        outputs.types = plan->output;
        print_set_operation(printer, parsed, outputs);
        printer->indent = MAX(printer->indent, STEP);
        print_set_order(printer, tail->order, plan->output);
    }
    print_limit(printer, "OFFSET ", tail->offset);
    print_limit(printer, "LIMIT ", tail->limit);
    printer->gave_up |= tail->with_ties || tail->locks.count;
}

static void print_level(Printer *printer, const Plan *parsed, Outputs outputs)
{
    stack_check();
    QueryLevel level = {printer->level, transcript_query(printer->transcript, parsed)};
    printer->gave_up |= !level.reading;
    if (printer->gave_up)
        return;
    int indent = printer->indent;
    FOR_EACH (item, plan_is_unresolved(parsed, UNRESOLVED_SELECT) ? parsed->children : (PlanList){0})
        name_ranges(printer, &level, item);
    printer->level = &level;
    if (parsed->unresolved->with)
        print_with(printer, parsed->unresolved->with);
    print_body(printer, parsed, outputs);
    printer->level = level.outer;
    printer->indent = indent;
}

void print_query(Printer *printer, const Plan *parsed, NameList names)
{
    print_level(printer, parsed, (Outputs){names});
}
