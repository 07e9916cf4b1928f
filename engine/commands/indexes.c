/* CREATE INDEX, and the indexes of keys. */
#include "engine/commands/definitions.h"
#include "engine/parser/parser.h"
#include "engine/storage/table_relation.h"

CatalogEntry *index_draft(Context *cx, const CatalogEntry *table, const char *name)
{
    CatalogEntry *draft = entry_draft(cx, ENTRY_INDEX, catalog_get(cx, table->parent), name);
    draft->owner = table->owner;
    draft->index.table = table->oid;
    draft->index.method = "btree";
    return draft;
}

static bool require_ordered(Context *cx, const Type *type)
{
    return type->compare ||
           fail(cx, SQLSTATE_UNDEFINED_OBJECT, "data type %s has no default operator class for access method \"btree\"",
                type->sql_name);
}

bool index_add_column(Context *cx, CatalogEntry *draft, const CatalogEntry *table, Identifier name, bool included)
{
    int position = entry_column_named(table, name.text);
    if (position < 0)
        return fail_at(cx, SQLSTATE_UNDEFINED_COLUMN, name.position, "column \"%s\" named in key does not exist",
                       name.text);
    const Column *column = &table->columns.items[position];
    if (included)
        list_push(cx->arena, &draft->index.included, column->number);
    else
        list_push(cx->arena, &draft->index.keys, (IndexPart){column->number});
    entry_depend(cx, draft, (Dependency){table->oid, column->number, DEPENDENCY_AUTOMATIC});
    return included || require_ordered(cx, column->field.type);
}

/* As PostgreSQL names a result column: a call by its function. */
static const char *part_name(Context *cx, const CatalogEntry *table, const IndexPart *part)
{
    if (part->column)
        return table->columns.items[entry_column_numbered(table, part->column)].field.name;
    const Expr *parsed = parse_expression(cx, text_of(part->sql));
    return parsed && expr_is_unresolved(parsed, UNRESOLVED_CALL) ? parsed->unresolved->name.name : "expr";
}

const CatalogEntry *index_attach(Context *cx, CatalogEntry *draft, const char *label)
{
    if (draft->index.keys.count + draft->index.included.count > MAX_INDEX_PARTS)
        return fail_null(cx, SQLSTATE_TOO_MANY_COLUMNS, "cannot use more than %d columns in an index", MAX_INDEX_PARTS);
    CatalogEntry *table = entry_edit(cx, catalog_get(cx, draft->index.table));
    Buffer names = {cx->arena};
    for (size_t i = 0; !draft->name && i < draft->index.keys.count; i++)
        buffer_printf(&names, "%s%s", i ? "_" : "", part_name(cx, table, &draft->index.keys.items[i]));
    if (!draft->name)
        draft->name =
            catalog_choose_name(cx, table->parent, 0, table->name,
                                names.length && strcmp(label, "pkey") != 0 ? buffer_string(&names) : NULL, label);
    list_push(cx->arena, &table->indexes, draft->oid);
    const CatalogEntry *index = catalog_put(cx, draft);
    const Table *rows =
        index && catalog_put(cx, table) ? table_require(cx, cx->transaction->work.view, table->oid) : NULL;
    Indexer indexer;
    if (!rows || !indexer_compile(cx, table, index, &indexer))
        return NULL;
    Table *indexed = table_edit(cx, rows);
    Duplicate duplicate;
    if (!table_build_index(cx, indexed, &indexer, &duplicate) ||
        (duplicate.indexer && !fail_duplicate(cx, &duplicate, true)))
        return NULL;
    transaction_set_table(cx, table->oid, table_seal(cx, indexed));
    return index;
}

static const Expr *add_expression(Context *cx, CatalogEntry *draft, const CatalogEntry *table, StandalonePlace where,
                                  const Expr *parsed)
{
    Analysis analysis = {0};
    Standalone place = {where, table->name, table_columns(cx, table)};
    const Expr *expr = analyze_expression(cx, &analysis, &place, parsed);
    if (!expr)
        return NULL;
    if (expr->traits & (EXPR_STABLE | EXPR_VOLATILE))
        return fail_null(cx, SQLSTATE_INVALID_OBJECT_DEFINITION, "functions in index %s must be marked IMMUTABLE",
                         where == STANDALONE_INDEX ? "expression" : "predicate");
    depend_on_columns(cx, draft, table->oid, columns_read(cx, table, place.columns, expr), DEPENDENCY_AUTOMATIC);
    depend_on_expression(cx, draft, &analysis, expr, 0);
    return expr;
}

static bool add_element(Context *cx, CatalogEntry *draft, const CatalogEntry *table, const IndexElement *element)
{
    const Expr *key = element->expr;
    if (expr_is_unresolved(key, UNRESOLVED_COLUMN) && key->unresolved->parts.count == 1) {
        if (!index_add_column(cx, draft, table, key->unresolved->parts.items[0], false))
            return false;
    } else {
        key = add_expression(cx, draft, table, STANDALONE_INDEX, key);
        if (!key || !require_ordered(cx, type_for_result(key->type)))
            return false;
        list_push(cx->arena, &draft->index.keys, (IndexPart){.sql = text_string(cx->arena, element->source)});
    }
    IndexPart *part = &draft->index.keys.items[draft->index.keys.count - 1];
    part->descending = element->descending;
    part->nulls_first = element->nulls_first;
    return true;
}

/* An index changes no answer, so every method is accepted and served by the one structure. */
static bool set_method(Context *cx, CatalogEntry *draft, const char *method)
{
    static const char *const methods[] = {"btree", "hash", "brin", "gin", "gist", "spgist"};
    size_t found = 0;
    while (method && found < COUNT_OF(methods) && strcmp(method, methods[found]) != 0)
        found++;
    if (found == COUNT_OF(methods))
        return fail(cx, SQLSTATE_UNDEFINED_OBJECT, "access method \"%s\" does not exist", method);
    draft->index.method = methods[found];
    return !found || !draft->index.unique ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "access method \"%s\" does not support unique indexes", method);
}

bool command_create_index(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    const CatalogEntry *table = relation_named(cx, statement->index.table);
    if (!table || (!entry_is_stored(table) && !require_table(cx, table)) ||
        !claim_entry(cx, table, LOCK_SHARE_ROW_EXCLUSIVE))
        return false;
    if (statement->index.name &&
        relation_may_be_skipped(cx, statement, catalog_get(cx, table->parent), statement->index.name))
        return true;
    CatalogEntry *draft = index_draft(cx, table, statement->index.name);
    draft->index.unique = statement->index.unique;
    draft->index.nulls_not_distinct = statement->index.nulls_not_distinct;
    for (size_t i = 0; i < statement->index.keys.count; i++)
        if (!add_element(cx, draft, table, &statement->index.keys.items[i]))
            return false;
    for (size_t i = 0; i < statement->index.include.count; i++)
        if (!index_add_column(cx, draft, table, statement->index.include.items[i], true))
            return false;
    StoredExpr predicate = statement->index.predicate;
    if (predicate.expr && !add_expression(cx, draft, table, STANDALONE_INDEX_PREDICATE, predicate.expr))
        return false;
    draft->index.predicate_sql = predicate.expr ? text_string(cx->arena, predicate.source) : NULL;
    return set_method(cx, draft, statement->index.method) && index_attach(cx, draft, "idx");
}
