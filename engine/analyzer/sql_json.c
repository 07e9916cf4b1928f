#include "engine/analyzer/sql_json.h"
#include "engine/analyzer/domains.h"
#include "engine/analyzer/expressions.h"
#include "engine/functions/registry.h"

typedef const Expr *(*JsonStep)(Analyzer *an, ExprList args);

/* Binary input is UTF-8. */
static const Expr *decode(Analyzer *an, ExprList args)
{
    const Expr *value = args.items[0];
    if (value->type != &type_bytea)
        return value;
    return call_builtin(an, "convert_from", EXPRS(value, untyped_literal(an->cx, TEXT("UTF8"), value->position)));
}

/* A string or NULL that stands alone is text. */
static const Expr *give_type(Analyzer *an, ExprList args)
{
    return coerce_to_known(an, args.items[0]);
}

/* FORMAT JSON */
static const Expr *read_formatted(Analyzer *an, ExprList args)
{
    const Expr *value = decode(an, args);
    if (!value || value->type == &type_jsonb)
        return value;
    if (value->type->category != 'S' && value->type != &type_json && !is_untyped(value))
        return fail_null_at(an->cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(value),
                            "cannot use non-string types with explicit FORMAT JSON clause");
    return coerce(an, value, &type_json, NO_TYPMOD, CAST_EXPLICIT);
}

/* FORMAT JSON ENCODING UTF8 */
static const Expr *read_encoded(Analyzer *an, ExprList args)
{
    if (args.items[0]->type != &type_bytea)
        return fail_null_at(an->cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(args.items[0]),
                            "JSON ENCODING clause is only allowed for bytea input type");
    return read_formatted(an, args);
}

/* Without RETURNING, a constructor gives jsonb if any argument is jsonb. */
static const Expr *return_naturally(Analyzer *an, ExprList args)
{
    const Expr *call = args.items[0];
    FOR_EACH (arg, call->args)
        if (arg->type == &type_jsonb)
            return coerce(an, call, &type_jsonb, NO_TYPMOD, CAST_EXPLICIT);
    return call;
}

/* RETURNING arrives as a cast of NULL, which is never computed. */
static Field returned_field(const Expr *model)
{
    return (Field){.type = model->type, .typmod = model->typmod, .domain = model->domain};
}

/* RETURNING converts to the second argument's type as an assignment does, so it never cuts a document short. */
static const Expr *return_as(Analyzer *an, ExprList args)
{
    Field target = returned_field(args.items[1]);
    return coerce_to_field(an, args.items[0], &target, CAST_ASSIGNMENT);
}

/* Only the methods of a path that read dates and times, and results of such types, depend on the session. */
static bool is_timeless(const Expr *query)
{
    const Expr *path = query->args.items[1];
    Text text = path->kind == EXPR_LITERAL && !path->literal.is_null ? path->literal.value.text : (Text){0};
    return text.length && has_fixed_text(query->type) && !memmem(text.data, text.length, ".date", strlen(".date")) &&
           !memmem(text.data, text.length, ".time", strlen(".time"));
}

/* A query function fits its result to the modifier itself, so that ON ERROR applies. Its last arguments are
 * what ON EMPTY and ON ERROR give, each after a flag. */
static const Expr *finish_query(Analyzer *an, ExprList args)
{
    enum { BEHAVIOUR_ARGUMENTS = 4 };
    Expr draft = *args.items[0];
    ExprList behaviours = exprs_slice(draft.args, draft.args.count - BEHAVIOUR_ARGUMENTS, BEHAVIOUR_ARGUMENTS);
    FOR_EACH (arg, behaviours)
        if (arg->traits & (EXPR_HAS_COLUMN | EXPR_HAS_SUBQUERY | EXPR_HAS_AGGREGATE | EXPR_HAS_WINDOW | EXPR_HAS_SET))
            return fail_null_at(an->cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(arg),
                                "can only specify a constant, non-aggregate function, or operator expression "
                                "for DEFAULT");
    Field target = returned_field(args.items[1]);
    draft.typmod = target.typmod;
    if (is_timeless(&draft))
        draft.function = functions_named(format(an->cx, "%s_timeless", draft.function->name)).items[0];
    draft.args = exprs_copy(an->cx, draft.args);
    const Expr **if_empty = &draft.args.items[draft.args.count - 3], **if_error = if_empty + 2;
    *if_empty = unconstrained(*if_empty);
    *if_error = unconstrained(*if_error);
    const Expr *query = expr_make(an->cx, &draft);
    return expr_is_bool(if_error[-1], true) ? constrain(an, query, &target)
                                            : constrain_or_replace(an, query, *if_error, &target);
}

static JsonStep find_step(const Expr *parsed)
{
    static const struct {
        const char *name;
        JsonStep step;
    } steps[] = {
        {"json decode", decode},         {"json format", read_formatted},
        {"json encoding", read_encoded}, {"json natural", return_naturally},
        {"json returning", return_as},   {"json query", finish_query},
        {"json known", give_type},
    };
    for (size_t i = 0; parsed->unresolved->call.is_syntax && i < COUNT_OF(steps); i++)
        if (same_name(parsed->unresolved->name.name, steps[i].name))
            return steps[i].step;
    return NULL;
}

bool is_json_step(const Expr *parsed_call)
{
    return find_step(parsed_call) != NULL;
}

const Expr *resolve_json_step(Scope *scope, const Expr *parsed)
{
    ExprList args = {0};
    return resolve_all(scope, parsed->args, &args) ? find_step(parsed)(scope->an, args) : NULL;
}
