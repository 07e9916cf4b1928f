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

/* Spark's URI for each file, decoded, sorts as the path does. */
static void order_by_place(Translation *t, SparkView *view, Select *select)
{
    static const char *const places[] = {"url_decode(replace(_metadata.file_path, '+', '%2B'))", "_metadata.row_index"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *name = translation_name(t, "place");
        list_push(t->cx->arena, &view->extra_columns, format(t->cx, "%s AS %s", places[i], name));
        list_push(t->cx->arena, &select->order, (OrderKey){name});
    }
}

bool translate_file_scan(Translation *t, const Plan *scan, bool ordered, Select *select)
{
    Context *cx = t->cx;
    const SparkFile *file = spark_file_of(scan->scan.relation);
    const Dataset *dataset = file_relation_dataset(file->file);
    SparkView view = file->view;
    view.name = translation_name(t, file->relation.name);
    FieldList own = {0};
    *select = (Select){.from = view.name};
    for (size_t i = 0; i < scan->output.count; i++) {
        int column = scan->scan.columns[i];
        if (column == ROW_ID_COLUMN)
            return false;
        Field field = dataset->columns.items[column];
        ParquetColumn stored;
        if (dataset->sources[column] >= 0) {
            if (!parquet_column_is_uniform(dataset, (size_t)dataset->sources[column], &stored) ||
                !is_read_alike(&stored, &field))
                return false;
            list_push(cx->arena, &own, field);
        }
        Term term = term_of_field(&field);
        term.sql = format(cx, "%s.%s", view.name, spark_identifier(cx, field.name));
        select_add_column(cx, select, scan->output.items[i], term);
    }
    /* Given no columns, Spark would read a footer to find some. */
    if (!own.count)
        list_push(cx->arena, &own, (Field){translation_name(t, "unread"), &type_int4});
    view.schema = spark_schema(cx, own, file->path_columns);
    if (ordered)
        order_by_place(t, &view, select);
    list_push(cx->arena, &t->query.views, view);
    list_push(cx->arena, &t->files, file->file);
    return true;
}
