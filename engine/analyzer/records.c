#include "engine/analyzer/records.h"
#include "engine/catalog/row_types.h"
#include "engine/functions/syntax.h"
#include "engine/types/containers/record.h"

enum { MAX_ROW_FIELDS = 1664 };

bool is_row_constructor(const Expr *value)
{
    return value->kind == EXPR_CALL && value->function == &syntax_row;
}

static bool is_built_from_fields(const Expr *value)
{
    return is_row_constructor(value) || (value->kind == EXPR_CALL && value->function == &syntax_record);
}

const Expr *record_as_value(Context *cx, const Expr *record)
{
    return is_row_constructor(record) ? expr_call(cx, &syntax_record, record->type, record->args) : record;
}

static const Type *row_type_of(Context *cx, const CatalogEntry *table, FieldList fields)
{
    const Type *type = catalog_row_type(cx, table);
    bool fits = type && type->fields.count == fields.count;
    for (size_t i = 0; fits && i < fields.count; i++)
        fits = same_name(type->fields.items[i].name, fields.items[i].name) &&
               type->fields.items[i].type == fields.items[i].type;
    return fits ? type : record_type_make(cx->arena, fields);
}

const Expr *record_of(Context *cx, NamedExprs fields, const CatalogEntry *table)
{
    FieldList shape = {0};
    ExprList values = {0};
    for (size_t i = 0; i < fields.count; i++) {
        list_push(cx->arena, &shape, field_of(fields.items[i].value, fields.items[i].name));
        list_push(cx->arena, &values, fields.items[i].value);
    }
    return expr_call(cx, &syntax_record, row_type_of(cx, table, shape), values);
}

const Expr *resolve_row(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    ExprList values;
    if (!resolve_items(scope, parsed->args, &values))
        return NULL;
    if (values.count > MAX_ROW_FIELDS)
        return fail_null_at(cx, SQLSTATE_TOO_MANY_COLUMNS, parsed->position,
                            "ROW expressions can have at most %d entries", MAX_ROW_FIELDS);
    FieldList shape = {0};
    FOR_EACH (value, values)
        list_push(cx->arena, &shape, field_of(value, format(cx, "f%zu", shape.count + 1)));
    return expr_call(cx, &syntax_row, record_type_make(cx->arena, shape), values);
}

const Expr *record_field_at(Analyzer *an, const Expr *record, size_t index)
{
    Context *cx = an->cx;
    if (is_built_from_fields(record))
        return coerce_to_known(an, record->args.items[index]);
    const Field *field = &record->type->fields.items[index];
    an->collated |= field->collation != NULL;
    return expr_make(cx, &(Expr){EXPR_CALL, .type = field->type, .typmod = field->typmod, .position = record->position,
                                 .collation = field->collation, .domain = field->domain, .function = &syntax_field,
                                 .args = EXPRS(record, expr_int(cx, &type_int4, (int64_t)index))});
}

const Expr *record_find_field(Analyzer *an, const Expr *record, const char *name)
{
    for (size_t i = 0; i < record->type->fields.count; i++)
        if (same_name(record->type->fields.items[i].name, name))
            return record_field_at(an, record, i);
    return NULL;
}

const Expr *resolve_field(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    const char *name = parsed->unresolved->name.name;
    if (!name)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, parsed->position,
                            "row expansion via \"*\" is not supported here");
    const Expr *record = resolve(scope, parsed->args.items[0]);
    if (!record)
        return NULL;
    const Expr *field = record_find_field(scope->an, record, name);
    field = field ? field : call_as_field(scope, record, name);
    if (field)
        return field;
    int position = expr_start(record);
    if (!type_is_record(record->type))
        return fail_null_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, position,
                            "column notation .%s applied to type %s, which is not a composite type", name,
                            type_spelled(cx, record->type));
    if (record->type->kind == 'c')
        return fail_null_at(cx, SQLSTATE_UNDEFINED_COLUMN, position, "column \"%s\" not found in data type %s", name,
                            type_spelled(cx, record->type));
    return fail_null_at(cx, SQLSTATE_UNDEFINED_COLUMN, position, "could not identify column \"%s\" in record data type",
                        name);
}

bool expand_record(Analyzer *an, const Expr *record, NamedExprs *fields)
{
    Context *cx = an->cx;
    if (!record)
        return false;
    if (!type_is_record(record->type))
        return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "type %s is not composite", type_spelled(cx, record->type));
    if (record->type == &type_record)
        return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "record type has not been registered");
    for (size_t i = 0; i < record->type->fields.count; i++) {
        const Expr *field = record_field_at(an, record, i);
        if (!field)
            return false;
        list_push(cx->arena, fields, (NamedExpr){record->type->fields.items[i].name, field});
    }
    return true;
}

static const Expr *fail_record_cast(Context *cx, const Expr *record, const Type *type, const char *detail)
{
    error_store(cx,
                &(Error){SQLSTATE_CANNOT_COERCE, format(cx, "cannot cast type record to %s", type_spelled(cx, type)),
                         detail, .position = record->position});
    return NULL;
}

const Expr *coerce_record(Analyzer *an, const Expr *record, const Type *type, CastContext context)
{
    Context *cx = an->cx;
    size_t count = record->type->fields.count;
    bool is_built = is_built_from_fields(record);
    if (record->type == &type_record)
        return fail_record_cast(cx, record, type, NULL);
    if (count != type->fields.count)
        return fail_record_cast(cx, record, type,
                                count < type->fields.count ? "Input has too few columns."
                                                           : "Input has too many columns.");
    ExprList values = {0};
    for (size_t i = 0; i < count; i++) {
        const Field *field = &type->fields.items[i];
        const Expr *value = is_built ? record->args.items[i] : record_field_at(an, record, i);
        if (!can_coerce(value->type, field->type, context))
            return fail_record_cast(cx, record, type,
                                    format(cx, "Cannot cast type %s to %s in column %zu.",
                                           type_spelled(cx, value->type), type_spelled(cx, field->type), i + 1));
        value = coerce(an, value, field->type, field->typmod, context);
        if (!value)
            return NULL;
        list_push(cx->arena, &values, value);
    }
    const Expr *built = expr_call(cx, &syntax_record, type, values);
    return is_built ? built : expr_case(cx, EXPRS(expr_is_null(cx, record), expr_null(cx, type), built));
}
