/* Parsed trees as EXPLAIN shows them. As in Spark, a leading ' marks what is not resolved. */
#include "engine/plan/unresolved.h"

const char *qualified_name_text(Context *cx, QualifiedName name)
{
    if (name.database)
        return format(cx, "%s.%s.%s", name.database, name.schema, name.name);
    return name.schema ? format(cx, "%s.%s", name.schema, name.name) : name.name;
}

static void print_names(IdentifierList names, const char *separator, Buffer *out)
{
    for (size_t i = 0; i < names.count; i++)
        buffer_printf(out, "%s%s", i ? separator : "", names.items[i].text);
}

/* Prints the pattern with %0 to %9 as that argument, %* as all of them, %+ as all but the first, %n as the node's
 * name, and %! as "NOT " if the node is negated. */
static void print_pattern(Context *cx, const Expr *expr, const char *pattern, Buffer *out)
{
    for (const char *c = pattern; *c; c++) {
        if (*c != '%')
            buffer_add_char(out, *c);
        else if (*++c == 'n')
            buffer_add_string(out, expr->unresolved->name.name ? expr->unresolved->name.name : "*");
        else if (*c == '!')
            buffer_add_string(out, expr->unresolved->negated ? "NOT " : "");
        else if (*c == '*' || *c == '+')
            exprs_print_joined(cx, "", *c == '*' ? expr->args : exprs_slice(expr->args, 1, expr->args.count - 1), ", ",
                               "", out);
        else
            expr_print(cx, expr->args.items[*c - '0'], out);
    }
}

static const char *const patterns[] = {
    [UNRESOLVED_FIELD] = "%0.%n",
    [UNRESOLVED_NOT] = "NOT %0",
    [UNRESOLVED_IS_NULL] = "(%0 IS %!NULL)",
    [UNRESOLVED_IS_TRUE] = "(%0 IS %!TRUE)",
    [UNRESOLVED_IS_FALSE] = "(%0 IS %!FALSE)",
    [UNRESOLVED_IS_UNKNOWN] = "(%0 IS %!UNKNOWN)",
    [UNRESOLVED_IS_DISTINCT] = "(%0 IS %!DISTINCT FROM %1)",
    [UNRESOLVED_IN_LIST] = "%0 %!IN (%+)",
    [UNRESOLVED_SCALAR_SUBQUERY] = "scalar-subquery",
    [UNRESOLVED_EXISTS] = "exists-subquery",
    [UNRESOLVED_ARRAY_SUBQUERY] = "array-subquery",
    [UNRESOLVED_NAMED_ARGUMENT] = "%n => %0",
    [UNRESOLVED_COLLATE] = "(%0 COLLATE %n)",
    [UNRESOLVED_COALESCE] = "'coalesce(%*)",
    [UNRESOLVED_NULLIF] = "'nullif(%*)",
    [UNRESOLVED_GREATEST] = "'greatest(%*)",
    [UNRESOLVED_LEAST] = "'least(%*)",
    [UNRESOLVED_ROW] = "ROW(%*)",
    [UNRESOLVED_ARRAY] = "ARRAY[%*]",
    [UNRESOLVED_GROUPING] = "'grouping(%*)",
    [UNRESOLVED_DEFAULT] = "DEFAULT",
    [UNRESOLVED_ALIAS] = "%0 AS %n",
    [UNRESOLVED_ROLLUP] = "ROLLUP(%*)",
    [UNRESOLVED_CUBE] = "CUBE(%*)",
    [UNRESOLVED_GROUPING_SETS] = "GROUPING SETS(%*)",
};

static const char *pattern_of(const Expr *expr)
{
    const UnresolvedExpr *node = expr->unresolved;
    switch (node->kind) {
    case UNRESOLVED_OPERATOR:
        return expr->args.count == 1 ? "(%n %0)" : "(%0 %n %1)";
    case UNRESOLVED_BETWEEN:
        return node->symmetric ? "(%0 %!BETWEEN SYMMETRIC %1 AND %2)" : "(%0 %!BETWEEN %1 AND %2)";
    case UNRESOLVED_QUANTIFIED:
        return node->all ? "(%0 %n ALL %1)" : "(%0 %n ANY %1)";
    case UNRESOLVED_QUANTIFIED_SUBQUERY:
        return node->all ? "(%0 %n ALL subquery)" : "(%0 %n ANY subquery)";
    case UNRESOLVED_SORT_KEY:
        if (node->sort.descending)
            return node->sort.nulls_first ? "%0 DESC NULLS FIRST" : "%0 DESC NULLS LAST";
        return node->sort.nulls_first ? "%0 ASC NULLS FIRST" : "%0 ASC NULLS LAST";
    default:
        return patterns[node->kind];
    }
}

static void print_literal(const UnresolvedExpr *node, Buffer *out)
{
    switch (node->literal.kind) {
    case LITERAL_NULL:
        buffer_add_string(out, "null");
        break;
    case LITERAL_BOOL:
        buffer_add_string(out, node->literal.integer ? "true" : "false");
        break;
    case LITERAL_INTEGER:
        buffer_printf(out, "%lld", (long long)node->literal.integer);
        break;
    case LITERAL_STRING:
        buffer_printf(out, "\"%.*s\"", TEXT_ARGS(node->literal.text));
        break;
    default:
        buffer_add_text(out, node->literal.text);
    }
}

static void print_clause(Context *cx, const char *keyword, ExprList list, Buffer *out)
{
    if (!list.count)
        return;
    buffer_printf(out, "%s%s ", out->data[out->length - 1] == '(' ? "" : " ", keyword);
    exprs_print_joined(cx, "", list, ", ", "", out);
}

static void print_window(Context *cx, const WindowSpec *window, Buffer *out)
{
    static const char *const units[] = {"ROWS", "RANGE", "GROUPS"};
    static const char *const bounds[] = {"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING",
                                         "UNBOUNDED FOLLOWING"};
    static const char *const exclusions[] = {"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"};
    buffer_printf(out, "(%s", window->base ? window->base : "");
    print_clause(cx, "PARTITION BY", window->partition, out);
    print_clause(cx, "ORDER BY", window->order, out);
    if (window->has_frame) {
        buffer_printf(out, " %s BETWEEN ", units[window->frame.unit]);
        expr_print_between(cx, "", window->start_offset, " ", out);
        buffer_printf(out, "%s AND ", bounds[window->frame.start]);
        expr_print_between(cx, "", window->end_offset, " ", out);
        buffer_printf(out, "%s%s", bounds[window->frame.end], exclusions[window->frame.exclusion]);
    }
    buffer_add_char(out, ')');
}

static void print_call(Context *cx, const Expr *expr, Buffer *out)
{
    const CallSyntax *call = &expr->unresolved->call;
    QualifiedName name = expr->unresolved->name;
    buffer_printf(out, "'%s(%s", call->is_syntax ? name.name : qualified_name_text(cx, name),
                  call->star       ? "*"
                  : call->distinct ? "DISTINCT "
                                   : "");
    exprs_print_joined(cx, "", expr->args, ", ", "", out);
    buffer_add_string(out, call->within_group ? ") WITHIN GROUP (" : "");
    print_clause(cx, "ORDER BY", call->order, out);
    buffer_add_char(out, ')');
    expr_print_between(cx, " FILTER (WHERE ", call->filter, ")", out);
    if (call->over) {
        buffer_add_string(out, " OVER ");
        print_window(cx, call->over, out);
    }
}

static void print_cast(Context *cx, const Expr *expr, Buffer *out)
{
    const TypeName *type = expr->unresolved->type;
    expr_print_between(cx, "cast(", expr->args.items[0], " as ", out);
    buffer_add_string(out, type->name.name);
    for (size_t i = 0; i < type->modifiers.count; i++)
        buffer_printf(out, "%s%lld", i ? "," : "(", (long long)type->modifiers.items[i]);
    buffer_printf(out, "%s%s)", type->modifiers.count ? ")" : "", type->is_array ? "[]" : "");
}

static void print_case(Context *cx, const Expr *expr, Buffer *out)
{
    const Expr **arg = expr->args.items, **last = arg + expr->args.count - 1;
    buffer_add_string(out, "CASE");
    expr_print_between(cx, " ", expr->unresolved->has_operand ? *arg++ : NULL, "", out);
    for (; arg < last; arg += 2) {
        expr_print_between(cx, " WHEN ", arg[0], "", out);
        expr_print_between(cx, " THEN ", arg[1], "", out);
    }
    expr_print_between(cx, " ELSE ", *last, " END", out);
}

static void print_subscripts(Context *cx, const Expr *expr, Buffer *out)
{
    expr_print(cx, expr->args.items[0], out);
    for (size_t i = 0; i < expr->unresolved->subscripts.count; i++) {
        const Subscript *subscript = &expr->unresolved->subscripts.items[i];
        buffer_add_char(out, '[');
        expr_print_between(cx, "", subscript->lower, "", out);
        buffer_add_string(out, subscript->is_slice ? ":" : "");
        expr_print_between(cx, "", subscript->upper, "", out);
        buffer_add_char(out, ']');
    }
}

void unresolved_expr_print(Context *cx, const Expr *expr, Buffer *out)
{
    stack_check();
    const UnresolvedExpr *node = expr->unresolved;
    switch (node->kind) {
    case UNRESOLVED_LITERAL:
        print_literal(node, out);
        break;
    case UNRESOLVED_PARAMETER:
        buffer_printf(out, "$%zu", node->parameter);
        break;
    case UNRESOLVED_COLUMN:
        buffer_add_char(out, '\'');
        print_names(node->parts, ".", out);
        break;
    case UNRESOLVED_STAR:
        print_names(node->parts, ".", out);
        buffer_add_string(out, node->parts.count ? ".*" : "*");
        break;
    case UNRESOLVED_AND:
    case UNRESOLVED_OR:
        exprs_print_joined(cx, "(", expr->args, node->kind == UNRESOLVED_AND ? " AND " : " OR ", ")", out);
        break;
    case UNRESOLVED_SUBSCRIPT:
        print_subscripts(cx, expr, out);
        break;
    case UNRESOLVED_CALL:
        print_call(cx, expr, out);
        break;
    case UNRESOLVED_CAST:
        print_cast(cx, expr, out);
        break;
    case UNRESOLVED_CASE:
        print_case(cx, expr, out);
        break;
    default:
        print_pattern(cx, expr, pattern_of(expr), out);
    }
}

/* One line of a plan. A node is drawn by taking off its outermost clause: `rest` is what is left, for the next line. */
typedef struct Line {
    Context *cx;
    Buffer *out;
    const Plan *plan;
    UnresolvedPlan rest;
    PlanList below;
} Line;

static void draw_below(Line *line, const Plan *plan)
{
    list_push(line->cx->arena, &line->below, plan);
}

static void draw_node(Line *line, const UnresolvedPlan *node, PlanList children)
{
    Arena *arena = line->cx->arena;
    draw_below(line, MAKE(arena, Plan, PLAN_UNRESOLVED, .children = children,
                          .unresolved = arena_copy(arena, node, sizeof(*node))));
}

static void draw_children(Line *line)
{
    for (size_t i = 0; i < line->plan->children.count; i++)
        draw_below(line, line->plan->children.items[i]);
}

static void draw_subqueries(Line *line, const Expr *expr)
{
    stack_check();
    UnresolvedExprKind kind = expr->unresolved->kind;
    if (kind >= UNRESOLVED_QUANTIFIED_SUBQUERY && kind <= UNRESOLVED_ARRAY_SUBQUERY)
        draw_below(line, expr->unresolved->query);
    for (size_t i = 0; i < expr->args.count; i++)
        draw_subqueries(line, expr->args.items[i]);
}

static void show_expr(Line *line, const char *before, const Expr *expr)
{
    expr_print_between(line->cx, before, expr, "", line->out);
    if (expr)
        draw_subqueries(line, expr);
}

static void show_list(Line *line, const char *before, ExprList list)
{
    buffer_printf(line->out, "%s[", before);
    for (size_t i = 0; i < list.count; i++)
        show_expr(line, i ? ", " : "", list.items[i]);
    buffer_add_char(line->out, ']');
}

static void show_with(Line *line, const WithClause *with)
{
    buffer_printf(line->out, "CTE %s[", with->recursive ? "RECURSIVE " : "");
    for (size_t i = 0; i < with->tables.count; i++) {
        const CommonTable *table = with->tables.items[i];
        buffer_printf(line->out, "%s%s", i ? ", " : "", table->name.text);
        draw_node(line, &(UnresolvedPlan){UNRESOLVED_DERIVED_TABLE, .alias = {table->name, table->columns}},
                  (PlanList){(const Plan **)&table->query, 1});
    }
    buffer_add_char(line->out, ']');
}

/* Shows the outermost of the clauses that any node may have. False if it has none. */
static bool show_outer_clause(Line *line)
{
    UnresolvedPlan *rest = &line->rest;
    QueryTail *tail = &rest->tail;
    if (rest->with) {
        show_with(line, rest->with);
        rest->with = NULL;
    } else if (tail->limit || tail->offset) {
        show_expr(line, "'Limit ", tail->limit);
        show_expr(line, tail->limit ? ", offset " : "'Offset ", tail->offset);
        buffer_add_string(line->out, tail->with_ties ? ", with ties" : "");
        tail->limit = tail->offset = NULL;
    } else if (tail->order.count) {
        show_list(line, "'Sort ", tail->order);
        tail->order.count = 0;
    } else if (rest->alias.name.text && rest->kind != UNRESOLVED_DERIVED_TABLE) {
        buffer_printf(line->out, "'SubqueryAlias %s", rest->alias.name.text);
        rest->alias = (TableAlias){0};
    } else {
        return false;
    }
    return true;
}

/* The FROM list of a SELECT, as one node. */
static void draw_from(Line *line)
{
    PlanList items = line->plan->children;
    if (items.count == 1)
        draw_children(line);
    else
        draw_node(line, &(UnresolvedPlan){items.count ? UNRESOLVED_JOIN : UNRESOLVED_VALUES}, items);
}

static void show_select(Line *line)
{
    SelectBlock *select = &line->rest.select;
    bool is_filter = line->rest.position < 0; /* all that is left is WHERE */
    if (is_filter) {
        show_expr(line, "'Filter ", select->where);
    } else if (select->distinct) {
        buffer_add_string(line->out, "'Distinct");
        if (select->distinct_on.count)
            show_list(line, "On ", select->distinct_on);
        select->distinct = false;
    } else if (select->having) {
        show_expr(line, "'UnresolvedHaving ", select->having);
        select->having = NULL;
    } else {
        if (select->group_by.count)
            show_list(line, "'Aggregate ", select->group_by);
        show_list(line, select->group_by.count ? ", " : "'Project ", select->targets);
        for (size_t i = 0; i < select->windows.count; i++) {
            buffer_printf(line->out, ", %s AS ", select->windows.items[i]->name);
            print_window(line->cx, select->windows.items[i], line->out);
        }
        line->rest.position = -1;
    }
    if (is_filter || (line->rest.position < 0 && !select->where))
        draw_from(line);
    else
        draw_node(line, &line->rest, line->plan->children);
}

static void show_join(Line *line)
{
    static const char *const kinds[] = {"Inner", "LeftOuter", "RightOuter", "FullOuter"};
    const UnresolvedPlan *node = &line->rest;
    buffer_printf(line->out, "'Join %s%s", node->join.natural ? "Natural " : "", kinds[node->join.kind]);
    if (node->join.using_columns.count) {
        buffer_add_string(line->out, ", USING [");
        print_names(node->join.using_columns, ", ", line->out);
        buffer_add_char(line->out, ']');
    }
    show_expr(line, ", ", node->join.condition);
}

static void show_write(Line *line)
{
    static const char *const names[] = {"InsertInto", "UpdateTable", "DeleteFromTable", "MergeIntoTable"};
    const WriteBlock *write = &line->rest.write;
    buffer_printf(line->out, "'%s %s", names[line->rest.kind - UNRESOLVED_INSERT],
                  qualified_name_text(line->cx, write->table));
    if (write->columns.count)
        show_list(line, ", ", write->columns);
    for (size_t i = 0; i < write->assignments.count; i++) {
        show_list(line, ", ", write->assignments.items[i].targets);
        show_expr(line, " = ", write->assignments.items[i].value);
    }
    show_expr(line, ", ", write->where);
    if (write->returning.targets.count)
        show_list(line, ", returning ", write->returning.targets);
}

static void show_node(Line *line)
{
    static const char *const set_names[] = {"Union", "Intersect", "Except"};
    const UnresolvedPlan *node = &line->rest;
    switch (node->kind) {
    case UNRESOLVED_VALUES:
        buffer_add_string(line->out, node->values.rows.count ? "'UnresolvedInlineTable" : "OneRowRelation");
        for (size_t i = 0; i < node->values.rows.count; i++)
            show_list(line, i ? ", " : " ", node->values.rows.items[i]);
        break;
    case UNRESOLVED_SET_OPERATION:
        buffer_printf(line->out, "'%s%s", set_names[node->set.op], node->set.all ? " All" : "");
        break;
    case UNRESOLVED_TABLE:
        buffer_printf(line->out, "'UnresolvedRelation [%s]", qualified_name_text(line->cx, node->table.name));
        if (node->table.sample)
            show_list(line, format(line->cx, ", sample %s ", node->table.sample->method.name),
                      node->table.sample->args);
        break;
    case UNRESOLVED_FILE:
        buffer_printf(line->out, "'UnresolvedRelation [\"%s\"]", node->path);
        break;
    case UNRESOLVED_DERIVED_TABLE:
        buffer_printf(line->out, "'%s %s", node->lateral ? "LateralSubquery" : "SubqueryAlias",
                      node->alias.name.text ? node->alias.name.text : "unnamed");
        break;
    case UNRESOLVED_TABLE_FUNCTION:
        for (size_t i = 0; i < node->function.calls.count; i++)
            show_expr(line, i ? ", " : "'UnresolvedTableValuedFunction ", node->function.calls.items[i].call);
        break;
    case UNRESOLVED_JOIN:
        show_join(line);
        break;
    default:
        show_write(line);
    }
    draw_children(line);
}

PlanList unresolved_plan_describe(Context *cx, const Plan *plan, Buffer *line)
{
    Line drawing = {cx, line, plan, *plan->unresolved};
    if (show_outer_clause(&drawing))
        draw_node(&drawing, &drawing.rest, plan->children);
    else if (drawing.rest.kind == UNRESOLVED_SELECT)
        show_select(&drawing);
    else
        show_node(&drawing);
    return drawing.below;
}
