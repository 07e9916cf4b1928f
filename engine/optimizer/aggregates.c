#include "engine/optimizer/aggregates.h"
#include "engine/analyzer/collations.h"
#include "engine/optimizer/build.h"

typedef enum {
    IGNORES_ORDER = 1 << 0,
    IGNORES_REPEATS = 1 << 1,
    COMBINES_BY_ITSELF = 1 << 2,
    COMBINES_BY_SUM = 1 << 3,
    IDEMPOTENT = IGNORES_ORDER | IGNORES_REPEATS | COMBINES_BY_ITSELF,
} Algebra;

static const struct {
    const char *name;
    Algebra algebra;
} algebras[] = {
    {"count", IGNORES_ORDER | COMBINES_BY_SUM},
    {"sum", IGNORES_ORDER | COMBINES_BY_SUM},
    {"min", IDEMPOTENT},
    {"max", IDEMPOTENT},
    {"bool_and", IDEMPOTENT},
    {"bool_or", IDEMPOTENT},
    {"every", IDEMPOTENT},
    {"bit_and", IDEMPOTENT},
    {"bit_or", IDEMPOTENT},
    {"bit_xor", IGNORES_ORDER | COMBINES_BY_ITSELF},
    {"any_value", IGNORES_REPEATS | COMBINES_BY_ITSELF},
    {"dependent_value", IGNORES_ORDER | IGNORES_REPEATS},
    {"avg", IGNORES_ORDER},
    {"stddev", IGNORES_ORDER},
    {"stddev_samp", IGNORES_ORDER},
    {"stddev_pop", IGNORES_ORDER},
    {"variance", IGNORES_ORDER},
    {"var_samp", IGNORES_ORDER},
    {"var_pop", IGNORES_ORDER},
};

bool aggregate_is(const Expr *call, const char *name)
{
    return strcmp(expr_unaliased(call)->function->name, name) == 0;
}

static Algebra algebra_of(const Expr *call)
{
    for (size_t i = 0; !(call->traits & EXPR_VOLATILE) && i < COUNT_OF(algebras); i++)
        if (aggregate_is(call, algebras[i].name))
            return algebras[i].algebra;
    return 0;
}

bool aggregate_sees_order(const Expr *call)
{
    return !(algebra_of(call) & IGNORES_ORDER);
}

bool aggregate_ignores_repeats(const Expr *call)
{
    return (algebra_of(call) & IGNORES_REPEATS) ||
           (expr_unaliased(call)->aggregate.distinct && !(call->traits & EXPR_VOLATILE));
}

const Expr *aggregate_of_nothing(Context *cx, const Expr *call)
{
    call = expr_unaliased(call);
    ExprList arguments = aggregate_arguments(call);
    const Type **types = NEW_ARRAY(cx->arena, const Type *, arguments.count);
    Datum *direct = NEW_ARRAY(cx->arena, Datum, arguments.count);
    for (size_t i = 0; i < arguments.count; i++) {
        types[i] = arguments.items[i]->type;
        direct[i] = DATUM_NULL;
    }
    Call site = {.cx = cx,
                 .function = call->function,
                 .count = arguments.count,
                 .types = types,
                 .result_type = call->type,
                 .typmod = call->typmod,
                 .nulls = NEW_ARRAY(cx->arena, bool, arguments.count),
                 .memo_arena = cx->arena};
    const Aggregate *aggregate = call->function->aggregate;
    Value value = {0};
    if (aggregate->finish(&site, arena_zeroed(cx->arena, aggregate->state_size), direct, &value))
        return expr_literal(cx, call->type, (Datum){value, site.returns_null});
    error_clear(cx);
    return expr_null(cx, call->type);
}

const Expr *aggregate_dependent_value(Context *cx, const Expr *value)
{
    return expr_builtin_aggregate(cx, "dependent_value", EXPRS(value));
}

bool aggregate_combines(const Expr *call)
{
    call = expr_unaliased(call);
    Algebra algebra = algebra_of(call);
    return (algebra & (COMBINES_BY_ITSELF | COMBINES_BY_SUM)) && !call->aggregate.key_count &&
           (!call->aggregate.distinct || (algebra & IGNORES_REPEATS));
}

bool aggregates_combine(ExprList calls)
{
    FOR_EACH (call, calls)
        if (!aggregate_combines(call))
            return false;
    return true;
}

const Expr *aggregate_combine(Context *cx, const Expr *call, const Expr *partial, ExprList *calls)
{
    call = expr_unaliased(call);
    const Expr *combining =
        algebra_of(call) & COMBINES_BY_SUM
            ? expr_builtin_aggregate(cx, "sum", EXPRS(partial))
            : expr_make(cx, &(Expr){EXPR_AGGREGATE, .type = call->type, .typmod = call->typmod,
                                    .collation = call->collation, .args = EXPRS(partial), .function = call->function});
    const Expr *result = expr_convert(cx, exprs_add_named(cx, calls, combining, call->function->name), call->type);
    return aggregate_is(call, "count") ? expr_coalesce(cx, EXPRS(result, expr_int(cx, call->type, 0))) : result;
}

const Expr *aggregate_distinct_argument(const Expr *call)
{
    call = expr_unaliased(call);
    if (!call->aggregate.distinct || call->aggregate.has_filter || aggregate_combines(call))
        return NULL;
    const Expr *first = call->args.items[0];
    for (size_t i = 1; i < call->args.count; i++) {
        const Expr *other = call->args.items[i];
        if (other->kind == EXPR_SORT_KEY ? !expr_equal(other->args.items[0], first) : other->kind != EXPR_LITERAL)
            return NULL;
    }
    return first;
}

const Expr *aggregate_distinct_order(Context *cx, const Expr *call, const Expr *argument)
{
    bool is_collated = call->collation && argument->type->category == 'S';
    return expr_sort_key(cx, is_collated ? collated_value(cx, argument, call->collation) : argument, false, false);
}

const Expr *aggregates_split_by(ExprList calls)
{
    const Expr *common = NULL;
    FOR_EACH (call, calls) {
        if (aggregate_combines(call))
            continue;
        const Expr *argument = aggregate_distinct_argument(call);
        if (!argument || (common && !expr_equal(common, argument)))
            return NULL;
        common = argument;
    }
    return common;
}

const Plan *aggregate_rebuild(Context *cx, const Plan *original, ExprList keys, ExprList calls, ExprList results,
                              const Plan *child)
{
    Plan draft = *original;
    draft.children = PLANS(child);
    draft.aggregate.keys = keys;
    draft.aggregate.calls = calls;
    ExprList list = exprs_copy(cx, original->output);
    ExprList renamed = exprs_renamed(cx, results, original->aggregate.calls);
    for (size_t i = 0; i < renamed.count; i++)
        list.items[original->aggregate.keys.count + i] = renamed.items[i];
    return project_to(cx, list, plan_make(cx, &draft));
}
