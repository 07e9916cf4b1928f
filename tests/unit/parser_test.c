#include "engine/parser/parser.h"
#include "tests/unit/harness.h"

static const Statement *parse_one(const char *sql)
{
    StatementList statements;
    ck_assert_msg(parse_script(cx, text_of(sql), &statements), "%s: %s", sql, cx->error.message);
    ck_assert_uint_eq(statements.count, 1);
    return statements.items[0];
}

static bool parses(const char *sql)
{
    StatementList statements;
    return parse_script(cx, text_of(sql), &statements);
}

static const char *string_of(Text text)
{
    return text_string(cx->arena, text);
}

static const struct {
    const char *sql, *tree;
} expressions[] = {
    {"1 + 2 * 3 ^ -4", "(1 + (2 * (3 ^ -4)))"},
    {"a - b - c", "(('a - 'b) - 'c)"},
    {"NOT a = b AND c OR d", "((NOT ('a = 'b) AND 'c) OR 'd)"},
    {"a = b IS NOT NULL", "(('a = 'b) IS NOT NULL)"},
    {"a || b + 1 < c", "(('a || ('b + 1)) < 'c)"},
    {"a<-1", "('a < -1)"},
    {"a @- 1", "('a @- 1)"},
    {"a != b", "('a <> 'b)"},
    {"-1::int", "(- cast(1 as int4))"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"0x1F + 1_000 + 1_0.5e1", "((31 + 1000) + 10.5e1)"},
    {"a NOT BETWEEN 1 AND 2 AND b", "(('a NOT BETWEEN 1 AND 2) AND 'b)"},
    {"a NOT LIKE 'x' ESCAPE '!'", "('a !~~ 'like_escape(\"x\", \"!\"))"},
    {"a NOT IN (1, 2)", "'a NOT IN (1, 2)"},
    {"if NOT IN (1)", "'if NOT IN (1)"},
    {"a ILIKE ANY (b)", "('a ~~* ANY 'b)"},
    {"t.\"A\"\"b\"[1][:2].c", "'t.A\"b[1][:2].c"},
    {"'a''b' -- gap\n 'c'", "\"a'bc\""},
    {"E'\\x41\\101\\u00e9\\ud83d\\ude00\\''", "\"AAé😀'\""},
    {"U&'!0041!!' UESCAPE '!'", "\"A!\""},
    {"$a$ $$ $b$a$", "\" $$ $b\""},
    {"1 /* a /* b */ */ +/**/2", "(1 + 2)"},
    {"char 'ab'::char", "cast(cast(\"ab\" as bpchar) as bpchar(1))"},
    {"x::timestamp(3) with time zone[]", "cast('x as timestamptz(3)[])"},
    {"trim(leading 'x' from y)", "'ltrim('y, \"x\")"},
    {"substring(a for 2 from 3)", "'substring('a, 3, 2)"},
    {"extract(year from d at time zone 'UTC')", "'extract(\"year\", 'timezone(\"UTC\", 'd))"},
    {"CASE a WHEN 1 THEN 2 END", "CASE 'a WHEN 1 THEN 2 ELSE null END"},
    {"sum(DISTINCT a ORDER BY b DESC) FILTER (WHERE c) OVER (w ROWS 1 PRECEDING)",
     "'sum(DISTINCT 'a ORDER BY 'b DESC NULLS FIRST) FILTER (WHERE 'c) "
     "OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)"},
};

LOOP_TEST(expressions_group_as_in_postgresql, COUNT_OF(expressions))
{
    const Expr *expr = parse_expression(cx, text_of(expressions[_i].sql));
    assert_ok(expr);
    Buffer out = {cx->arena};
    expr_print(cx, expr, &out);
    ck_assert_str_eq(buffer_string(&out), expressions[_i].tree);
}

static const struct {
    const char *sql, *sqlstate;
    int position;
} faults[] = {
    {"SELECT 1 +", "42601", 11},
    {"SELECT a < b < c", "42601", 14},
    {"SELECT 12ab", "42601", 8},
    {"SELECT E'a\\'", "42601", 8},
    {"SELECT 1 /* a /* b */", "42601", 10},
    {"SELECT $x$ a $y$", "42601", 8},
    {"SELECT \"\"", "42601", 8},
    {"SELECT E'\\ud83d'", "42601", 10},
    {"SELECT E'\\xff'", "22021", 0},
    {"SELECT 1 year", "42601", 10},
    {"(SELECT 1 LIMIT 1) LIMIT 2", "42601", 26},
    {"SELECT (SELECT 1 INTO t)", "42601", 23},
    {"SELECT f() OVER (ROWS 1 FOLLOWING)", "42P20", 23},
    {"CREATE TEMP INDEX ON t (a)", "42601", 13},
    {"CREATE TABLE t (a int NOT NULL DEFERRABLE)", "42601", 32},
    {"CREATE TRIGGER x BEFORE INSERT ON t", "0A000", 1},
    {"CREATE TABLE t (a int) PARTITION BY HASH (a)", "0A000", 24},
    {"SELECT 1; DO $$ $$", "0A000", 11},
    {"SELECT xmlelement(name a)", "0A000", 8},
};

LOOP_TEST(faults_have_a_state_and_a_position, COUNT_OF(faults))
{
    ck_assert(!parses(faults[_i].sql));
    ck_assert_str_eq(cx->error.sqlstate, faults[_i].sqlstate);
    ck_assert_int_eq(cx->error.position, faults[_i].position);
}

TEST(keywords_stand_where_their_class_allows)
{
    size_t count;
    const Keyword *keywords = keywords_all(&count);
    for (const Keyword *keyword = keywords; keyword < keywords + count; keyword++) {
        const char *word = keyword->word;
        bool is_name = keyword->category == KEYWORD_UNRESERVED || keyword->category == KEYWORD_COLUMN_NAME;
        bool is_function = keyword->category == KEYWORD_UNRESERVED || keyword->category == KEYWORD_FUNCTION_NAME;
        bool is_postfix = strcmp(word, "isnull") == 0 || strcmp(word, "notnull") == 0;
        ck_assert_ptr_eq(keyword_find(text_of(word)), keyword);
        ck_assert_msg(parses(format(cx, "SELECT t.%s AS %s", word, word)), "%s", word);
        ck_assert_msg(parses(format(cx, "SELECT 1 %s, 2", word)) == (!keyword->needs_as || is_postfix), "%s", word);
        ck_assert_msg(parses(format(cx, "SAVEPOINT %s", word)) == is_name, "%s", word);
        ck_assert_msg(parses(format(cx, "SELECT f(%s := 1)", word)) == is_function, "%s", word);
        ck_assert_msg(parses(format(cx, "SELECT f(%s => 1)", word)), "%s", word);
    }
}

TEST(identifiers_are_quoted_only_when_needed)
{
    ck_assert_str_eq(identifier_quoted(cx, "name_2"), "name_2");
    ck_assert_str_eq(identifier_quoted(cx, "user"), "\"user\"");
    ck_assert_str_eq(identifier_quoted(cx, "2a"), "\"2a\"");
    ck_assert_str_eq(identifier_quoted(cx, "A\"b"), "\"A\"\"b\"");
}

TEST(statements_keep_their_source_and_parameters)
{
    StatementList script;
    assert_ok(parse_script(cx, TEXT("; /* a */ SELECT $2 -- b\n;; PREPARE p AS SELECT $1; COMMIT"), &script));
    ck_assert_uint_eq(script.count, 3);
    ck_assert_str_eq(string_of(script.items[0]->source), "SELECT $2");
    ck_assert_uint_eq(script.items[0]->parameter_count, 2);
    ck_assert_uint_eq(script.items[1]->parameter_count, 0);
    ck_assert_uint_eq(script.items[1]->prepare.statement->parameter_count, 1);
    ck_assert_str_eq(string_of(script.items[2]->source), "COMMIT");
}

TEST(what_the_catalog_stores_keeps_its_text)
{
    const Statement *table = parse_one("CREATE TABLE t (a int DEFAULT 1 + 2 NOT NULL, CHECK ( a > 0 ))");
    const TableElement *elements = table->relation.elements.items;
    ck_assert_str_eq(string_of(elements[0].column->constraints.items[0]->value.source), "1 + 2");
    ck_assert_str_eq(string_of(elements[1].constraint->value.source), "a > 0");
    const Statement *view = parse_one("CREATE RECURSIVE VIEW v (n) AS SELECT 1");
    ck_assert_str_eq(string_of(view->relation.query.source), "WITH RECURSIVE v(n) AS (SELECT 1) TABLE v");
}

static const struct {
    const char *sql;
    StatementKind kind;
} statements[] = {
    {"WITH d AS (DELETE FROM t RETURNING *) INSERT INTO u (a[1]) TABLE d ON CONFLICT (a) DO NOTHING", STATEMENT_QUERY},
    {"MERGE INTO t USING u ON true WHEN NOT MATCHED THEN INSERT VALUES (1)", STATEMENT_QUERY},
    {"SELECT 1 INTO TEMP t UNION SELECT 2", STATEMENT_CREATE_TABLE},
    {"CREATE OR REPLACE TEMPORARY VIEW e USING json OPTIONS (path 'e.jsonl')", STATEMENT_CREATE_TABLE},
    {"CREATE MATERIALIZED VIEW m (a) AS SELECT 1 WITH NO DATA", STATEMENT_CREATE_MATERIALIZED_VIEW},
    {"CREATE UNIQUE INDEX IF NOT EXISTS i ON t (lower(a) DESC) WHERE b", STATEMENT_CREATE_INDEX},
    {"CREATE FUNCTION f(a int) RETURNS int RETURNS NULL ON NULL INPUT RETURN a", STATEMENT_CREATE_FUNCTION},
    {"ALTER TABLE IF EXISTS t ADD IF NOT EXISTS a int, ALTER b TYPE text USING b::text", STATEMENT_ALTER},
    {"COPY t (a) FROM STDIN WITH CSV HEADER NULL AS ''", STATEMENT_COPY},
    {"EXPLAIN (ANALYZE, FORMAT JSON) (VALUES (1))", STATEMENT_EXPLAIN},
    {"SET LOCAL TIME ZONE INTERVAL '1:30' HOUR TO MINUTE", STATEMENT_SET},
    {"GRANT SELECT (a), UPDATE ON t TO PUBLIC", STATEMENT_GRANT},
    {"GRANT a TO b WITH ADMIN OPTION", STATEMENT_GRANT_ROLE},
    {"CACHE LAZY TABLE t AS SELECT * FROM 'people.csv'", STATEMENT_CACHE},
    {"SHOW TABLES", STATEMENT_SHOW_TABLES},
};

LOOP_TEST(statements_have_their_kind, COUNT_OF(statements))
{
    ck_assert_int_eq(parse_one(statements[_i].sql)->kind, statements[_i].kind);
}

TEST(a_query_prints_a_clause_to_a_line)
{
    Buffer out = {cx->arena};
    plan_print(cx, parse_one("SELECT name FROM people p WHERE age >= 13 ORDER BY 1 LIMIT 2")->query, &out);
    ck_assert_str_eq(buffer_string(&out), "'Limit 2\n"
                                          "+- 'Sort [1 ASC NULLS LAST]\n"
                                          "   +- 'Project ['name]\n"
                                          "      +- 'Filter ('age >= 13)\n"
                                          "         +- 'SubqueryAlias p\n"
                                          "            +- 'UnresolvedRelation [people]\n");
}

static const char *repeated(const char *start, const char *piece, const char *end)
{
    Buffer sql = {cx->arena};
    buffer_add_string(&sql, start);
    for (int i = 0; i < 100000; i++)
        buffer_add_string(&sql, piece);
    buffer_add_string(&sql, end);
    return buffer_string(&sql);
}

TEST(long_lists_parse_and_deep_nesting_is_refused)
{
    ck_assert_uint_eq(parse_expression(cx, text_of(repeated("a IN (", "1,", "1)")))->args.count, 100002);
    ck_assert_uint_eq(parse_expression(cx, text_of(repeated("", "a OR ", "a")))->args.count, 100001);
    assert_fails(parses(repeated("SELECT ", "(", "1")), "54001");
    assert_fails(parses(repeated("SELECT ", "-+", "1")), "54001");
}
