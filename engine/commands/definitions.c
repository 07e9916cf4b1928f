#include "engine/commands/definitions.h"
#include "engine/catalog/domains.h"
#include "engine/types/system_types.h"

static bool target_matches(TargetKind target, EntryKind kind)
{
    switch (target) {
    case TARGET_TABLE:
        return kind == ENTRY_TABLE || kind == ENTRY_FILE_TABLE || kind == ENTRY_SYSTEM_RELATION;
    case TARGET_VIEW: /* CREATE VIEW ... USING makes a file table */
        return kind == ENTRY_VIEW || kind == ENTRY_FILE_TABLE;
    case TARGET_MATERIALIZED_VIEW:
        return kind == ENTRY_MATERIALIZED_VIEW;
    case TARGET_INDEX:
        return kind == ENTRY_INDEX;
    case TARGET_SEQUENCE:
        return kind == ENTRY_SEQUENCE;
    case TARGET_DOMAIN:
        return kind == ENTRY_DOMAIN;
    default:
        return true;
    }
}

static const struct {
    const char *tag, *noun, *missing;
    NameSpace space;
} targets[] = {
    [TARGET_TABLE] = {"TABLE", "table", SQLSTATE_UNDEFINED_TABLE, NAMES_RELATION},
    [TARGET_VIEW] = {"VIEW", "view", SQLSTATE_UNDEFINED_TABLE, NAMES_RELATION},
    [TARGET_MATERIALIZED_VIEW] = {"MATERIALIZED VIEW", "materialized view", SQLSTATE_UNDEFINED_TABLE, NAMES_RELATION},
    [TARGET_INDEX] = {"INDEX", "index", SQLSTATE_UNDEFINED_OBJECT, NAMES_RELATION},
    [TARGET_SEQUENCE] = {"SEQUENCE", "sequence", SQLSTATE_UNDEFINED_TABLE, NAMES_RELATION},
    [TARGET_SCHEMA] = {"SCHEMA", "schema", SQLSTATE_INVALID_SCHEMA_NAME, NAMES_SCHEMA},
    [TARGET_TYPE] = {"TYPE", "type", SQLSTATE_UNDEFINED_OBJECT, NAMES_TYPE},
    [TARGET_DOMAIN] = {"DOMAIN", "type", SQLSTATE_UNDEFINED_OBJECT, NAMES_TYPE},
    [TARGET_FUNCTION] = {"FUNCTION", "function", SQLSTATE_UNDEFINED_FUNCTION, NAMES_FUNCTION},
    [TARGET_ROLE] = {"ROLE", "role", SQLSTATE_UNDEFINED_OBJECT, NAMES_ROLE},
    [TARGET_DATABASE] = {"DATABASE"},
    [TARGET_COLUMN] = {"COLUMN", "relation", SQLSTATE_UNDEFINED_TABLE, NAMES_RELATION},
    [TARGET_CONSTRAINT] = {"CONSTRAINT", "relation", SQLSTATE_UNDEFINED_TABLE, NAMES_RELATION},
};

const char *target_tag(TargetKind kind)
{
    return targets[kind].tag;
}

static bool find_function(Context *cx, const Target *target, const CatalogEntry **entry)
{
    CatalogName name = catalog_name(target->name);
    CatalogEntry wanted = {0};
    FOR_EACH (written, target->arguments) {
        Field field = {0};
        if (!analyze_type_name(cx, &(Analysis){0}, written, &field))
            return false;
        list_push(cx->arena, &wanted.function.arguments, (FunctionArgument){.type = field.type, .mode = 'i'});
    }
    FOR_EACH (function, catalog_find_functions(cx, &name)) {
        if (*entry && !target->has_arguments && !entry_same_arguments(*entry, function))
            return error_set(cx, SQLSTATE_AMBIGUOUS_FUNCTION,
                             .message = format(cx, "function name \"%s\" is not unique", name.name),
                             .hint = "Specify the argument list to select the function unambiguously.");
        if (!*entry && (!target->has_arguments || entry_same_arguments(&wanted, function)))
            *entry = function;
    }
    return true;
}

bool target_find(Context *cx, const Target *target, bool if_exists, const CatalogEntry **entry)
{
    CatalogName name = catalog_name(target->name);
    const char *noun = targets[target->kind].noun;
    if (!noun)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "there is one database, which cannot be changed");
    *entry = target->kind == TARGET_FUNCTION ? NULL : catalog_find(cx, targets[target->kind].space, &name);
    if (target->kind == TARGET_FUNCTION && !find_function(cx, target, entry))
        return false;
    if (*entry)
        return target_matches(target->kind, (*entry)->kind) ||
               fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not %s %s", name.name,
                    target->kind == TARGET_INDEX ? "an" : "a", target->kind == TARGET_DOMAIN ? "domain" : noun);
    const char *message = format(cx, "%s \"%s\" does not exist", noun, name.name);
    if (if_exists)
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION, .message = format(cx, "%s, skipping", message));
    return if_exists || ((!name.schema || catalog_require_schema(cx, name.schema, 0)) &&
                         fail(cx, targets[target->kind].missing, "%s", message));
}

const char *entry_description(Context *cx, const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_CONSTRAINT)
        return format(cx, "constraint %s on %s", entry->name, entry_description(cx, catalog_get(cx, entry->parent)));
    return format(cx, "%s %s", entry_kind_name(entry->kind), catalog_sql_name(cx, entry));
}

bool require_table(Context *cx, const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_SYSTEM_RELATION)
        return privileges_require_owner(cx, entry);
    if (entry->kind == ENTRY_FILE_TABLE)
        return error_set(cx, SQLSTATE_WRONG_OBJECT_TYPE,
                         .message = format(cx, "\"%s\" is a file table, which is read-only", entry->name),
                         .hint = "CREATE TABLE ... AS SELECT makes a copy that can be changed.");
    return entry->kind == ENTRY_TABLE || fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not a table", entry->name);
}

bool claim_entry(Context *cx, const CatalogEntry *entry, LockMode mode)
{
    if (entry->oid < FIRST_USER_OID && entry->lifetime == LIFETIME_RUN && entry->kind != ENTRY_SYSTEM_RELATION)
        return fail(cx, SQLSTATE_DEPENDENT_OBJECTS_STILL_EXIST, "%s is required by the database system",
                    entry_description(cx, entry));
    return catalog_require_reachable(cx, entry) && privileges_require_owner(cx, entry) && catalog_lock(cx, entry, mode);
}

bool relation_may_be_skipped(Context *cx, const Statement *statement, const CatalogEntry *schema, const char *name)
{
    if (!statement->if_not_exists || !catalog_child(cx, NAMES_RELATION, schema->oid, name))
        return false;
    notice_set(cx, SEVERITY_NOTICE, SQLSTATE_DUPLICATE_TABLE,
               .message = format(cx, "relation \"%s\" already exists, skipping", name));
    return true;
}

bool require_name_free(Context *cx, const CatalogEntry *schema, const char *name)
{
    if (catalog_child(cx, NAMES_RELATION, schema->oid, name))
        return fail(cx, SQLSTATE_DUPLICATE_TABLE, "relation \"%s\" already exists", name);
    return !catalog_child(cx, NAMES_TYPE, schema->oid, name) ||
           fail(cx, SQLSTATE_DUPLICATE_OBJECT, "type \"%s\" already exists", name);
}

CatalogEntry *type_draft(Context *cx, EntryKind kind, QualifiedName written)
{
    CatalogName name = catalog_name(written);
    const CatalogEntry *schema = catalog_creation_schema(cx, &name, false);
    if (schema && catalog_child(cx, NAMES_RELATION, schema->oid, name.name))
        return fail_null(cx, SQLSTATE_DUPLICATE_OBJECT, "type \"%s\" already exists", name.name);
    return schema ? entry_draft(cx, kind, schema, name.name) : NULL;
}

int column_require(Context *cx, const CatalogEntry *table, const char *name)
{
    int column = entry_column_named(table, name);
    if (column < 0)
        error_printf(cx, SQLSTATE_UNDEFINED_COLUMN, 0, "column \"%s\" of relation \"%s\" does not exist", name,
                     table->name);
    return column;
}

bool column_check_type(Context *cx, const CatalogEntry *table, const Field *field)
{
    const Type *base = field->type->element ? field->type->element : field->type;
    if (base->kind == 'p')
        return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION, "column \"%s\" has pseudo-type %s", field->name,
                    field->type->sql_name);
    if (table->kind == ENTRY_FILE_TABLE && field_has_domain(field))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "column \"%s\" of a file table cannot have a domain",
                    field->name);
    /* What is on disk must keep its shape, and a relation's can be altered. */
    const CatalogEntry *source = base->kind == 'c' ? catalog_get(cx, base->oid) : NULL;
    bool on_disk =
        table->lifetime == LIFETIME_STORED && (entry_is_stored(table) || entry_name_space(table->kind) == NAMES_TYPE);
    return !source || source->kind == ENTRY_COMPOSITE || !on_disk ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "stored column \"%s\" cannot have the row type of a relation",
                field->name);
}

Column *column_add(Context *cx, CatalogEntry *draft, Field field)
{
    if (entry_column_named(draft, field.name) >= 0)
        return fail_null(cx, SQLSTATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once", field.name);
    if (draft->last_column_number >= MAX_TABLE_COLUMNS && draft->kind != ENTRY_FILE_TABLE)
        return fail_null(cx, SQLSTATE_TOO_MANY_COLUMNS, "tables can have at most %d columns", MAX_TABLE_COLUMNS);
    if (!column_check_type(cx, draft, &field))
        return NULL;
    list_push(cx->arena, &draft->columns, (Column){field, ++draft->last_column_number});
    depend_on_field(cx, draft, &field, draft->last_column_number);
    return &draft->columns.items[draft->columns.count - 1];
}

bool columns_add_result(Context *cx, CatalogEntry *draft, FieldList result, IdentifierList names)
{
    if (names.count > result.count)
        return fail(cx, SQLSTATE_SYNTAX_ERROR, "too many column names were specified");
    for (size_t i = 0; i < result.count; i++) {
        Field field = result.items[i];
        field.name = i < names.count ? names.items[i].text : field.name;
        field.not_null = false;
        if (!column_add(cx, draft, field))
            return false;
    }
    return true;
}

ColumnNumbers columns_read(Context *cx, const CatalogEntry *table, ExprList columns, const Expr *expr)
{
    ColumnNumbers numbers = {0};
    ColumnSet used = columns_used(cx, expr);
    for (size_t i = 0; i < columns.count; i++)
        if (column_set_has(used, columns.items[i]->column.id))
            list_push(cx->arena, &numbers, table->columns.items[i].number);
    return numbers;
}

bool columns_generated_from(Context *cx, const CatalogEntry *table, int number, ColumnNumbers *generated)
{
    Standalone place = {STANDALONE_GENERATED, table->name, table_columns(cx, table), .owner = table};
    *generated = (ColumnNumbers){0};
    for (const Column *column = table->columns.items; column < table->columns.items + table->columns.count; column++) {
        if (!column->generated_sql)
            continue;
        const Expr *value = analyze_stored(cx, NULL, &place, column->generated_sql);
        if (!value)
            return false;
        FOR_EACH (read, columns_read(cx, table, place.columns, value))
            if (read == number)
                list_push(cx->arena, generated, column->number);
    }
    return true;
}

void bind_name(Context *cx, CatalogEntry *draft, const CatalogEntry *entry)
{
    for (size_t i = 0; i < draft->bindings.count; i++)
        if (draft->bindings.items[i].oid == entry->oid)
            return;
    const CatalogEntry *schema = catalog_get(cx, entry->parent);
    Binding binding = {entry->oid, schema->name, entry->name, catalog_is_visible(cx, entry)};
    for (size_t i = 0; i < entry->columns.count; i++) {
        list_push(cx->arena, &binding.column_names, entry->columns.items[i].field.name);
        list_push(cx->arena, &binding.column_numbers, entry->columns.items[i].number);
    }
    list_push(cx->arena, &draft->bindings, binding);
}

void depend_on_names(Context *cx, CatalogEntry *draft, const Analysis *analysis, int from_column)
{
    FOR_EACH (oid, analysis->dependencies) {
        const CatalogEntry *entry = catalog_get(cx, oid);
        entry = entry ? entry : catalog_get(cx, oid - 1); /* an array stands for its element */
        bind_name(cx, draft, entry);
        entry_depend(cx, draft, (Dependency){entry->oid, .from_column = from_column});
    }
}

Oid field_type_oid(Context *cx, const Field *field)
{
    const Type *type = type_as_declared(cx, field->type, field->domain);
    return (type->element ? type->element : type)->oid;
}

void depend_on_field(Context *cx, CatalogEntry *draft, const Field *field, int from_column)
{
    entry_depend(cx, draft, (Dependency){field_type_oid(cx, field), .from_column = from_column});
}

/* A regclass literal, as in nextval('counter'), names a relation. */
static void depend_on_literals(Context *cx, CatalogEntry *draft, const Expr *expr, int from_column)
{
    if (expr->kind == EXPR_LITERAL && !expr->literal.is_null && expr->type == &type_regclass)
        entry_depend(cx, draft, (Dependency){(Oid)expr->literal.value.integer, .from_column = from_column});
    FOR_EACH (argument, expr->args)
        depend_on_literals(cx, draft, argument, from_column);
}

static const Expr *depend_on_literals_in(Context *cx, const Expr *expr, void *draft)
{
    depend_on_literals(cx, draft, expr, 0);
    return expr;
}

static const Plan *depend_on_literals_of(Context *cx, const Plan *node, void *draft)
{
    return plan_map_exprs(cx, node, depend_on_literals_in, draft);
}

bool depend_on_plan_literals(Context *cx, CatalogEntry *draft, const Plan *plan)
{
    return plan_transform_up(cx, plan, depend_on_literals_of, draft) != NULL;
}

void depend_on_expression(Context *cx, CatalogEntry *draft, const Analysis *analysis, const Expr *expr, int from_column)
{
    depend_on_names(cx, draft, analysis, from_column);
    depend_on_literals(cx, draft, expr, from_column);
}

void depend_on_columns(Context *cx, CatalogEntry *draft, Oid table, ColumnNumbers columns, DependencyKind kind)
{
    FOR_EACH (number, columns)
        entry_depend(cx, draft, (Dependency){table, number, kind});
    if (columns.count == 0)
        entry_depend(cx, draft, (Dependency){table, 0, kind});
}

void depend_on_query(Context *cx, CatalogEntry *draft, const Analysis *analysis)
{
    FOR_EACH (use, analysis->uses) {
        const CatalogEntry *relation = use->relation;
        ColumnNumbers read = {0};
        for (size_t i = 0; use->columns && relation->kind != ENTRY_FILE_TABLE && i < relation->columns.count; i++)
            if (use->columns[i])
                list_push(cx->arena, &read, relation->columns.items[i].number);
        if (!use->view) {
            bind_name(cx, draft, relation);
            depend_on_columns(cx, draft, relation->oid, read, DEPENDENCY_NORMAL);
        }
    }
    depend_on_names(cx, draft, analysis, 0);
}

NamedValues options_to_keep(Context *cx, StatementOptions options)
{
    NamedValues kept = {0};
    for (size_t i = 0; i < options.count; i++)
        list_push(cx->arena, &kept,
                  (NamedValue){options.items[i].name, options.items[i].value ? options.items[i].value : "true"});
    return kept;
}
