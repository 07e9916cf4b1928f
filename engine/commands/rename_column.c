/* The catalog keeps a table's expressions as text, so renaming edits the text where the parser finds a column. */
#include "engine/commands/alter.h"
#include "engine/parser/parser.h"
#include <ctype.h>
#include <stdlib.h>

typedef LIST(IdentifierList) References;

static void find_references(Context *cx, const Expr *expr, References *references)
{
    if (!expr)
        return;
    stack_check();
    if (expr_is_unresolved(expr, UNRESOLVED_COLUMN))
        list_push(cx->arena, references, expr->unresolved->parts);
    for (size_t i = 0; expr_is_unresolved(expr, UNRESOLVED_SUBSCRIPT) && i < expr->unresolved->subscripts.count; i++) {
        find_references(cx, expr->unresolved->subscripts.items[i].lower, references);
        find_references(cx, expr->unresolved->subscripts.items[i].upper, references);
    }
    FOR_EACH (argument, expr->args)
        find_references(cx, argument, references);
}

static int compare_positions(const void *a, const void *b)
{
    return COMPARE(((const IdentifierList *)a)->items[0].position, ((const IdentifierList *)b)->items[0].position);
}

static const char *end_of(const char *sql, Identifier identifier)
{
    const char *at = sql + identifier.position - 1;
    if (!identifier.quoted) {
        while (isalnum((unsigned char)*at) || *at == '_' || *at == '$' || *at & 0x80)
            at++;
        return at;
    }
    for (at = strchr(at, '"'); *at == '"';) /* a doubled quote reads as one name ending where the next begins */
        at = strchr(at + 1, '"') + 1;
    return at;
}

static bool rewrite(Context *cx, const char **sql, const char *from, const char *to)
{
    const Expr *parsed = *sql ? parse_expression(cx, text_of(*sql)) : NULL;
    References references = {0};
    find_references(cx, parsed, &references);
    if (references.count == 0)
        return parsed || !*sql;
    qsort(references.items, references.count, sizeof(*references.items), compare_positions);
    Buffer out = {cx->arena};
    const char *copied = *sql;
    for (size_t i = 0; i < references.count; i++) {
        IdentifierList parts = references.items[i];
        Identifier column = parts.items[parts.count - 1];
        const char *start = *sql + parts.items[0].position - 1;
        if (start < copied) /* the parser used it twice */
            continue;
        buffer_add(&out, copied, (size_t)(start - copied));
        identifier_print(&out, from && strcmp(column.text, from) == 0 ? to : column.text);
        copied = end_of(*sql, column);
    }
    buffer_add_string(&out, copied);
    *sql = buffer_string(&out);
    return true;
}

static bool rewrite_entry(Context *cx, Oid oid, const char *from, const char *to)
{
    CatalogEntry *draft = entry_edit(cx, catalog_get(cx, oid));
    bool done = true;
    for (size_t i = 0; i < draft->columns.count; i++)
        done = done && rewrite(cx, &draft->columns.items[i].generated_sql, from, to);
    for (size_t i = 0; draft->kind == ENTRY_INDEX && i < draft->index.keys.count; i++)
        done = done && rewrite(cx, &draft->index.keys.items[i].sql, from, to);
    if (draft->kind == ENTRY_INDEX || draft->kind == ENTRY_CONSTRAINT)
        done =
            done && rewrite(cx, draft->kind == ENTRY_INDEX ? &draft->index.predicate_sql : &draft->constraint.check_sql,
                            from, to);
    return done && catalog_put(cx, draft);
}

bool expressions_rename_column(Context *cx, Oid oid, const char *from, const char *to)
{
    const CatalogEntry *table = shared_hold(cx->arena, catalog_get(cx, oid));
    FOR_EACH (index, table->indexes)
        if (!rewrite_entry(cx, index, from, to))
            return false;
    FOR_EACH (constraint, table->constraints)
        if (!rewrite_entry(cx, constraint, from, to))
            return false;
    return rewrite_entry(cx, oid, from, to);
}
