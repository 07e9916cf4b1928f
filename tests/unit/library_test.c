#include "engine/vector/arrow_abi.h"
#include "library/catalpa.h"
#include "tests/unit/harness.h"

typedef struct Person {
    const char *name;
    int32_t age;
    double height;
    char team[3];
    bool member;
} Person;

static const Person people[] = {
    {"Michael", 29, 1.8, "red", true},
    {"Andy", 30, 1.7, "b", false},
    {"Justin", 19, 1.6, "red", true},
    {NULL, 13, 1.5, "b", true},
};
static const catalpa_field fields[] = {
    CATALPA_FIELD(Person, name, CATALPA_STRING),   CATALPA_FIELD(Person, age, CATALPA_INT32),
    CATALPA_FIELD(Person, height, CATALPA_DOUBLE), CATALPA_FIELD(Person, team, CATALPA_CHARS),
    CATALPA_FIELD(Person, member, CATALPA_BOOL),
};

static catalpa_session *db;

static void close_session(void *session)
{
    catalpa_close(session);
}

static catalpa_frame *open_people(void)
{
    db = catalpa_open(&(catalpa_options){.threads = 2});
    arena_defer(cx->arena, close_session, db);
    ck_assert(
        catalpa_register_records(db, "people", people, COUNT_OF(people), sizeof(Person), fields, COUNT_OF(fields)));
    return catalpa_table(db, "people");
}

static catalpa_column *col(const char *name)
{
    return catalpa_col(db, name);
}

/* "a,b;c,d" */
static const char *listed(catalpa_frame *frame)
{
    catalpa_rows *rows = catalpa_collect(frame);
    ck_assert_msg(rows, "%s", catalpa_last_error(db)->message);
    Buffer out = {cx->arena};
    for (size_t row = 0; row < catalpa_row_count(rows); row++) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)catalpa_rows_schema(rows)->count; i++)
            buffer_printf(&out, "%s%s",
                          i     ? ","
                          : row ? ";"
                                : "",
                          catalpa_get_null(rows, row, i) ? "NULL" : catalpa_get_text(rows, row, i));
    }
    catalpa_free_rows(rows);
    return buffer_string(&out);
}

static void assert_error(bool failed, const char *sqlstate)
{
    ck_assert(failed);
    ck_assert_str_eq(catalpa_last_error(db)->sqlstate, sqlstate);
}

/* Without the numbers of attributes, which count the steps of analysis. */
static const char *optimized_plan(catalpa_frame *frame)
{
    const char *plans = catalpa_explain(frame, true);
    Buffer plan = {cx->arena};
    for (const char *c = strstr(plans, "== Optimized"), *end = strstr(plans, "== Physical"); c < end; c++) {
        buffer_add_char(&plan, *c);
        c += *c == '#' ? strspn(c + 1, "0123456789") : 0;
    }
    return buffer_string(&plan);
}

TEST(a_frame_and_its_sql_twin_have_equal_optimized_plans)
{
    catalpa_frame *all = open_people();
    catalpa_frame *teens = catalpa_filter(catalpa_filter(all, catalpa_op(col("age"), ">=", catalpa_int(db, 13))),
                                          catalpa_op(col("age"), "<=", catalpa_int(db, 19)));
    ck_assert_str_eq(optimized_plan(catalpa_select(teens, CATALPA_COLUMNS(col("name")))),
                     optimized_plan(catalpa_sql(db, "SELECT name FROM people WHERE age >= 13 AND age <= 19;")));

    catalpa_column *total = catalpa_as(catalpa_call(db, "sum", CATALPA_COLUMNS(col("age"))), "total");
    catalpa_frame *teams = catalpa_aggregate(all, CATALPA_COLUMNS(col("team")), CATALPA_COLUMNS(total));
    catalpa_frame *oldest = catalpa_limit(catalpa_sort(teams, CATALPA_COLUMNS(catalpa_desc(col("total")))), 1);
    ck_assert_str_eq(optimized_plan(oldest),
                     optimized_plan(catalpa_sql(db, "SELECT team, sum(age) AS total FROM people GROUP BY team "
                                                    "ORDER BY total DESC LIMIT 1")));
    ck_assert_str_eq(listed(oldest), "red,48");
}

TEST(frames_and_sql_mix)
{
    catalpa_frame *all = open_people();
    catalpa_frame *teams = catalpa_alias(catalpa_sql(db, "SELECT 'red' AS team, 'Rome' AS city -- a comment"), "t");
    catalpa_column *same_team = catalpa_op(catalpa_col_of(db, "people", "team"), "=", catalpa_col_of(db, "t", "team"));
    catalpa_frame *adults = catalpa_filter(all, catalpa_expr(db, "age > 20"));
    catalpa_frame *joined =
        catalpa_sort(catalpa_join(adults, teams, CATALPA_LEFT, same_team), CATALPA_COLUMNS(col("age")));
    ck_assert_str_eq(listed(catalpa_select(joined, CATALPA_COLUMNS(col("name"), col("city")))),
                     "Michael,Rome;Andy,NULL");
    ck_assert_int_eq(catalpa_count(catalpa_join(all, teams, CATALPA_ANTI, same_team)), 2);
    ck_assert_int_eq(catalpa_count(catalpa_union(all, adults)), 6);
    ck_assert_int_eq(catalpa_count(catalpa_distinct(catalpa_union(all, adults))), 4);

    ck_assert(catalpa_create_view(adults, "grown \"ups\""));
    ck_assert_str_eq(listed(catalpa_sql(db, "SELECT min(age) FROM \"grown \"\"ups\"\"\"")), "29");
    ck_assert(catalpa_cache(adults));
    ck_assert_ptr_nonnull(strstr(catalpa_explain(catalpa_limit(adults, 1), false), "InMemoryRelation"));
    ck_assert_str_eq(catalpa_show(catalpa_select(all, CATALPA_COLUMNS(col("name"), col("member"))), 1),
                     "+---------+--------+\n| name    | member |\n+---------+--------+\n| Michael | t      |\n"
                     "+---------+--------+\nonly the first 1 rows are shown\n");
}

TEST(analysis_is_eager_and_running_is_lazy)
{
    catalpa_frame *all = open_people();
    catalpa_frame *mistyped = catalpa_select(all, CATALPA_COLUMNS(col("nmae")));
    assert_error(!mistyped, "42703");
    assert_error(!catalpa_collect(catalpa_limit(mistyped, 1)), "42703");
    ck_assert_ptr_nonnull(strstr(catalpa_last_error(db)->hint, "name"));

    catalpa_frame *failing = catalpa_select(all, CATALPA_COLUMNS(catalpa_expr(db, "1 / (age - 30)")));
    ck_assert_str_eq(catalpa_frame_schema(failing)->types[0], "integer");
    assert_error(!catalpa_collect(failing), "22012");
    ck_assert(catalpa_sql(db, "DELETE FROM people WHERE age = 30"));
    ck_assert_int_eq(catalpa_count(failing), 3);
}

TEST(text_stays_text)
{
    catalpa_frame *all = open_people();
    const char *awkward = "'; DROP TABLE people; -- \\";
    ck_assert_str_eq(listed(catalpa_limit(catalpa_select(all, CATALPA_COLUMNS(catalpa_string(db, awkward))), 1)),
                     awkward);
    assert_error(!catalpa_expr(db, "1) FROM people WHERE (true"), "42601");
    assert_error(!catalpa_op(col("age"), "= 1 OR", col("age")), "42601");
    assert_error(!catalpa_cast(col("age"), "int) + (1"), "42601");
    assert_error(!catalpa_string(db, "caf\xe9"), "22021");
}

TEST(cells_are_read_by_index_or_name)
{
    catalpa_rows *rows = catalpa_collect(open_people());
    ck_assert_int_eq(catalpa_get_int(rows, 2, catalpa_index(rows, "age")), 19);
    ck_assert_double_eq(catalpa_get_double(rows, 0, 2), 1.8);
    ck_assert_ptr_null(catalpa_get_text(rows, 3, 0));
    ck_assert_ptr_null(catalpa_last_error(db));
    assert_error(catalpa_get_int(rows, 0, catalpa_index(rows, "absent")) == 0, "42703");
    assert_error(catalpa_get_int(rows, 4, 1) == 0, "22023");
    assert_error(catalpa_get_int(rows, 0, 0) == 0, "42804");
    ck_assert_str_eq(listed(catalpa_sql(db, "SELECT r, ARRAY[r] FROM (SELECT 1, 'a b') r")),
                     "(1,\"a b\"),{\"(1,\\\"a b\\\")\"}");
}

TEST(bad_records_leave_no_table)
{
    open_people();
    const Person garbled[] = {{"fine"}, {"\xff"}};
    assert_error(!catalpa_register_records(db, "more", garbled, 2, sizeof(Person), fields, 1), "22021");
    assert_error(!catalpa_table(db, "more"), "42P01");
    const catalpa_field too_wide = CATALPA_FIELD(Person, age, CATALPA_INT64);
    assert_error(!catalpa_register_records(db, "more", people, 1, sizeof(Person), &too_wide, 1), "42804");
    assert_error(!catalpa_register_records(db, "people", people, 1, sizeof(Person), fields, 1), "42P07");
}

static const char *weigh(void *data, size_t n, const void *const *args, void *result)
{
    const char *const *names = args[0];
    const int64_t *factors = args[1];
    for (size_t i = 0; i < n; i++) {
        if (factors[i] < 0)
            return "the factor is negative";
        ((int64_t *)result)[i] = (int64_t)strlen(names[i]) * factors[i];
    }
    *(size_t *)data = MAX(*(size_t *)data, n);
    return NULL;
}

TEST(a_program_adds_a_vectorised_function)
{
    open_people();
    size_t most_rows = 0;
    const catalpa_type args[] = {CATALPA_STRING, CATALPA_INT64};
    ck_assert(catalpa_register_function(db, "weigh", args, 2, CATALPA_INT64, weigh, &most_rows));
    ck_assert_str_eq(listed(catalpa_sql(db, "SELECT weigh(name, age) FROM people")), "203;120;114;NULL");
    ck_assert_uint_eq(most_rows, 3);
    assert_error(!catalpa_collect(catalpa_sql(db, "SELECT weigh(name, 20 - age) FROM people")), "38000");
    assert_error(!catalpa_register_function(db, "weigh", args, 2, CATALPA_INT64, weigh, NULL), "42723");
}

TEST(rows_survive_a_round_trip_through_arrow)
{
    open_people();
    catalpa_frame *original = catalpa_sql(
        db,
        "SELECT nullif(i % 3, 0) = 1 AS yes, (i % 100)::int2 AS small, nullif(i, 5) AS plain, i * 10000000000 AS big, "
        "(i / 8.0)::float4 AS single, i / 7.0::float8 AS real, (i * -0.25)::numeric(30, 2) AS exact, "
        "nullif('é' || i % 9, 'é0') AS label, i::text::bytea AS bytes, date '1960-01-01' + i AS day, "
        "time '00:00' + i * interval '1.5 s' AS clock, timestamp '1969-12-31' + i * interval '1 min' AS moment, "
        "timestamptz '2024-01-01' + i * interval '1 s' AS instant FROM generate_series(1, 9000) i");
    struct ArrowArrayStream stream;
    ck_assert(catalpa_to_arrow(original, &stream));
    ck_assert(catalpa_register_arrow_stream(db, "copied", &stream));
    ck_assert(!stream.release);
    catalpa_frame *copied = catalpa_table(db, "copied");
    for (size_t i = 0; i < catalpa_frame_schema(original)->count; i++)
        ck_assert_str_eq(catalpa_frame_schema(copied)->types[i], catalpa_frame_schema(original)->types[i]);
    ck_assert(strcmp(listed(copied), listed(original)) == 0);
}

static void release_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    array->release = NULL;
}

TEST(a_sliced_arrow_dictionary_is_imported)
{
    open_people();
    const int32_t offsets[] = {0, 1, 3};
    const int8_t codes[] = {9, 1, 0, 1};
    const uint8_t valid = 0xb;
    struct ArrowSchema column = {"c", "kind", .dictionary = &(struct ArrowSchema){"u"}};
    struct ArrowSchema schema = {"+s", .n_children = 1, .children = &(struct ArrowSchema *){&column},
                                 .release = release_schema};
    struct ArrowArray entries = {2, .buffers = (const void *[]){NULL, offsets, "abc"}};
    struct ArrowArray values = {3, 1, 1, .buffers = (const void *[]){&valid, codes}, .dictionary = &entries};
    struct ArrowArray array = {3, .n_children = 1, .children = &(struct ArrowArray *){&values},
                               .release = release_array};
    ck_assert(catalpa_register_arrow(db, "kinds", &schema, &array));
    ck_assert(!schema.release && !array.release);
    ck_assert_str_eq(listed(catalpa_table(db, "kinds")), "bc;NULL;bc");
}
