/* Equality and hashing of expressions and plans. Two plans name their attributes differently, so a column of one
 * matches a column of the other when both stand at the same place in the inputs of matching nodes. */
#include "engine/base/hash.h"
#include "engine/plan/node.h"

/* A pair of matching nodes whose outputs, or whose shared rows, are visible. */
typedef struct Scope {
    const Plan *a, *b;
    bool defines_shared;
    const struct Scope *outer;
} Scope;

static bool plans_match(const Plan *a, const Plan *b, const Scope *scope);

static bool columns_match(ColumnId a, ColumnId b, const Scope *scope)
{
    for (; scope; scope = scope->outer) {
        if (scope->defines_shared)
            continue;
        ptrdiff_t at = exprs_find_column(scope->a->output, a);
        if (at >= 0)
            return scope->b->output.items[at]->column.id == b;
    }
    return a == b;
}

static bool shared_match(uint32_t a, uint32_t b, const Scope *scope)
{
    for (; scope; scope = scope->outer)
        if (scope->defines_shared && scope->a->shared.id == a)
            return scope->b->shared.id == b;
    return a == b;
}

/* Records of one shape may have separate descriptors. */
static bool types_match(const Type *a, const Type *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->oid != b->oid || a->fields.count != b->fields.count)
        return false;
    for (size_t i = 0; i < a->fields.count; i++)
        if (!types_match(a->fields.items[i].type, b->fields.items[i].type))
            return false;
    return types_match(a->element, b->element);
}

/* The bytes that tell a literal from every other of its type, so that 1.0 is not 1.00. */
static Text literal_bytes(const Expr *literal)
{
    const Value *value = &literal->literal.value;
    Storage storage = literal->type ? literal->type->storage : STORAGE_BYTES;
    if (literal->literal.is_null)
        return (Text){0};
    if (storage == STORAGE_BYTES)
        return value->text;
    if (storage == STORAGE_NUMERIC && numeric_form(value->numeric) == NUMERIC_BIG)
        return numeric_big_bytes(value->numeric);
    bool narrow = storage == STORAGE_INT || storage == STORAGE_FLOAT;
    return (Text){(const char *)value->bytes, narrow ? sizeof(int64_t) : sizeof(*value)};
}

static bool literals_match(const Expr *a, const Expr *b)
{
    if (a->literal.is_null || b->literal.is_null)
        return a->literal.is_null == b->literal.is_null;
    if (a->type && a->type->storage == STORAGE_NUMERIC && a->literal.value.numeric.low != b->literal.value.numeric.low)
        return false;
    return text_equal(literal_bytes(a), literal_bytes(b));
}

static bool frames_match(Frame a, Frame b)
{
    return a.unit == b.unit && a.start == b.start && a.end == b.end && a.exclusion == b.exclusion;
}

static bool details_match(const Expr *a, const Expr *b, const Scope *scope)
{
    switch (a->kind) {
    case EXPR_UNRESOLVED:
        return a->unresolved == b->unresolved;
    case EXPR_LITERAL:
        return literals_match(a, b);
    case EXPR_PARAMETER:
        return a->parameter == b->parameter;
    case EXPR_CALL:
    case EXPR_CAST:
        return a->typmod == b->typmod && a->collation == b->collation;
    case EXPR_COMPARE:
        return a->comparison == b->comparison;
    case EXPR_QUANTIFIED:
        return a->quantified.comparison == b->quantified.comparison && a->quantified.all == b->quantified.all;
    case EXPR_SORT_KEY:
        return a->sort.descending == b->sort.descending && a->sort.nulls_first == b->sort.nulls_first;
    case EXPR_AGGREGATE:
        return a->aggregate.distinct == b->aggregate.distinct && a->aggregate.has_filter == b->aggregate.has_filter &&
               a->aggregate.key_count == b->aggregate.key_count && a->collation == b->collation;
    case EXPR_WINDOW:
        return a->window.has_filter == b->window.has_filter && frames_match(a->window.frame, b->window.frame) &&
               a->collation == b->collation;
    case EXPR_SUBQUERY:
        return a->subquery.kind == b->subquery.kind && plans_match(a->subquery.plan, b->subquery.plan, scope);
    default:
        return true;
    }
}

static bool lists_match(ExprList a, ExprList b, const Scope *scope);

static bool exprs_match(const Expr *a, const Expr *b, const Scope *scope)
{
    if (!a || !b)
        return a == b;
    a = expr_unaliased(a);
    b = expr_unaliased(b);
    if (a == b && !scope)
        return true;
    if (a->kind != b->kind)
        return false;
    if (a->kind == EXPR_COLUMN)
        return columns_match(a->column.id, b->column.id, scope);
    if (a->function != b->function || (a->traits & EXPR_VOLATILE) || !types_match(a->type, b->type))
        return false;
    stack_check();
    if (!details_match(a, b, scope))
        return false;
    if (a->kind == EXPR_SUBQUERY)
        return lists_match(a->args, b->args, &(Scope){a->subquery.plan, b->subquery.plan, .outer = scope});
    return lists_match(a->args, b->args, scope);
}

static bool lists_match(ExprList a, ExprList b, const Scope *scope)
{
    if (a.count != b.count)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (!exprs_match(a.items[i], b.items[i], scope))
            return false;
    return true;
}

static bool shapes_match(const Plan *a, const Plan *b, const Scope *scope)
{
    if (a->kind != b->kind || a->children.count != b->children.count || a->output.count != b->output.count)
        return false;
    if (a->kind == PLAN_SHARED && !shared_match(a->shared.id, b->shared.id, scope))
        return false;
    for (size_t i = 0; i < a->output.count; i++)
        if (!types_match(a->output.items[i]->type, b->output.items[i]->type))
            return false;
    return !node_kinds[a->kind].same || node_kinds[a->kind].same(a, b);
}

static bool plans_match(const Plan *a, const Plan *b, const Scope *scope)
{
    if (a == b && !scope)
        return true;
    if (!shapes_match(a, b, scope))
        return false;
    stack_check();
    Scope shared = {a, b, true, scope}, inputs[2];
    if (a->kind == PLAN_WITH || a->kind == PLAN_RECURSIVE)
        scope = &shared;
    for (size_t i = 0; i < a->children.count; i++) {
        if (!plans_match(a->children.items[i], b->children.items[i], scope))
            return false;
        if (i < COUNT_OF(inputs)) {
            inputs[i] = (Scope){a->children.items[i], b->children.items[i], .outer = scope};
            scope = &inputs[i];
        }
    }
    FOR_EACH_SLOT (slot, a) {
        ExprList of_a = slot_get(a, slot), of_b = slot_get(b, slot);
        if (slot->role == SLOT_DEFINES ? of_a.count != of_b.count : !lists_match(of_a, of_b, scope))
            return false;
    }
    return true;
}

bool plan_equivalent(Context *cx, const Plan *a, const Plan *b)
{
    return plans_match(a, b, NULL);
}

bool expr_equal(const Expr *a, const Expr *b)
{
    return exprs_match(a, b, NULL);
}

ptrdiff_t exprs_find(ExprList list, const Expr *expr)
{
    for (size_t i = 0; i < list.count; i++)
        if (expr_equal(list.items[i], expr))
            return (ptrdiff_t)i;
    return -1;
}

uint64_t expr_hash(const Expr *expr)
{
    if (!expr)
        return 0;
    expr = expr_unaliased(expr);
    if (expr->kind == EXPR_COLUMN)
        return hash_int(expr->column.id);
    uint64_t hash = hash_combine(hash_int(expr->kind), (uintptr_t)expr->function);
    if (expr->kind == EXPR_LITERAL) {
        Text bytes = literal_bytes(expr);
        hash = hash_combine(hash, bytes.length ? hash_bytes(bytes.data, bytes.length) : 0);
    } else if (expr->kind == EXPR_COMPARE) {
        hash = hash_combine(hash, expr->comparison);
    } else if (expr->kind == EXPR_PARAMETER) {
        hash = hash_combine(hash, expr->parameter);
    } else if (expr->kind == EXPR_SUBQUERY) {
        return hash_int(hash); /* its argument names the plan's own attributes */
    }
    stack_check();
    FOR_EACH (arg, expr->args)
        hash = hash_combine(hash, expr_hash(arg));
    return hash_int(hash);
}
