/* Brings the names in stored SQL up to date, and leaves the rest as the user wrote it. */
#include "engine/system/objects.h"
#include "engine/system/printing/deparse.h"

/* Whether a WITH query of the text has taken the name at that place. */
static bool is_common_table(Mentions mentions, const Mention *relation)
{
    FOR_EACH (mention, mentions)
        if (mention.kind == MENTION_COMMON_TABLE && !relation->name.schema && mention.start <= relation->start &&
            relation->start < mention.end && strcmp(mention.name.name, relation->name.name) == 0)
            return true;
    return false;
}

/* The relation with the columns that it had for the view, if they have been renamed or added to; else NULL. */
static const char *with_old_columns(Context *cx, const CatalogEntry *view, const CatalogEntry *relation)
{
    Buffer list = {cx->arena};
    bool has_changed = false;
    for (size_t i = 0; relation->kind != ENTRY_FILE_TABLE && i < relation->columns.count; i++) {
        const char *now = relation->columns.items[i].field.name, *then = catalog_column_name(view, relation, i);
        bool is_same = then && strcmp(then, now) == 0;
        has_changed |= !is_same;
        if (then)
            buffer_printf(&list, "%s%s", list.length ? ", " : "", identifier_quoted(cx, now));
        if (then && !is_same)
            buffer_printf(&list, " AS %s", identifier_quoted(cx, then));
    }
    return has_changed ? format(cx, "(SELECT %s FROM %s)", buffer_string(&list), catalog_sql_name(cx, relation)) : NULL;
}

/* NULL if the name can stay. */
static const char *present_name(Context *cx, const CatalogEntry *owner, const Mention *mention)
{
    CatalogName name = {mention->name.schema, mention->name.name, .within = owner};
    if (mention->kind == MENTION_FUNCTION)
        FOR_EACH (function, catalog_find_functions(cx, &name))
            return catalog_sql_name(cx, function);
    if (mention->kind == MENTION_FUNCTION || mention->kind == MENTION_TYPE) {
        const Type *type = catalog_find_type(cx, &name);
        return type && type_entry(cx, type) ? type_sql_name(cx, type, NO_TYPMOD) : NULL;
    }
    const CatalogEntry *relation = catalog_find(cx, NAMES_RELATION, &name);
    if (!relation)
        return NULL;
    const char *subquery = mention->kind == MENTION_WHOLE_RELATION ? NULL : with_old_columns(cx, owner, relation);
    const char *text = subquery ? subquery : catalog_sql_name(cx, relation);
    bool needs_alias = mention->kind == MENTION_RELATION && (subquery || strcmp(relation->name, name.name) != 0);
    return needs_alias ? format(cx, "%s %s", text, identifier_quoted(cx, name.name)) : text;
}

const char *requalify_script(Context *cx, const CatalogEntry *owner, const char *sql)
{
    Mentions mentions = parse_mentions(cx, text_of(sql));
    Buffer out = {cx->arena};
    size_t copied = 0;
    FOR_EACH (mention, mentions) {
        bool is_local = mention.kind >= MENTION_RELATION && is_common_table(mentions, &mention);
        const char *name = is_local || mention.kind == MENTION_COMMON_TABLE ? NULL : present_name(cx, owner, &mention);
        if (name) {
            buffer_printf(&out, "%.*s%s", (int)(mention.start - copied), sql + copied, name);
            copied = mention.end;
        }
    }
    buffer_add_string(&out, sql + copied);
    return buffer_string(&out);
}

const char *requalify_expression(Context *cx, const CatalogEntry *owner, const char *sql)
{
    return requalify_script(cx, owner, format(cx, "SELECT %s", sql)) + strlen("SELECT ");
}
