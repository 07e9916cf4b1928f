/* Adding constraints to a table, and checking the rows that it already has. */
#include "engine/commands/definitions.h"
#include "engine/commands/foreign_keys.h"
#include "engine/types/money.h"

static bool find_columns(Context *cx, const CatalogEntry *table, IdentifierList names, const char *place,
                         ColumnNumbers *numbers)
{
    for (size_t i = 0; i < names.count; i++) {
        int column = entry_column_named(table, names.items[i].text);
        if (column < 0)
            return fail_at(cx, SQLSTATE_UNDEFINED_COLUMN, names.items[i].position, "column \"%s\" %s does not exist",
                           names.items[i].text, place);
        list_push(cx->arena, numbers, table->columns.items[column].number);
    }
    return numbers->count <= MAX_INDEX_PARTS ||
           fail(cx, SQLSTATE_TOO_MANY_COLUMNS, "cannot have more than %d columns in a key", MAX_INDEX_PARTS);
}

static const char *choose_name(Context *cx, const CatalogEntry *table, ColumnNumbers columns, const char *label)
{
    Buffer names = {cx->arena};
    FOR_EACH (number, columns)
        buffer_printf(&names, "%s%s", names.length ? "_" : "",
                      table->columns.items[entry_column_numbered(table, number)].field.name);
    return catalog_choose_name(cx, table->parent, table->oid, table->name, names.length ? buffer_string(&names) : NULL,
                               label);
}

CatalogEntry *constraint_draft(Context *cx, const CatalogEntry *parent, const ConstraintClause *clause,
                               ConstraintRule rule)
{
    CatalogEntry *draft = entry_draft(cx, ENTRY_CONSTRAINT, parent, clause->name);
    draft->owner = parent->owner;
    draft->constraint.rule = rule;
    draft->constraint.deferrable = clause->deferrable || clause->initially_deferred;
    draft->constraint.initially_deferred = clause->initially_deferred;
    draft->constraint.validated = !clause->not_valid;
    return draft;
}

const CatalogEntry *constraint_attach(Context *cx, const CatalogEntry *draft)
{
    const CatalogEntry *constraint = catalog_put(cx, draft);
    if (!constraint)
        return NULL;
    CatalogEntry *table = entry_edit(cx, catalog_get(cx, constraint->parent));
    list_push(cx->arena, &table->constraints, constraint->oid);
    Oid *oids = table->constraints.items;
    for (size_t i = table->constraints.count - 1;
         i > 0 && strcmp(catalog_get(cx, oids[i - 1])->name, constraint->name) > 0; i--) {
        oids[i] = oids[i - 1];
        oids[i - 1] = constraint->oid;
    }
    return catalog_put(cx, table) ? constraint : NULL;
}

bool constraint_validate(Context *cx, const CatalogEntry *constraint)
{
    const CatalogEntry *table = catalog_get(cx, constraint->parent);
    if (constraint->constraint.rule == RULE_FOREIGN_KEY)
        return foreign_key_check_rows(cx, constraint, 0, INT64_MAX);
    RowCheck check;
    bool violated;
    if (constraint->constraint.rule != RULE_CHECK)
        return true;
    return row_check_compile(cx, table, constraint, &check) && table_any_row(cx, table, check.violated, 0, &violated) &&
           (!violated ||
            error_set(cx, SQLSTATE_CHECK_VIOLATION, .table = table->name, .constraint = constraint->name,
                      .message = format(cx, "check constraint \"%s\" of relation \"%s\" is violated by some row",
                                        constraint->name, table->name)));
}

static bool attach_and_validate(Context *cx, const CatalogEntry *draft)
{
    const CatalogEntry *constraint = constraint_attach(cx, draft);
    return constraint && (!constraint->constraint.validated || constraint_validate(cx, constraint));
}

static bool add_check(Context *cx, const CatalogEntry *table, const ConstraintClause *clause)
{
    Analysis analysis = {0};
    Standalone place = {STANDALONE_CHECK, table->name, table_columns(cx, table)};
    const Expr *condition = analyze_expression(cx, &analysis, &place, clause->value.expr);
    if (!condition)
        return false;
    CatalogEntry *draft = constraint_draft(cx, table, clause, RULE_CHECK);
    ColumnNumbers columns = draft->constraint.columns = columns_read(cx, table, place.columns, condition);
    draft->constraint.check_sql = text_string(cx->arena, clause->value.source);
    if (!draft->name)
        draft->name = choose_name(cx, table, columns.count == 1 ? columns : (ColumnNumbers){0}, "check");
    depend_on_columns(cx, draft, table->oid, columns, DEPENDENCY_AUTOMATIC);
    depend_on_expression(cx, draft, &analysis, condition, 0);
    return attach_and_validate(cx, draft);
}

static bool add_not_null(Context *cx, Oid oid, ColumnNumbers columns, const char *name)
{
    const CatalogEntry *table = catalog_get(cx, oid);
    CatalogEntry *draft = entry_edit(cx, table);
    FOR_EACH (number, columns) {
        int column = entry_column_numbered(table, number);
        if (!table->columns.items[column].field.not_null && !table_require_no_nulls(cx, table, column))
            return false;
        column_set_not_null(cx, draft, &draft->columns.items[column], name);
    }
    return catalog_put(cx, draft) != NULL;
}

static bool has_repeats(ColumnNumbers numbers)
{
    for (size_t i = 0; i < numbers.count; i++)
        for (size_t j = 0; j < i; j++)
            if (numbers.items[i] == numbers.items[j])
                return true;
    return false;
}

static CatalogEntry *adopt_index(Context *cx, const CatalogEntry *table, const char *name)
{
    const CatalogEntry *index = catalog_child(cx, NAMES_RELATION, table->parent, name);
    if (!index)
        return fail_null(cx, SQLSTATE_UNDEFINED_OBJECT, "index \"%s\" does not exist", name);
    if (index->kind != ENTRY_INDEX || !index_is_plain_unique(index))
        return fail_null(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not a unique index on whole columns", name);
    if (index->index.table != table->oid || index->index.constraint)
        return fail_null(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "index \"%s\" belongs to another table or constraint", name);
    return entry_edit(cx, index);
}

static CatalogEntry *key_index(Context *cx, const CatalogEntry *table, const ConstraintClause *clause,
                               IdentifierList columns)
{
    CatalogEntry *index = index_draft(cx, table, NULL);
    index->index.unique = true;
    index->index.nulls_not_distinct = clause->nulls_not_distinct;
    for (size_t i = 0; i < columns.count + clause->include.count; i++) {
        bool included = i >= columns.count;
        if (!index_add_column(cx, index, table, included ? clause->include.items[i - columns.count] : columns.items[i],
                              included))
            return NULL;
    }
    return index;
}

static bool add_key(Context *cx, const CatalogEntry *table, const ConstraintClause *clause, IdentifierList names)
{
    bool primary = clause->kind == CLAUSE_PRIMARY_KEY;
    if (primary && catalog_primary_key(cx, table))
        return fail_at(cx, SQLSTATE_INVALID_TABLE_DEFINITION, clause->position,
                       "multiple primary keys for table \"%s\" are not allowed", table->name);
    CatalogEntry *index =
        clause->using_index ? adopt_index(cx, table, clause->using_index) : key_index(cx, table, clause, names);
    if (!index)
        return false;
    CatalogEntry *draft = constraint_draft(cx, table, clause, primary ? RULE_PRIMARY_KEY : RULE_UNIQUE);
    ColumnNumbers *columns = &draft->constraint.columns;
    for (size_t i = 0; i < index->index.keys.count; i++)
        list_push(cx->arena, columns, index->index.keys.items[i].column);
    if (has_repeats(*columns))
        return fail_at(cx, SQLSTATE_DUPLICATE_COLUMN, clause->position, "a column appears twice in %s constraint",
                       primary ? "primary key" : "unique");
    draft->name = draft->name ? draft->name : index->name;
    if (!draft->name)
        draft->name = choose_name(cx, table, primary ? (ColumnNumbers){0} : *columns, primary ? "pkey" : "key");
    draft->constraint.index = index->oid;
    depend_on_columns(cx, draft, table->oid, *columns, DEPENDENCY_AUTOMATIC);
    FOR_EACH (number, index->index.included)
        entry_depend(cx, draft, (Dependency){table->oid, number, DEPENDENCY_AUTOMATIC});
    index->name = draft->name;
    index->index.constraint = draft->oid;
    index->dependencies.count = 0;
    entry_depend(cx, index, (Dependency){draft->oid, .kind = DEPENDENCY_INTERNAL});
    return (clause->using_index ? catalog_put(cx, index) : index_attach(cx, index, NULL)) &&
           constraint_attach(cx, draft) && (!primary || add_not_null(cx, table->oid, *columns, NULL));
}

static const CatalogEntry *referenced_index(Context *cx, const CatalogEntry *parent, ColumnNumbers columns)
{
    bool deferrable = false;
    FOR_EACH (oid, parent->indexes) {
        const CatalogEntry *index = catalog_get(cx, oid);
        size_t matched = 0;
        for (size_t i = 0; i < index->index.keys.count; i++)
            FOR_EACH (number, columns)
                matched += number == index->index.keys.items[i].column;
        if (!index_is_plain_unique(index) || matched != columns.count || matched != index->index.keys.count)
            continue;
        deferrable = index->index.constraint && catalog_get(cx, index->index.constraint)->constraint.deferrable;
        if (!deferrable)
            return index;
    }
    if (deferrable)
        return fail_null(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "cannot use a deferrable unique constraint for referenced table \"%s\"", parent->name);
    return fail_null(cx, SQLSTATE_INVALID_FOREIGN_KEY,
                     "there is no unique constraint matching given keys for referenced table \"%s\"", parent->name);
}

/* Whether a value of the one can be looked up among the other's without a cast that could fail. */
static bool may_refer(const Type *from, const Type *to)
{
    return from == to || (from->category == 'S' && to->category == 'S') ||
           (type_is_integer(from) && to->category == 'N' && to != &type_money) ||
           (from->storage == STORAGE_FLOAT && to->storage == STORAGE_FLOAT);
}

bool foreign_key_check_types(Context *cx, const CatalogEntry *constraint)
{
    const CatalogEntry *child = catalog_get(cx, constraint->parent),
                       *parent = catalog_get(cx, constraint->constraint.referenced_table);
    for (size_t i = 0; i < constraint->constraint.columns.count; i++) {
        const Field *from =
            &child->columns.items[entry_column_numbered(child, constraint->constraint.columns.items[i])].field;
        const Field *to =
            &parent->columns.items[entry_column_numbered(parent, constraint->constraint.referenced_columns.items[i])]
                 .field;
        if (!may_refer(from->type, to->type))
            return error_set(cx, SQLSTATE_DATATYPE_MISMATCH,
                             .message =
                                 format(cx, "foreign key constraint \"%s\" cannot be implemented", constraint->name),
                             .detail = format(cx, "Key columns \"%s\" and \"%s\" are of incompatible types: %s and %s.",
                                              from->name, to->name, from->type->sql_name, to->type->sql_name));
    }
    return true;
}

static bool find_referenced(Context *cx, const CatalogEntry *table, const ConstraintClause *clause, CatalogEntry *draft)
{
    const CatalogEntry *parent = relation_named(cx, clause->references.table);
    if (!parent || !require_table(cx, parent) || !privileges_require(cx, parent, 0, PRIVILEGE_REFERENCES) ||
        !catalog_lock(cx, parent, LOCK_SHARE_ROW_EXCLUSIVE))
        return false;
    if (parent->lifetime != table->lifetime)
        return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION, "constraints on %1$s tables may reference only %1$s tables",
                    table->lifetime == LIFETIME_SESSION ? "temporary" : "permanent");
    ColumnNumbers *columns = &draft->constraint.referenced_columns;
    const CatalogEntry *primary = catalog_primary_key(cx, parent);
    if (clause->references.columns.count == 0 && !primary)
        return fail(cx, SQLSTATE_UNDEFINED_OBJECT, "there is no primary key for referenced table \"%s\"", parent->name);
    if (clause->references.columns.count == 0)
        *columns = primary->constraint.columns;
    else if (!find_columns(cx, parent, clause->references.columns, "referenced in foreign key constraint", columns))
        return false;
    const CatalogEntry *index = referenced_index(cx, parent, *columns);
    if (!index)
        return false;
    if (columns->count != draft->constraint.columns.count || has_repeats(*columns))
        return fail(cx, SQLSTATE_INVALID_FOREIGN_KEY,
                    "number of referencing and referenced columns for foreign key disagree");
    draft->constraint.referenced_table = parent->oid;
    draft->constraint.index = index->oid;
    depend_on_columns(cx, draft, parent->oid, *columns, DEPENDENCY_NORMAL);
    entry_depend(cx, draft, (Dependency){index->oid});
    return catalog_put(cx, parent) != NULL; /* a new version, so that its writers notice */
}

static bool add_foreign_key(Context *cx, const CatalogEntry *table, const ConstraintClause *clause,
                            IdentifierList names)
{
    static const char place[] = "referenced in foreign key constraint";
    CatalogEntry *draft = constraint_draft(cx, table, clause, RULE_FOREIGN_KEY);
    if (!find_columns(cx, table, names, place, &draft->constraint.columns) ||
        !find_referenced(cx, table, clause, draft) ||
        !find_columns(cx, table, clause->references.delete_columns, place, &draft->constraint.delete_columns))
        return false;
    static_assert((int)REFERENCE_SET_DEFAULT == (int)REFER_SET_DEFAULT, "the parser's actions are the catalog's");
    draft->constraint.on_update = (ReferAction)clause->references.on_update;
    draft->constraint.on_delete = (ReferAction)clause->references.on_delete;
    draft->constraint.match_full = clause->references.match_full;
    if (!draft->name)
        draft->name = choose_name(cx, table, draft->constraint.columns, "fkey");
    depend_on_columns(cx, draft, table->oid, draft->constraint.columns, DEPENDENCY_AUTOMATIC);
    return foreign_key_check_types(cx, draft) && attach_and_validate(cx, draft);
}

bool constraint_add(Context *cx, Oid oid, const ConstraintClause *clause, const Identifier *column)
{
    const CatalogEntry *table = catalog_get(cx, oid);
    IdentifierList names = column ? (IdentifierList){(Identifier *)column, 1} : clause->columns;
    ColumnNumbers numbers = {0};
    if (clause->not_enforced)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, clause->position,
                       "NOT ENFORCED constraints are not supported");
    switch (clause->kind) {
    case CLAUSE_CHECK:
        return add_check(cx, table, clause);
    case CLAUSE_PRIMARY_KEY:
    case CLAUSE_UNIQUE:
        return add_key(cx, table, clause, names);
    case CLAUSE_FOREIGN_KEY:
        return add_foreign_key(cx, table, clause, names);
    case CLAUSE_NOT_NULL:
        return column || (find_columns(cx, table, names, "named in constraint", &numbers) &&
                          add_not_null(cx, oid, numbers, clause->name));
    default:
        return true; /* part of the column's definition */
    }
}

bool constraints_add_of_column(Context *cx, Oid table, const ColumnClause *clause, bool foreign_keys)
{
    bool is_primary = false;
    FOR_EACH (constraint, clause->constraints)
        is_primary |= constraint->kind == CLAUSE_PRIMARY_KEY;
    FOR_EACH (constraint, clause->constraints) {
        bool redundant = is_primary && constraint->kind == CLAUSE_UNIQUE && !constraint->name;
        if (!redundant && (constraint->kind == CLAUSE_FOREIGN_KEY) == foreign_keys &&
            !constraint_add(cx, table, constraint, &clause->name))
            return false;
    }
    return true;
}
