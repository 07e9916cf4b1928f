#include "engine/parser/build.h"

/* The grammar reads one form for tables and views, and these functions refuse what does not belong to the kind. */

Statement *build_relation(Parser *parser, CreateFlags flags, StatementKind kind, bool if_not_exists, QualifiedName name,
                          Span span)
{
    Statement *statement = NODE(Statement, kind, .if_not_exists = if_not_exists, .relation.name = name);
    if (kind != STATEMENT_CREATE_TABLE && flags & CREATE_UNLOGGED)
        parser_fail(parser, kind == STATEMENT_CREATE_VIEW ? SQLSTATE_SYNTAX_ERROR : SQLSTATE_FEATURE_NOT_SUPPORTED,
                    span.position, "views cannot be unlogged");
    statement->relation.unlogged = flags & CREATE_UNLOGGED;
    parser->recursive_view = flags & CREATE_RECURSIVE;
    return created(parser, statement, flags & ~(CREATE_UNLOGGED | CREATE_RECURSIVE), span);
}

/* An empty list has items too, which tells CREATE TABLE t () from CREATE TABLE t. */
Statement *attach_elements(Parser *parser, Statement *relation, TableElements elements)
{
    relation->relation.elements = elements.count ? elements : (TableElements){NODE(TableElement)};
    return relation;
}

static void check_not_replacing_table(Parser *parser, const Statement *statement)
{
    if (statement->or_replace && statement->kind == STATEMENT_CREATE_TABLE && !statement->relation.format)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, statement->relation.name.position,
                    "OR REPLACE is allowed only for views and file tables");
}

Statement *finish_relation(Parser *parser, Statement *statement, Span span)
{
    const CreateRelation *relation = &statement->relation;
    if (relation->format && statement->kind == STATEMENT_CREATE_VIEW)
        statement->kind = STATEMENT_CREATE_TABLE;
    if (statement->kind != STATEMENT_CREATE_TABLE)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.end + 1, "syntax error: a view needs AS and a query");
    else if (relation->column_names.count)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, relation->column_names.items[0].position,
                    "syntax error: column \"%s\" needs a type", relation->column_names.items[0].text);
    else if (!relation->elements.items && !relation->format)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.end + 1, "syntax error: a table needs columns, AS or USING");
    check_not_replacing_table(parser, statement);
    return statement;
}

/* CREATE RECURSIVE VIEW v (columns) AS query stands for WITH RECURSIVE v (columns) AS (query) TABLE v. */
static StoredQuery recursive_view_query(Parser *parser, const CreateRelation *view, Span span)
{
    if (!view->column_names.count)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, view->name.position, "a recursive view needs a list of columns");
    WithClause *with = NODE(WithClause, .recursive = true, .position = span.position);
    PUSH(with->tables, NODE(CommonTable, {view->name.name}, view->column_names, .query = view->query.plan));
    const Plan *plan =
        attach_with(parser, build_table_query(parser, plain_name(view->name.name, span), span), with, span);

    const char *name = identifier_quoted(parser->cx, view->name.name);
    Buffer source = {parser->cx->arena};
    buffer_printf(&source, "WITH RECURSIVE %s(", name);
    for (size_t i = 0; i < view->column_names.count; i++)
        buffer_printf(&source, "%s%s", i ? ", " : "", identifier_quoted(parser->cx, view->column_names.items[i].text));
    buffer_printf(&source, ") AS (%.*s) TABLE %s", TEXT_ARGS(view->query.source), name);
    return (StoredQuery){plan, buffer_text(&source)};
}

Statement *finish_relation_as(Parser *parser, Statement *statement, const Plan *query, const Statement *execute,
                              bool with_data, Span span)
{
    CreateRelation *relation = &statement->relation;
    bool is_table = statement->kind == STATEMENT_CREATE_TABLE;
    if (relation->elements.items)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "syntax error: columns take their types from AS");
    if (!is_table && (execute || relation->on_commit || (!with_data && statement->kind == STATEMENT_CREATE_VIEW)))
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "syntax error: only a table takes this form of AS");
    check_not_replacing_table(parser, statement);
    relation->execute = execute;
    relation->with_no_data = !with_data;
    if (query)
        relation->query = (StoredQuery){query, span_text(parser, span)};
    if (parser->recursive_view)
        relation->query = recursive_view_query(parser, relation, span);
    return statement;
}

void add_check_option(Parser *parser, Statement *view, const char *level, Span span)
{
    if (view->kind != STATEMENT_CREATE_VIEW)
        parser_fail_near(parser, "syntax error", span);
    PUSH(view->relation.parameters, (StatementOption){"check_option", level, .position = span.position});
}

Including including_named(Parser *parser, Identifier word, Span span)
{
    static const struct {
        const char *word;
        Including parts;
    } choices[] = {
        {"comments", INCLUDING_COMMENTS},
        {"constraints", INCLUDING_CONSTRAINTS},
        {"defaults", INCLUDING_DEFAULTS},
        {"generated", INCLUDING_GENERATED},
        {"identity", INCLUDING_IDENTITY},
        {"indexes", INCLUDING_INDEXES},
        {"compression"},
        {"statistics"},
        {"storage"},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (strcmp(word.text, choices[i].word) == 0)
            return choices[i].parts;
    parser_fail_near(parser, "syntax error", span);
    return 0;
}

static bool takes_attribute(ConstraintClauseKind kind, ConstraintAttribute attribute)
{
    switch (attribute) {
    case ATTRIBUTE_ENFORCED:
    case ATTRIBUTE_NOT_ENFORCED:
        return kind == CLAUSE_CHECK || kind == CLAUSE_FOREIGN_KEY;
    case ATTRIBUTE_NOT_VALID:
        return kind == CLAUSE_CHECK || kind == CLAUSE_FOREIGN_KEY || kind == CLAUSE_NOT_NULL;
    case ATTRIBUTE_NO_INHERIT:
        return kind == CLAUSE_CHECK || kind == CLAUSE_NOT_NULL;
    default:
        return kind == CLAUSE_PRIMARY_KEY || kind == CLAUSE_UNIQUE || kind == CLAUSE_FOREIGN_KEY;
    }
}

ConstraintClause *add_constraint_attribute(Parser *parser, ConstraintClause *constraint, ConstraintAttribute attribute,
                                           Span span)
{
    bool is_default = attribute == ATTRIBUTE_NOT_DEFERRABLE || attribute == ATTRIBUTE_IMMEDIATE;
    if (!is_default && !takes_attribute(constraint->kind, attribute))
        parser_fail(parser, SQLSTATE_FEATURE_NOT_SUPPORTED, span.position, "this constraint cannot be marked %.*s",
                    TEXT_ARGS(span_text(parser, span)));
    if (attribute == ATTRIBUTE_NOT_DEFERRABLE && constraint->deferrable)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "conflicting constraint properties");
    constraint->deferrable |= attribute == ATTRIBUTE_DEFERRABLE || attribute == ATTRIBUTE_DEFERRED;
    constraint->initially_deferred |= attribute == ATTRIBUTE_DEFERRED;
    constraint->not_enforced |= attribute == ATTRIBUTE_NOT_ENFORCED;
    constraint->not_valid |= attribute == ATTRIBUTE_NOT_VALID;
    return constraint;
}

ColumnClause *add_column_qualifier(Parser *parser, ColumnClause *column, const ColumnQualifier *qualifier, Span span)
{
    size_t count = column->constraints.count;
    ConstraintClause *previous = count ? (ConstraintClause *)column->constraints.items[count - 1] : NULL;
    if (qualifier->constraint)
        PUSH(column->constraints, qualifier->constraint);
    else if (qualifier->collation.name && column->collation.name)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "multiple COLLATE clauses not allowed");
    else if (qualifier->collation.name)
        column->collation = qualifier->collation;
    else if (previous && takes_attribute(previous->kind, qualifier->attribute))
        add_constraint_attribute(parser, previous, qualifier->attribute, span);
    else
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "misplaced %.*s clause",
                    TEXT_ARGS(span_text(parser, span)));
    return column;
}

ConstraintClause *build_generated(Parser *parser, bool always, StoredExpr value, bool stored, Span span)
{
    if (!always)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position,
                    "for a generated column, GENERATED ALWAYS must be specified");
    return NODE(ConstraintClause, CLAUSE_GENERATED, .value = value, .stored = stored, .position = span.position);
}

void reject_stray_into(Parser *parser)
{
    if (parser->into.statement)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, parser->into.statement->relation.name.position,
                    "SELECT ... INTO is not allowed here");
}

void note_select_into(Parser *parser, QualifiedName table, CreateFlags flags, Span select_span)
{
    reject_stray_into(parser);
    parser->into.statement = build_relation(parser, flags, STATEMENT_CREATE_TABLE, false, table, select_span);
    parser->into.position = select_span.position;
}

Statement *build_query_statement(Parser *parser, const Plan *query, Span span)
{
    const Plan *first = query;
    while (first->unresolved->kind == UNRESOLVED_SET_OPERATION)
        first = plan_child(first);
    Statement *create = parser->into.statement;
    if (!create || first->unresolved->position != parser->into.position)
        return NODE(Statement, STATEMENT_QUERY, .query = query);
    parser->into.statement = NULL;
    create->relation.query = (StoredQuery){query, span_text(parser, span)};
    return create;
}
