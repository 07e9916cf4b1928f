/* What the answers of SQL cases do not show: parameter types, modifiers, positions, hints and limits. */
#include "engine/analyzer/mentioned.h"
#include "engine/parser/parser.h"
#include "tests/unit/sql.h"

static Database *database;
static Session *session;

static void close_all(void)
{
    session_close(session);
    database_close(database);
}

static void open_with_table(void)
{
    database = open_database(NULL);
    session = open_session(database);
    assert_runs(session, "CREATE TABLE t (id int, name varchar(5), price numeric(6,2), day date, tags text[])");
}

/* The types of its parameters and then of its columns, or its error. */
static const char *describe(const char *sql)
{
    if (!session_prepare(session, "", text_of(sql), NULL, 0))
        return session_error(session)->sqlstate;
    const Prepared *prepared = session_find_prepared(session, "");
    Buffer out = {cx->arena};
    size_t count;
    const Type *const *parameters = prepared_parameters(prepared, &count);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&out, "%s ", parameters[i]->name);
    buffer_add_string(&out, "->");
    const ResultShape *shape = prepared_shape(prepared);
    for (size_t i = 0; i < shape->count; i++)
        buffer_printf(&out, " %s", type_display_name(cx, shape->columns[i].type, shape->columns[i].typmod));
    return buffer_string(&out);
}

static const struct {
    const char *sql, *described;
} descriptions[] = {
    {"SELECT $1", "text -> text"},
    {"SELECT $1 + 1, $2 * price FROM t LIMIT $3", "int4 numeric int8 -> integer numeric"},
    {"SELECT FROM t WHERE name = $1 AND day BETWEEN $2 AND $3 AND id = ANY ($4)", "text date date _int4 ->"},
    {"SELECT FROM t WHERE id = $1 OR $1 IS NULL", "int4 ->"},
    {"SELECT $1 UNION SELECT day FROM t", "date -> date"},
    {"INSERT INTO t (price, name) SELECT $1, $2", "numeric varchar ->"},
    {"UPDATE t SET tags[$1] = $2 RETURNING price", "int4 text -> numeric(6,2)"},
    {"SELECT coalesce(price, price), coalesce(price, 0) FROM t", "-> numeric(6,2) numeric"},
    {"SELECT name FROM t UNION SELECT name FROM t", "-> character varying(5)"},
    {"SELECT $2", SQLSTATE_INDETERMINATE_DATATYPE},
    {"SELECT $1 IS NULL OR id = $1 FROM t", SQLSTATE_AMBIGUOUS_PARAMETER},
    {"SELECT $1 WHERE $1 = 1", SQLSTATE_AMBIGUOUS_PARAMETER},
    {"SELECT $1 + $2", SQLSTATE_AMBIGUOUS_FUNCTION},
};

LOOP_TEST(parameters_and_columns_take_types_from_their_context, COUNT_OF(descriptions))
{
    open_with_table();
    ck_assert_str_eq(describe(descriptions[_i].sql), descriptions[_i].described);
    close_all();
}

static const struct {
    const char *sql, *at, *hint;
} mistakes[] = {
    {"SELECT id, nmae FROM t", "nmae", "\"t.name\""},
    {"SELECT lenght(name) FROM t", "lenght", "\"length\""},
    {"SELECT t.id FROM t AS u", "t.id", "alias \"u\""},
    {"SELECT * FROM t, (SELECT price) s", "price", "LATERAL"},
    {"SELECT id + day + name FROM t", "+ name", "explicit type casts"},
    {"SELECT day, price + 1 FROM t GROUP BY day", "price", NULL},
    {"SELECT FROM t WHERE id IN (1, 'two')", "'two'", NULL},
    {"INSERT INTO t (day) VALUES (1 + 2)", "1 + 2", "cast the expression"},
};

LOOP_TEST(an_error_points_at_its_cause, COUNT_OF(mistakes))
{
    open_with_table();
    const char *sql = mistakes[_i].sql, *hint = mistakes[_i].hint;
    ck_assert(!session_prepare(session, "", text_of(sql), NULL, 0));
    const Error *error = session_error(session);
    ck_assert_int_eq(error->position, strstr(sql, mistakes[_i].at) - sql + 1);
    ck_assert(hint ? error->hint && strstr(error->hint, hint) : !error->hint);
    close_all();
}

static const char *nested_nullif(int depth)
{
    const char *sql = "id";
    while (depth-- > 0)
        sql = format(cx, "nullif(%s, 1)", sql);
    return format(cx, "SELECT %s FROM t", sql);
}

TEST(an_operand_that_nesting_multiplies_is_bounded)
{
    open_with_table();
    ck_assert_str_eq(describe(nested_nullif(10)), "-> integer");
    ck_assert_str_eq(describe(nested_nullif(60)), SQLSTATE_STATEMENT_TOO_COMPLEX);
    close_all();
}

static const struct {
    const char *sql, *names;
} mentions[] = {
    {"SELECT count(*) FROM 'f.csv'", ""},
    {"SELECT sum(a) FILTER (WHERE f.b) OVER (ORDER BY c) FROM 'f.csv' JOIN t USING (d)", "d b c a "},
    {"SELECT (SELECT x[i]) FROM 'f.csv' ORDER BY x", "i x "},
    {"SELECT * FROM 'f.csv'", "all"},
    {"SELECT to_json(f) FROM 'f.csv'", "all"},
    {"SELECT 1 FROM 'f.csv' NATURAL JOIN t", "all"},
    {"SELECT p FROM 'f.csv' f (p)", "all"},
};

LOOP_TEST(a_file_needs_only_the_columns_that_can_be_reached, COUNT_OF(mentions))
{
    StatementList statements;
    assert_ok(parse_script(cx, text_of(mentions[_i].sql), &statements));
    const ColumnNames *names = mentioned_columns(cx, statements.items[0]->query, "f");
    Buffer listed = {cx->arena};
    for (size_t i = 0; names && i < names->count; i++)
        buffer_printf(&listed, "%s ", names->items[i]);
    ck_assert_str_eq(names ? buffer_string(&listed) : "all", mentions[_i].names);
}

TEST(a_function_does_not_lend_the_right_to_call_another)
{
    open_with_table();
    assert_runs(session,
                "CREATE FUNCTION inner_one() RETURNS int RETURN 1; REVOKE ALL ON FUNCTION inner_one FROM PUBLIC;"
                "CREATE FUNCTION outer_one() RETURNS int RETURN inner_one(); CREATE ROLE guest");
    assert_answer(session, "SELECT outer_one()", "1");
    assert_runs(session, "SET ROLE guest");
    assert_answer(session, "SELECT outer_one()", "ERROR 42501");
    close_all();
}

TEST(composite_values_and_row_types_survive_a_restart)
{
    const char *folder = scratch_folder();
    database = open_database(folder);
    session = open_session(database);
    assert_runs(
        session,
        "CREATE TABLE bed (id int); CREATE TYPE shade AS ENUM ('dark');"
        "CREATE TYPE plant AS (name text, shade shade); ALTER TABLE bed ADD plants plant[], ADD best plant;"
        "CREATE VIEW beds AS SELECT bed FROM bed; CREATE FUNCTION label(bed) RETURNS text RETURN ($1).best.name");
    assert_runs(session, "INSERT INTO bed SELECT n, ARRAY[('ivy', NULL)::plant], ROW('fern' || n, 'dark')::plant "
                         "FROM generate_series(1, 50000) n");
    assert_runs(session,
                "INSERT INTO bed (id, best.name) VALUES (0, 'moss'); ALTER TYPE shade RENAME VALUE 'dark' TO 'deep'");
    close_all();
    database = open_database(folder);
    session = open_session(database);
    assert_answer(session,
                  "SELECT label(bed), (bed).best.shade, (bed).plants[1].name FROM beds WHERE (bed).id < 2 ORDER BY 1",
                  "fern1,deep,ivy;moss,NULL,NULL");
    close_all();
}
