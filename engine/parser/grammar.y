/* PostgreSQL's SQL, and Catalpa's own statements. Actions only call the constructors of build.h.
 * A constructor that finds a fault records it and returns something harmless; the next token then ends the parse. */
%require "3.8"
%define api.pure full
%define api.prefix {sql_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%locations
%param {Parser *parser}
%expect 0

%code requires {
#include "engine/parser/build_json.h"
}

%code provides {
int sql_lex(SQL_STYPE *value, Span *span, Parser *parser);
void sql_error(const Span *span, Parser *parser, const char *message);
}

%code {
#define YYMAXDEPTH PARSER_MAX_DEPTH
#define YYMALLOC(size) arena_allocate(parser->cx->arena, size)
#define YYFREE(block) ((void)(block))
#define YYLLOC_DEFAULT(whole, parts, count) ((whole) = span_of_parts(parts, count))

#define NOTHING(Type) ((Type){0})
#define PLUS(list, ...) ({ __typeof__(list) longer = (list); PUSH(longer, __VA_ARGS__); longer; })
#define SINGLE(List, ...) PLUS(NOTHING(List), __VA_ARGS__)
#define ARGS(...) build_list(parser, EXPRS(__VA_ARGS__))
#define OPTION(option_name, text, span) \
    NODE(StatementOption, .name = (option_name), .value = (text), .position = (span).position)
#define LIST_OPTION(option_name, words, span) \
    NODE(StatementOption, .name = (option_name), .list = (words), .position = (span).position)
#define CONSTRAINT(of, span, ...) NODE(ConstraintClause, .kind = (of), .position = (span).position, __VA_ARGS__)
#define ACTION(...) NODE(AlterAction, __VA_ARGS__)
#define TRANSACTION(...) NODE(Statement, STATEMENT_TRANSACTION, .transaction = {__VA_ARGS__})
#define BEHAVIOUR(kind, value) NODE(JsonClauses, .on_error = (value), .behaviours = (kind))
#define REFUSE(feature, span) do { parser_refuse(parser, feature, span); YYABORT; } while (0)
}

/* The first token says what is to be parsed. */
%token START_SCRIPT START_EXPRESSION START_TYPE_NAME
%token <Identifier> IDENTIFIER
%token <const char *> STRING NATIONAL_STRING BIT_STRING NUMBER OPERATOR_SYMBOL
%token <int64_t> INTEGER_NUMBER PARAMETER_NUMBER
%token DOUBLE_COLON "::" DOUBLE_DOT ".." COLON_EQUALS ":=" ARROW "=>"
%token LESS_EQUALS "<=" GREATER_EQUALS ">=" NOT_EQUALS "<>"
/* Keywords that tokens.c tells apart by the tokens after them. */
%token NOT_BEFORE_PREDICATE NULLS_BEFORE_ORDER WITH_BEFORE_NOUN WITHOUT_BEFORE_TIME IF_BEFORE_EXISTS RETURNS_BEFORE_NULL
/* Each of these stands for several keywords, which begin or name something that Catalpa lacks. */
%token <Identifier> LACKING_COMMAND LACKING_OBJECT LACKING_ACTION LACKING_FUNCTION
/* Keywords; a few stand for several words of one meaning or kind. */
%token <Identifier> ABORT ABSENT ABSOLUTE ACTION ADD ADMIN AFTER ALL ALTER ALWAYS ANALYZE AND ANY ARRAY AS ASC
%token <Identifier> ASYMMETRIC AT ATOMIC ATTRIBUTE AUTHORIZATION BACKWARD BEFORE BEGIN BETWEEN BIGINT BINARY BIT BOOLEAN
%token <Identifier> BOTH BREADTH BY CACHE CALLED CASCADE CASCADED CASE CAST CHAIN CHARACTER CHARACTERISTICS CHECK
%token <Identifier> CHECKPOINT CLEAR CLOCK_KEYWORD CLOSE CLUSTER COALESCE CODEGEN COLLATE COLLATION COLUMN COLUMNS
%token <Identifier> COMMENT COMMIT COMMITTED COMPRESSION CONCURRENTLY CONFLICT CONNECTION CONSTRAINT CONSTRAINTS
%token <Identifier> CONTINUE COPY COST CREATE CROSS CSV CUBE CURRENT CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE
%token <Identifier> CURRENT_SCHEMA CURRENT_USER CURSOR CYCLE DATA DATABASE DAY DEALLOCATE DECLARE DEFAULT DEFERRABLE
%token <Identifier> DEFERRED DELETE DELIMITER DELIMITERS DEPTH DESC DESCRIBE DISCARD DISTINCT DO DOCUMENT DOMAIN DOUBLE
%token <Identifier> DROP ELSE EMPTY ENCODING ENCRYPTED END ENFORCED ENUM ERROR ESCAPE EXCEPT EXCLUDE EXCLUDING EXECUTE
%token <Identifier> EXISTS EXPLAIN EXPRESSION EXTENDED EXTERNAL EXTRACT FALSE FETCH FILTER FIRST FLOAT FOLLOWING FOR
%token <Identifier> FORCE FOREIGN FORMAT FORWARD FREEZE FROM FULL FUNCTION FUNCTIONS GENERATED GLOBAL GRANT GRANTED
%token <Identifier> GREATEST GROUP GROUPING GROUPS HAVING HEADER HOLD HOUR IDENTITY IF ILIKE IMMEDIATE IN INCLUDE
%token <Identifier> INCLUDING INCREMENT INDEX INHERIT INHERITS INITIALLY INNER INOUT INPUT INSERT INTEGER INTERSECT
%token <Identifier> INTERVAL INTO IS ISNULL ISOLATION JOIN JSON JSON_ARRAY JSON_ARRAYAGG JSON_CONVERSION JSON_OBJECT
%token <Identifier> JSON_OBJECTAGG JSON_QUERY JSON_TABLE KEEP KEY KEYS LANGUAGE LAST LATERAL LAZY LEADING LEAKPROOF
%token <Identifier> LEAST LEFT LEVEL LIKE LIMIT LOCAL LOCK LOCKED LOGGED MAPPING MATCH MATCHED MATERIALIZED MERGE
%token <Identifier> MERGE_ACTION MINUTE MODE MONTH MOVE NAME NAMES NATIONAL NATURAL NCHAR NESTED NEXT NO NONE NORMALIZE
%token <Identifier> NORMALIZED NORMAL_FORM NOT NOTHING NOTNULL NOWAIT NULL NULLIF NULLS NUMERIC OBJECT OF OFFSET OIDS
%token <Identifier> OMIT ON ONLY OPERATOR OPTION OPTIONS OR ORDER ORDINALITY OTHERS OUT OUTER OVER OVERLAPS OVERLAY
%token <Identifier> OVERRIDING OWNED OWNER PARALLEL PARTIAL PARTITION PASSING PASSWORD PATH PLACING PLANS POSITION
%token <Identifier> PRECEDING PRECISION PREPARE PREPARED PRESERVE PRIMARY PRIOR PRIVILEGES PROGRAM QUOTE QUOTES RANGE
%token <Identifier> READ REAL RECURSIVE REFERENCES REFRESH REINDEX RELATIVE RELEASE RENAME REPEATABLE REPLACE RESET
%token <Identifier> RESTART RESTRICT RETURN RETURNING RETURNS REVOKE RIGHT ROLE ROLLBACK ROLLUP ROW ROWS SAVEPOINT
%token <Identifier> SCALAR SCHEMA SCHEMAS SCROLL SEARCH SECOND SECURITY SELECT SENSITIVITY SEQUENCE SEQUENCES
%token <Identifier> SEQUENCE_BOUND SERIALIZABLE SESSION SESSION_USER SET SETOF SETS SHARE SHOW SIMILAR SIMPLE SKIP
%token <Identifier> SMALLINT SNAPSHOT SOME SOURCE START STATISTICS STDIO STORAGE STORED STRICT SUBSTRING SYMMETRIC
%token <Identifier> SYSTEM SYSTEM_USER TABLE TABLES TABLESAMPLE TABLESPACE TARGET TEMPORARY TEXT THEN TIES TIME
%token <Identifier> TIMESTAMP TO TRAILING TRANSACTION TREAT TRIM TRUE TRUNCATE TYPE TYPES UNBOUNDED UNCACHE UNCOMMITTED
%token <Identifier> UNION UNIQUE UNKNOWN UNLISTEN UNLOGGED UNTIL UPDATE USER USING VACUUM VALID VALIDATE VALUE VALUES
%token <Identifier> VARCHAR VARIADIC VARYING VERBOSE VIEW VIRTUAL VOLATILITY WHEN WHERE WINDOW WITH WITHIN WITHOUT WORK
%token <Identifier> WRAPPER WRAPPER_MODE WRITE YEAR ZONE

%type <Identifier> name function_word word label bare_label unreserved_keyword column_keyword function_keyword
%type <Identifier> reserved_keyword session_keyword copy_keyword lock_word privilege
%type <IdentifierList> names column_list opt_column_list dotted_labels dotted_name type_path include_clause
%type <QualifiedName> qualified_name function_name relation collation operator any_operator operator_in_schema
%type <QualifiedName> quantified_operator operator_class
%type <QualifiedNameList> qualified_names relations lock_tables maintenance_tables opt_maintenance_tables
%type <const char *> word_or_string signed_number symbol pattern_operator opt_name window_base extract_field
%type <const char *> trim_function json_item_kind option_name option_value setting_name setting_value shown_setting
%type <const char *> time_zone isolation_level lock_mode opt_lock_mode copy_file copy_force explain_mode index_method
%type <const char *> check_option cursor_name savepoint_name comment_text body_statement return_statement maintenance
%type <const char *> name_or_all
%type <StringList> words strings opt_strings setting_values atomic_body
%type <int64_t> signed_integer row_count
%type <bool> is in between similar_to symmetry quantifier set_quantifier direction ordinality opt_varying
%type <bool> with_time_zone if_exists if_not_exists cascade with_data opt_unique nulls_distinct generated_when
%type <bool> restart_identity chain opt_nowait opt_lazy copy_direction cursor_hold grant_option fetch_or_move
%type <bool> constraint_timing role_keyword stored
%type <int> nulls_order interval_field interval_seconds frame_unit frame_exclusion join_kind lock_strength lock_wait
%type <int> materialize overriding merge_when create persistence opt_persistence relation_kind including on_commit
%type <int> reference_action parameter_mode target_kind relation_target granted_kind plural_target constraint_attribute
%type <int> override
%type <TypeName *> type_name simple_type literal_type numeric_type character_type character_word time_type
%type <TypeName *> interval_fields
%type <TypeNameList> type_names
%type <const Expr *> expr narrow_expr primary column_reference literal function_expr special_function call call_like
%type <const Expr *> case_expr opt_expr else_clause array_literal row explicit_row implicit_row argument sort_key
%type <const Expr *> target where_clause having_clause group_item filter_clause fetch_count offset_clause
%type <const Expr *> assignment_target merge_condition write_where repeatable normal_form json_unique
%type <ExprList> exprs opt_exprs arguments when_clauses array_literals order_by opt_order_by sort_keys targets
%type <ExprList> opt_targets group_items within_group partition_by substring_arguments trim_arguments overlay_arguments
%type <ExprList> assignment_targets insert_columns opt_arguments
%type <const Expr *> json_function json_aggregate json_input
%type <JsonClauses *> json_behaviour json_format json_output
%type <ExprList> json_inputs json_member json_members json_passing json_variables
%type <JsonClauses *> json_clauses json_clause json_returning json_column_type
%type <const JsonColumn *> json_column
%type <JsonColumns> json_columns json_column_list
%type <const Plan *> json_table
%type <const Step *> step
%type <StepList> steps opt_steps
%type <WindowSpec *> window_spec over_clause frame_clause frame_extent named_window
%type <WindowSpecList> window_clause named_windows
%type <FrameEdge> frame_edge
%type <const Plan *> query parenthesized_query bare_query query_operand query_body values_clause from_item join
%type <const Plan *> aliased_function write write_body write_target insert_target insert_source data_statement
%type <UnresolvedPlan *> join_condition table_function
%type <SelectBlock *> select_head select_into group_by
%type <PlanList> from_clause from_items using_clause
%type <QueryTail *> query_tail limits opt_limits limit_clause
%type <RowLockList> locks opt_locks
%type <WithClause *> with_clause common_tables
%type <CommonTable *> common_table searched_table plain_common_table
%type <const TableAlias *> alias opt_alias
%type <const TableSample *> table_sample
%type <TableFunctionList> table_functions
%type <TypedColumnList> range_attributes typed_columns opt_typed_columns result_columns
%type <AssignmentList> assignments
%type <Assignment *> assignment
%type <ConflictClause *> on_conflict conflict_target
%type <IndexElement *> index_element
%type <IndexElementList> index_elements
%type <MergeClause *> merge_action
%type <MergeClauseList> merge_clauses
%type <Returning *> returning returning_aliases
%type <Statement *> statement explain explainable query_statement copy copy_source create_relation relation_body
%type <Statement *> relation_head refresh create_schema schema_head schema_element create_index create_sequence
%type <Statement *> create_type create_function function_head function_body alter drop comment table_command set
%type <Statement *> transaction prepare execute cursor_command declare declare_head fetch_position role_command grant
%type <Statement *> grant_targets cache default_privileges default_scope revoke
%type <StatementList> script
%type <StatementOption *> option explain_option old_copy_option sequence_option identity_option function_option
%type <StatementOption *> transaction_mode role_option membership_option
%type <StatementOptions> options parenthesized_options explain_options explain_modes copy_options old_copy_options
%type <StatementOptions> sequence_options opt_sequence_options identity_sequence identity_options transaction_modes
%type <StatementOptions> opt_transaction_modes role_options membership_options opt_membership_options
%type <TableElement *> table_element like_clause
%type <TableElements> table_elements
%type <ColumnClause *> column_clause domain_clause
%type <const ColumnQualifier *> column_qualifier
%type <ConstraintClause *> column_constraint table_constraint plain_table_constraint references check identity
%type <StoredExpr> stored_expr parenthesized_expr index_predicate index_value conversion
%type <FunctionParameter *> parameter plain_parameter
%type <FunctionParameters> parameters parameter_list
%type <AlterAction *> alter_action column_action common_action sequence_action type_action
%type <AlterAction *> domain_action constraint_action value_action
%type <AlterActions> alter_actions
%type <Target *> function_signature comment_target
%type <TargetList> function_signatures role_targets
%type <SetStatement *> setting role_setting
%type <RoleName> role
%type <RoleNameList> roles grantees
%type <PrivilegeClauses> privileges privilege_list

%left UNION EXCEPT
%left INTERSECT
%left OR
%left AND
%precedence NOT
%nonassoc IS ISNULL NOTNULL
%nonassoc '<' '>' '=' "<=" ">=" "<>"
%nonassoc BETWEEN IN LIKE ILIKE SIMILAR NOT_BEFORE_PREDICATE
%precedence ESCAPE
/* Where one of these unreserved words could be a name or a keyword, it is the keyword. */
%precedence AS_A_NAME
%precedence PARTITION RANGE ROWS GROUPS PRECEDING FOLLOWING SET KEYS OBJECT SCALAR VALUE WITH WITHOUT PATH
%left OPERATOR_SYMBOL OPERATOR
%left '+' '-'
%left '*' '/' '%'
%left '^'
%left AT
%precedence COLLATE
%precedence UNARY
%precedence '(' ')'
%precedence "::"
%left JOIN CROSS LEFT FULL RIGHT INNER NATURAL

%%

input
    : START_SCRIPT script             { parser->result.statements = $2; }
    | START_EXPRESSION expr           { parser->result.expr = $2; }
    | START_TYPE_NAME type_name       { parser->result.type = $2; }
    ;

script
    : %empty               { $$ = NOTHING(StatementList); }
    | statement            { $$ = SINGLE(StatementList, finish_outer_statement(parser, $1, @1)); }
    | script ';'
    | script ';' statement { $$ = PLUS($1, finish_outer_statement(parser, $3, @3)); }
    ;

statement
    : query_statement | explain | copy | create_relation | refresh | create_schema | create_index | create_sequence
    | create_type | create_function | alter | drop | comment | table_command | set | transaction | prepare | execute
    | cursor_command | role_command | grant | revoke | default_privileges | cache
    | lacking { REFUSE(NULL, @1); }
    ;

lacking
    : LACKING_COMMAND | DO | SECURITY
    | create lacking_object | ALTER lacking_object | DROP lacking_object | COMMENT ON lacking_object
    | create DATABASE | ALTER DATABASE | DROP DATABASE
    | create CONSTRAINT | create DEFAULT | create role_keyword MAPPING FOR | ALTER role_keyword MAPPING FOR
    | PREPARE TRANSACTION STRING | COMMIT PREPARED | ROLLBACK PREPARED | SET TRANSACTION SNAPSHOT
    ;

lacking_object
    : LACKING_OBJECT | CAST | COLLATION | FOREIGN | LANGUAGE | OPERATOR | OWNED | STATISTICS | SYSTEM | TABLESPACE
    | TEXT
    ;

/* Queries */

query_statement : data_statement { $$ = build_query_statement(parser, $1, @1); } ;
data_statement : query | write ;

query : bare_query %prec UNARY | parenthesized_query %prec UNARY ;

parenthesized_query
    : '(' bare_query ')'          { $$ = $2; }
    | '(' parenthesized_query ')' { $$ = $2; }
    ;

bare_query
    : query_body
    | query_operand query_tail             { $$ = attach_tail(parser, $1, $2); }
    | with_clause query_operand            { $$ = attach_with(parser, $2, $1, @$); }
    | with_clause query_operand query_tail { $$ = attach_with(parser, attach_tail(parser, $2, $3), $1, @$); }
    ;

query_operand : query_body | parenthesized_query ;

query_body
    : select_into[head] from_clause[from] where_clause[where] group_by[group] having_clause[having]
      window_clause[windows]
        { $$ = build_select(parser, $head, $from, $where, $group, $having, $windows, @head); }
    | values_clause
    | TABLE relation                                       { $$ = build_table_query(parser, $2, @2); }
    | query_operand UNION set_quantifier query_operand     { $$ = build_set(parser, SET_UNION, $3, $1, $4, @2); }
    | query_operand INTERSECT set_quantifier query_operand { $$ = build_set(parser, SET_INTERSECT, $3, $1, $4, @2); }
    | query_operand EXCEPT set_quantifier query_operand    { $$ = build_set(parser, SET_EXCEPT, $3, $1, $4, @2); }
    ;

set_quantifier : %empty { $$ = false; } | DISTINCT { $$ = false; } | ALL { $$ = true; } ;

select_head
    : SELECT opt_targets                       { $$ = NODE(SelectBlock, .targets = $2); }
    | SELECT ALL opt_targets                   { $$ = NODE(SelectBlock, .targets = $3); }
    | SELECT DISTINCT targets                  { $$ = NODE(SelectBlock, .distinct = true, .targets = $3); }
    | SELECT DISTINCT ON '(' exprs ')' targets { $$ = NODE(SelectBlock, true, .distinct_on = $5, .targets = $7); }
    ;

opt_targets : %empty { $$ = NOTHING(ExprList); } | targets ;
targets : target { $$ = SINGLE(ExprList, $1); } | targets ',' target { $$ = PLUS($1, $3); } ;

target
    : expr
    | expr AS label   { $$ = build_named(parser, UNRESOLVED_ALIAS, $3.text, $1, @1); }
    | expr bare_label { $$ = build_named(parser, UNRESOLVED_ALIAS, $2.text, $1, @1); }
    | '*'             { $$ = build_expr(parser, UNRESOLVED_STAR, NOTHING(ExprList), @1); }
    ;

select_into
    : select_head
    | select_head INTO qualified_name                       { $$ = $1; note_select_into(parser, $3, 0, @1); }
    | select_head INTO TABLE qualified_name                 { $$ = $1; note_select_into(parser, $4, 0, @1); }
    | select_head INTO persistence opt_table qualified_name { $$ = $1; note_select_into(parser, $5, $3, @1); }
    ;

where_clause : %empty { $$ = NULL; } | WHERE expr { $$ = $2; } ;
having_clause : %empty { $$ = NULL; } | HAVING expr { $$ = $2; } ;

group_by
    : %empty                        { $$ = NULL; }
    | GROUP BY group_items          { $$ = NODE(SelectBlock, .group_by = $3); }
    | GROUP BY ALL group_items      { $$ = NODE(SelectBlock, .group_by = $4); }
    | GROUP BY DISTINCT group_items { $$ = NODE(SelectBlock, .group_by = $4, .group_distinct = true); }
    ;

group_items : group_item { $$ = SINGLE(ExprList, $1); } | group_items ',' group_item { $$ = PLUS($1, $3); } ;

group_item
    : expr
    | '(' ')'                           { $$ = build_expr(parser, UNRESOLVED_ROW, NOTHING(ExprList), @1); }
    | ROLLUP '(' exprs ')'              { $$ = build_expr(parser, UNRESOLVED_ROLLUP, $3, @1); }
    | CUBE '(' exprs ')'                { $$ = build_expr(parser, UNRESOLVED_CUBE, $3, @1); }
    | GROUPING SETS '(' group_items ')' { $$ = build_expr(parser, UNRESOLVED_GROUPING_SETS, $4, @1); }
    ;

values_clause
    : VALUES '(' exprs ')'            { $$ = add_values_row(parser, build_plan(parser, UNRESOLVED_VALUES, @1), $3); }
    | values_clause ',' '(' exprs ')' { $$ = add_values_row(parser, $1, $4); }
    ;

query_tail
    : order_by                      { $$ = NODE(QueryTail, .order = $1); }
    | opt_order_by limits opt_locks { $$ = $2; $$->order = $1; $$->locks = $3; }
    | opt_order_by locks opt_limits { $$ = $3; $$->order = $1; $$->locks = $2; }
    ;

opt_order_by : %empty { $$ = NOTHING(ExprList); } | order_by ;
order_by : ORDER BY sort_keys { $$ = $3; } ;
sort_keys : sort_key { $$ = SINGLE(ExprList, $1); } | sort_keys ',' sort_key { $$ = PLUS($1, $3); } ;

sort_key
    : expr direction nulls_order          { $$ = build_sort_key(parser, $1, $2, $3); }
    | expr USING any_operator nulls_order { $$ = build_sort_key(parser, $1, sorts_descending(parser, $3), $4); }
    ;

direction : %empty { $$ = false; } | ASC { $$ = false; } | DESC { $$ = true; } ;

nulls_order
    : %empty                   { $$ = NULLS_BY_DIRECTION; }
    | NULLS_BEFORE_ORDER FIRST { $$ = NULLS_GO_FIRST; }
    | NULLS_BEFORE_ORDER LAST  { $$ = NULLS_GO_LAST; }
    ;

opt_limits : %empty { $$ = NODE(QueryTail); } | limits ;

limits
    : limit_clause
    | offset_clause              { $$ = NODE(QueryTail, .offset = $1); }
    | limit_clause offset_clause { $$ = $1; $$->offset = $2; }
    | offset_clause limit_clause { $$ = $2; $$->offset = $1; }
    ;

limit_clause
    : LIMIT expr                                { $$ = NODE(QueryTail, .limit = $2); }
    | LIMIT ALL                                 { $$ = NODE(QueryTail, .limit = build_null(parser, @2)); }
    | FETCH first fetch_count rows ONLY         { $$ = NODE(QueryTail, .limit = $3); }
    | FETCH first fetch_count rows WITH TIES    { $$ = NODE(QueryTail, .limit = $3, .with_ties = true); }
    | FETCH first rows ONLY                     { $$ = NODE(QueryTail, .limit = build_integer(parser, 1, @2)); }
    | FETCH first rows WITH TIES { $$ = NODE(QueryTail, .limit = build_integer(parser, 1, @2), .with_ties = true); }
    ;

offset_clause : OFFSET expr { $$ = $2; } | OFFSET fetch_count rows { $$ = $2; } ;

fetch_count
    : primary
    | '+' INTEGER_NUMBER { $$ = build_integer(parser, $2, @1); }
    | '-' INTEGER_NUMBER { $$ = build_integer(parser, -$2, @1); }
    ;

first : FIRST | NEXT ;
rows : ROW | ROWS ;

opt_locks : %empty { $$ = NOTHING(RowLockList); } | locks ;

locks
    : FOR READ ONLY                                 { $$ = NOTHING(RowLockList); }
    | FOR lock_strength lock_tables lock_wait       { $$ = SINGLE(RowLockList, (RowLock){$2, $4, $3}); }
    | locks FOR lock_strength lock_tables lock_wait { $$ = PLUS($1, (RowLock){$3, $5, $4}); }
    ;

lock_strength
    : UPDATE        { $$ = ROW_LOCK_UPDATE; }
    | NO KEY UPDATE { $$ = ROW_LOCK_NO_KEY_UPDATE; }
    | SHARE         { $$ = ROW_LOCK_SHARE; }
    | KEY SHARE     { $$ = ROW_LOCK_KEY_SHARE; }
    ;

lock_tables : %empty { $$ = NOTHING(QualifiedNameList); } | OF qualified_names { $$ = $2; } ;

lock_wait
    : %empty      { $$ = ROW_LOCK_WAIT; }
    | NOWAIT      { $$ = ROW_LOCK_NOWAIT; }
    | SKIP LOCKED { $$ = ROW_LOCK_SKIP_LOCKED; }
    ;

with_clause
    : WITH common_tables             { $$ = $2; $$->position = @1.position; }
    | WITH_BEFORE_NOUN common_tables { $$ = $2; $$->position = @1.position; }
    | WITH RECURSIVE common_tables   { $$ = $3; $$->position = @1.position; $$->recursive = true; }
    ;

common_tables
    : common_table                   { $$ = NODE(WithClause); PUSH($$->tables, $1); }
    | common_tables ',' common_table { $$ = $1; PUSH($$->tables, $3); }
    ;

common_table
    : searched_table
    | searched_table CYCLE names SET name USING name
        { $$ = attach_cycle($1, $3, $5, build_bool(parser, true, @5), build_bool(parser, false, @5), $7); }
    | searched_table CYCLE names SET name TO literal DEFAULT literal USING name
        { $$ = attach_cycle($1, $3, $5, $7, $9, $11); }
    ;

searched_table
    : plain_common_table
    | plain_common_table SEARCH DEPTH FIRST BY names SET name   { $$ = attach_search($1, $6, false, $8); }
    | plain_common_table SEARCH BREADTH FIRST BY names SET name { $$ = attach_search($1, $6, true, $8); }
    ;

plain_common_table
    : name opt_column_list AS materialize '(' data_statement ')'
        { $$ = NODE(CommonTable, $1, $2, $4, $6, .end = @7.position); }
    ;

materialize
    : %empty           { $$ = MATERIALIZE_DEFAULT; }
    | MATERIALIZED     { $$ = MATERIALIZE_ALWAYS; }
    | NOT MATERIALIZED { $$ = MATERIALIZE_NEVER; }
    ;

/* FROM */

from_clause : %empty { $$ = NOTHING(PlanList); } | FROM from_items { $$ = $2; } ;
from_items : from_item { $$ = SINGLE(PlanList, $1); } | from_items ',' from_item { $$ = PLUS($1, $3); } ;

from_item
    : relation opt_alias table_sample       { $$ = build_table(parser, $1, $2, $3, @1); }
    | STRING opt_alias                      { $$ = attach_alias(build_file(parser, $1, @1), $2); }
    | parenthesized_query opt_alias         { $$ = attach_alias(build_derived_table(parser, $1, false, @1), $2); }
    | LATERAL parenthesized_query opt_alias { $$ = attach_alias(build_derived_table(parser, $2, true, @2), $3); }
    | json_table
    | LATERAL json_table                    { $$ = $2; }
    | aliased_function
    | LATERAL aliased_function              { $$ = $2; plan_payload($$)->lateral = true; }
    | join
    | '(' join ')' alias                    { $$ = attach_alias($2, $4); }
    ;

opt_alias : %empty { $$ = NULL; } | alias ;

alias
    : AS name opt_column_list { $$ = NODE(TableAlias, $2, $3); }
    | name opt_column_list    { $$ = NODE(TableAlias, $1, $2); }
    ;

relation
    : qualified_name
    | qualified_name '*'
    | ONLY qualified_name         { $$ = $2; }
    | ONLY '(' qualified_name ')' { $$ = $3; }
    ;

relations : relation { $$ = SINGLE(QualifiedNameList, $1); } | relations ',' relation { $$ = PLUS($1, $3); } ;

table_sample
    : %empty                                             { $$ = NULL; }
    | TABLESAMPLE function_name '(' exprs ')' repeatable { $$ = NODE(TableSample, $2, $4, $6); }
    ;

repeatable : %empty { $$ = NULL; } | REPEATABLE '(' expr ')' { $$ = $3; } ;

table_function
    : call_like ordinality
        { $$ = NODE(UnresolvedPlan, .function = {SINGLE(TableFunctionList, (TableFunction){$1}), false, $2}); }
    | ROWS FROM '(' table_functions ')' ordinality { $$ = NODE(UnresolvedPlan, .function = {$4, true, $6}); }
    ;

aliased_function
    : table_function opt_alias                     { $$ = attach_alias(build_table_function(parser, $1, @1), $2); }
    | table_function AS '(' typed_columns ')'      { $$ = build_typed_function(parser, $1, NULL, $4, @1); }
    | table_function AS name '(' typed_columns ')' { $$ = build_typed_function(parser, $1, &$3, $5, @1); }
    | table_function name '(' typed_columns ')'    { $$ = build_typed_function(parser, $1, &$2, $4, @1); }
    ;

table_functions
    : call_like result_columns                     { $$ = SINGLE(TableFunctionList, (TableFunction){$1, $2}); }
    | table_functions ',' call_like result_columns { $$ = PLUS($1, (TableFunction){$3, $4}); }
    ;

result_columns : %empty { $$ = NOTHING(TypedColumnList); } | AS '(' typed_columns ')' { $$ = $3; } ;
ordinality : %empty { $$ = false; } | WITH_BEFORE_NOUN ORDINALITY { $$ = true; } ;

typed_columns
    : name type_name collation                   { $$ = SINGLE(TypedColumnList, (TypedColumn){$1, $2, $3}); }
    | typed_columns ',' name type_name collation { $$ = PLUS($1, (TypedColumn){$3, $4, $5}); }
    ;

collation : %empty { $$ = NOTHING(QualifiedName); } | COLLATE dotted_name { $$ = build_name(parser, $2); } ;

join
    : '(' join ')'                                      { $$ = $2; }
    | from_item CROSS JOIN from_item                    { $$ = build_join(parser, JOIN_INNER, $1, $4, NULL, @2); }
    | from_item JOIN from_item join_condition           { $$ = build_join(parser, JOIN_INNER, $1, $3, $4, @2); }
    | from_item join_kind JOIN from_item join_condition { $$ = build_join(parser, $2, $1, $4, $5, @2); }
    | from_item NATURAL JOIN from_item                  { $$ = build_natural_join(parser, JOIN_INNER, $1, $4, @2); }
    | from_item NATURAL join_kind JOIN from_item        { $$ = build_natural_join(parser, $3, $1, $5, @2); }
    ;

join_kind
    : INNER           { $$ = JOIN_INNER; }
    | LEFT opt_outer  { $$ = JOIN_LEFT; }
    | RIGHT opt_outer { $$ = JOIN_RIGHT; }
    | FULL opt_outer  { $$ = JOIN_FULL; }
    ;

opt_outer : %empty | OUTER ;

join_condition
    : ON expr                   { $$ = NODE(UnresolvedPlan, .join.condition = $2); }
    | USING column_list         { $$ = NODE(UnresolvedPlan, .join.using_columns = $2); }
    | USING column_list AS name { $$ = NODE(UnresolvedPlan, .join = {.using_columns = $2, .using_alias = $4.text}); }
    ;

/* Windows */

window_clause : %empty { $$ = NOTHING(WindowSpecList); } | WINDOW named_windows { $$ = $2; } ;

named_windows
    : named_window                   { $$ = SINGLE(WindowSpecList, $1); }
    | named_windows ',' named_window { $$ = PLUS($1, $3); }
    ;

named_window : name AS window_spec { $$ = $3; $$->name = $1.text; } ;

over_clause
    : %empty           { $$ = NULL; }
    | OVER window_spec { $$ = $2; }
    | OVER name        { $$ = build_window(parser, $2.text, NULL, @2); $$->is_reference = true; }
    ;

window_spec
    : '(' window_base partition_by opt_order_by frame_clause ')'
        { $$ = build_window(parser, $2, $5, @1); $$->partition = $3; $$->order = $4; }
    ;

window_base : %empty %prec OPERATOR_SYMBOL { $$ = NULL; } | name { $$ = $1.text; } ;
partition_by : %empty { $$ = NOTHING(ExprList); } | PARTITION BY exprs { $$ = $3; } ;

frame_clause
    : %empty                                  { $$ = NULL; }
    | frame_unit frame_extent frame_exclusion { $$ = $2; $$->frame.unit = $1; $$->frame.exclusion = $3; }
    ;

frame_unit : ROWS { $$ = FRAME_ROWS; } | RANGE { $$ = FRAME_RANGE; } | GROUPS { $$ = FRAME_GROUPS; } ;

frame_extent
    : frame_edge                        { $$ = build_frame(parser, $1, (FrameEdge){BOUND_CURRENT_ROW, @1.position}); }
    | BETWEEN frame_edge AND frame_edge { $$ = build_frame(parser, $2, $4); }
    ;

frame_edge
    : UNBOUNDED PRECEDING { $$ = (FrameEdge){BOUND_UNBOUNDED_PRECEDING, @1.position}; }
    | UNBOUNDED FOLLOWING { $$ = (FrameEdge){BOUND_UNBOUNDED_FOLLOWING, @1.position}; }
    | CURRENT ROW         { $$ = (FrameEdge){BOUND_CURRENT_ROW, @1.position}; }
    | expr PRECEDING      { $$ = (FrameEdge){BOUND_PRECEDING, @1.position, $1}; }
    | expr FOLLOWING      { $$ = (FrameEdge){BOUND_FOLLOWING, @1.position, $1}; }
    ;

frame_exclusion
    : %empty              { $$ = EXCLUDE_NOTHING; }
    | EXCLUDE NO OTHERS   { $$ = EXCLUDE_NOTHING; }
    | EXCLUDE CURRENT ROW { $$ = EXCLUDE_CURRENT_ROW; }
    | EXCLUDE GROUP       { $$ = EXCLUDE_GROUP; }
    | EXCLUDE TIES        { $$ = EXCLUDE_TIES; }
    ;

/* Writes */

write
    : write_body returning             { $$ = attach_returning($1, $2); }
    | with_clause write_body returning { $$ = attach_with(parser, attach_returning($2, $3), $1, @$); }
    ;

write_body
    : INSERT INTO insert_target[into] insert_source[rows] on_conflict
        { $$ = build_insert(parser, $into, NOTHING(ExprList), OVERRIDING_NOTHING, $rows, $on_conflict); }
    | INSERT INTO insert_target[into] override query[rows] on_conflict
        { $$ = build_insert(parser, $into, NOTHING(ExprList), $override, $rows, $on_conflict); }
    | INSERT INTO insert_target[into] '(' assignment_targets[columns] ')' overriding query[rows] on_conflict
        { $$ = build_insert(parser, $into, $columns, $overriding, $rows, $on_conflict); }
    | UPDATE write_target SET assignments from_clause write_where
        { $$ = build_write(UNRESOLVED_UPDATE, $2, $5, $6); plan_payload($$)->write.assignments = $4; }
    | DELETE FROM write_target using_clause write_where { $$ = build_write(UNRESOLVED_DELETE, $3, $4, $5); }
    | MERGE INTO write_target USING from_item ON expr merge_clauses
        { $$ = build_write(UNRESOLVED_MERGE, $3, SINGLE(PlanList, $5), $7); plan_payload($$)->write.clauses = $8; }
    ;

insert_target
    : qualified_name         { $$ = build_write_target(parser, $1, NULL); }
    | qualified_name AS name { $$ = build_write_target(parser, $1, &$3); }
    ;

write_target
    : relation %prec UNARY { $$ = build_write_target(parser, $1, NULL); }
    | relation name        { $$ = build_write_target(parser, $1, &$2); }
    | relation AS name     { $$ = build_write_target(parser, $1, &$3); }
    ;

insert_source : query | DEFAULT VALUES { $$ = NULL; } ;
insert_columns : %empty { $$ = NOTHING(ExprList); } | '(' assignment_targets ')' { $$ = $2; } ;
using_clause : %empty { $$ = NOTHING(PlanList); } | USING from_items { $$ = $2; } ;
write_where : where_clause | WHERE CURRENT OF { $$ = NULL; REFUSE(NULL, @$); } ;

overriding : %empty { $$ = OVERRIDING_NOTHING; } | override ;

override
    : OVERRIDING SYSTEM VALUE { $$ = OVERRIDING_SYSTEM_VALUE; }
    | OVERRIDING USER VALUE   { $$ = OVERRIDING_USER_VALUE; }
    ;

on_conflict
    : %empty                                 { $$ = NULL; }
    | ON CONFLICT conflict_target DO NOTHING { $$ = $3; $$->position = @1.position; }
    | ON CONFLICT conflict_target DO UPDATE SET assignments where_clause
        { $$ = $3; $$->position = @1.position; $$->assignments = $7; $$->where = $8; }
    ;

conflict_target
    : %empty                              { $$ = NODE(ConflictClause); }
    | '(' index_elements ')' where_clause { $$ = NODE(ConflictClause, .keys = $2, .key_predicate = $4); }
    | ON CONSTRAINT name                  { $$ = NODE(ConflictClause, .constraint = $3.text); }
    ;

assignments : assignment { $$ = SINGLE(AssignmentList, *$1); } | assignments ',' assignment { $$ = PLUS($1, *$3); } ;

assignment
    : assignment_target '=' expr          { $$ = NODE(Assignment, ARGS($1), false, $3); }
    | '(' assignment_targets ')' '=' expr { $$ = NODE(Assignment, $2, true, $5); }
    ;

assignment_targets
    : assignment_target                        { $$ = SINGLE(ExprList, $1); }
    | assignment_targets ',' assignment_target { $$ = PLUS($1, $3); }
    ;

assignment_target : name opt_steps { $$ = build_steps(parser, build_column(parser, $1, NOTHING(StepList)), $2); } ;

merge_clauses
    : merge_when merge_condition THEN merge_action
        { $$ = SINGLE(MergeClauseList, build_merge_clause(parser, $1, $2, $4, @1)); }
    | merge_clauses merge_when merge_condition THEN merge_action
        { $$ = PLUS($1, build_merge_clause(parser, $2, $3, $5, @2)); }
    ;

merge_when
    : WHEN MATCHED               { $$ = WHEN_MATCHED; }
    | WHEN NOT MATCHED           { $$ = WHEN_NOT_MATCHED_BY_TARGET; }
    | WHEN NOT MATCHED BY TARGET { $$ = WHEN_NOT_MATCHED_BY_TARGET; }
    | WHEN NOT MATCHED BY SOURCE { $$ = WHEN_NOT_MATCHED_BY_SOURCE; }
    ;

merge_condition : %empty { $$ = NULL; } | AND expr { $$ = $2; } ;

merge_action
    : DO NOTHING             { $$ = NODE(MergeClause, .action = THEN_NOTHING, .position = @1.position); }
    | DELETE                 { $$ = NODE(MergeClause, .action = THEN_DELETE, .position = @1.position); }
    | UPDATE SET assignments { $$ = NODE(MergeClause, .action = THEN_UPDATE, $3, .position = @1.position); }
    | INSERT DEFAULT VALUES  { $$ = NODE(MergeClause, .action = THEN_INSERT, .position = @1.position); }
    | INSERT insert_columns overriding VALUES '(' exprs ')'
        { $$ = NODE(MergeClause, .action = THEN_INSERT, .columns = $2, $6, $3, .position = @1.position); }
    ;

returning
    : %empty                                           { $$ = NULL; }
    | RETURNING targets                                { $$ = NODE(Returning, $2); }
    | RETURNING WITH '(' returning_aliases ')' targets { $$ = $4; $$->targets = $6; }
    ;

returning_aliases
    : IDENTIFIER AS name                       { $$ = add_returning_alias(parser, NODE(Returning), $1, $3); }
    | returning_aliases ',' IDENTIFIER AS name { $$ = add_returning_alias(parser, $1, $3, $5); }
    ;

/* Expressions */

expr
    : primary
    | expr "::" type_name               { $$ = build_cast(parser, $1, $3, @2); }
    | expr COLLATE dotted_name          { $$ = build_collate(parser, $1, build_name(parser, $3), @2); }
    | expr AT TIME ZONE expr %prec AT   { $$ = build_syntax_call(parser, "timezone", ARGS($5, $1), @2); }
    | expr AT LOCAL %prec AT            { $$ = build_syntax_call(parser, "timezone", ARGS($1), @2); }
    | '+' expr %prec UNARY              { $$ = build_infix(parser, "+", NULL, $2, @1); }
    | '-' expr %prec UNARY              { $$ = build_negation(parser, $2, @1); }
    | expr '^' expr                     { $$ = build_infix(parser, "^", $1, $3, @2); }
    | expr '*' expr                     { $$ = build_infix(parser, "*", $1, $3, @2); }
    | expr '/' expr                     { $$ = build_infix(parser, "/", $1, $3, @2); }
    | expr '%' expr                     { $$ = build_infix(parser, "%", $1, $3, @2); }
    | expr '+' expr                     { $$ = build_infix(parser, "+", $1, $3, @2); }
    | expr '-' expr                     { $$ = build_infix(parser, "-", $1, $3, @2); }
    | expr '<' expr                     { $$ = build_infix(parser, "<", $1, $3, @2); }
    | expr '>' expr                     { $$ = build_infix(parser, ">", $1, $3, @2); }
    | expr '=' expr                     { $$ = build_infix(parser, "=", $1, $3, @2); }
    | expr "<=" expr                    { $$ = build_infix(parser, "<=", $1, $3, @2); }
    | expr ">=" expr                    { $$ = build_infix(parser, ">=", $1, $3, @2); }
    | expr "<>" expr                    { $$ = build_infix(parser, "<>", $1, $3, @2); }
    | expr operator expr %prec OPERATOR { $$ = build_operator(parser, $2, $1, $3); }
    | operator expr %prec OPERATOR      { $$ = build_operator(parser, $1, NULL, $2); }
    | expr AND expr                     { $$ = build_junction(parser, UNRESOLVED_AND, $1, $3, @2); }
    | expr OR expr                      { $$ = build_junction(parser, UNRESOLVED_OR, $1, $3, @2); }
    | NOT expr                          { $$ = build_not(parser, true, $2, @1); }
    | NOT_BEFORE_PREDICATE expr %prec NOT { $$ = build_not(parser, true, $2, @1); }
    | expr pattern_operator expr %prec LIKE             { $$ = build_infix(parser, $2, $1, $3, @2); }
    | expr pattern_operator expr ESCAPE expr %prec LIKE { $$ = build_escaped_like(parser, $2, $1, $3, $5, @2); }
    | expr similar_to expr %prec LIKE                   { $$ = build_similar(parser, $2, $1, ARGS($3), @2); }
    | expr similar_to expr ESCAPE expr %prec LIKE       { $$ = build_similar(parser, $2, $1, ARGS($3, $5), @2); }
    | expr between symmetry narrow_expr AND expr %prec BETWEEN
        { $$ = build_test(parser, UNRESOLVED_BETWEEN, $2, ARGS($1, $4, $6), @2); expr_payload($$)->symmetric = $3; }
    | expr in '(' exprs ')' %prec IN       { $$ = build_in_list(parser, $2, $1, $4, @2); }
    | expr in parenthesized_query %prec IN { $$ = build_in_query(parser, $2, $1, $3, @2); }
    | expr quantified_operator quantifier '(' expr ')' %prec OPERATOR
        { $$ = build_quantified(parser, $2, $3, ARGS($1, $5), NULL); }
    | expr quantified_operator quantifier parenthesized_query %prec OPERATOR
        { $$ = build_quantified(parser, $2, $3, ARGS($1), $4); }
    | expr ISNULL                      { $$ = build_test(parser, UNRESOLVED_IS_NULL, false, ARGS($1), @2); }
    | expr NOTNULL                     { $$ = build_test(parser, UNRESOLVED_IS_NULL, true, ARGS($1), @2); }
    | expr is NULL %prec IS            { $$ = build_test(parser, UNRESOLVED_IS_NULL, $2, ARGS($1), @2); }
    | expr is TRUE %prec IS            { $$ = build_test(parser, UNRESOLVED_IS_TRUE, $2, ARGS($1), @2); }
    | expr is FALSE %prec IS           { $$ = build_test(parser, UNRESOLVED_IS_FALSE, $2, ARGS($1), @2); }
    | expr is UNKNOWN %prec IS         { $$ = build_test(parser, UNRESOLVED_IS_UNKNOWN, $2, ARGS($1), @2); }
    | expr is DISTINCT FROM expr %prec IS { $$ = build_test(parser, UNRESOLVED_IS_DISTINCT, $2, ARGS($1, $5), @2); }
    | expr is NORMALIZED %prec IS      { $$ = build_predicate(parser, "is_normalized", $2, ARGS($1), @2); }
    | expr is normal_form NORMALIZED %prec IS
        { $$ = build_predicate(parser, "is_normalized", $2, ARGS($1, $3), @2); }
    | expr is json_item_kind json_unique %prec IS
        { $$ = build_predicate(parser, "is_json", $2, ARGS($1, build_string(parser, $3, @3), $4), @2); }
    | expr is DOCUMENT %prec IS        { $$ = $1; REFUSE("XML", @3); }
    | row OVERLAPS row                 { $$ = build_overlaps(parser, $1, $3, @2); }
    | DEFAULT                          { $$ = build_expr(parser, UNRESOLVED_DEFAULT, NOTHING(ExprList), @1); }
    ;

/* For places where AND, NOT or IN would end the expression: BETWEEN's lower bound, POSITION, a column's DEFAULT. */
narrow_expr
    : primary
    | narrow_expr "::" type_name                      { $$ = build_cast(parser, $1, $3, @2); }
    | '+' narrow_expr %prec UNARY                     { $$ = build_infix(parser, "+", NULL, $2, @1); }
    | '-' narrow_expr %prec UNARY                     { $$ = build_negation(parser, $2, @1); }
    | narrow_expr '^' narrow_expr                     { $$ = build_infix(parser, "^", $1, $3, @2); }
    | narrow_expr '*' narrow_expr                     { $$ = build_infix(parser, "*", $1, $3, @2); }
    | narrow_expr '/' narrow_expr                     { $$ = build_infix(parser, "/", $1, $3, @2); }
    | narrow_expr '%' narrow_expr                     { $$ = build_infix(parser, "%", $1, $3, @2); }
    | narrow_expr '+' narrow_expr                     { $$ = build_infix(parser, "+", $1, $3, @2); }
    | narrow_expr '-' narrow_expr                     { $$ = build_infix(parser, "-", $1, $3, @2); }
    | narrow_expr '<' narrow_expr                     { $$ = build_infix(parser, "<", $1, $3, @2); }
    | narrow_expr '>' narrow_expr                     { $$ = build_infix(parser, ">", $1, $3, @2); }
    | narrow_expr '=' narrow_expr                     { $$ = build_infix(parser, "=", $1, $3, @2); }
    | narrow_expr "<=" narrow_expr                    { $$ = build_infix(parser, "<=", $1, $3, @2); }
    | narrow_expr ">=" narrow_expr                    { $$ = build_infix(parser, ">=", $1, $3, @2); }
    | narrow_expr "<>" narrow_expr                    { $$ = build_infix(parser, "<>", $1, $3, @2); }
    | narrow_expr operator narrow_expr %prec OPERATOR { $$ = build_operator(parser, $2, $1, $3); }
    | operator narrow_expr %prec OPERATOR             { $$ = build_operator(parser, $1, NULL, $2); }
    | narrow_expr is DISTINCT FROM narrow_expr %prec IS
        { $$ = build_test(parser, UNRESOLVED_IS_DISTINCT, $2, ARGS($1, $5), @2); }
    ;

/* Whether the test is negated. */
is : IS { $$ = false; } | IS NOT { $$ = true; } ;
in : IN { $$ = false; } | NOT_BEFORE_PREDICATE IN { $$ = true; } ;
between : BETWEEN { $$ = false; } | NOT_BEFORE_PREDICATE BETWEEN { $$ = true; } ;
similar_to : SIMILAR TO { $$ = false; } | NOT_BEFORE_PREDICATE SIMILAR TO { $$ = true; } ;

symmetry : %empty { $$ = false; } | ASYMMETRIC { $$ = false; } | SYMMETRIC { $$ = true; } ;
quantifier : ANY { $$ = false; } | SOME { $$ = false; } | ALL { $$ = true; } ;
normal_form : NORMAL_FORM { $$ = build_string(parser, upper_case(parser, $1.text), @1); } ;

json_item_kind
    : JSON %prec AS_A_NAME { $$ = "value"; }
    | JSON VALUE           { $$ = "value"; }
    | JSON ARRAY           { $$ = "array"; }
    | JSON OBJECT          { $$ = "object"; }
    | JSON SCALAR          { $$ = "scalar"; }
    ;

json_unique
    : %empty %prec AS_A_NAME  { $$ = build_bool(parser, false, @$); }
    | WITH UNIQUE opt_keys    { $$ = build_bool(parser, true, @1); }
    | WITHOUT UNIQUE opt_keys { $$ = build_bool(parser, false, @1); }
    ;

opt_keys : %empty %prec AS_A_NAME | KEYS ;

pattern_operator
    : LIKE                       { $$ = "~~"; }
    | ILIKE                      { $$ = "~~*"; }
    | NOT_BEFORE_PREDICATE LIKE  { $$ = "!~~"; }
    | NOT_BEFORE_PREDICATE ILIKE { $$ = "!~~*"; }
    ;

symbol
    : OPERATOR_SYMBOL
    | '+' { $$ = "+"; } | '-' { $$ = "-"; } | '*' { $$ = "*"; } | '/' { $$ = "/"; } | '%' { $$ = "%"; }
    | '^' { $$ = "^"; } | '<' { $$ = "<"; } | '>' { $$ = ">"; } | '=' { $$ = "="; }
    | "<=" { $$ = "<="; } | ">=" { $$ = ">="; } | "<>" { $$ = "<>"; }
    ;

operator : OPERATOR_SYMBOL { $$ = plain_name($1, @1); } | operator_in_schema ;
any_operator : symbol { $$ = plain_name($1, @1); } | operator_in_schema ;
quantified_operator : any_operator | pattern_operator { $$ = plain_name($1, @1); } ;

operator_in_schema
    : OPERATOR '(' symbol ')'          { $$ = plain_name($3, @1); }
    | OPERATOR '(' name '.' symbol ')' { $$ = plain_name($5, @1); $$.schema = $3.text; }
    ;

primary
    : column_reference | literal | function_expr | case_expr | explicit_row | implicit_row
    | PARAMETER_NUMBER opt_steps      { $$ = build_steps(parser, build_parameter(parser, $1, @1), $2); }
    | '(' expr ')' opt_steps          { $$ = build_steps(parser, $2, $4); }
    | parenthesized_query %prec UNARY { $$ = build_subquery(parser, UNRESOLVED_SCALAR_SUBQUERY, $1, @1); }
    | parenthesized_query steps
        { $$ = build_steps(parser, build_subquery(parser, UNRESOLVED_SCALAR_SUBQUERY, $1, @1), $2); }
    | EXISTS parenthesized_query      { $$ = build_subquery(parser, UNRESOLVED_EXISTS, $2, @1); }
    | ARRAY parenthesized_query       { $$ = build_subquery(parser, UNRESOLVED_ARRAY_SUBQUERY, $2, @1); }
    | ARRAY array_literal             { $$ = build_expr(parser, UNRESOLVED_ARRAY, $2->args, @1); }
    | GROUPING '(' exprs ')'          { $$ = build_expr(parser, UNRESOLVED_GROUPING, $3, @1); }
    ;

opt_expr : %empty { $$ = NULL; } | expr ;
opt_exprs : %empty { $$ = NOTHING(ExprList); } | exprs ;
exprs : expr { $$ = SINGLE(ExprList, $1); } | exprs ',' expr { $$ = PLUS($1, $3); } ;

column_reference
    : name       { $$ = build_column(parser, $1, NOTHING(StepList)); }
    | name steps { $$ = build_column(parser, $1, $2); }
    ;

opt_steps : %empty { $$ = NOTHING(StepList); } | opt_steps step { $$ = PLUS($1, $2); } ;
steps : step { $$ = SINGLE(StepList, $1); } | steps step { $$ = PLUS($1, $2); } ;

step
    : '.' label                     { $$ = NODE(Step, STEP_FIELD, @2, .field = $2); }
    | '.' '*'                       { $$ = NODE(Step, STEP_STAR, @2); }
    | '[' expr ']'                  { $$ = NODE(Step, STEP_SUBSCRIPT, @1, .subscript = {.upper = $2}); }
    | '[' opt_expr ':' opt_expr ']' { $$ = NODE(Step, STEP_SUBSCRIPT, @1, .subscript = {$2, $4, true}); }
    ;

literal
    : INTEGER_NUMBER       { $$ = build_integer(parser, $1, @1); }
    | NUMBER               { $$ = build_literal(parser, LITERAL_NUMBER, $1, @1); }
    | STRING               { $$ = build_string(parser, $1, @1); }
    | BIT_STRING           { $$ = build_literal(parser, LITERAL_BITS, $1, @1); }
    | TRUE                 { $$ = build_bool(parser, true, @1); }
    | FALSE                { $$ = build_bool(parser, false, @1); }
    | NULL                 { $$ = build_null(parser, @1); }
    | NATIONAL_STRING      { $$ = build_typed_literal(parser, system_type(parser, "bpchar", @1), $1, @1); }
    | literal_type STRING  { $$ = build_typed_literal(parser, $1, $2, @2); }
    | function_name STRING { $$ = build_typed_literal(parser, NODE(TypeName, $1), $2, @2); }
    | function_name '(' arguments opt_order_by ')' STRING
        { $$ = build_typed_literal(parser, build_type(parser, $1, $4.count ? $4 : $3), $6, @6); }
    | INTERVAL STRING interval_fields { $3->name.position = @1.position; $$ = build_typed_literal(parser, $3, $2, @2); }
    | INTERVAL '(' INTEGER_NUMBER ')' STRING
        { $$ = build_typed_literal(parser, interval_type(parser, INTERVAL_ALL_FIELDS, $3, @1), $5, @5); }
    ;

case_expr : CASE opt_expr when_clauses else_clause END { $$ = build_case(parser, $2, $3, $4, @1); } ;
else_clause : %empty { $$ = build_null(parser, @$); } | ELSE expr { $$ = $2; } ;

when_clauses
    : WHEN expr THEN expr              { $$ = ARGS($2, $4); }
    | when_clauses WHEN expr THEN expr { $$ = $1; PUSH($$, $3); PUSH($$, $5); }
    ;

array_literal
    : '[' opt_exprs ']'      { $$ = build_expr(parser, UNRESOLVED_ARRAY, $2, @1); }
    | '[' array_literals ']' { $$ = build_expr(parser, UNRESOLVED_ARRAY, $2, @1); }
    ;

array_literals
    : array_literal                    { $$ = SINGLE(ExprList, $1); }
    | array_literals ',' array_literal { $$ = PLUS($1, $3); }
    ;

row : explicit_row | implicit_row ;
implicit_row : '(' exprs ',' expr ')' { $$ = build_expr(parser, UNRESOLVED_ROW, PLUS($2, $4), @1); } ;

explicit_row
    : ROW '(' opt_exprs ')' { $$ = build_expr(parser, UNRESOLVED_ROW, $3, @1); expr_payload($$)->row_keyword = true; }
    ;

/* Calls */

function_expr
    : call within_group filter_clause over_clause { $$ = finish_call(parser, $1, $2, $3, $4, @2); }
    | json_aggregate filter_clause over_clause    { $$ = finish_json_aggregate(parser, $1, $2, $3); }
    | special_function
    ;

call_like : call | special_function ;

call
    : function_name '(' ')'                        { $$ = build_call(parser, $1, NOTHING(ExprList), &(CallSyntax){0}); }
    | function_name '(' '*' ')'
        { $$ = build_call(parser, $1, NOTHING(ExprList), &(CallSyntax){true}); }
    | function_name '(' arguments opt_order_by ')' { $$ = build_call(parser, $1, $3, &(CallSyntax){.order = $4}); }
    | function_name '(' ALL arguments opt_order_by ')'
        { $$ = build_call(parser, $1, $4, &(CallSyntax){.order = $5}); }
    | function_name '(' DISTINCT arguments opt_order_by ')'
        { $$ = build_call(parser, $1, $4, &(CallSyntax){.distinct = true, .order = $5}); }
    | function_name '(' VARIADIC argument opt_order_by ')'
        { $$ = build_call(parser, $1, ARGS($4), &(CallSyntax){.variadic = true, .order = $5}); }
    | function_name '(' arguments ',' VARIADIC argument opt_order_by ')'
        { $$ = build_call(parser, $1, PLUS($3, $6), &(CallSyntax){.variadic = true, .order = $7}); }
    ;

arguments : argument { $$ = SINGLE(ExprList, $1); } | arguments ',' argument { $$ = PLUS($1, $3); } ;

argument
    : expr
    | function_word "=>" expr { $$ = build_named(parser, UNRESOLVED_NAMED_ARGUMENT, $1.text, $3, @1); }
    | function_word ":=" expr { $$ = build_named(parser, UNRESOLVED_NAMED_ARGUMENT, $1.text, $3, @1); }
    ;

within_group : %empty { $$ = NOTHING(ExprList); } | WITHIN GROUP '(' order_by ')' { $$ = $4; } ;
filter_clause : %empty { $$ = NULL; } | FILTER '(' WHERE expr ')' { $$ = $4; } ;

special_function
    : CAST '(' expr AS type_name ')'       { $$ = build_cast(parser, $3, $5, @1); }
    | TREAT '(' expr AS type_name ')'      { $$ = build_syntax_call(parser, $5->name.name, ARGS($3), @1); }
    | COALESCE '(' exprs ')'               { $$ = build_expr(parser, UNRESOLVED_COALESCE, $3, @1); }
    | GREATEST '(' exprs ')'               { $$ = build_expr(parser, UNRESOLVED_GREATEST, $3, @1); }
    | LEAST '(' exprs ')'                  { $$ = build_expr(parser, UNRESOLVED_LEAST, $3, @1); }
    | NULLIF '(' expr ',' expr ')'         { $$ = build_expr(parser, UNRESOLVED_NULLIF, ARGS($3, $5), @1); }
    | CURRENT_DATE                         { $$ = build_syntax_call(parser, $1.text, NOTHING(ExprList), @1); }
    | CLOCK_KEYWORD                        { $$ = build_syntax_call(parser, $1.text, NOTHING(ExprList), @1); }
    | CLOCK_KEYWORD '(' INTEGER_NUMBER ')' { $$ = build_rounded_clock(parser, $1.text, $3, @1); }
    | session_keyword                      { $$ = build_session_value(parser, $1); }
    | COLLATION FOR '(' expr ')'           { $$ = build_syntax_call(parser, "pg_collation_for", ARGS($4), @1); }
    | MERGE_ACTION '(' ')'                 { $$ = build_syntax_call(parser, $1.text, NOTHING(ExprList), @1); }
    | EXTRACT '(' extract_field FROM expr ')'
        { $$ = build_syntax_call(parser, $1.text, ARGS(build_string(parser, $3, @3), $5), @1); }
    | NORMALIZE '(' expr ')'                      { $$ = build_syntax_call(parser, $1.text, ARGS($3), @1); }
    | NORMALIZE '(' expr ',' normal_form ')'      { $$ = build_syntax_call(parser, $1.text, ARGS($3, $5), @1); }
    | OVERLAY '(' overlay_arguments ')'           { $$ = build_syntax_call(parser, $1.text, $3, @1); }
    | POSITION '(' narrow_expr IN narrow_expr ')' { $$ = build_syntax_call(parser, $1.text, ARGS($5, $3), @1); }
    | SUBSTRING '(' substring_arguments ')'       { $$ = build_syntax_call(parser, $1.text, $3, @1); }
    | TRIM '(' trim_function trim_arguments ')'   { $$ = build_syntax_call(parser, $3, $4, @1); }
    | json_function
    | JSON_OBJECT '(' arguments ')'               { $$ = build_syntax_call(parser, $1.text, $3, @1); }
    | LACKING_FUNCTION '('                        { $$ = NULL; REFUSE(NULL, @1); }
    ;

session_keyword : CURRENT_CATALOG | CURRENT_ROLE | CURRENT_SCHEMA | CURRENT_USER | SESSION_USER | SYSTEM_USER | USER ;

extract_field
    : IDENTIFIER { $$ = $1.text; } | STRING
    | YEAR { $$ = $1.text; } | MONTH { $$ = $1.text; } | DAY { $$ = $1.text; }
    | HOUR { $$ = $1.text; } | MINUTE { $$ = $1.text; } | SECOND { $$ = $1.text; }
    ;

overlay_arguments
    : arguments
    | expr PLACING expr FROM expr          { $$ = ARGS($1, $3, $5); }
    | expr PLACING expr FROM expr FOR expr { $$ = ARGS($1, $3, $5, $7); }
    ;

substring_arguments
    : arguments
    | expr FROM expr                { $$ = ARGS($1, $3); }
    | expr FROM expr FOR expr       { $$ = ARGS($1, $3, $5); }
    | expr FOR expr FROM expr       { $$ = ARGS($1, $5, $3); }
    | expr SIMILAR expr ESCAPE expr { $$ = ARGS($1, $3, $5); }
    | expr FOR expr
        { $$ = ARGS($1, build_integer(parser, 1, @2), build_cast(parser, $3, system_type(parser, "int4", @3), @3)); }
    ;

trim_function
    : %empty { $$ = "btrim"; } | BOTH { $$ = "btrim"; } | LEADING { $$ = "ltrim"; } | TRAILING { $$ = "rtrim"; }
    ;

trim_arguments : exprs | FROM exprs { $$ = $2; } | expr FROM exprs { $$ = PLUS($3, $1); } ;

/* SQL/JSON */

json_function
    : JSON '(' json_input json_clauses ')'            { $$ = build_json_cast(parser, $3, $4, @1); }
    | JSON_CONVERSION '(' json_input json_clauses ')' { $$ = build_json_conversion(parser, $1, $3, $4); }
    | JSON_OBJECT '(' json_members json_clauses ')'   { $$ = build_json_constructor(parser, $1, $3, $4); }
    | JSON_OBJECT '(' json_returning ')'              { $$ = build_json_constructor(parser, $1, NOTHING(ExprList), $3); }
    | JSON_ARRAY '(' json_inputs json_clauses ')'     { $$ = build_json_constructor(parser, $1, $3, $4); }
    | JSON_ARRAY '(' json_returning ')'               { $$ = build_json_constructor(parser, $1, NOTHING(ExprList), $3); }
    | JSON_ARRAY '(' bare_query json_returning ')'    { $$ = build_json_array_of_query(parser, $1, $3, $4); }
    | JSON_QUERY '(' json_input ',' expr json_passing json_clauses ')'
        { $$ = build_json_query(parser, $1, &(JsonSource){$3, $5, $6}, $7); }
    ;

json_aggregate
    : JSON_OBJECTAGG '(' json_member json_clauses ')'
        { $$ = build_json_aggregate(parser, $1, $3, NOTHING(ExprList), $4); }
    | JSON_ARRAYAGG '(' json_input opt_order_by json_clauses ')'
        { $$ = build_json_aggregate(parser, $1, ARGS($3), $4, $5); }
    ;

json_input : expr | expr json_format { $$ = build_json_input(parser, $1, $2, @2); } ;
json_inputs : json_input { $$ = ARGS($1); } | json_inputs ',' json_input { $$ = PLUS($1, $3); } ;
json_member : primary VALUE json_input { $$ = ARGS($1, $3); } | expr ':' json_input { $$ = ARGS($1, $3); } ;
json_members : json_member | json_members ',' json_member { $$ = exprs_concatenate(parser->cx, $1, $3); } ;
json_passing : %empty { $$ = NOTHING(ExprList); } | PASSING json_variables { $$ = $2; } ;

json_variables
    : json_input AS label                    { $$ = ARGS(build_string(parser, $3.text, @3), $1); }
    | json_variables ',' json_input AS label { $$ = PLUS($1, build_string(parser, $5.text, @5)); PUSH($$, $3); }
    ;

json_format
    : FORMAT JSON { $$ = NODE(JsonClauses, JSON_CLAUSE_FORMAT); }
    | FORMAT JSON ENCODING name
        { check_json_encoding(parser, $4); $$ = NODE(JsonClauses, JSON_CLAUSE_FORMAT | JSON_CLAUSE_ENCODING); }
    ;

json_output
    : type_name             { $$ = NODE(JsonClauses, JSON_CLAUSE_RETURNING, $1); }
    | type_name json_format { $$ = NODE(JsonClauses, JSON_CLAUSE_RETURNING | $2->given, $1); }
    ;

json_returning
    : %empty                { $$ = NODE(JsonClauses, 0); }
    | RETURNING json_output { $$ = $2; }
    ;

json_clauses
    : %empty                   { $$ = NODE(JsonClauses, 0); }
    | json_clauses json_clause { $$ = add_json_clause(parser, $1, $2, @2); }
    ;

json_clause
    : RETURNING json_output           { $$ = $2; }
    | NULL ON NULL                    { $$ = NODE(JsonClauses, JSON_CLAUSE_ON_NULL); }
    | ABSENT ON NULL                  { $$ = NODE(JsonClauses, JSON_CLAUSE_ON_NULL, .absent_on_null = true); }
    | WITH UNIQUE opt_keys            { $$ = NODE(JsonClauses, JSON_CLAUSE_UNIQUE, .unique_keys = true); }
    | WITHOUT UNIQUE opt_keys         { $$ = NODE(JsonClauses, JSON_CLAUSE_UNIQUE); }
    | WITHOUT json_wrapper            { $$ = NODE(JsonClauses, JSON_CLAUSE_WRAPPER); }
    | WITH json_wrapper               { $$ = NODE(JsonClauses, JSON_CLAUSE_WRAPPER, .wrapper = "unconditional"); }
    | WITH WRAPPER_MODE json_wrapper  { $$ = NODE(JsonClauses, JSON_CLAUSE_WRAPPER, .wrapper = $2.text); }
    | KEEP json_quotes                { $$ = NODE(JsonClauses, JSON_CLAUSE_QUOTES); }
    | OMIT json_quotes                { $$ = NODE(JsonClauses, JSON_CLAUSE_QUOTES, .omits_quotes = true); }
    | json_behaviour ON EMPTY         { $$ = json_behaviour_on(parser, JSON_CLAUSE_ON_EMPTY, $1); }
    | json_behaviour ON ERROR         { $$ = json_behaviour_on(parser, JSON_CLAUSE_ON_ERROR, $1); }
    | NULL ON EMPTY
        { $$ = json_behaviour_on(parser, JSON_CLAUSE_ON_EMPTY, BEHAVIOUR(JSON_GIVES_VALUE, build_null(parser, @1))); }
    | NULL ON ERROR
        { $$ = json_behaviour_on(parser, JSON_CLAUSE_ON_ERROR, BEHAVIOUR(JSON_GIVES_VALUE, build_null(parser, @1))); }
    | PATH STRING                     { $$ = NODE(JsonClauses, JSON_CLAUSE_PATH, .path = $2); }
    ;

json_wrapper : WRAPPER | ARRAY WRAPPER ;
json_quotes : QUOTES | QUOTES ON SCALAR IDENTIFIER ;

json_behaviour
    : ERROR        { $$ = NODE(JsonClauses, 0); }
    | DEFAULT expr { $$ = BEHAVIOUR(JSON_GIVES_VALUE, $2); }
    | TRUE         { $$ = BEHAVIOUR(JSON_GIVES_TRUTH, build_bool(parser, true, @1)); }
    | FALSE        { $$ = BEHAVIOUR(JSON_GIVES_TRUTH, build_bool(parser, false, @1)); }
    | UNKNOWN      { $$ = BEHAVIOUR(JSON_GIVES_TRUTH, build_null(parser, @1)); }
    | EMPTY        { $$ = BEHAVIOUR(JSON_GIVES_ARRAY, build_string(parser, "[]", @1)); }
    | EMPTY ARRAY  { $$ = BEHAVIOUR(JSON_GIVES_ARRAY, build_string(parser, "[]", @1)); }
    | EMPTY OBJECT { $$ = BEHAVIOUR(JSON_GIVES_OBJECT, build_string(parser, "{}", @1)); }
    ;

json_table
    : JSON_TABLE '(' json_input ',' expr json_path_name json_passing json_column_list json_clauses ')' opt_alias
        { $$ = build_json_table(parser, &(JsonSource){$3, $5, $7}, $8, $9, $11, @1); }
    ;

json_path_name : %empty | AS name ;
json_column_list : COLUMNS '(' json_columns ')' { $$ = $3; } ;
json_columns : json_column { $$ = SINGLE(JsonColumns, $1); } | json_columns ',' json_column { $$ = PLUS($1, $3); } ;

json_column
    : name FOR ORDINALITY                { $$ = NODE(JsonColumn, $1); }
    | name json_column_type json_clauses { $$ = NODE(JsonColumn, $1, add_json_clause(parser, $2, $3, @3)); }
    | json_nested STRING json_path_name json_column_list
        { $$ = NODE(JsonColumn, .clauses = NODE(JsonClauses, .path = $2), .nested = $4); }
    ;

json_nested : NESTED | NESTED PATH ;

json_column_type
    : json_output
    | type_name EXISTS { $$ = NODE(JsonClauses, JSON_CLAUSE_RETURNING | JSON_CLAUSE_EXISTS, $1); }
    ;

/* Types */

type_names : type_name { $$ = SINGLE(TypeNameList, $1); } | type_names ',' type_name { $$ = PLUS($1, $3); } ;

type_name
    : simple_type
    | simple_type array_bounds                 { $$ = $1; $$->is_array = true; }
    | simple_type ARRAY                        { $$ = $1; $$->is_array = true; }
    | simple_type ARRAY '[' INTEGER_NUMBER ']' { $$ = $1; $$->is_array = true; }
    ;

array_bounds : array_bound | array_bounds array_bound ;
array_bound : '[' ']' | '[' INTEGER_NUMBER ']' ;

simple_type
    : numeric_type | time_type
    | character_type                  { $$ = with_default_length(parser, $1); }
    | type_path opt_arguments        { $$ = build_named_type(parser, $1, $2, @1); }
    | JSON                            { $$ = system_type(parser, "json", @1); }
    | INTERVAL interval_fields        { $$ = $2; $$->name.position = @1.position; }
    | INTERVAL '(' INTEGER_NUMBER ')' { $$ = interval_type(parser, INTERVAL_ALL_FIELDS, $3, @1); }
    ;

type_path : function_word { $$ = SINGLE(IdentifierList, $1); } | type_path '.' label { $$ = PLUS($1, $3); } ;
opt_arguments : %empty { $$ = NOTHING(ExprList); } | '(' exprs ')' { $$ = $2; } ;

/* Before a string, CHAR and BIT have no length unless one is given. */
literal_type : numeric_type | time_type | character_type | JSON { $$ = system_type(parser, "json", @1); } ;

numeric_type
    : SMALLINT                     { $$ = system_type(parser, "int2", @1); }
    | INTEGER                      { $$ = system_type(parser, "int4", @1); }
    | BIGINT                       { $$ = system_type(parser, "int8", @1); }
    | REAL                         { $$ = system_type(parser, "float4", @1); }
    | DOUBLE PRECISION             { $$ = system_type(parser, "float8", @1); }
    | FLOAT                        { $$ = system_type(parser, "float8", @1); }
    | FLOAT '(' INTEGER_NUMBER ')' { $$ = float_type(parser, $3, @3); }
    | NUMERIC opt_arguments       { $$ = build_type(parser, system_name("numeric", @1), $2); }
    | BOOLEAN                      { $$ = system_type(parser, "bool", @1); }
    ;

character_type
    : character_word
    | character_word '(' INTEGER_NUMBER ')' { $$ = $1; PUSH($$->modifiers, $3); }
    ;

character_word
    : character opt_varying { $$ = system_type(parser, $2 ? "varchar" : "bpchar", @1); }
    | VARCHAR               { $$ = system_type(parser, "varchar", @1); }
    | BIT opt_varying       { $$ = system_type(parser, $2 ? "varbit" : "bit", @1); }
    ;

character : CHARACTER | NATIONAL CHARACTER | NCHAR ;
opt_varying : %empty { $$ = false; } | VARYING { $$ = true; } ;

time_type
    : TIME with_time_zone                             { $$ = time_type(parser, $1.text, $2, NO_PRECISION, @1); }
    | TIME '(' INTEGER_NUMBER ')' with_time_zone      { $$ = time_type(parser, $1.text, $5, $3, @1); }
    | TIMESTAMP with_time_zone                        { $$ = time_type(parser, $1.text, $2, NO_PRECISION, @1); }
    | TIMESTAMP '(' INTEGER_NUMBER ')' with_time_zone { $$ = time_type(parser, $1.text, $5, $3, @1); }
    ;

with_time_zone
    : %empty { $$ = false; } | WITHOUT_BEFORE_TIME TIME ZONE { $$ = false; } | WITH_BEFORE_NOUN TIME ZONE { $$ = true; }
    ;

interval_fields
    : %empty                                 { $$ = system_type(parser, "interval", @$); }
    | interval_field                         { $$ = interval_type(parser, $1, NO_PRECISION, @1); }
    | interval_seconds '(' INTEGER_NUMBER ')' { $$ = interval_type(parser, $1, $3, @1); }
    ;

interval_field
    : YEAR           { $$ = INTERVAL_YEAR; }
    | MONTH          { $$ = INTERVAL_MONTH; }
    | DAY            { $$ = INTERVAL_DAY; }
    | HOUR           { $$ = INTERVAL_HOUR; }
    | MINUTE         { $$ = INTERVAL_MINUTE; }
    | YEAR TO MONTH  { $$ = INTERVAL_YEAR | INTERVAL_MONTH; }
    | DAY TO HOUR    { $$ = INTERVAL_DAY | INTERVAL_HOUR; }
    | DAY TO MINUTE  { $$ = INTERVAL_DAY | INTERVAL_HOUR | INTERVAL_MINUTE; }
    | HOUR TO MINUTE { $$ = INTERVAL_HOUR | INTERVAL_MINUTE; }
    | interval_seconds
    ;

interval_seconds
    : SECOND           { $$ = INTERVAL_SECOND; }
    | MINUTE TO SECOND { $$ = INTERVAL_MINUTE | INTERVAL_SECOND; }
    | HOUR TO SECOND   { $$ = INTERVAL_HOUR | INTERVAL_MINUTE | INTERVAL_SECOND; }
    | DAY TO SECOND    { $$ = INTERVAL_DAY | INTERVAL_HOUR | INTERVAL_MINUTE | INTERVAL_SECOND; }
    ;

/* Lists of options */

parenthesized_options : '(' options ')' { $$ = $2; } ;
options : option { $$ = SINGLE(StatementOptions, *$1); } | options ',' option { $$ = PLUS($1, *$3); } ;

option
    : option_name                  { $$ = OPTION($1, NULL, @1); }
    | option_name option_value     { $$ = OPTION($1, $2, @1); }
    | option_name '=' option_value { $$ = OPTION($1, $3, @1); }
    | option_name '(' words ')'    { $$ = LIST_OPTION($1, $3, @1); }
    ;

option_name : dotted_labels { $$ = joined_names(parser, $1); } | STRING ;
option_value : label { $$ = $1.text; } | STRING | signed_number | '*' { $$ = "*"; } ;
words : word_or_string { $$ = SINGLE(StringList, $1); } | words ',' word_or_string { $$ = PLUS($1, $3); } ;

signed_integer : INTEGER_NUMBER | '+' INTEGER_NUMBER { $$ = $2; } | '-' INTEGER_NUMBER { $$ = -$2; } ;

signed_number
    : signed_integer { $$ = format(parser->cx, "%lld", (long long)$1); }
    | NUMBER
    | '+' NUMBER     { $$ = $2; }
    | '-' NUMBER     { $$ = format(parser->cx, "-%s", $2); }
    ;

/* EXPLAIN and COPY */

explain
    : EXPLAIN explain_modes explainable
        { $$ = NODE(Statement, STATEMENT_EXPLAIN, .explain = {$2, finish_statement(parser, $3, @3)}); }
    | EXPLAIN '(' explain_options ')' explainable
        { $$ = NODE(Statement, STATEMENT_EXPLAIN, .explain = {$3, finish_statement(parser, $5, @5)}); }
    | EXPLAIN explainable
        { $$ = NODE(Statement, STATEMENT_EXPLAIN, .explain.statement = finish_statement(parser, $2, @2)); }
    ;

explainable : query_statement | create_relation | refresh | execute | declare ;

explain_modes
    : explain_mode               { $$ = SINGLE(StatementOptions, *OPTION($1, NULL, @1)); }
    | explain_modes explain_mode { $$ = PLUS($1, *OPTION($2, NULL, @2)); }
    ;

explain_mode
    : ANALYZE { $$ = "analyze"; } | VERBOSE { $$ = $1.text; } | EXTENDED { $$ = $1.text; } | COST { $$ = $1.text; }
    | CODEGEN { $$ = $1.text; }
    ;

explain_options
    : explain_option                     { $$ = SINGLE(StatementOptions, *$1); }
    | explain_options ',' explain_option { $$ = PLUS($1, *$3); }
    ;

explain_option
    : word                 { $$ = OPTION($1.text, NULL, @1); }
    | word option_value    { $$ = OPTION($1.text, $2, @1); }
    | ANALYZE              { $$ = OPTION("analyze", NULL, @1); }
    | ANALYZE option_value { $$ = OPTION("analyze", $2, @1); }
    ;

copy
    : COPY copy_source copy_direction copy_file opt_with copy_options where_clause
        { $$ = finish_copy(parser, $2, $3, $4, $6, $7, @3); }
    ;

copy_source
    : qualified_name opt_column_list { $$ = NODE(Statement, STATEMENT_COPY, .copy = {$1, $2}); }
    | BINARY qualified_name opt_column_list
        {
            $$ = NODE(Statement, STATEMENT_COPY, .copy = {$2, $3});
            PUSH($$->copy.options, *OPTION("format", $1.text, @1));
        }
    | '(' data_statement ')'         { $$ = NODE(Statement, STATEMENT_COPY, .copy.query = $2); }
    ;

copy_direction : FROM { $$ = true; } | TO { $$ = false; } ;
copy_file : STRING | STDIO { $$ = NULL; } | PROGRAM { $$ = NULL; REFUSE("COPY to or from a program", @1); } ;
copy_options : parenthesized_options | old_copy_options ;

old_copy_options
    : %empty                           { $$ = NOTHING(StatementOptions); }
    | old_copy_options old_copy_option { $$ = PLUS($1, *$2); }
    ;

old_copy_option
    : BINARY                      { $$ = OPTION("format", $1.text, @1); }
    | CSV                         { $$ = OPTION("format", $1.text, @1); }
    | FREEZE                      { $$ = OPTION($1.text, NULL, @1); }
    | HEADER                      { $$ = OPTION($1.text, NULL, @1); }
    | copy_keyword opt_as STRING  { $$ = OPTION($1.text, $3, @1); }
    | opt_using DELIMITERS STRING { $$ = OPTION("delimiter", $3, @2); }
    | copy_force '*'              { $$ = OPTION($1, "*", @1); }
    | copy_force names            { $$ = LIST_OPTION($1, name_texts(parser, $2), @1); }
    ;

copy_keyword : DELIMITER | NULL | QUOTE | ESCAPE | ENCODING ;

copy_force
    : FORCE QUOTE { $$ = "force_quote"; }
    | FORCE NULL { $$ = "force_null"; }
    | FORCE NOT NULL { $$ = "force_not_null"; }
    ;

/* Tables and views */

create
    : CREATE opt_persistence            { $$ = $2; }
    | CREATE OR REPLACE opt_persistence { $$ = $4 | CREATE_OR_REPLACE; }
    ;

opt_persistence : %empty { $$ = 0; } | persistence ;

persistence
    : TEMPORARY        { $$ = CREATE_TEMPORARY; }
    | LOCAL TEMPORARY  { $$ = CREATE_TEMPORARY; }
    | GLOBAL TEMPORARY { $$ = CREATE_TEMPORARY; }
    | UNLOGGED         { $$ = CREATE_UNLOGGED; }
    ;

create_relation
    : relation_body                      { $$ = finish_relation(parser, $1, @$); }
    | relation_body AS query with_data   { $$ = finish_relation_as(parser, $1, $3, NULL, $4, @3); }
    | relation_body AS execute with_data
        { $$ = finish_relation_as(parser, $1, NULL, finish_statement(parser, $3, @3), $4, @3); }
    | relation_body AS query check_option
        { $$ = finish_relation_as(parser, $1, $3, NULL, true, @3); add_check_option(parser, $$, $4, @4); }
    ;

relation_head
    : create relation_kind if_not_exists qualified_name { $$ = build_relation(parser, $1, $2, $3, $4, @2); }
    | create RECURSIVE VIEW qualified_name
        { $$ = build_relation(parser, $1 | CREATE_RECURSIVE, STATEMENT_CREATE_VIEW, false, $4, @2); }
    ;

relation_kind
    : TABLE             { $$ = STATEMENT_CREATE_TABLE; }
    | VIEW              { $$ = STATEMENT_CREATE_VIEW; }
    | MATERIALIZED VIEW { $$ = STATEMENT_CREATE_MATERIALIZED_VIEW; }
    ;

relation_body
    : relation_head
    | relation_head '(' ')'                       { $$ = attach_elements(parser, $1, NOTHING(TableElements)); }
    | relation_head '(' table_elements ')'        { $$ = attach_elements(parser, $1, $3); }
    | relation_head column_list                   { $$ = $1; $$->relation.column_names = $2; }
    | relation_body USING name
        { $$ = $1; $$->relation.format = strcmp($3.text, "heap") ? $3.text : NULL; }
    | relation_body OPTIONS parenthesized_options { $$ = $1; $$->relation.options = $3; }
    | relation_body WITH parenthesized_options    { $$ = $1; $$->relation.parameters = $3; }
    | relation_body ON COMMIT on_commit           { $$ = $1; $$->relation.on_commit = $4; }
    | relation_body WITHOUT OIDS
    | relation_body TABLESPACE name
    | relation_body INHERITS                      { $$ = $1; REFUSE("table inheritance", @2); }
    | relation_body PARTITION                     { $$ = $1; REFUSE("table partitioning", @2); }
    | relation_head OF                            { $$ = $1; REFUSE("CREATE TABLE OF", @2); }
    ;

on_commit
    : DROP { $$ = ON_COMMIT_DROP; } | DELETE ROWS { $$ = ON_COMMIT_DELETE_ROWS; }
    | PRESERVE ROWS { $$ = ON_COMMIT_PRESERVE_ROWS; }
    ;

with_data : %empty { $$ = true; } | WITH DATA { $$ = true; } | WITH NO DATA { $$ = false; } ;

check_option
    : WITH CHECK OPTION          { $$ = "cascaded"; }
    | WITH CASCADED CHECK OPTION { $$ = $2.text; }
    | WITH LOCAL CHECK OPTION    { $$ = $2.text; }
    ;

refresh
    : REFRESH MATERIALIZED VIEW opt_concurrently qualified_name with_data
        { $$ = NODE(Statement, STATEMENT_REFRESH_MATERIALIZED_VIEW, .relation = {$5, .with_no_data = !$6}); }
    ;

table_elements
    : table_element                    { $$ = SINGLE(TableElements, *$1); }
    | table_elements ',' table_element { $$ = PLUS($1, *$3); }
    ;

table_element
    : column_clause    { $$ = NODE(TableElement, .column = $1); }
    | table_constraint { $$ = NODE(TableElement, .constraint = $1); }
    | like_clause
    ;

like_clause
    : LIKE qualified_name             { $$ = NODE(TableElement, .like = $2); }
    | like_clause INCLUDING including { $$ = $1; $$->including |= $3; }
    | like_clause EXCLUDING including { $$ = $1; $$->including &= ~$3; }
    ;

including : word { $$ = including_named(parser, $1, @1); } | ALL { $$ = INCLUDING_ALL; } ;

column_clause
    : name type_name                 { $$ = NODE(ColumnClause, $1, $2); }
    | column_clause column_qualifier { $$ = add_column_qualifier(parser, $1, $2, @2); }
    | column_clause column_storage
    ;

column_storage : STORAGE word_or_default | COMPRESSION word_or_default ;
word_or_default : name | DEFAULT ;

column_qualifier
    : column_constraint                 { $$ = NODE(ColumnQualifier, .constraint = $1); }
    | CONSTRAINT name column_constraint { $3->name = $2.text; $$ = NODE(ColumnQualifier, .constraint = $3); }
    | constraint_attribute              { $$ = NODE(ColumnQualifier, .attribute = $1); }
    | COLLATE dotted_name               { $$ = NODE(ColumnQualifier, .collation = build_name(parser, $2)); }
    ;

column_constraint
    : NULL                                   { $$ = CONSTRAINT(CLAUSE_NULL, @1); }
    | NOT NULL                               { $$ = CONSTRAINT(CLAUSE_NOT_NULL, @1); }
    | DEFAULT narrow_expr
        { $$ = CONSTRAINT(CLAUSE_DEFAULT, @1, .value = {$2, span_text(parser, @2)}); }
    | PRIMARY KEY index_storage              { $$ = CONSTRAINT(CLAUSE_PRIMARY_KEY, @1); }
    | UNIQUE nulls_distinct index_storage    { $$ = CONSTRAINT(CLAUSE_UNIQUE, @1, .nulls_not_distinct = !$2); }
    | GENERATED generated_when AS parenthesized_expr stored
        { $$ = build_generated(parser, $2, $4, $5, @1); }
    | check | identity | references
    ;

check : CHECK parenthesized_expr { $$ = CONSTRAINT(CLAUSE_CHECK, @1, .value = $2); } ;
parenthesized_expr : '(' stored_expr ')' { $$ = $2; } ;
stored_expr : expr { $$ = (StoredExpr){$1, span_text(parser, @1)}; } ;
stored : %empty { $$ = false; } | VIRTUAL { $$ = false; } | STORED { $$ = true; } ;
generated_when : ALWAYS { $$ = true; } | BY DEFAULT { $$ = false; } ;
nulls_distinct : %empty { $$ = true; } | NULLS DISTINCT { $$ = true; } | NULLS NOT DISTINCT { $$ = false; } ;
index_storage : storage_parameters | storage_parameters USING INDEX TABLESPACE name ;
storage_parameters : %empty | WITH parenthesized_options ;

identity
    : GENERATED generated_when AS IDENTITY identity_sequence
        { $$ = CONSTRAINT(CLAUSE_IDENTITY, @1, .always = $2, .sequence = $5); }
    ;

identity_sequence : %empty { $$ = NOTHING(StatementOptions); } | '(' sequence_options ')' { $$ = $2; } ;

references
    : REFERENCES qualified_name opt_column_list { $$ = CONSTRAINT(CLAUSE_FOREIGN_KEY, @1, .references = {$2, $3}); }
    | references MATCH SIMPLE
    | references MATCH FULL                     { $$ = $1; $$->references.match_full = true; }
    | references MATCH PARTIAL                  { $$ = $1; REFUSE("MATCH PARTIAL", @2); }
    | references ON UPDATE reference_action     { $$ = $1; $$->references.on_update = $4; }
    | references ON DELETE reference_action opt_column_list
        { $$ = $1; $$->references.on_delete = $4; $$->references.delete_columns = $5; }
    ;

reference_action
    : NO ACTION   { $$ = REFERENCE_NO_ACTION; }
    | RESTRICT    { $$ = REFERENCE_RESTRICT; }
    | CASCADE     { $$ = REFERENCE_CASCADE; }
    | SET NULL    { $$ = REFERENCE_SET_NULL; }
    | SET DEFAULT { $$ = REFERENCE_SET_DEFAULT; }
    ;

constraint_attribute
    : DEFERRABLE          { $$ = ATTRIBUTE_DEFERRABLE; }
    | NOT DEFERRABLE      { $$ = ATTRIBUTE_NOT_DEFERRABLE; }
    | INITIALLY DEFERRED  { $$ = ATTRIBUTE_DEFERRED; }
    | INITIALLY IMMEDIATE { $$ = ATTRIBUTE_IMMEDIATE; }
    | ENFORCED            { $$ = ATTRIBUTE_ENFORCED; }
    | NOT ENFORCED        { $$ = ATTRIBUTE_NOT_ENFORCED; }
    | NOT VALID           { $$ = ATTRIBUTE_NOT_VALID; }
    | NO INHERIT          { $$ = ATTRIBUTE_NO_INHERIT; }
    ;

table_constraint
    : plain_table_constraint
    | CONSTRAINT name plain_table_constraint { $$ = $3; $$->name = $2.text; }
    | table_constraint constraint_attribute  { $$ = add_constraint_attribute(parser, $1, $2, @2); }
    ;

plain_table_constraint
    : check
    | NOT NULL name { $$ = CONSTRAINT(CLAUSE_NOT_NULL, @1, .columns = SINGLE(IdentifierList, $3)); }
    | PRIMARY KEY column_list include_clause index_storage
        { $$ = CONSTRAINT(CLAUSE_PRIMARY_KEY, @1, .columns = $3, .include = $4); }
    | UNIQUE nulls_distinct column_list include_clause index_storage
        { $$ = CONSTRAINT(CLAUSE_UNIQUE, @1, .nulls_not_distinct = !$2, .columns = $3, .include = $4); }
    | PRIMARY KEY USING INDEX name        { $$ = CONSTRAINT(CLAUSE_PRIMARY_KEY, @1, .using_index = $5.text); }
    | UNIQUE USING INDEX name             { $$ = CONSTRAINT(CLAUSE_UNIQUE, @1, .using_index = $4.text); }
    | FOREIGN KEY column_list references  { $$ = $4; $$->columns = $3; $$->position = @1.position; }
    | EXCLUDE '('                         { $$ = NULL; REFUSE("EXCLUDE", @1); }
    | EXCLUDE USING                       { $$ = NULL; REFUSE("EXCLUDE", @1); }
    ;

include_clause : %empty { $$ = NOTHING(IdentifierList); } | INCLUDE column_list { $$ = $2; } ;

/* Other objects */

create_schema
    : schema_head
    | create_schema schema_element { $$ = $1; PUSH($$->schema.elements, finish_statement(parser, $2, @2)); }
    ;

schema_head
    : create SCHEMA if_not_exists name
        { $$ = created(parser, build_schema(parser, $3, $4.text, NOTHING(RoleName)), $1, @2); }
    | create SCHEMA if_not_exists opt_name AUTHORIZATION role
        { $$ = created(parser, build_schema(parser, $3, $4, $6), $1, @2); }
    ;

schema_element : create_relation | create_index | create_sequence | grant ;

create_index
    : create opt_unique[unique] INDEX opt_concurrently if_not_exists opt_name[index] ON relation index_method[method]
      '(' index_elements[keys] ')' include_clause[include] nulls_distinct storage_parameters opt_tablespace
      index_predicate[where]
        {
            $$ = NODE(Statement, STATEMENT_CREATE_INDEX, .if_not_exists = $if_not_exists,
                      .index = {$index, $method, $relation, $unique, !$nulls_distinct, $keys, $include, $where});
            created(parser, $$, $create, @INDEX);
        }
    ;

opt_unique : %empty { $$ = false; } | UNIQUE { $$ = true; } ;
index_method : %empty { $$ = NULL; } | USING name { $$ = $2.text; } ;
index_predicate : %empty { $$ = NOTHING(StoredExpr); } | WHERE stored_expr { $$ = $2; } ;
opt_tablespace : %empty | TABLESPACE name ;

index_elements
    : index_element                    { $$ = SINGLE(IndexElementList, *$1); }
    | index_elements ',' index_element { $$ = PLUS($1, *$3); }
    ;

index_element
    : index_value collation operator_class direction nulls_order
        { $$ = NODE(IndexElement, $1.expr, $1.source, $2, $3, $4, nulls_go_first($5, $4)); }
    ;

index_value
    : name      { $$ = (StoredExpr){build_column(parser, $1, NOTHING(StepList)), span_text(parser, @1)}; }
    | call_like { $$ = (StoredExpr){$1, span_text(parser, @1)}; }
    | parenthesized_expr
    ;

operator_class : %empty { $$ = NOTHING(QualifiedName); } | dotted_name { $$ = build_name(parser, $1); } ;

create_sequence
    : create SEQUENCE if_not_exists qualified_name opt_sequence_options
        {
            $$ = NODE(Statement, STATEMENT_CREATE_SEQUENCE, .if_not_exists = $3, .sequence = {$4, .options = $5});
            created(parser, $$, $1, @2);
        }
    ;

opt_sequence_options : %empty { $$ = NOTHING(StatementOptions); } | sequence_options ;

sequence_options
    : sequence_option                  { $$ = SINGLE(StatementOptions, *$1); }
    | sequence_options sequence_option { $$ = PLUS($1, *$2); }
    ;

sequence_option
    : AS simple_type                 { $$ = OPTION("as", $2->name.name, @1); }
    | INCREMENT opt_by signed_number { $$ = OPTION($1.text, $3, @1); }
    | SEQUENCE_BOUND signed_number   { $$ = OPTION($1.text, $2, @1); }
    | NO SEQUENCE_BOUND              { $$ = OPTION($2.text, NULL, @1); }
    | START opt_with signed_number   { $$ = OPTION($1.text, $3, @1); }
    | RESTART                        { $$ = OPTION($1.text, NULL, @1); }
    | RESTART opt_with signed_number { $$ = OPTION($1.text, $3, @1); }
    | CACHE signed_number            { $$ = OPTION($1.text, $2, @1); }
    | CYCLE                          { $$ = OPTION($1.text, "true", @1); }
    | NO CYCLE                       { $$ = OPTION($2.text, "false", @1); }
    | OWNED BY dotted_name           { $$ = LIST_OPTION("owned_by", name_texts(parser, $3), @1); }
    | SEQUENCE NAME dotted_name      { $$ = LIST_OPTION("sequence_name", name_texts(parser, $3), @1); }
    ;

create_type
    : create TYPE qualified_name AS ENUM '(' opt_strings ')'
        { $$ = created(parser, NODE(Statement, STATEMENT_CREATE_ENUM, .type = {$3, .labels = $7}), $1, @2); }
    | create TYPE qualified_name AS '(' opt_typed_columns ')'
        { $$ = created(parser, NODE(Statement, STATEMENT_CREATE_COMPOSITE, .type = {$3, .fields = $6}), $1, @2); }
    | create DOMAIN qualified_name opt_as domain_clause
        { $$ = created(parser, NODE(Statement, STATEMENT_CREATE_DOMAIN, .type = {$3, .base = $5}), $1, @2); }
    | create TYPE qualified_name AS RANGE '(' range_attributes ')'
        { $$ = created(parser, NODE(Statement, STATEMENT_CREATE_RANGE, .type = {$3, .fields = $7}), $1, @2); }
    | create TYPE qualified_name '('      { $$ = NULL; REFUSE("creating a base type", @2); }
    | create TYPE qualified_name          { $$ = NULL; REFUSE("creating a base type", @2); }
    ;

range_attributes
    : label '=' type_name                      { $$ = SINGLE(TypedColumnList, ((TypedColumn){$1, $3})); }
    | range_attributes ',' label '=' type_name { $$ = PLUS($1, ((TypedColumn){$3, $5})); }
    ;

opt_typed_columns : %empty { $$ = NOTHING(TypedColumnList); } | typed_columns ;
opt_strings : %empty { $$ = NOTHING(StringList); } | strings ;
strings : STRING { $$ = SINGLE(StringList, $1); } | strings ',' STRING { $$ = PLUS($1, $3); } ;

domain_clause
    : type_name                      { $$ = NODE(ColumnClause, .type = $1); }
    | domain_clause column_qualifier { $$ = add_column_qualifier(parser, $1, $2, @2); }
    ;

create_function
    : function_body                              { $$ = finish_function(parser, $1, NULL, @$); }
    | function_body return_statement             { $$ = finish_function(parser, $1, $2, @2); }
    | function_body BEGIN ATOMIC atomic_body END
        { $$ = finish_function(parser, $1, joined_script(parser, $4), (Span){@2.position, @5.end}); }
    ;

function_head
    : create FUNCTION function_name parameters
        { $$ = created(parser, NODE(Statement, STATEMENT_CREATE_FUNCTION, .function = {$3, $4}), $1, @2); }
    ;

function_body
    : function_head
    | function_head RETURNS type_name                   { $$ = $1; $$->function.result = $3; }
    | function_head RETURNS SETOF type_name
        { $$ = $1; $$->function.result = $4; $$->function.returns_set = true; }
    | function_head RETURNS TABLE '(' typed_columns ')' { $$ = attach_result_table(parser, $1, $5); }
    | function_body function_option                     { $$ = $1; PUSH($$->function.options, *$2); }
    | function_body AS strings                          { $$ = $1; $$->function.body = $3.items[0]; }
    ;

function_option
    : LANGUAGE word_or_string      { $$ = OPTION($1.text, $2, @1); }
    | VOLATILITY                   { $$ = OPTION("volatility", $1.text, @1); }
    | STRICT                       { $$ = OPTION("strict", "true", @1); }
    | CALLED ON NULL INPUT         { $$ = OPTION("strict", "false", @1); }
    | RETURNS_BEFORE_NULL NULL ON NULL INPUT { $$ = OPTION("strict", "true", @1); }
    | SECURITY IDENTIFIER          { $$ = OPTION($1.text, $2.text, @1); }
    | EXTERNAL SECURITY IDENTIFIER { $$ = OPTION($2.text, $3.text, @1); }
    | LEAKPROOF                    { $$ = OPTION($1.text, "true", @1); }
    | NOT LEAKPROOF                { $$ = OPTION($2.text, "false", @1); }
    | PARALLEL name                { $$ = OPTION($1.text, $2.text, @1); }
    | COST signed_number           { $$ = OPTION($1.text, $2, @1); }
    | ROWS signed_number           { $$ = OPTION($1.text, $2, @1); }
    | SET setting                  { $$ = LIST_OPTION($1.text, setting_words(parser, $2), @1); }
    ;

atomic_body
    : %empty                         { $$ = NOTHING(StringList); }
    | atomic_body ';'
    | atomic_body body_statement ';' { $$ = PLUS($1, $2); }
    ;

body_statement : data_statement { $$ = text_string(parser->cx->arena, span_text(parser, @1)); } | return_statement ;
return_statement : RETURN stored_expr { $$ = format(parser->cx, "SELECT %.*s", TEXT_ARGS($2.source)); } ;

parameters : '(' ')' { $$ = NOTHING(FunctionParameters); } | '(' parameter_list ')' { $$ = $2; } ;

parameter_list
    : parameter                    { $$ = SINGLE(FunctionParameters, *$1); }
    | parameter_list ',' parameter { $$ = PLUS($1, *$3); }
    ;

parameter
    : plain_parameter
    | plain_parameter DEFAULT stored_expr { $$ = $1; $$->default_value = $3; }
    | plain_parameter '=' stored_expr     { $$ = $1; $$->default_value = $3; }
    ;

plain_parameter
    : type_name                              { $$ = NODE(FunctionParameter, PARAMETER_IN, NULL, $1); }
    | function_word type_name                { $$ = NODE(FunctionParameter, PARAMETER_IN, $1.text, $2); }
    | parameter_mode type_name               { $$ = NODE(FunctionParameter, $1, NULL, $2); }
    | parameter_mode function_word type_name { $$ = NODE(FunctionParameter, $1, $2.text, $3); }
    | function_word parameter_mode type_name { $$ = NODE(FunctionParameter, $2, $1.text, $3); }
    ;

parameter_mode
    : IN { $$ = PARAMETER_IN; } | OUT { $$ = PARAMETER_OUT; } | VARIADIC { $$ = PARAMETER_VARIADIC; }
    | INOUT { $$ = PARAMETER_INOUT; } | IN OUT { $$ = PARAMETER_INOUT; }
    ;

function_signatures
    : function_signature                         { $$ = SINGLE(TargetList, *$1); }
    | function_signatures ',' function_signature { $$ = PLUS($1, *$3); }
    ;

function_signature
    : function_name parameters { $$ = build_signature(parser, $1, $2); }
    | qualified_name           { $$ = NODE(Target, TARGET_FUNCTION, $1); }
    ;

/* ALTER, DROP and COMMENT */

alter
    : ALTER relation_target if_exists relation alter_actions { $$ = build_alter(parser, &(Target){$2, $4}, $3, $5); }
    | ALTER SEQUENCE if_exists qualified_name sequence_action
        { $$ = build_alter(parser, &(Target){TARGET_SEQUENCE, $4}, $3, SINGLE(AlterActions, $5)); }
    | ALTER SCHEMA name common_action
        { $$ = build_alter(parser, &(Target){TARGET_SCHEMA, {.name = $3.text}}, false, SINGLE(AlterActions, $4)); }
    | ALTER TYPE qualified_name type_action
        { $$ = build_alter(parser, &(Target){TARGET_TYPE, $3}, false, SINGLE(AlterActions, $4)); }
    | ALTER DOMAIN qualified_name domain_action
        { $$ = build_alter(parser, &(Target){TARGET_DOMAIN, $3}, false, SINGLE(AlterActions, $4)); }
    | ALTER FUNCTION function_signature common_action { $$ = build_alter(parser, $3, false, SINGLE(AlterActions, $4)); }
    | ALTER FUNCTION function_signature function_setting { $$ = NULL; REFUSE("changing a function's options", @4); }
    ;

function_setting : VOLATILITY | STRICT | CALLED | SECURITY | LEAKPROOF | PARALLEL | COST | ROWS | RESET ;

relation_target
    : TABLE             { $$ = TARGET_TABLE; }
    | VIEW              { $$ = TARGET_VIEW; }
    | MATERIALIZED VIEW { $$ = TARGET_MATERIALIZED_VIEW; }
    | INDEX             { $$ = TARGET_INDEX; }
    ;

target_kind
    : relation_target
    | SEQUENCE { $$ = TARGET_SEQUENCE; } | SCHEMA { $$ = TARGET_SCHEMA; } | TYPE { $$ = TARGET_TYPE; }
    | DOMAIN { $$ = TARGET_DOMAIN; }
    ;

common_action
    : RENAME TO name  { $$ = ACTION(ALTER_RENAME, .new_name = $3.text); }
    | SET SCHEMA name { $$ = ACTION(ALTER_SET_SCHEMA, .new_name = $3.text); }
    | OWNER TO role   { $$ = ACTION(ALTER_OWNER, .owner = $3); }
    ;

sequence_action : common_action | sequence_options { $$ = ACTION(ALTER_SEQUENCE_OPTIONS, .options = $1); } ;

type_action
    : common_action
    | ADD VALUE if_not_exists STRING               { $$ = ACTION(ALTER_ADD_LABEL, NULL, $4, .if_not_exists = $3); }
    | ADD VALUE if_not_exists STRING BEFORE STRING { $$ = ACTION(ALTER_ADD_LABEL, $6, $4, .if_not_exists = $3); }
    | ADD VALUE if_not_exists STRING AFTER STRING
        { $$ = ACTION(ALTER_ADD_LABEL, $6, $4, .if_not_exists = $3, .after = true); }
    | RENAME VALUE STRING TO STRING                { $$ = ACTION(ALTER_RENAME_LABEL, $3, $5); }
    | attribute_verb ATTRIBUTE                     { $$ = NULL; REFUSE(NULL, @$); }
    ;

domain_action
    : common_action | value_action | constraint_action
    | ADD NOT NULL { $$ = ACTION(ALTER_SET_NOT_NULL); }
    | ADD CONSTRAINT name NOT NULL
        { $$ = ACTION(ALTER_ADD_CONSTRAINT, .constraint = NODE(ConstraintClause, CLAUSE_NOT_NULL, $3.text)); }
    ;

constraint_action
    : ADD table_constraint           { $$ = ACTION(ALTER_ADD_CONSTRAINT, .constraint = $2); }
    | DROP CONSTRAINT if_exists name cascade
        { $$ = ACTION(ALTER_DROP_CONSTRAINT, $4.text, .if_exists = $3, .cascade = $5); }
    | VALIDATE CONSTRAINT name       { $$ = ACTION(ALTER_VALIDATE_CONSTRAINT, $3.text); }
    | RENAME CONSTRAINT name TO name { $$ = ACTION(ALTER_RENAME_CONSTRAINT, $3.text, $5.text); }
    ;

value_action
    : SET DEFAULT stored_expr { $$ = ACTION(ALTER_SET_DEFAULT, .value = $3); }
    | DROP DEFAULT            { $$ = ACTION(ALTER_DROP_DEFAULT); }
    | SET NOT NULL            { $$ = ACTION(ALTER_SET_NOT_NULL); }
    | DROP NOT NULL           { $$ = ACTION(ALTER_DROP_NOT_NULL); }
    ;

attribute_verb : ADD | ALTER | DROP | RENAME ;

alter_actions
    : alter_action                   { $$ = SINGLE(AlterActions, $1); }
    | alter_actions ',' alter_action { $$ = PLUS($1, $3); }
    ;

alter_action
    : common_action | constraint_action
    | ADD column_clause                      { $$ = ACTION(ALTER_ADD_COLUMN, .definition = $2); }
    | ADD if_absent column_clause            { $$ = ACTION(ALTER_ADD_COLUMN, .definition = $3, .if_not_exists = true); }
    | ADD COLUMN if_not_exists column_clause { $$ = ACTION(ALTER_ADD_COLUMN, .definition = $4, .if_not_exists = $3); }
    | DROP opt_column if_exists name cascade
        { $$ = ACTION(ALTER_DROP_COLUMN, $4.text, .if_exists = $3, .cascade = $5); }
    | ALTER opt_column name column_action    { $$ = $4; $$->name = $3.text; }
    | RENAME opt_column name TO name         { $$ = ACTION(ALTER_RENAME_COLUMN, $3.text, $5.text); }
    | table_tuning                           { $$ = ACTION(ALTER_TUNING); }
    | lacking_action                         { $$ = NULL; REFUSE(NULL, @1); }
    ;

table_tuning
    : parameter_change | SET LOGGED | SET UNLOGGED | SET TABLESPACE name | SET WITHOUT OIDS | SET WITHOUT CLUSTER
    | CLUSTER ON name
    ;

parameter_change : SET parenthesized_options | RESET parenthesized_options ;

lacking_action
    : LACKING_ACTION | INHERIT | NO | OF | FORCE | SET LACKING_OBJECT | ALTER CONSTRAINT
    ;

column_action
    : opt_set_data TYPE type_name collation conversion
        { $$ = ACTION(ALTER_COLUMN_TYPE, .definition = NODE(ColumnClause, .type = $3, .collation = $4), .value = $5); }
    | value_action
    | SET EXPRESSION AS parenthesized_expr { $$ = ACTION(ALTER_SET_EXPRESSION, .value = $4); }
    | DROP EXPRESSION if_exists            { $$ = ACTION(ALTER_DROP_EXPRESSION, .if_exists = $3); }
    | ADD identity                         { $$ = ACTION(ALTER_ADD_IDENTITY, .constraint = $2); }
    | identity_options                     { $$ = ACTION(ALTER_SET_IDENTITY, .options = $1); }
    | DROP IDENTITY if_exists              { $$ = ACTION(ALTER_DROP_IDENTITY, .if_exists = $3); }
    | column_tuning                        { $$ = ACTION(ALTER_TUNING); }
    ;

column_tuning : parameter_change | SET column_storage | SET STATISTICS signed_integer | SET STATISTICS DEFAULT ;
opt_set_data : %empty | SET DATA ;
conversion : %empty { $$ = NOTHING(StoredExpr); } | USING stored_expr { $$ = $2; } ;

identity_options
    : identity_option                  { $$ = SINGLE(StatementOptions, *$1); }
    | identity_options identity_option { $$ = PLUS($1, *$2); }
    ;

identity_option
    : SET sequence_option            { $$ = $2; }
    | SET GENERATED generated_when   { $$ = OPTION($2.text, $3 ? "always" : "default", @1); }
    | RESTART                        { $$ = OPTION($1.text, NULL, @1); }
    | RESTART opt_with signed_number { $$ = OPTION($1.text, $3, @1); }
    ;

drop
    : DROP target_kind if_exists qualified_names cascade
        { $$ = build_drop(parser, build_targets(parser, $2, $4), $3, $5); }
    | DROP INDEX CONCURRENTLY if_exists qualified_names cascade
        { $$ = build_drop(parser, build_targets(parser, TARGET_INDEX, $5), $4, $6); }
    | DROP FUNCTION if_exists function_signatures cascade { $$ = build_drop(parser, $4, $3, $5); }
    | DROP role_keyword if_exists role_targets            { $$ = build_drop(parser, $4, $3, false); }
    ;

role_targets : roles { $$ = build_role_targets(parser, $1, @1); } ;

comment : COMMENT ON comment_target IS comment_text { $$ = NODE(Statement, STATEMENT_COMMENT, .comment = {*$3, $5}); } ;
comment_text : STRING | NULL { $$ = NULL; } ;

comment_target
    : target_kind qualified_name        { $$ = NODE(Target, $1, $2); }
    | FUNCTION function_signature       { $$ = $2; }
    | COLUMN dotted_name                { $$ = build_column_target(parser, $2); }
    | CONSTRAINT name ON qualified_name { $$ = NODE(Target, TARGET_CONSTRAINT, $4, $2.text); }
    | CONSTRAINT name ON DOMAIN qualified_name { $$ = NODE(Target, TARGET_DOMAIN, $5, $2.text); }
    | ROLE name                         { $$ = NODE(Target, TARGET_ROLE, plain_name($2.text, @2)); }
    | DATABASE name                     { $$ = NODE(Target, TARGET_DATABASE, plain_name($2.text, @2)); }
    ;

table_command
    : TRUNCATE opt_table relations restart_identity cascade
        { $$ = NODE(Statement, STATEMENT_TRUNCATE, .cascade = $5, .tables = {$3, .restart_identity = $4}); }
    | LOCK opt_table relations opt_lock_mode opt_nowait
        { $$ = NODE(Statement, STATEMENT_LOCK, .tables = {$3, .mode = $4, .nowait = $5}); }
    | maintenance opt_maintenance_tables { $$ = NODE(Statement, STATEMENT_MAINTENANCE, .tables = {$2, .mode = $1}); }
    | CHECKPOINT                         { $$ = NODE(Statement, STATEMENT_MAINTENANCE, .tables.mode = "CHECKPOINT"); }
    | REINDEX reindex_options reindex_one opt_concurrently qualified_names
        { $$ = NODE(Statement, STATEMENT_MAINTENANCE, .tables = {$5, .mode = "REINDEX"}); }
    | REINDEX reindex_options reindex_many opt_concurrently opt_name
        { $$ = NODE(Statement, STATEMENT_MAINTENANCE, .tables.mode = "REINDEX"); }
    ;

restart_identity : %empty { $$ = false; } | CONTINUE IDENTITY { $$ = false; } | RESTART IDENTITY { $$ = true; } ;
opt_lock_mode : %empty { $$ = "access exclusive"; } | IN lock_mode MODE { $$ = check_lock_mode(parser, $2, @2); } ;
lock_mode : lock_word { $$ = $1.text; } | lock_mode lock_word { $$ = format(parser->cx, "%s %s", $1, $2.text); } ;
lock_word : IDENTIFIER | LACKING_OBJECT | ROW | SHARE | UPDATE ;
opt_nowait : %empty { $$ = false; } | NOWAIT { $$ = true; } ;

maintenance
    : VACUUM maintenance_options  { $$ = "VACUUM"; }
    | ANALYZE maintenance_options { $$ = "ANALYZE"; }
    | CLUSTER maintenance_options { $$ = "CLUSTER"; }
    ;

maintenance_options : parenthesized_options | maintenance_words ;
maintenance_words : %empty | maintenance_words maintenance_word ;
maintenance_word : FULL | FREEZE | VERBOSE | ANALYZE ;
opt_maintenance_tables : %empty { $$ = NOTHING(QualifiedNameList); } | maintenance_tables index_method ;

maintenance_tables
    : relation opt_column_list                        { $$ = SINGLE(QualifiedNameList, $1); }
    | maintenance_tables ',' relation opt_column_list { $$ = PLUS($1, $3); }
    ;

reindex_options : %empty | parenthesized_options ;
reindex_one : INDEX | TABLE ;
reindex_many : SCHEMA | DATABASE | SYSTEM ;

/* Settings and transactions */

set
    : SET setting         { $$ = NODE(Statement, STATEMENT_SET, .set = *$2); }
    | SET SESSION setting { $$ = NODE(Statement, STATEMENT_SET, .set = *$3); }
    | SET LOCAL setting   { $$ = NODE(Statement, STATEMENT_SET, .set = *$3); $$->set.local = true; }
    | RESET shown_setting { $$ = NODE(Statement, STATEMENT_RESET, .set.name = $2); }
    | SHOW shown_setting  { $$ = build_show(parser, $2); }
    | SET CONSTRAINTS ALL constraint_timing
        { $$ = NODE(Statement, STATEMENT_SET_CONSTRAINTS, .constraints.deferred = $4); }
    | SET CONSTRAINTS qualified_names constraint_timing
        { $$ = NODE(Statement, STATEMENT_SET_CONSTRAINTS, .constraints = {$3, $4}); }
    | DISCARD ALL         { $$ = NODE(Statement, STATEMENT_DISCARD, .name = "all"); }
    | DISCARD TEMPORARY   { $$ = NODE(Statement, STATEMENT_DISCARD, .name = "temp"); }
    | DISCARD PLANS       { $$ = NODE(Statement, STATEMENT_DISCARD, .name = $2.text); }
    | DISCARD SEQUENCES   { $$ = NODE(Statement, STATEMENT_DISCARD, .name = $2.text); }
    | UNLISTEN name       { $$ = NODE(Statement, STATEMENT_UNLISTEN); }
    | UNLISTEN '*'        { $$ = NODE(Statement, STATEMENT_UNLISTEN); }
    ;

constraint_timing : DEFERRED { $$ = true; } | IMMEDIATE { $$ = false; } ;

setting
    : setting_name assign setting_values   { $$ = NODE(SetStatement, $1, $3); }
    | setting_name assign DEFAULT          { $$ = NODE(SetStatement, $1); }
    | setting_name FROM CURRENT            { $$ = NODE(SetStatement, $1, .from_current = true); }
    | TIME ZONE time_zone                  { $$ = build_setting(parser, "timezone", $3); }
    | SCHEMA STRING                        { $$ = build_setting(parser, "search_path", $2); }
    | NAMES STRING                         { $$ = build_setting(parser, "client_encoding", $2); }
    | NAMES DEFAULT                        { $$ = build_setting(parser, "client_encoding", NULL); }
    | ROLE word_or_string                  { $$ = build_setting(parser, "role", $2); }
    | SESSION AUTHORIZATION word_or_string { $$ = build_setting(parser, "session_authorization", $3); }
    | SESSION AUTHORIZATION DEFAULT        { $$ = build_setting(parser, "session_authorization", NULL); }
    ;

assign : TO | '=' ;
setting_name : dotted_name { $$ = joined_names(parser, $1); } ;

setting_values
    : setting_value                    { $$ = SINGLE(StringList, $1); }
    | setting_values ',' setting_value { $$ = PLUS($1, $3); }
    ;

setting_value
    : word_or_string
    | signed_number
    | TRUE { $$ = $1.text; }
    | FALSE { $$ = $1.text; }
    | ON { $$ = $1.text; }
    ;

time_zone
    : STRING | signed_number
    | IDENTIFIER                      { $$ = $1.text; }
    | INTERVAL STRING interval_fields { $$ = format(parser->cx, "interval '%s'", $2); }
    | LOCAL                           { $$ = NULL; }
    | DEFAULT                         { $$ = NULL; }
    ;

shown_setting
    : setting_name
    | ALL                         { $$ = NULL; }
    | TIME ZONE                   { $$ = "timezone"; }
    | TRANSACTION ISOLATION LEVEL { $$ = "transaction_isolation"; }
    | SESSION AUTHORIZATION       { $$ = "session_authorization"; }
    ;

transaction
    : BEGIN opt_work opt_transaction_modes    { $$ = TRANSACTION(TRANSACTION_BEGIN, .modes = $3); }
    | START TRANSACTION opt_transaction_modes { $$ = TRANSACTION(TRANSACTION_START, .modes = $3); }
    | COMMIT opt_work chain                   { $$ = TRANSACTION(TRANSACTION_COMMIT, .chain = $3); }
    | END opt_work chain                      { $$ = TRANSACTION(TRANSACTION_COMMIT, .chain = $3); }
    | ROLLBACK opt_work chain                 { $$ = TRANSACTION(TRANSACTION_ROLLBACK, .chain = $3); }
    | ABORT opt_work chain                    { $$ = TRANSACTION(TRANSACTION_ROLLBACK, .chain = $3); }
    | SAVEPOINT name                          { $$ = TRANSACTION(TRANSACTION_SAVEPOINT, .savepoint = $2.text); }
    | RELEASE savepoint_name                  { $$ = TRANSACTION(TRANSACTION_RELEASE, .savepoint = $2); }
    | ROLLBACK opt_work TO savepoint_name     { $$ = TRANSACTION(TRANSACTION_ROLLBACK_TO, .savepoint = $4); }
    | SET TRANSACTION transaction_modes       { $$ = TRANSACTION(TRANSACTION_SET, .modes = $3); }
    | SET LOCAL TRANSACTION transaction_modes { $$ = TRANSACTION(TRANSACTION_SET, .modes = $4); }
    | SET SESSION TRANSACTION transaction_modes { $$ = TRANSACTION(TRANSACTION_SET, .modes = $4); }
    | SET SESSION CHARACTERISTICS AS TRANSACTION transaction_modes
        { $$ = TRANSACTION(TRANSACTION_SET_DEFAULTS, .modes = $6); }
    ;

opt_work : %empty | WORK | TRANSACTION ;
chain : %empty { $$ = false; } | AND NO CHAIN { $$ = false; } | AND CHAIN { $$ = true; } ;
savepoint_name : name { $$ = $1.text; } | SAVEPOINT name { $$ = $2.text; } ;
opt_transaction_modes : %empty { $$ = NOTHING(StatementOptions); } | transaction_modes ;

transaction_modes
    : transaction_mode                       { $$ = SINGLE(StatementOptions, *$1); }
    | transaction_modes transaction_mode     { $$ = PLUS($1, *$2); }
    | transaction_modes ',' transaction_mode { $$ = PLUS($1, *$3); }
    ;

transaction_mode
    : ISOLATION LEVEL isolation_level { $$ = OPTION("transaction_isolation", $3, @1); }
    | READ ONLY                       { $$ = OPTION("transaction_read_only", "on", @1); }
    | READ WRITE                      { $$ = OPTION("transaction_read_only", "off", @1); }
    | DEFERRABLE                      { $$ = OPTION("transaction_deferrable", "on", @1); }
    | NOT DEFERRABLE                  { $$ = OPTION("transaction_deferrable", "off", @1); }
    ;

isolation_level
    : READ UNCOMMITTED { $$ = "read uncommitted"; }
    | READ COMMITTED   { $$ = "read committed"; }
    | REPEATABLE READ  { $$ = "repeatable read"; }
    | SERIALIZABLE     { $$ = "serializable"; }
    ;

/* Prepared statements and cursors */

prepare
    : PREPARE name AS query_statement
        { $$ = build_prepare(parser, $2, NOTHING(TypeNameList), $4, @4); }
    | PREPARE name '(' type_names ')' AS query_statement { $$ = build_prepare(parser, $2, $4, $7, @7); }
    | DEALLOCATE name_or_all                             { $$ = NODE(Statement, STATEMENT_DEALLOCATE, .name = $2); }
    | DEALLOCATE PREPARE name_or_all                     { $$ = NODE(Statement, STATEMENT_DEALLOCATE, .name = $3); }
    ;

name_or_all : name { $$ = $1.text; } | ALL { $$ = NULL; } ;
execute : EXECUTE name opt_arguments { $$ = NODE(Statement, STATEMENT_EXECUTE, .execute = {$2.text, $3}); } ;

cursor_command
    : declare
    | CLOSE name_or_all            { $$ = NODE(Statement, STATEMENT_CLOSE, .name = $2); }
    | fetch_or_move cursor_name
        { $$ = build_fetch(parser, FETCH_FORWARD, 1); $$->fetch.move = $1; $$->fetch.name = $2; }
    | fetch_or_move fetch_position cursor_name { $$ = $2; $$->fetch.move = $1; $$->fetch.name = $3; }
    ;

declare
    : declare_head CURSOR cursor_hold FOR query
        {
            $$ = $1;
            $$->declare.hold = $3;
            $$->declare.statement = finish_statement(parser, NODE(Statement, STATEMENT_QUERY, .query = $5), @5);
        }
    ;

declare_head
    : DECLARE name           { $$ = NODE(Statement, STATEMENT_DECLARE, .declare.name = $2.text); }
    | declare_head BINARY    { $$ = $1; $$->declare.binary = true; }
    | declare_head SCROLL    { $$ = $1; $$->declare.scroll = true; }
    | declare_head NO SCROLL { $$ = $1; $$->declare.no_scroll = true; }
    | declare_head SENSITIVITY
    ;

cursor_hold : %empty { $$ = false; } | WITHOUT HOLD { $$ = false; } | WITH HOLD { $$ = true; } ;
fetch_or_move : FETCH { $$ = false; } | MOVE { $$ = true; } ;
cursor_name : name { $$ = $1.text; } | FROM name { $$ = $2.text; } | IN name { $$ = $2.text; } ;

fetch_position
    : NEXT                    { $$ = build_fetch(parser, FETCH_FORWARD, 1); }
    | PRIOR                   { $$ = build_fetch(parser, FETCH_BACKWARD, 1); }
    | FIRST                   { $$ = build_fetch(parser, FETCH_ABSOLUTE, 1); }
    | LAST                    { $$ = build_fetch(parser, FETCH_ABSOLUTE, -1); }
    | ABSOLUTE signed_integer { $$ = build_fetch(parser, FETCH_ABSOLUTE, $2); }
    | RELATIVE signed_integer { $$ = build_fetch(parser, FETCH_RELATIVE, $2); }
    | row_count               { $$ = build_fetch(parser, FETCH_FORWARD, $1); }
    | FORWARD                 { $$ = build_fetch(parser, FETCH_FORWARD, 1); }
    | FORWARD row_count       { $$ = build_fetch(parser, FETCH_FORWARD, $2); }
    | BACKWARD                { $$ = build_fetch(parser, FETCH_BACKWARD, 1); }
    | BACKWARD row_count      { $$ = build_fetch(parser, FETCH_BACKWARD, $2); }
    ;

row_count : signed_integer | ALL { $$ = INT64_MAX; } ;

/* Roles and privileges */

role_command
    : create role_keyword role opt_with role_options
        { $$ = created(parser, build_role(parser, $2, $3, $5, @3), $1, @2); }
    | ALTER role_keyword role opt_with role_options  { $$ = NODE(Statement, STATEMENT_ALTER_ROLE, .role = {$3, $5}); }
    | ALTER role_keyword role role_setting
        { $$ = NODE(Statement, STATEMENT_ALTER_ROLE, .role = {$3, .setting = $4}); }
    | ALTER role_keyword role RENAME TO name         { $$ = build_role_rename(parser, $3, $6, @3); }
    ;

/* Whether a role that is created so may log in. */
role_keyword : ROLE { $$ = false; } | GROUP { $$ = false; } | USER { $$ = true; } ;
role_setting : SET setting { $$ = $2; } | RESET shown_setting { $$ = NODE(SetStatement, $2); } ;
role_options : %empty { $$ = NOTHING(StatementOptions); } | role_options role_option { $$ = PLUS($1, *$2); } ;

role_option
    : IDENTIFIER                      { $$ = build_role_flag(parser, $1, @1); }
    | INHERIT                         { $$ = build_role_flag(parser, $1, @1); }
    | PASSWORD comment_text           { $$ = OPTION($1.text, $2, @1); }
    | ENCRYPTED PASSWORD STRING       { $$ = OPTION($2.text, $3, @1); }
    | CONNECTION LIMIT signed_number  { $$ = OPTION("connection_limit", $3, @1); }
    | VALID UNTIL STRING              { $$ = OPTION("valid_until", $3, @1); }
    | IN role_keyword words           { $$ = LIST_OPTION("in_role", $3, @1); }
    | role_keyword words              { $$ = LIST_OPTION("role", $2, @1); }
    | ADMIN words                     { $$ = LIST_OPTION($1.text, $2, @1); }
    ;

roles : role { $$ = SINGLE(RoleNameList, $1); } | roles ',' role { $$ = PLUS($1, $3); } ;

role
    : word         { $$ = (RoleName){ROLE_NAME_GIVEN, $1.text}; }
    | CURRENT_ROLE { $$ = (RoleName){ROLE_NAME_CURRENT_USER}; }
    | CURRENT_USER { $$ = (RoleName){ROLE_NAME_CURRENT_USER}; }
    | SESSION_USER { $$ = (RoleName){ROLE_NAME_SESSION_USER}; }
    ;

grantees : opt_group role { $$ = SINGLE(RoleNameList, $2); } | grantees ',' opt_group role { $$ = PLUS($1, $4); } ;
opt_group : %empty | GROUP ;

grant
    : GRANT privileges ON grant_targets TO grantees grant_option granted_by
        { $$ = finish_grant($4, false, $2, $6, $7, false); }
    | GRANT privilege_list TO roles opt_membership_options granted_by
        { $$ = finish_grant(NODE(Statement, STATEMENT_GRANT_ROLE, .grant.options = $5), false, $2, $4, false, false); }
    ;

revoke
    : REVOKE privileges ON grant_targets FROM grantees granted_by cascade
        { $$ = finish_grant($4, true, $2, $6, false, $8); }
    | REVOKE GRANT OPTION FOR privileges ON grant_targets FROM grantees granted_by cascade
        { $$ = finish_grant($7, true, $5, $9, true, $11); }
    | REVOKE privilege_list FROM roles granted_by cascade
        { $$ = finish_grant(NODE(Statement, STATEMENT_GRANT_ROLE), true, $2, $4, false, $6); }
    | REVOKE name OPTION FOR privilege_list FROM roles granted_by cascade
        {
            $$ = finish_grant(NODE(Statement, STATEMENT_GRANT_ROLE), true, $5, $7, false, $9);
            PUSH($$->grant.options, *OPTION($2.text, "false", @2));
        }
    ;

default_privileges
    : default_scope GRANT privileges ON plural_target TO grantees grant_option
        { $1->grant.kind = $5; $$ = finish_grant($1, false, $3, $7, $8, false); }
    | default_scope REVOKE privileges ON plural_target FROM grantees cascade
        { $1->grant.kind = $5; $$ = finish_grant($1, true, $3, $7, false, $8); }
    ;

default_scope
    : ALTER DEFAULT PRIVILEGES                { $$ = NODE(Statement, STATEMENT_GRANT, .grant.defaults = true); }
    | default_scope FOR role_keyword roles    { $$ = $1; $$->grant.owners = $4; }
    | default_scope IN SCHEMA qualified_names { $$ = $1; $$->grant.targets = build_targets(parser, TARGET_SCHEMA, $4); }
    ;

privileges
    : privilege_list
    | ALL opt_privileges opt_column_list { $$ = SINGLE(PrivilegeClauses, (PrivilegeClause){NULL, $3}); }
    ;

opt_privileges : %empty | PRIVILEGES ;

privilege_list
    : privilege opt_column_list                    { $$ = SINGLE(PrivilegeClauses, (PrivilegeClause){$1.text, $2}); }
    | privilege_list ',' privilege opt_column_list { $$ = PLUS($1, (PrivilegeClause){$3.text, $4}); }
    ;

privilege : name | SELECT | REFERENCES | CREATE ;

grant_targets
    : qualified_names
        { $$ = build_grant(parser, TARGET_TABLE, build_targets(parser, TARGET_TABLE, $1)); }
    | granted_kind qualified_names   { $$ = build_grant(parser, $1, build_targets(parser, $1, $2)); }
    | FUNCTION function_signatures   { $$ = build_grant(parser, TARGET_FUNCTION, $2); }
    | ALL plural_target IN SCHEMA qualified_names
        { $$ = build_grant(parser, $2, build_targets(parser, TARGET_SCHEMA, $5)); $$->grant.all_in_schema = true; }
    ;

granted_kind
    : TABLE { $$ = TARGET_TABLE; } | SEQUENCE { $$ = TARGET_SEQUENCE; } | SCHEMA { $$ = TARGET_SCHEMA; }
    | TYPE { $$ = TARGET_TYPE; } | DOMAIN { $$ = TARGET_DOMAIN; } | DATABASE { $$ = TARGET_DATABASE; }
    ;

plural_target
    : TABLES { $$ = TARGET_TABLE; } | SEQUENCES { $$ = TARGET_SEQUENCE; } | FUNCTIONS { $$ = TARGET_FUNCTION; }
    | TYPES { $$ = TARGET_TYPE; } | SCHEMAS { $$ = TARGET_SCHEMA; }
    ;

grant_option : %empty { $$ = false; } | WITH GRANT OPTION { $$ = true; } ;
granted_by
    : %empty
    | GRANTED BY CURRENT_USER
    | GRANTED BY CURRENT_ROLE
    | GRANTED BY word { REFUSE("GRANTED BY", @1); }
    ;
opt_membership_options : %empty { $$ = NOTHING(StatementOptions); } | WITH membership_options { $$ = $2; } ;

membership_options
    : membership_option                        { $$ = SINGLE(StatementOptions, *$1); }
    | membership_options ',' membership_option { $$ = PLUS($1, *$3); }
    ;

membership_option
    : label OPTION { $$ = OPTION($1.text, "true", @1); }
    | label TRUE   { $$ = OPTION($1.text, "true", @1); }
    | label FALSE  { $$ = OPTION($1.text, "false", @1); }
    ;

/* Catalpa's own statements */

cache
    : CACHE opt_lazy TABLE qualified_name { $$ = NODE(Statement, STATEMENT_CACHE, .cache = {$4, $2}); }
    | CACHE opt_lazy TABLE qualified_name opt_as query
        { $$ = NODE(Statement, STATEMENT_CACHE, .cache = {$4, $2, {$6, span_text(parser, @6)}}); }
    | UNCACHE TABLE if_exists qualified_name { $$ = NODE(Statement, STATEMENT_UNCACHE, .if_exists = $3, .table = $4); }
    | CLEAR CACHE                            { $$ = NODE(Statement, STATEMENT_CLEAR_CACHE); }
    | REFRESH TABLE qualified_name           { $$ = NODE(Statement, STATEMENT_REFRESH_TABLE, .table = $3); }
    | describe opt_table qualified_name      { $$ = NODE(Statement, STATEMENT_DESCRIBE, .table = $3); }
    ;

describe : DESCRIBE | DESC ;
opt_lazy : %empty { $$ = false; } | LAZY { $$ = true; } ;

/* Small words */

if_exists : %empty { $$ = false; } | IF_BEFORE_EXISTS EXISTS { $$ = true; } ;
if_not_exists : %empty { $$ = false; } | if_absent { $$ = true; } ;
if_absent : IF_BEFORE_EXISTS NOT EXISTS ;
cascade : %empty { $$ = false; } | RESTRICT { $$ = false; } | CASCADE { $$ = true; } ;
opt_as : %empty | AS ;
opt_by : %empty | BY ;
opt_column : %empty | COLUMN ;
opt_concurrently : %empty | CONCURRENTLY ;
opt_table : %empty | TABLE ;
opt_using : %empty | USING ;
opt_with : %empty | WITH ;

/* Names */

qualified_name
    : name       { $$ = plain_name($1.text, @1); }
    | name steps { $$ = build_stepped_name(parser, $1, $2); }
    ;

qualified_names
    : qualified_name                     { $$ = SINGLE(QualifiedNameList, $1); }
    | qualified_names ',' qualified_name { $$ = PLUS($1, $3); }
    ;

function_name
    : function_word { $$ = plain_name($1.text, @1); note_mention(parser, MENTION_FUNCTION, $$, @$); }
    | name steps    { $$ = build_stepped_name(parser, $1, $2); note_mention(parser, MENTION_FUNCTION, $$, @$); }
    ;

dotted_name : name { $$ = SINGLE(IdentifierList, $1); } | dotted_name '.' label { $$ = PLUS($1, $3); } ;
dotted_labels : label { $$ = SINGLE(IdentifierList, $1); } | dotted_labels '.' label { $$ = PLUS($1, $3); } ;
names : name { $$ = SINGLE(IdentifierList, $1); } | names ',' name { $$ = PLUS($1, $3); } ;
column_list : '(' names ')' { $$ = $2; } ;
opt_column_list : %empty { $$ = NOTHING(IdentifierList); } | column_list ;
opt_name : %empty { $$ = NULL; } | name { $$ = $1.text; } ;
word_or_string : word { $$ = $1.text; } | STRING ;

/* Which keywords may stand for which names. Unreserved keywords that no rule mentions are IDENTIFIERs. */
name : IDENTIFIER | unreserved_keyword | column_keyword ;
function_word : IDENTIFIER | unreserved_keyword | function_keyword ;
word : IDENTIFIER | unreserved_keyword | column_keyword | function_keyword ;
label : word | reserved_keyword ;

unreserved_keyword
    : ABORT | ABSENT | ABSOLUTE | ACTION | ADD | ADMIN | AFTER | ALTER | ALWAYS | AT | ATOMIC | ATTRIBUTE | BACKWARD
    | BEFORE | BEGIN | BREADTH | BY | CACHE | CALLED | CASCADE | CASCADED | CHAIN | CHARACTERISTICS | CHECKPOINT | CLEAR
    | CLOSE | CLUSTER | CODEGEN | COLUMNS | COMMENT | COMMIT | COMMITTED | COMPRESSION | CONFLICT | CONNECTION
    | CONSTRAINTS | CONTINUE | COPY | COST | CSV | CUBE %prec AS_A_NAME | CURRENT | CURSOR | CYCLE | DATA | DATABASE
    | DAY | DEALLOCATE | DECLARE | DEFERRED | DELETE | DELIMITER | DELIMITERS | DEPTH | DESCRIBE | DISCARD | DOCUMENT
    | DOMAIN | DOUBLE | DROP | EMPTY | ENCODING | ENCRYPTED | ENFORCED | ENUM | ERROR | ESCAPE | EXCLUDE | EXCLUDING
    | EXECUTE | EXPLAIN | EXPRESSION | EXTENDED | EXTERNAL | FILTER | FIRST | FOLLOWING | FORCE | FORMAT | FORWARD
    | FUNCTION | FUNCTIONS | GENERATED | GLOBAL | GRANTED | GROUPS | HEADER | HOLD | HOUR | IDENTITY | IF | IMMEDIATE
    | INCLUDE | INCLUDING | INCREMENT | INDEX | INHERIT | INHERITS | INPUT | INSERT | ISOLATION | KEEP | KEY | KEYS
    | LACKING_ACTION | LACKING_COMMAND | LACKING_OBJECT | LANGUAGE | LAST | LAZY | LEAKPROOF | LEVEL | LOCAL | LOCK
    | LOCKED | LOGGED | MAPPING | MATCH | MATCHED | MATERIALIZED | MERGE | MINUTE | MODE | MONTH | MOVE | NAME | NAMES
    | NESTED %prec AS_A_NAME | NEXT | NO | NORMALIZED | NORMAL_FORM | NOTHING | NOWAIT | NULLS | OBJECT | OF | OIDS | OMIT | OPERATOR
    | OPTION | OPTIONS | ORDINALITY | OTHERS | OVER | OVERRIDING | OWNED | OWNER | PARALLEL | PARTIAL | PARTITION
    | PASSING | PASSWORD | PATH | PLANS | PRECEDING | PREPARE | PREPARED | PRESERVE | PRIOR | PRIVILEGES | PROGRAM
    | QUOTE | QUOTES | RANGE | READ | RECURSIVE | REFRESH | REINDEX | RELATIVE | RELEASE | RENAME | REPEATABLE | REPLACE
    | RESET | RESTART | RESTRICT | RETURN | RETURNS | REVOKE | ROLE | ROLLBACK | ROLLUP %prec AS_A_NAME | ROWS
    | SAVEPOINT | SCALAR | SCHEMA | SCHEMAS | SCROLL | SEARCH | SECOND | SECURITY | SENSITIVITY | SEQUENCE | SEQUENCES
    | SEQUENCE_BOUND | SERIALIZABLE | SESSION | SET | SETS | SHARE | SHOW | SIMPLE | SKIP | SNAPSHOT | SOURCE | START
    | STATISTICS | STDIO | STORAGE | STORED | STRICT | SYSTEM | TABLES | TABLESPACE | TARGET | TEMPORARY | TEXT | TIES
    | TRANSACTION | TRUNCATE | TYPE | TYPES | UNBOUNDED %prec AS_A_NAME | UNCACHE | UNCOMMITTED | UNKNOWN | UNLISTEN
    | UNLOGGED | UNTIL | UPDATE | VACUUM | VALID | VALIDATE | VALUE | VARYING | VIEW | VIRTUAL | VOLATILITY | WITHIN
    | WITHOUT | WORK | WRAPPER | WRAPPER_MODE | WRITE | YEAR | ZONE
    ;

column_keyword
    : BETWEEN | BIGINT | BIT | BOOLEAN | CHARACTER | COALESCE | EXISTS | EXTRACT | FLOAT | GREATEST | GROUPING | INOUT
    | INTEGER | INTERVAL | JSON | JSON_ARRAY | JSON_ARRAYAGG | JSON_CONVERSION | JSON_OBJECT | JSON_OBJECTAGG
    | JSON_QUERY | JSON_TABLE | LACKING_FUNCTION | LEAST | MERGE_ACTION | NATIONAL | NCHAR | NONE | NORMALIZE | NULLIF
    | NUMERIC | OUT | OVERLAY | POSITION | PRECISION | REAL | ROW | SETOF | SMALLINT | SUBSTRING | TIME | TIMESTAMP
    | TREAT | TRIM | VALUES | VARCHAR
    ;

function_keyword
    : AUTHORIZATION | BINARY | COLLATION | CONCURRENTLY | CROSS | CURRENT_SCHEMA | FREEZE | FULL | ILIKE | INNER | IS
    | ISNULL | JOIN | LEFT | LIKE | NATURAL | NOTNULL | OUTER | OVERLAPS | RIGHT | SIMILAR | TABLESAMPLE | VERBOSE
    ;

reserved_keyword
    : ALL | ANALYZE | AND | ANY | ARRAY | AS | ASC | ASYMMETRIC | BOTH | CASE | CAST | CHECK | CLOCK_KEYWORD | COLLATE
    | COLUMN | CONSTRAINT | CREATE | CURRENT_CATALOG | CURRENT_DATE | CURRENT_ROLE | CURRENT_USER | DEFAULT
    | DEFERRABLE | DESC | DISTINCT | DO | ELSE | END | EXCEPT | FALSE | FETCH | FOR | FOREIGN | FROM | GRANT | GROUP
    | HAVING | IN | INITIALLY | INTERSECT | INTO | LATERAL | LEADING | LIMIT | NOT | NULL | OFFSET | ON | ONLY | OR
    | ORDER | PLACING | PRIMARY | REFERENCES | RETURNING | SELECT | SESSION_USER | SOME | SYMMETRIC | SYSTEM_USER
    | TABLE | THEN | TO | TRAILING | TRUE | UNION | UNIQUE | USER | USING | VARIADIC | WHEN | WHERE | WINDOW | WITH
    ;

/* What may label an output column without AS. */
bare_label
    : IDENTIFIER | ABORT | ABSENT | ABSOLUTE | ACTION | ADD | ADMIN | AFTER | ALL | ALTER | ALWAYS | ANALYZE | AND | ANY
    | ASC | ASYMMETRIC | AT | ATOMIC | ATTRIBUTE | AUTHORIZATION | BACKWARD | BEFORE | BEGIN | BETWEEN | BIGINT | BINARY
    | BIT | BOOLEAN | BOTH | BREADTH | BY | CACHE | CALLED | CASCADE | CASCADED | CASE | CAST | CHAIN | CHARACTERISTICS
    | CHECK | CHECKPOINT | CLEAR | CLOCK_KEYWORD | CLOSE | CLUSTER | COALESCE | CODEGEN | COLLATE | COLLATION | COLUMN
    | COLUMNS | COMMENT | COMMIT | COMMITTED | COMPRESSION | CONCURRENTLY | CONFLICT | CONNECTION | CONSTRAINT
    | CONSTRAINTS | CONTINUE | COPY | COST | CROSS | CSV | CUBE | CURRENT | CURRENT_CATALOG | CURRENT_DATE
    | CURRENT_ROLE | CURRENT_SCHEMA | CURRENT_USER | CURSOR | CYCLE | DATA | DATABASE | DEALLOCATE | DECLARE | DEFAULT
    | DEFERRABLE | DEFERRED | DELETE | DELIMITER | DELIMITERS | DEPTH | DESC | DESCRIBE | DISCARD | DISTINCT | DO
    | DOCUMENT | DOMAIN | DOUBLE | DROP | ELSE | EMPTY | ENCODING | ENCRYPTED | END | ENFORCED | ENUM | ERROR | ESCAPE
    | EXCLUDE | EXCLUDING | EXECUTE | EXISTS | EXPLAIN | EXPRESSION | EXTENDED | EXTERNAL | EXTRACT | FALSE | FIRST
    | FLOAT | FOLLOWING | FORCE | FOREIGN | FORMAT | FORWARD | FREEZE | FULL | FUNCTION | FUNCTIONS | GENERATED | GLOBAL
    | GRANTED | GREATEST | GROUPING | GROUPS | HEADER | HOLD | IDENTITY | IF | ILIKE | IMMEDIATE | IN | INCLUDE
    | INCLUDING | INCREMENT | INDEX | INHERIT | INHERITS | INITIALLY | INNER | INOUT | INPUT | INSERT | INTEGER
    | INTERVAL | IS | ISOLATION | JOIN | JSON | JSON_ARRAY | JSON_ARRAYAGG | JSON_CONVERSION | JSON_OBJECT
    | JSON_OBJECTAGG | JSON_QUERY | JSON_TABLE | KEEP | KEY | KEYS | LACKING_ACTION | LACKING_COMMAND | LACKING_FUNCTION
    | LACKING_OBJECT | LANGUAGE | LAST | LATERAL | LAZY | LEADING | LEAKPROOF | LEAST | LEFT | LEVEL | LIKE | LOCAL
    | LOCK | LOCKED | LOGGED | MAPPING | MATCH | MATCHED | MATERIALIZED | MERGE | MERGE_ACTION | MODE | MOVE | NAME
    | NAMES | NATIONAL | NATURAL | NCHAR | NESTED | NEXT | NO | NONE | NORMALIZE | NORMALIZED | NORMAL_FORM | NOT
    | NOTHING | NOWAIT | NULL | NULLIF | NULLS | NUMERIC | OBJECT | OF | OIDS | OMIT | ONLY | OPERATOR | OPTION
    | OPTIONS | OR | ORDINALITY | OTHERS | OUT | OUTER | OVERLAY | OVERRIDING | OWNED | OWNER | PARALLEL | PARTIAL
    | PARTITION | PASSING | PASSWORD | PATH | PLACING | PLANS | POSITION | PRECEDING | PREPARE | PREPARED | PRESERVE
    | PRIMARY | PRIOR | PRIVILEGES | PROGRAM | QUOTE | QUOTES | RANGE | READ | REAL | RECURSIVE | REFERENCES | REFRESH
    | REINDEX | RELATIVE | RELEASE | RENAME | REPEATABLE | REPLACE | RESET | RESTART | RESTRICT | RETURN | RETURNS
    | REVOKE | RIGHT | ROLE | ROLLBACK | ROLLUP | ROW | ROWS | SAVEPOINT | SCALAR | SCHEMA | SCHEMAS | SCROLL | SEARCH
    | SECURITY | SELECT | SENSITIVITY | SEQUENCE | SEQUENCES | SEQUENCE_BOUND | SERIALIZABLE | SESSION | SESSION_USER
    | SET | SETOF | SETS | SHARE | SHOW | SIMILAR | SIMPLE | SKIP | SMALLINT | SNAPSHOT | SOME | SOURCE | START
    | STATISTICS | STDIO | STORAGE | STORED | STRICT | SUBSTRING | SYMMETRIC | SYSTEM | SYSTEM_USER | TABLE | TABLES
    | TABLESAMPLE | TABLESPACE | TARGET | TEMPORARY | TEXT | THEN | TIES | TIME | TIMESTAMP | TRAILING | TRANSACTION
    | TREAT | TRIM | TRUE | TRUNCATE | TYPE | TYPES | UNBOUNDED | UNCACHE | UNCOMMITTED | UNIQUE | UNKNOWN | UNLISTEN
    | UNLOGGED | UNTIL | UPDATE | USER | USING | VACUUM | VALID | VALIDATE | VALUE | VALUES | VARCHAR | VARIADIC
    | VERBOSE | VIEW | VIRTUAL | VOLATILITY | WHEN | WORK | WRAPPER | WRAPPER_MODE | WRITE | ZONE
    ;
