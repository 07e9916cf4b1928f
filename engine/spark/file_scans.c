/* A scan of Parquet files, as one of a view over them. Each column that it reads must mean the same in Spark. */
#include "engine/sources/parquet/parquet_format.h"
#include "engine/spark/files.h"
#include "engine/spark/select.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"

/* Spark has no infinite dates, and moves early ones in files that its older versions wrote. */
static bool has_ordinary_times(const Type *type, const ParquetColumn *stored)
{
    int64_t unit = type == &type_date ? 1 : MICROS_PER_DAY;
    int64_t first = date_from_civil(type == &type_date ? 1583 : 1900, 1, 1), end = date_from_civil(10000, 1, 1);
    return (stored->min.is_null || stored->min.value.integer >= first * unit) &&
           (stored->max.is_null || stored->max.value.integer < end * unit);
}

/* Gives a numeric the precision that the files do. */
static bool is_read_alike(const ParquetColumn *stored, Field *field)
{
    const SchemaNode *leaf = stored->leaf;
    const Annotation *annotation = &leaf->annotation;
    const Type *type = field->type;
    if (type_is_integer(type))
        return type_is_integer(leaf->type) && leaf->type->length <= type->length &&
               (leaf->type == type || !annotation->is_unsigned);
    if (type == &type_numeric && leaf->type == type) {
        int precision = annotation->kind == LOGICAL_DECIMAL ? annotation->precision : 20;
        bool fits = precision >= MAX(1, annotation->scale) && precision <= SPARK_MOST_DIGITS;
        int32_t declared = field->typmod;
        field->typmod = fits ? numeric_typmod(precision, annotation->scale) : NO_TYPMOD;
        return fits && (declared == NO_TYPMOD || declared == field->typmod);
    }
    if (field->typmod != NO_TYPMOD || !spark_type_has(type, SPARK_COMPUTES) ||
        leaf->type != (type == &type_varchar ? &type_text : type))
        return false;
    if (type->category == 'D')
        return annotation->unit != UNIT_NANOS && has_ordinary_times(type, stored);
    return annotation->kind != LOGICAL_FLOAT16;
}

/* Spark finds a file's columns in any letter case. */
static bool has_namesake(FieldList columns, size_t column)
{
    for (size_t i = 0; i < columns.count; i++)
        if (i != column && file_column_matches(columns.items[i].name, columns.items[column].name))
            return true;
    return false;
}

void spark_file_choose_columns(Context *cx, SparkFile *file)
{
    const Dataset *dataset = file_relation_dataset(file->file);
    FieldList own = {0};
    file->columns = arena_copy(cx->arena, dataset->columns.items, dataset->columns.count * sizeof(Field));
    for (size_t i = 0; i < dataset->columns.count; i++) {
        ParquetColumn stored;
        if (dataset->sources[i] < 0)
            continue;
        if (parquet_column_is_uniform(dataset, (size_t)dataset->sources[i], &stored) &&
            is_read_alike(&stored, &file->columns[i]) && !has_namesake(dataset->columns, i))
            list_push(cx->arena, &own, file->columns[i]);
        else
            file->columns[i].type = NULL;
    }
    /* Given no columns, Spark would read a footer to find some. */
    if (!own.count)
        list_push(cx->arena, &own, (Field){file->view.name, &type_int4});
    file->view.schema = spark_schema(cx, own, file->path_columns);
}

/* A second view of the files, which has each row's place. Spark's URI for a file, decoded, sorts as its path does. */
static void order_by_place(Context *cx, SparkView *view, const char *alias, Select *select)
{
    static const char *const places[] = {"url_decode(replace(_metadata.file_path, '+', '%2B'))", "_metadata.row_index"};
    view->name = format(cx, "%s_placed", view->name);
    view->identity = ~view->identity | 1;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        list_push(cx->arena, &view->extra_columns, format(cx, "%s AS %s_%zu", places[i], view->name, i));
        list_push(cx->arena, &select->order, (OrderKey){format(cx, "%s.%s_%zu", alias, view->name, i)});
    }
}

bool translate_file_scan(Translation *t, const Plan *scan, bool ordered, Select *select)
{
    Context *cx = t->cx;
    const SparkFile *file = spark_file_of(scan->scan.relation);
    const char *alias = translation_name(t, file->relation.name);
    SparkView view = file->view;
    *select = (Select){0};
    for (size_t i = 0; i < scan->output.count; i++) {
        const Field *field = scan->scan.columns[i] == ROW_ID_COLUMN ? NULL : &file->columns[scan->scan.columns[i]];
        if (!field || !field->type)
            return false;
        Term term = term_of_field(field);
        term.sql = format(cx, "%s.%s", alias, spark_identifier(cx, field->name));
        select_add_column(cx, select, scan->output.items[i], term);
    }
    FOR_EACH (column, file->relation.columns)
        if (ordered && file_column_matches(column.name, "_metadata"))
            return false; /* it would hide Spark's own */
    if (ordered)
        order_by_place(cx, &view, alias, select);
    select->from = format(cx, "%s %s", view.name, alias);
    FOR_EACH (known, t->query.views)
        if (known.identity == view.identity)
            return true;
    list_push(cx->arena, &t->query.views, view);
    list_push(cx->arena, &t->files, file->file);
    return true;
}
