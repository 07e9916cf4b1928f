/* Names of types, and CAST. */
#include "engine/analyzer/absent.h"
#include "engine/analyzer/expressions.h"
#include "engine/analyzer/overloads.h"
#include "engine/analyzer/records.h"
#include "engine/catalog/catalog.h"
#include "engine/catalog/domains.h"

bool resolve_type_name(Analyzer *an, const TypeName *name, Field *field)
{
    Context *cx = an->cx;
    int position = name->name.position;
    CatalogName lookup = name_in_catalog(an, name->name);
    if (!check_database(an, name->name) || (lookup.schema && !catalog_require_schema(cx, lookup.schema, position)))
        return false;
    const Type *named = catalog_find_type(cx, &lookup);
    const Type *type = named && name->is_array ? named->array : named;
    if (!named && refuse_absent_type(cx, name->name))
        return false;
    if (!type)
        return fail_at(cx, SQLSTATE_UNDEFINED_OBJECT, position, "type \"%s%s\" does not exist",
                       qualified_name_text(cx, name->name), name->is_array ? "[]" : "");
    depend_on(an, (type->element ? type->element : type)->oid);
    Field declared = field_declared_as(cx, type);
    if (!declared.type)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position,
                       "arrays of a domain over an array are not supported");
    declared.name = field->name;
    declared.collation = field->collation ? field->collation : declared.collation;
    *field = declared;
    if (!name->modifiers.count)
        return true;
    if (!named->typmod_input)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, position, "type modifier is not allowed for type \"%s\"",
                       qualified_name_text(cx, name->name));
    if (named->typmod_input(cx, named, name->modifiers.items, name->modifiers.count, &field->typmod))
        return true;
    cx->error.position = position;
    return false;
}

const Expr *resolve_cast(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    const Expr *operand = parsed->args.items[0];
    Field target = {0};
    if (!resolve_type_name(scope->an, parsed->unresolved->type, &target))
        return NULL;
    bool builds_array = expr_is_unresolved(operand, UNRESOLVED_ARRAY) && target.type->element;
    const Expr *value = builds_array ? resolve_array(scope, operand, &target) : resolve(scope, operand);
    if (!value)
        return NULL;
    if (target.type == &type_record && !is_untyped(value) && can_coerce(value->type, &type_record, CAST_IMPLICIT))
        return record_as_value(cx, value);
    if (target.type == &type_any || (type_is_polymorphic(target.type) && !is_untyped(value) &&
                                     bind_types(cx, &target.type, EXPRS(value), &(TypeBindings){0})))
        return value;
    if (!can_coerce(value->type, target.type, CAST_EXPLICIT))
        value = expr_at(cx, value, parsed->position);
    return coerce_to_field(scope->an, value, &target, CAST_EXPLICIT);
}

bool resolve_typed_columns(Analyzer *an, TypedColumnList columns, FieldList *fields)
{
    for (size_t i = 0; i < columns.count; i++) {
        Field field = {columns.items[i].name.text};
        for (size_t j = 0; j < i; j++)
            if (same_name(fields->items[j].name, field.name))
                return fail(an->cx, SQLSTATE_DUPLICATE_COLUMN, "column name \"%s\" specified more than once",
                            field.name);
        if (!resolve_type_name(an, columns.items[i].type, &field))
            return false;
        list_push(an->cx->arena, fields, field);
    }
    return true;
}
