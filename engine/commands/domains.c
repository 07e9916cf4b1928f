/* CREATE DOMAIN and ALTER DOMAIN. A domain's CHECK constraints are entries of their own, as a table's are. */
#include "engine/analyzer/domains.h"
#include "engine/catalog/domains.h"
#include "engine/commands/alter.h"
#include "engine/commands/drop.h"

static bool verify_table(Context *cx, const CatalogEntry *table)
{
    /* Putting the entry again makes a writer that was analyzed under the old constraints start afresh. */
    if (!catalog_lock(cx, table, LOCK_SHARE) || !(table = catalog_put(cx, entry_edit(cx, table))))
        return false;
    const Plan *scan = plan_scan(cx, catalog_relation(cx, table));
    ExprList checks = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        const DomainRules *rules;
        if (!domain_rules_compile(cx, &table->columns.items[i].field, true, &rules))
            return false;
        if (rules)
            list_push(
                cx->arena, &checks,
                expr_alias(cx, expr_is_null(cx, domain_rules_apply(cx, rules, scan->output.items[i])), "checked"));
    }
    if (!checks.count || plan_materialize(cx, plan_project(cx, checks, scan), &(SegmentList){0}))
        return true;
    cx->error.where = format(cx, "checking the rows of %s", entry_description(cx, table));
    return false;
}

/* Checks the tables that hold values of the type, directly or inside other types. */
static bool verify_users(Context *cx, Oid type)
{
    stack_check();
    FOR_EACH (dependent, catalog_dependents(cx, type)) {
        Oid oid = dependent->oid;
        bool is_elsewhere = !catalog_require_reachable(cx, dependent); /* another session's temporary table */
        error_clear(cx);
        if (is_elsewhere || (dependent->kind != ENTRY_DOMAIN && !dependent->columns.count))
            continue;
        if ((entry_is_stored(dependent) && !verify_table(cx, catalog_get(cx, oid))) || !verify_users(cx, oid))
            return false;
    }
    return true;
}

static bool add_check(Context *cx, const CatalogEntry *domain, const ConstraintClause *clause)
{
    Analysis analysis = {0};
    Standalone place = {STANDALONE_CHECK, .columns = domain_value_column(cx, domain)};
    const Expr *condition = analyze_expression(cx, &analysis, &place, clause->value.expr);
    if (!condition)
        return false;
    CatalogEntry *draft = constraint_draft(cx, domain, clause, RULE_CHECK);
    draft->constraint.check_sql = text_string(cx->arena, clause->value.source);
    if (!draft->name)
        draft->name = catalog_choose_name(cx, 0, domain->oid, domain->name, NULL, "check");
    depend_on_columns(cx, draft, domain->oid, (ColumnNumbers){0}, DEPENDENCY_AUTOMATIC);
    depend_on_expression(cx, draft, &analysis, condition, 0);
    Field field = field_declared_as(cx, domain_type(cx, domain));
    return constraint_attach(cx, draft) && domain_rules_compile(cx, &field, false, &(const DomainRules *){NULL}) &&
           (clause->not_valid || verify_users(cx, field.domain));
}

static bool set_not_null(Context *cx, const CatalogEntry *domain, bool not_null, const char *name)
{
    CatalogEntry *draft = entry_edit(cx, domain);
    Column *value = &draft->domain.value;
    if (value->field.not_null == not_null)
        return true;
    value->field.not_null = not_null;
    value->not_null_name =
        name || !not_null ? name : catalog_choose_name(cx, 0, draft->oid, draft->name, NULL, "not_null");
    return catalog_put(cx, draft) && (!not_null || verify_users(cx, draft->oid));
}

/* No expression removes it. */
static bool set_default(Context *cx, const CatalogEntry *domain, StoredExpr value)
{
    CatalogEntry *draft = entry_edit(cx, domain);
    Field base = draft->domain.value.field;
    draft->dependencies.count = 0;
    depend_on_field(cx, draft, &base, 0);
    draft->domain.value.default_sql = value.expr ? text_string(cx->arena, value.source) : NULL;
    if (value.expr) {
        Analysis analysis = {0};
        base.name = draft->name;
        const Expr *expr =
            analyze_expression(cx, &analysis, &(Standalone){STANDALONE_DEFAULT, .target = &base}, value.expr);
        if (!expr)
            return false;
        depend_on_expression(cx, draft, &analysis, expr, 0);
    }
    return catalog_put(cx, draft) != NULL;
}

static bool add_clause(Context *cx, Oid oid, const ConstraintClause *clause)
{
    const CatalogEntry *domain = shared_hold(cx->arena, catalog_get(cx, oid));
    if (clause->deferrable || clause->initially_deferred || clause->not_enforced)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, clause->position,
                       "a domain's constraints are always enforced at once");
    switch (clause->kind) {
    case CLAUSE_NULL:
        return true;
    case CLAUSE_NOT_NULL:
        return set_not_null(cx, domain, true, clause->name);
    case CLAUSE_DEFAULT:
        return set_default(cx, domain, clause->value);
    case CLAUSE_CHECK:
        return add_check(cx, domain, clause);
    case CLAUSE_GENERATED:
    case CLAUSE_IDENTITY:
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, clause->position, "a domain cannot be GENERATED");
    default:
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, clause->position, "a domain cannot have keys");
    }
}

bool command_create_domain(Context *cx, Command *command)
{
    ColumnClause base = *command->statement->type.base;
    CatalogEntry *draft = type_draft(cx, ENTRY_DOMAIN, command->statement->type.name);
    if (!draft)
        return false;
    Field *field = &draft->domain.value.field;
    base.name.text = draft->name;
    if (!column_field(cx, &base, field, NULL) || !column_clauses_agree(cx, draft, &base, false))
        return false;
    if (field->type->kind == 'p')
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "\"%s\" is not a valid base type for a domain",
                    field->type->sql_name);
    depend_on_field(cx, draft, field, 0);
    if (!column_check_type(cx, draft, field) || !catalog_put(cx, draft))
        return false;
    FOR_EACH (clause, base.constraints)
        if (!add_clause(cx, draft->oid, clause))
            return false;
    return true;
}

/* NOT NULL has a name, but no entry of its own. */
static bool alter_constraint(Context *cx, const CatalogEntry *domain, const AlterAction *action)
{
    if (!same_name(domain->domain.value.not_null_name, action->name))
        return constraint_alter(cx, domain, action) &&
               (action->kind != ALTER_VALIDATE_CONSTRAINT || verify_users(cx, domain->oid));
    if (action->kind != ALTER_RENAME_CONSTRAINT)
        return set_not_null(cx, domain, action->kind == ALTER_VALIDATE_CONSTRAINT, NULL);
    CatalogEntry *draft = entry_edit(cx, domain);
    draft->domain.value.not_null_name = action->new_name;
    return catalog_put(cx, draft) != NULL;
}

bool domain_alter(Context *cx, const CatalogEntry *domain, const AlterAction *action)
{
    switch (action->kind) {
    case ALTER_SET_DEFAULT:
    case ALTER_DROP_DEFAULT:
        return set_default(cx, domain, action->value);
    case ALTER_SET_NOT_NULL:
    case ALTER_DROP_NOT_NULL:
        return set_not_null(cx, domain, action->kind == ALTER_SET_NOT_NULL, NULL);
    case ALTER_ADD_CONSTRAINT:
        return add_clause(cx, domain->oid, action->constraint);
    default:
        return alter_constraint(cx, domain, action);
    }
}
