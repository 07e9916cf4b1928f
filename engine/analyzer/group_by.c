/* The GROUP BY clause: its keys, and the sets that ROLLUP, CUBE and GROUPING SETS stand for. */
#include "engine/analyzer/queries.h"

enum { MAX_GROUPING_SETS = 4096, MAX_CUBE_ELEMENTS = 12 };

typedef LIST(size_t) KeySet; /* places among the keys */
typedef LIST(KeySet) KeySets;

typedef struct Clause {
    Scope *scope;
    SelectList *list;
    ExprList *keys;
} Clause;

static bool add_key(const Clause *clause, const Expr *parsed, KeySet *set)
{
    Scope *scope = clause->scope;
    Context *cx = scope->cx;
    const Expr *key = require_equality(
        scope->an, resolve_list_reference(scope, PLACE_GROUP_BY, parsed, clause->list, &(ptrdiff_t){0}));
    if (!key)
        return false;
    scope->place = PLACE_GROUP_BY;
    int aggregate = first_use(cx, EXPRS(key), scope->aggregated), window = first_use(cx, EXPRS(key), scope->windowed);
    if (aggregate || window)
        return aggregate ? scope_allows(scope, HOLDS_AGGREGATE, "aggregate functions", aggregate)
                         : scope_allows(scope, HOLDS_WINDOW, "window functions", window);
    ptrdiff_t known = exprs_find_alike(*clause->keys, key);
    list_push(cx->arena, set, known < 0 ? clause->keys->count : (size_t)known);
    if (known < 0)
        list_push(cx->arena, clause->keys, key);
    return true;
}

/* One expression, or several in parentheses. */
static bool add_element(const Clause *clause, const Expr *parsed, KeySet *set)
{
    if (!expr_is_unresolved(parsed, UNRESOLVED_ROW) || parsed->unresolved->row_keyword)
        return add_key(clause, parsed, set);
    stack_check();
    FOR_EACH (part, parsed->args)
        if (!add_element(clause, part, set))
            return false;
    return true;
}

static KeySet key_set_union(Arena *arena, KeySet a, KeySet b)
{
    KeySet both = {0};
    for (size_t i = 0; i < a.count + b.count; i++)
        list_push(arena, &both, i < a.count ? a.items[i] : b.items[i - a.count]);
    return both;
}

static bool check_set_count(Context *cx, size_t count, const Expr *parsed)
{
    return count <= MAX_GROUPING_SETS || fail_at(cx, SQLSTATE_STATEMENT_TOO_COMPLEX, parsed->position,
                                                 "too many grouping sets present (maximum %d)", MAX_GROUPING_SETS);
}

/* ROLLUP takes each prefix of its elements, and CUBE each subset; the longest come first. */
static bool add_combinations(const Clause *clause, const Expr *parsed, KeySets *sets)
{
    Context *cx = clause->scope->cx;
    bool is_cube = parsed->unresolved->kind == UNRESOLVED_CUBE;
    size_t count = parsed->args.count;
    if (is_cube && count > MAX_CUBE_ELEMENTS)
        return fail_at(cx, SQLSTATE_TOO_MANY_COLUMNS, parsed->position, "CUBE is limited to %d elements",
                       MAX_CUBE_ELEMENTS);
    size_t combinations = is_cube ? (size_t)1 << count : count + 1;
    if (!check_set_count(cx, sets->count + combinations, parsed))
        return false;
    KeySet *elements = NEW_ARRAY(cx->arena, KeySet, count);
    for (size_t i = 0; i < count; i++)
        if (!add_element(clause, parsed->args.items[i], &elements[i]))
            return false;
    for (size_t combination = combinations; combination-- > 0;) {
        KeySet set = {0};
        for (size_t i = 0; i < count; i++) {
            bool taken = is_cube ? combination >> (count - 1 - i) & 1 : i < combination;
            for (size_t k = 0; taken && k < elements[i].count; k++)
                list_push(cx->arena, &set, elements[i].items[k]);
        }
        list_push(cx->arena, sets, set);
    }
    return true;
}

static bool add_sets(const Clause *clause, const Expr *parsed, KeySets *sets)
{
    stack_check();
    if (expr_is_unresolved(parsed, UNRESOLVED_ROLLUP) || expr_is_unresolved(parsed, UNRESOLVED_CUBE))
        return add_combinations(clause, parsed, sets);
    if (expr_is_unresolved(parsed, UNRESOLVED_GROUPING_SETS)) {
        FOR_EACH (item, parsed->args)
            if (!add_sets(clause, item, sets))
                return false;
        return true;
    }
    KeySet set = {0};
    if (!add_element(clause, parsed, &set))
        return false;
    list_push(clause->scope->cx->arena, sets, set);
    return true;
}

static void add_grouping_set(Arena *arena, GroupBy *group_by, KeySet set, bool distinct)
{
    bool *keys = NEW_ARRAY(arena, bool, group_by->keys.count);
    for (size_t i = 0; i < set.count; i++)
        keys[set.items[i]] = true;
    for (size_t i = 0; distinct && i < group_by->sets.count; i++)
        if (memcmp(group_by->sets.items[i].keys, keys, group_by->keys.count) == 0)
            return;
    list_push(arena, &group_by->sets, (GroupingSet){keys});
}

bool resolve_group_by(Scope *scope, const SelectBlock *block, SelectList *list, GroupBy *group_by)
{
    Arena *arena = scope->cx->arena;
    Clause clause = {scope, list, &group_by->keys};
    KeySet common = {0};
    KeySets product = {&(KeySet){0}, 1};
    group_by->present = block->group_by.count > 0;
    FOR_EACH (item, block->group_by) {
        KeySets factor = {0}, next = {0};
        if (!add_sets(&clause, item, &factor) || !check_set_count(scope->cx, product.count * factor.count, item))
            return false;
        if (factor.count == 1) {
            for (size_t i = 0; i < factor.items[0].count; i++)
                list_push(arena, &common, factor.items[0].items[i]);
            continue;
        }
        for (size_t i = 0; i < product.count * factor.count; i++)
            list_push(arena, &next,
                      key_set_union(arena, product.items[i / factor.count], factor.items[i % factor.count]));
        product = next;
    }
    for (size_t i = 0; product.count > 1 && i < product.count; i++)
        add_grouping_set(arena, group_by, key_set_union(arena, common, product.items[i]), block->group_distinct);
    if (group_by->sets.count == 1)
        group_by->sets = (GroupingSets){0};
    return true;
}
