#include "engine/parser/build.h"

static const Plan *build_node(Parser *parser, const UnresolvedPlan *draft, PlanList children)
{
    Plan *plan = NEW(parser->cx->arena, Plan);
    plan->kind = PLAN_UNRESOLVED;
    plan->kinds = KIND(PLAN_UNRESOLVED);
    plan->children.items = arena_copy(parser->cx->arena, children.items, children.count * sizeof(*children.items));
    plan->children.count = children.count;
    plan->unresolved = arena_copy(parser->cx->arena, draft, sizeof(*draft));
    return plan;
}

const Plan *build_plan(Parser *parser, UnresolvedPlanKind kind, Span span)
{
    return build_node(parser, &(UnresolvedPlan){kind, span.position}, (PlanList){0});
}

const Plan *build_select(Parser *parser, const SelectBlock *head, PlanList from, const Expr *where,
                         const SelectBlock *grouping, const Expr *having, WindowSpecList windows, Span span)
{
    const Plan *plan = build_node(parser, &(UnresolvedPlan){UNRESOLVED_SELECT, span.position, .select = *head}, from);
    SelectBlock *select = &plan_payload(plan)->select;
    select->where = where;
    select->having = having;
    select->windows = windows;
    if (grouping) {
        select->group_by = grouping->group_by;
        select->group_distinct = grouping->group_distinct;
    }
    return plan;
}

static const Plan *table_node(Parser *parser, QualifiedName name, const TableSample *sample)
{
    return build_node(parser, &(UnresolvedPlan){UNRESOLVED_TABLE, name.position, .table = {name, sample}},
                      (PlanList){0});
}

const Plan *build_table_query(Parser *parser, QualifiedName table, Span span)
{
    note_mention(parser, MENTION_WHOLE_RELATION, table, span);
    ExprList star = build_list(parser, EXPRS(build_expr(parser, UNRESOLVED_STAR, (ExprList){0}, span)));
    return build_node(parser, &(UnresolvedPlan){UNRESOLVED_SELECT, span.position, .select.targets = star},
                      PLANS(table_node(parser, table, NULL)));
}

const Plan *build_set(Parser *parser, SetOperator op, bool all, const Plan *left, const Plan *right, Span span)
{
    return build_node(parser, &(UnresolvedPlan){UNRESOLVED_SET_OPERATION, span.position, .set = {op, all}},
                      PLANS(left, right));
}

const Plan *add_values_row(Parser *parser, const Plan *values, ExprList row)
{
    PUSH(plan_payload(values)->values.rows, row);
    return values;
}

static void fail_repeated(Parser *parser, const char *clause, int position)
{
    parser_fail(parser, SQLSTATE_SYNTAX_ERROR, position, "multiple %s clauses not allowed", clause);
}

/* A query in parentheses may have a tail already. The two are one tail, so each clause may come only once. */
const Plan *attach_tail(Parser *parser, const Plan *query, const QueryTail *tail)
{
    QueryTail *whole = &plan_payload(query)->tail;
    if (tail->order.count) {
        if (whole->order.count)
            fail_repeated(parser, "ORDER BY", tail->order.items[0]->position);
        whole->order = tail->order;
    }
    if (tail->offset) {
        if (whole->offset)
            fail_repeated(parser, "OFFSET", tail->offset->position);
        whole->offset = tail->offset;
    }
    if (tail->limit) {
        if (whole->limit)
            fail_repeated(parser, "LIMIT", tail->limit->position);
        if (tail->with_ties && !whole->order.count)
            parser_fail(parser, SQLSTATE_SYNTAX_ERROR, tail->limit->position,
                        "WITH TIES cannot be specified without ORDER BY clause");
        whole->limit = tail->limit;
        whole->with_ties = tail->with_ties;
    }
    for (size_t i = 0; i < tail->locks.count; i++)
        PUSH(whole->locks, tail->locks.items[i]);
    return query;
}

const Plan *attach_with(Parser *parser, const Plan *query, const WithClause *with, Span span)
{
    note_common_tables(parser, with, span);
    if (query->unresolved->with)
        fail_repeated(parser, "WITH", with->position);
    plan_payload(query)->with = with;
    return query;
}

CommonTable *attach_search(CommonTable *table, IdentifierList by, bool breadth_first, Identifier sequence)
{
    table->search.by = by;
    table->search.breadth_first = breadth_first;
    table->search.sequence_column = sequence;
    return table;
}

CommonTable *attach_cycle(CommonTable *table, IdentifierList by, Identifier mark, const Expr *value,
                          const Expr *otherwise, Identifier path)
{
    table->cycle.by = by;
    table->cycle.mark_column = mark;
    table->cycle.mark_value = value;
    table->cycle.mark_default = otherwise;
    table->cycle.path_column = path;
    return table;
}

const Plan *build_table(Parser *parser, QualifiedName name, const TableAlias *alias, const TableSample *sample,
                        Span span)
{
    note_mention(parser,
                 sample  ? MENTION_WHOLE_RELATION
                 : alias ? MENTION_ALIASED_RELATION
                         : MENTION_RELATION,
                 name, span);
    return attach_alias(table_node(parser, name, sample), alias);
}

const Plan *build_file(Parser *parser, const char *path, Span span)
{
    return build_node(parser, &(UnresolvedPlan){UNRESOLVED_FILE, span.position, .path = path}, (PlanList){0});
}

const Plan *build_derived_table(Parser *parser, const Plan *query, bool lateral, Span span)
{
    return build_node(parser, &(UnresolvedPlan){UNRESOLVED_DERIVED_TABLE, span.position, .lateral = lateral},
                      PLANS(query));
}

const Plan *build_table_function(Parser *parser, const UnresolvedPlan *draft, Span span)
{
    return build_node(parser, &(UnresolvedPlan){UNRESOLVED_TABLE_FUNCTION, span.position, .function = draft->function},
                      (PlanList){0});
}

const Plan *build_typed_function(Parser *parser, const UnresolvedPlan *draft, const Identifier *alias,
                                 TypedColumnList columns, Span span)
{
    const Plan *plan = build_table_function(parser, draft, span);
    plan_payload(plan)->function.columns = columns;
    return attach_alias(plan, alias ? &(TableAlias){*alias} : NULL);
}

const Plan *build_join(Parser *parser, JoinKind kind, const Plan *left, const Plan *right, const UnresolvedPlan *draft,
                       Span span)
{
    UnresolvedPlan join = {UNRESOLVED_JOIN, span.position};
    if (draft)
        join.join = draft->join;
    join.join.kind = kind;
    return build_node(parser, &join, PLANS(left, right));
}

const Plan *build_natural_join(Parser *parser, JoinKind kind, const Plan *left, const Plan *right, Span span)
{
    return build_join(parser, kind, left, right, &(UnresolvedPlan){.join.natural = true}, span);
}

const Plan *attach_alias(const Plan *item, const TableAlias *alias)
{
    if (alias)
        plan_payload(item)->alias = *alias;
    return item;
}

const Plan *build_write_target(Parser *parser, QualifiedName table, const Identifier *alias)
{
    const Plan *target =
        build_node(parser, &(UnresolvedPlan){.position = table.position, .write.table = table}, (PlanList){0});
    return attach_alias(target, alias ? &(TableAlias){*alias} : NULL);
}

const Plan *build_write(UnresolvedPlanKind kind, const Plan *target, PlanList sources, const Expr *where)
{
    plan_payload(target)->kind = kind;
    plan_payload(target)->write.where = where;
    ((Plan *)target)->children = sources;
    return target;
}

const Plan *build_insert(Parser *parser, const Plan *target, ExprList columns, Overriding overriding, const Plan *rows,
                         const ConflictClause *on_conflict)
{
    PlanList sources = {0};
    if (rows)
        PUSH(sources, rows);
    WriteBlock *write = &plan_payload(target)->write;
    write->columns = columns;
    write->overriding = overriding;
    write->on_conflict = on_conflict;
    return build_write(UNRESOLVED_INSERT, target, sources, NULL);
}

const MergeClause *build_merge_clause(Parser *parser, int when, const Expr *condition, MergeClause *action, Span span)
{
    bool has_target_row = when != WHEN_NOT_MATCHED_BY_TARGET;
    if (action->action != THEN_NOTHING && has_target_row == (action->action == THEN_INSERT))
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, action->position, "%s",
                    has_target_row ? "INSERT is allowed only in WHEN NOT MATCHED [BY TARGET]"
                                   : "only INSERT or DO NOTHING is allowed in WHEN NOT MATCHED [BY TARGET]");
    action->when = when;
    action->condition = condition;
    action->position = span.position;
    return action;
}

const Plan *attach_returning(const Plan *write, const Returning *returning)
{
    if (returning)
        plan_payload(write)->write.returning = *returning;
    return write;
}

Returning *add_returning_alias(Parser *parser, Returning *returning, Identifier row, Identifier alias)
{
    const char **slot = strcmp(row.text, "old") == 0   ? &returning->old_alias
                        : strcmp(row.text, "new") == 0 ? &returning->new_alias
                                                       : NULL;
    if (slot && !*slot)
        *slot = alias.text;
    else
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, row.position, "RETURNING WITH takes OLD and NEW, once each");
    return returning;
}
