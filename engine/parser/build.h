/* The constructors that the grammar's actions call. None looks anything up, and none returns NULL: after a fault,
 * which goes to parser_fail(), the result is only fit to be passed on. Until its statement is complete a node has one
 * owner, so the attach_ and add_ functions change it in place. */
#pragma once
#include "engine/parser/state.h"
#include "engine/types/time/interval.h"

static inline UnresolvedExpr *expr_payload(const Expr *expr)
{
    return (UnresolvedExpr *)expr->unresolved;
}

static inline UnresolvedPlan *plan_payload(const Plan *plan)
{
    return (UnresolvedPlan *)plan->unresolved;
}

/* build_name.c: names and types */

/* What may follow a name or a parenthesis: .field, .* or [subscript]. */
typedef struct Step {
    enum { STEP_FIELD, STEP_STAR, STEP_SUBSCRIPT } kind;
    Span span;
    Identifier field;
    Subscript subscript;
} Step;
typedef LIST(const Step *) StepList;

enum { NO_PRECISION = -1 };

static inline QualifiedName plain_name(const char *name, Span span)
{
    return (QualifiedName){.name = name, .position = span.position};
}

static inline QualifiedName system_name(const char *name, Span span)
{
    return (QualifiedName){.schema = "pg_catalog", .name = name, .position = span.position};
}

QualifiedName build_name(Parser *parser, IdentifierList parts);
QualifiedName build_stepped_name(Parser *parser, Identifier first, StepList steps);
const char *joined_names(Parser *parser, IdentifierList parts);
StringList name_texts(Parser *parser, IdentifierList names);
const char *upper_case(Parser *parser, const char *text);

TypeName *build_type(Parser *parser, QualifiedName name, ExprList modifiers);
TypeName *build_named_type(Parser *parser, IdentifierList parts, ExprList modifiers, Span span);
TypeName *system_type(Parser *parser, const char *name, Span span);
TypeName *float_type(Parser *parser, int64_t bits, Span span);
TypeName *time_type(Parser *parser, const char *name, bool with_zone, int64_t precision, Span span);
TypeName *interval_type(Parser *parser, int fields, int64_t precision, Span span);
TypeName *with_default_length(Parser *parser, TypeName *type);

/* build_expr.c */

typedef enum { NULLS_BY_DIRECTION, NULLS_GO_FIRST, NULLS_GO_LAST } NullsOrder;

static inline bool nulls_go_first(NullsOrder order, bool descending)
{
    return order == NULLS_BY_DIRECTION ? descending : order == NULLS_GO_FIRST;
}

typedef struct FrameEdge {
    FrameBound bound;
    int position;
    const Expr *offset;
} FrameEdge;

/* A copy in the arena. Every other constructor keeps the lists it is given. */
ExprList build_list(Parser *parser, ExprList list);
const Expr *build_expr(Parser *parser, UnresolvedExprKind kind, ExprList args, Span span);
const Expr *build_named(Parser *parser, UnresolvedExprKind kind, const char *name, const Expr *value, Span span);

const Expr *build_literal(Parser *parser, LiteralKind kind, const char *text, Span span);
const Expr *build_string(Parser *parser, const char *text, Span span);
const Expr *build_integer(Parser *parser, int64_t integer, Span span);
const Expr *build_bool(Parser *parser, bool value, Span span);
const Expr *build_null(Parser *parser, Span span);
const Expr *build_typed_literal(Parser *parser, const TypeName *type, const char *text, Span span);
const Expr *build_parameter(Parser *parser, int64_t number, Span span);
const Expr *build_column(Parser *parser, Identifier first, StepList steps);
const Expr *build_steps(Parser *parser, const Expr *base, StepList steps);

/* A prefix operator has no `left`. */
const Expr *build_operator(Parser *parser, QualifiedName name, const Expr *left, const Expr *right);
const Expr *build_infix(Parser *parser, const char *symbol, const Expr *left, const Expr *right, Span span);
const Expr *build_negation(Parser *parser, const Expr *operand, Span span);
const Expr *build_junction(Parser *parser, UnresolvedExprKind kind, const Expr *left, const Expr *right, Span span);
const Expr *build_not(Parser *parser, bool negated, const Expr *operand, Span span);
const Expr *build_test(Parser *parser, UnresolvedExprKind kind, bool negated, ExprList args, Span span);
const Expr *build_predicate(Parser *parser, const char *function, bool negated, ExprList args, Span span);
const Expr *build_escaped_like(Parser *parser, const char *symbol, const Expr *value, const Expr *pattern,
                               const Expr *escape, Span span);
const Expr *build_similar(Parser *parser, bool negated, const Expr *value, ExprList pattern, Span span);
const Expr *build_overlaps(Parser *parser, const Expr *left, const Expr *right, Span span);
const Expr *build_in_list(Parser *parser, bool negated, const Expr *value, ExprList items, Span span);
const Expr *build_in_query(Parser *parser, bool negated, const Expr *value, const Plan *query, Span span);
/* Over a query, or else over the array that is the second of `args`. */
const Expr *build_quantified(Parser *parser, QualifiedName name, bool all, ExprList args, const Plan *query);
const Expr *build_subquery(Parser *parser, UnresolvedExprKind kind, const Plan *query, Span span);
const Expr *build_cast(Parser *parser, const Expr *value, const TypeName *type, Span span);
const Expr *build_collate(Parser *parser, const Expr *value, QualifiedName collation, Span span);
const Expr *build_case(Parser *parser, const Expr *operand, ExprList branches, const Expr *otherwise, Span span);
const Expr *build_sort_key(Parser *parser, const Expr *value, bool descending, NullsOrder nulls);
bool sorts_descending(Parser *parser, QualifiedName using_operator);

const Expr *build_call(Parser *parser, QualifiedName name, ExprList args, const CallSyntax *syntax);
const Expr *finish_call(Parser *parser, const Expr *call, ExprList within_group, const Expr *filter,
                        const WindowSpec *over, Span within_span);
const Expr *build_syntax_call(Parser *parser, const char *name, ExprList args, Span span);
const Expr *build_rounded_clock(Parser *parser, const char *keyword, int64_t precision, Span span);
const Expr *build_session_value(Parser *parser, Identifier keyword);
WindowSpec *build_frame(Parser *parser, FrameEdge start, FrameEdge end);
WindowSpec *build_window(Parser *parser, const char *base, WindowSpec *framed, Span span);

/* build_query.c */

const Plan *build_plan(Parser *parser, UnresolvedPlanKind kind, Span span);
/* `head` has the select list and DISTINCT, and `grouping`, which is optional, has GROUP BY. */
const Plan *build_select(Parser *parser, const SelectBlock *head, PlanList from, const Expr *where,
                         const SelectBlock *grouping, const Expr *having, WindowSpecList windows, Span span);
const Plan *build_table_query(Parser *parser, QualifiedName table, Span span);
const Plan *build_set(Parser *parser, SetOperator op, bool all, const Plan *left, const Plan *right, Span span);
const Plan *add_values_row(Parser *parser, const Plan *values, ExprList row);
const Plan *attach_tail(Parser *parser, const Plan *query, const QueryTail *tail);
const Plan *attach_with(Parser *parser, const Plan *query, const WithClause *with, Span span);
CommonTable *attach_search(CommonTable *table, IdentifierList by, bool breadth_first, Identifier sequence);
CommonTable *attach_cycle(CommonTable *table, IdentifierList by, Identifier mark, const Expr *value,
                          const Expr *otherwise, Identifier path);

const Plan *build_table(Parser *parser, QualifiedName name, const TableAlias *alias, const TableSample *sample,
                        Span span);
const Plan *build_file(Parser *parser, const char *path, Span span);
const Plan *build_derived_table(Parser *parser, const Plan *query, bool lateral, Span span);
const Plan *build_table_function(Parser *parser, const UnresolvedPlan *draft, Span span);
const Plan *build_typed_function(Parser *parser, const UnresolvedPlan *draft, const Identifier *alias,
                                 TypedColumnList columns, Span span);
const Plan *build_join(Parser *parser, JoinKind kind, const Plan *left, const Plan *right, const UnresolvedPlan *draft,
                       Span span);
const Plan *build_natural_join(Parser *parser, JoinKind kind, const Plan *left, const Plan *right, Span span);
const Plan *attach_alias(const Plan *item, const TableAlias *alias);

/* A write starts as its target, and build_insert() or build_write() completes it. */
const Plan *build_write_target(Parser *parser, QualifiedName table, const Identifier *alias);
const Plan *build_write(UnresolvedPlanKind kind, const Plan *target, PlanList sources, const Expr *where);
const Plan *build_insert(Parser *parser, const Plan *target, ExprList columns, Overriding overriding, const Plan *rows,
                         const ConflictClause *on_conflict);
const MergeClause *build_merge_clause(Parser *parser, int when, const Expr *condition, MergeClause *action, Span span);
const Plan *attach_returning(const Plan *write, const Returning *returning);
Returning *add_returning_alias(Parser *parser, Returning *returning, Identifier row, Identifier alias);

/* build_table.c: tables and views */

/* The words between CREATE and the kind of object. */
typedef enum {
    CREATE_OR_REPLACE = 1 << 0,
    CREATE_TEMPORARY = 1 << 1,
    CREATE_UNLOGGED = 1 << 2,
    CREATE_RECURSIVE = 1 << 3,
} CreateFlags;

typedef enum {
    ATTRIBUTE_DEFERRABLE,
    ATTRIBUTE_NOT_DEFERRABLE,
    ATTRIBUTE_DEFERRED,
    ATTRIBUTE_IMMEDIATE,
    ATTRIBUTE_ENFORCED,
    ATTRIBUTE_NOT_ENFORCED,
    ATTRIBUTE_NOT_VALID,
    ATTRIBUTE_NO_INHERIT,
} ConstraintAttribute;

/* What follows a column's type: a constraint, a collation, or else an attribute of the constraint before it. */
typedef struct ColumnQualifier {
    const ConstraintClause *constraint;
    QualifiedName collation;
    ConstraintAttribute attribute;
} ColumnQualifier;

Statement *build_relation(Parser *parser, CreateFlags flags, StatementKind kind, bool if_not_exists, QualifiedName name,
                          Span span);
Statement *attach_elements(Parser *parser, Statement *relation, TableElements elements);
Statement *finish_relation(Parser *parser, Statement *statement, Span span);
/* With the rows of a query, or of an EXECUTE. */
Statement *finish_relation_as(Parser *parser, Statement *statement, const Plan *query, const Statement *execute,
                              bool with_data, Span span);
void add_check_option(Parser *parser, Statement *view, const char *level, Span span);
Including including_named(Parser *parser, Identifier word, Span span);
ColumnClause *add_column_qualifier(Parser *parser, ColumnClause *column, const ColumnQualifier *qualifier, Span span);
ConstraintClause *add_constraint_attribute(Parser *parser, ConstraintClause *constraint, ConstraintAttribute attribute,
                                           Span span);
ConstraintClause *build_generated(Parser *parser, bool always, StoredExpr value, bool stored, Span span);

void note_select_into(Parser *parser, QualifiedName table, CreateFlags flags, Span select_span);
/* The query's statement, which is a CREATE TABLE if its first SELECT has an INTO. */
Statement *build_query_statement(Parser *parser, const Plan *query, Span span);
void reject_stray_into(Parser *parser);

/* build_statement.c */

const Statement *finish_statement(Parser *parser, Statement *statement, Span span);
const Statement *finish_outer_statement(Parser *parser, Statement *statement, Span span);
/* Applies the flags that this kind of statement takes. Any other is a syntax error at `span`. */
Statement *created(Parser *parser, Statement *statement, CreateFlags flags, Span span);

Statement *finish_copy(Parser *parser, Statement *statement, bool is_from, const char *path, StatementOptions options,
                       const Expr *where, Span direction_span);
Statement *build_schema(Parser *parser, bool if_not_exists, const char *name, RoleName owner);
Statement *attach_result_table(Parser *parser, Statement *function, TypedColumnList columns);
/* `script` is that of a RETURN or BEGIN ATOMIC body at `span`, or NULL. */
Statement *finish_function(Parser *parser, Statement *statement, const char *script, Span span);
const char *joined_script(Parser *parser, StringList statements);

TargetList build_targets(Parser *parser, TargetKind kind, QualifiedNameList names);
TargetList build_role_targets(Parser *parser, RoleNameList roles, Span span);
Target *build_signature(Parser *parser, QualifiedName name, FunctionParameters parameters);
Target *build_column_target(Parser *parser, IdentifierList parts);
Statement *build_alter(Parser *parser, const Target *target, bool if_exists, AlterActions actions);
Statement *build_drop(Parser *parser, TargetList targets, bool if_exists, bool cascade);
const char *check_lock_mode(Parser *parser, const char *mode, Span span);

SetStatement *build_setting(Parser *parser, const char *name, const char *value);
StringList setting_words(Parser *parser, const SetStatement *setting);
Statement *build_show(Parser *parser, const char *name);
Statement *build_prepare(Parser *parser, Identifier name, TypeNameList types, Statement *statement, Span span);
Statement *build_fetch(Parser *parser, int direction, int64_t count);

Statement *build_role(Parser *parser, bool may_log_in, RoleName role, StatementOptions options, Span span);
Statement *build_role_rename(Parser *parser, RoleName role, Identifier new_name, Span span);
StatementOption *build_role_flag(Parser *parser, Identifier word, Span span);
Statement *build_grant(Parser *parser, TargetKind kind, TargetList targets);
Statement *finish_grant(Statement *statement, bool revoke, PrivilegeClauses privileges, RoleNameList grantees,
                        bool grant_option, bool cascade);
