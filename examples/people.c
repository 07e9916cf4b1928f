/* Finds the teenagers among some records, once in SQL and once with the DataFrame API, and shows the four plans.
 *
 *     cc people.c $(pkg-config --cflags --libs catalpa) -o people
 */
#include <catalpa.h>
#include <stdio.h>

struct person {
    const char *name;
    int32_t age;
};

static const struct person people[] = {{"Michael", 29}, {"Andy", 30}, {"Justin", 19}};
static const catalpa_field fields[] = {
    CATALPA_FIELD(struct person, name, CATALPA_STRING),
    CATALPA_FIELD(struct person, age, CATALPA_INT32),
};

static bool print_names(const char *heading, catalpa_frame *frame)
{
    catalpa_rows *rows = catalpa_collect(frame);
    for (size_t row = 0; row < catalpa_row_count(rows); row++)
        printf("%s: %s\n", heading, catalpa_get_text(rows, row, catalpa_index(rows, "name")));
    bool collected = rows != NULL;
    catalpa_free_rows(rows);
    return collected;
}

static bool find_teenagers(catalpa_session *db)
{
    if (!catalpa_register_records(db, "people", people, 3, sizeof(struct person), fields, 2))
        return false;
    catalpa_frame *by_sql = catalpa_sql(db, "SELECT name FROM people WHERE age >= 13 AND age <= 19");

    catalpa_column *age = catalpa_col(db, "age");
    catalpa_frame *by_api = catalpa_table(db, "people");
    by_api = catalpa_filter(by_api, catalpa_op(age, ">=", catalpa_int(db, 13)));
    by_api = catalpa_filter(by_api, catalpa_op(age, "<=", catalpa_int(db, 19)));
    by_api = catalpa_select(by_api, CATALPA_COLUMNS(catalpa_col(db, "name")));

    const char *plans = catalpa_explain(by_api, true);
    return plans && print_names("SQL", by_sql) && print_names("DataFrame", by_api) && fputs(plans, stdout) >= 0;
}

int main(void)
{
    catalpa_session *db = catalpa_open(NULL);
    bool found = find_teenagers(db);
    const catalpa_error *error = catalpa_last_error(db);
    if (error)
        fprintf(stderr, "%s: %s\n", error->sqlstate, error->message);
    catalpa_close(db);
    return found ? 0 : 1;
}
