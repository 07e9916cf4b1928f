/* Assignment to a part of a column: SET a[1].b = x. A part is written as fields and subscripts over the name. */
#include "engine/analyzer/records.h"
#include "engine/analyzer/writes.h"
#include "engine/functions/registry.h"
#include "engine/functions/syntax.h"
#include "engine/types/point.h"

static bool is_whole(const Expr *part)
{
    return expr_is_unresolved(part, UNRESOLVED_COLUMN);
}

static bool has_slice(const Expr *part)
{
    for (size_t i = 0; i < part->unresolved->subscripts.count; i++)
        if (part->unresolved->subscripts.items[i].is_slice)
            return true;
    return false;
}

bool narrow_to_part(Context *cx, const Expr *part, Field *field)
{
    stack_check();
    if (is_whole(part) || !narrow_to_part(cx, part->args.items[0], field))
        return is_whole(part);
    const Type *type = field->type;
    int position = expr_start(part);
    if (expr_is_unresolved(part, UNRESOLVED_SUBSCRIPT)) {
        field->domain = 0; /* the whole is checked once its parts are in place */
        if (type == &type_point && !has_slice(part) && part->unresolved->subscripts.count == 1) {
            field->type = &type_float8;
            return true;
        }
        field->type = type->element && !has_slice(part) ? type->element : type;
        return check_subscriptable(cx, expr_at(cx, expr_null(cx, type), position));
    }
    const char *name = part->unresolved->name.name;
    if (!name)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position, "row expansion via \"*\" is not supported here");
    for (size_t i = 0; i < type->fields.count; i++) {
        if (same_name(type->fields.items[i].name, name)) {
            *field = type->fields.items[i];
            return true;
        }
    }
    bool is_composite = type->kind == 'c';
    return fail_at(cx, is_composite ? SQLSTATE_UNDEFINED_COLUMN : SQLSTATE_DATATYPE_MISMATCH, position,
                   "cannot assign to field \"%s\" of column \"%s\" because its type %s %s", name, field->name,
                   type_spelled(cx, type), is_composite ? "has no such field" : "is not a composite type");
}

static const Expr *read_part(Scope *scope, const Expr *part, const Expr *whole)
{
    const Expr *container = is_whole(part) ? NULL : read_part(scope, part->args.items[0], whole);
    if (!container)
        return is_whole(part) ? whole : NULL;
    return expr_is_unresolved(part, UNRESOLVED_FIELD)
               ? record_find_field(scope->an, container, part->unresolved->name.name)
               : apply_subscripts(scope, part, container);
}

static const Expr *replace_field(Analyzer *an, const Expr *record, const char *name, const Expr *value)
{
    FieldList fields = record->type->fields;
    ExprList values = {0};
    for (size_t i = 0; i < fields.count; i++)
        list_push(an->cx->arena, &values,
                  same_name(fields.items[i].name, name) ? value : record_field_at(an, record, i));
    return expr_call(an->cx, &syntax_record, record->type, values);
}

static const Expr *replace_subscripted(Scope *scope, const Expr *container, const Expr *part, const Expr *value)
{
    Context *cx = scope->cx;
    if (container->type == &type_jsonb) {
        const Expr *path = resolve_json_path(scope, part);
        return path ? call_builtin(scope->an, "jsonb_assign", EXPRS(container, path, value)) : NULL;
    }
    Expr draft = {EXPR_CALL, .type = container->type, .typmod = container->typmod,
                  .args = exprs_copy(cx, EXPRS(container))};
    bool is_slice;
    if (!resolve_array_subscripts(scope, part, &draft.args, &is_slice))
        return NULL;
    list_push(cx->arena, &draft.args, value);
    draft.function = is_slice ? &syntax_set_slice : &syntax_set_element;
    if (container->type == &type_point)
        draft.function = FUNCTION_FOR("point_set_coordinate", &type_point, &type_int8, &type_float8);
    return expr_make(cx, &draft);
}

const Expr *replace_part(Scope *scope, const Expr *part, const Expr *whole, const Expr *value)
{
    for (; value && part && !is_whole(part); part = part->args.items[0]) {
        const Expr *container = read_part(scope, part->args.items[0], whole);
        if (!container)
            return NULL;
        value = expr_is_unresolved(part, UNRESOLVED_FIELD)
                    ? replace_field(scope->an, container, part->unresolved->name.name, value)
                    : replace_subscripted(scope, container, part, value);
    }
    return value;
}
