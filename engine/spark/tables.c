/* Tables of Spark's catalog: their names, their columns, and their scans. */
#include "engine/sources/spark_table.h"
#include "engine/spark/cluster.h"
#include "engine/spark/select.h"
#include <ctype.h>

/* Takes a part of a name, which backticks may enclose, from the front. NULL if there is none. */
static const char *take_part(Context *cx, const char **rest)
{
    Buffer part = {cx->arena};
    const char *at = *rest;
    if (*at != '`') {
        buffer_add(&part, at, strcspn(at, ".`"));
        at += part.length;
    } else {
        for (at++; *at != '`' || *++at == '`'; at++) {
            if (!*at)
                return NULL;
            buffer_add_char(&part, *at);
        }
    }
    *rest = at;
    return part.length ? buffer_string(&part) : NULL;
}

/* NULL after an error. Spark would take parquet.`/any/path` for a table, which would get around the file roots. */
static const char *quoted_name(Context *cx, const char *name)
{
    Strings parts = {0};
    if (strpbrk(name, "/\\:"))
        return fail_null(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "the name of a Spark table cannot be a path: \"%s\"",
                         name);
    for (const char *rest = name, *part; (part = take_part(cx, &rest)); rest++) {
        list_push(cx->arena, &parts, spark_identifier(cx, part));
        if (!*rest)
            return strings_joined(cx, parts, ".");
        if (*rest != '.')
            break;
    }
    return fail_null(cx, SQLSTATE_INVALID_NAME, "\"%s\" is not the name of a Spark table", name);
}

bool spark_describe_table(Context *cx, const char *remote_name, FieldList *columns)
{
    static Field described[] = {{"col_name", &type_text}, {"data_type", &type_text}};
    const char *name = quoted_name(cx, remote_name);
    BatchList rows;
    SparkQuery query = {name ? format(cx, "DESCRIBE TABLE %s", name) : NULL, .reads_catalog = true};
    if (!name || !cluster_collect(cx, &query, (FieldList){described, COUNT_OF(described)}, &rows))
        return false;
    *columns = (FieldList){0};
    FOR_EACH (batch, rows) {
        for (size_t row = 0; row < batch->count; row++) {
            const char *column = text_string(cx->arena, vector_value(batch_column(batch, 0), row).text);
            const char *type = text_string(cx->arena, vector_value(batch_column(batch, 1), row).text);
            if (!*type)
                return true; /* a heading: partitions and the like follow */
            list_push(cx->arena, columns, spark_field(cx, column, type));
        }
    }
    return true;
}

/* Any collation, and any rule about padding, stays behind with the cast. */
static const char *column_sql(Context *cx, const Field *field, const char *column)
{
    if (field->type == &type_jsonb)
        return format(
            cx,
            "to_json(%s, map('ignoreNullFields', 'false', 'timestampFormat', \"yyyy-MM-dd'T'HH:mm:ss.SSSSSSxxx\", "
            "'timestampNTZFormat', \"yyyy-MM-dd'T'HH:mm:ss.SSSSSS\"))",
            column);
    if (field->type->category == 'S' || field->type == &type_int2)
        return format(cx, "CAST(%s AS %s)", column, spark_type(field->type)->name);
    return column;
}

/* That the column still has the type that the rest of the query was written for. Spark decides this as it plans. */
static const char *type_test(Context *cx, const Term *term, const char *column)
{
    const char *alias = spark_type(term->type)->aliases;
    return format(cx, "upper(typeof(%s)) IN ('%s'%s)", column, spark_type_name(cx, term),
                  alias ? format(cx, ", upper(trim('%s'))", alias) : "");
}

bool translate_table_scan(Translation *t, const Plan *scan, Select *select)
{
    Context *cx = t->cx;
    const Relation *table = scan->scan.relation;
    const char *alias = translation_name(t, table->name);
    Strings tests = {0};
    *select = (Select){.from = format(cx, "%s %s", quoted_name(cx, spark_table_remote_name(table)), alias)};
    for (size_t i = 0; i < scan->output.count; i++) {
        if (scan->scan.columns[i] == ROW_ID_COLUMN)
            return false;
        const Field *field = &table->columns.items[scan->scan.columns[i]];
        const char *column = format(cx, "%s.%s", alias, spark_identifier(cx, field->name));
        Term term = term_of_field(field);
        term.sql = column_sql(cx, field, column);
        if (spark_type_has(field->type, SPARK_COMPUTES) && field->type->category != 'S')
            list_push(cx->arena, &tests, type_test(cx, &term, column));
        select_add_column(cx, select, scan->output.items[i], term);
    }
    if (tests.count) {
        const char *changed = format(cx, "the columns of %s have changed: run REFRESH TABLE", table->name);
        list_push(cx->arena, &select->where,
                  format(cx, "IF(%s, true, raise_error(%s))", strings_joined(cx, tests, " AND "),
                         spark_string(cx, text_of(changed))));
    }
    t->query.reads_catalog = true;
    return true;
}
