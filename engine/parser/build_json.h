/* SQL/JSON's constructors and queries, as calls of ordinary functions. */
#pragma once
#include "engine/parser/build.h"

typedef enum {
    JSON_CLAUSE_RETURNING = 1 << 0,
    JSON_CLAUSE_ON_NULL = 1 << 1,
    JSON_CLAUSE_UNIQUE = 1 << 2,
    JSON_CLAUSE_WRAPPER = 1 << 3,
    JSON_CLAUSE_QUOTES = 1 << 4,
    JSON_CLAUSE_ON_EMPTY = 1 << 5,
    JSON_CLAUSE_ON_ERROR = 1 << 6,
    JSON_CLAUSE_PATH = 1 << 7,
    JSON_CLAUSE_EXISTS = 1 << 8,
    JSON_CLAUSE_FORMAT = 1 << 9,
    JSON_CLAUSE_ENCODING = 1 << 10,
} JsonClauseKinds;

/* What ON EMPTY and ON ERROR may say, besides ERROR. */
typedef enum {
    JSON_GIVES_VALUE = 1 << 0, /* NULL or DEFAULT */
    JSON_GIVES_TRUTH = 1 << 1,
    JSON_GIVES_ARRAY = 1 << 2,
    JSON_GIVES_OBJECT = 1 << 3,
} JsonBehaviours;

/* The clauses that may follow the arguments. */
typedef struct JsonClauses {
    JsonClauseKinds given;
    const TypeName *type;
    bool absent_on_null, unique_keys, omits_quotes;
    const char *wrapper, *path;
    const Expr *on_empty, *on_error; /* NULL, if given, for ERROR */
    JsonBehaviours behaviours;
} JsonClauses;

/* Adds the clause to those before it. */
JsonClauses *add_json_clause(Parser *parser, JsonClauses *clauses, const JsonClauses *clause, Span span);

/* The behaviour, whose value is in `on_error`, as an ON EMPTY or ON ERROR clause. */
JsonClauses *json_behaviour_on(Parser *parser, JsonClauseKinds event, const JsonClauses *behaviour);
/* Fails unless it is UTF8. */
void check_json_encoding(Parser *parser, Identifier name);
/* A value followed by FORMAT JSON, and perhaps ENCODING. */
const Expr *build_json_input(Parser *parser, const Expr *value, const JsonClauses *format, Span span);
const Expr *build_json_cast(Parser *parser, const Expr *value, const JsonClauses *clauses, Span span);
/* JSON_OBJECT or JSON_ARRAY; and JSON_OBJECTAGG or JSON_ARRAYAGG, whose call finish_json_aggregate() completes. */
const Expr *build_json_constructor(Parser *parser, Identifier keyword, ExprList args, const JsonClauses *clauses);
const Expr *build_json_aggregate(Parser *parser, Identifier keyword, ExprList args, ExprList order,
                                 const JsonClauses *clauses);
const Expr *finish_json_aggregate(Parser *parser, const Expr *aggregate, const Expr *filter, const WindowSpec *over);
const Expr *build_json_array_of_query(Parser *parser, Identifier keyword, const Plan *query,
                                      const JsonClauses *clauses);
/* JSON_SCALAR or JSON_SERIALIZE. */
const Expr *build_json_conversion(Parser *parser, Identifier keyword, const Expr *value, const JsonClauses *clauses);

/* A document, a path, and names and values in turn for the path's variables. */
typedef struct JsonSource {
    const Expr *document, *path;
    ExprList passing;
} JsonSource;

/* JSON_EXISTS, JSON_VALUE or JSON_QUERY. */
const Expr *build_json_query(Parser *parser, Identifier keyword, const JsonSource *source, const JsonClauses *clauses);

typedef LIST(const struct JsonColumn *) JsonColumns;

/* FOR ORDINALITY has no clauses, and NESTED has only a path and columns. */
typedef struct JsonColumn {
    Identifier name;
    const JsonClauses *clauses;
    JsonColumns nested;
} JsonColumn;

const Plan *build_json_table(Parser *parser, const JsonSource *source, JsonColumns columns, const JsonClauses *clauses,
                             const TableAlias *alias, Span span);
