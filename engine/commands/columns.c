/* The parts of a column's definition: its type, NOT NULL, default, generation expression and sequence. */
#include "engine/commands/definitions.h"
#include "engine/parser/parser.h"

static const Type *serial_type(const TypeName *name)
{
    static const struct {
        const char *name;
        const Type *type;
    } serials[] = {{"smallserial", &type_int2}, {"serial2", &type_int2},   {"serial", &type_int4},
                   {"serial4", &type_int4},     {"bigserial", &type_int8}, {"serial8", &type_int8}};
    for (size_t i = 0; !name->name.schema && i < COUNT_OF(serials); i++)
        if (strcmp(name->name.name, serials[i].name) == 0)
            return serials[i].type;
    return NULL;
}

/* By analyzing a COLLATE clause, so that the rules are the analyzer's. */
static bool resolve_collation(Context *cx, const ColumnClause *clause, Field *field)
{
    const Expr *column = expr_new_column(cx, "value", field->type, field->typmod);
    const char *sql = format(cx, "value COLLATE %s", identifier_quoted(cx, clause->collation.name));
    const Expr *collated = analyze_stored(cx, NULL, &(Standalone){STANDALONE_TRANSFORM, .columns = EXPRS(column)}, sql);
    field->collation = collated ? collated->collation : NULL;
    return collated != NULL;
}

bool column_field(Context *cx, const ColumnClause *clause, Field *field, bool *serial)
{
    *field = (Field){clause->name.text, serial ? serial_type(clause->type) : NULL, NO_TYPMOD};
    if (serial)
        *serial = field->type != NULL;
    if (field->type && clause->type->is_array)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, clause->type->name.position,
                       "array of serial is not implemented");
    return (field->type || analyze_type_name(cx, &(Analysis){0}, clause->type, field)) &&
           (!clause->collation.name || resolve_collation(cx, clause, field));
}

void column_set_not_null(Context *cx, const CatalogEntry *draft, Column *column, const char *constraint_name)
{
    if (constraint_name || !column->field.not_null)
        column->not_null_name =
            constraint_name ? constraint_name
                            : catalog_choose_name(cx, 0, draft->oid, draft->name, column->field.name, "not_null");
    column->field.not_null = true;
}

bool column_add_sequence(Context *cx, CatalogEntry *draft, Column *column, Identity identity, StatementOptions options)
{
    if (!type_is_integer(column->field.type) || column->field.domain)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "identity column type must be smallint, integer, or bigint");
    const StatementOption *named = option_find(options, "sequence_name");
    const char *name =
        named ? named->value : catalog_choose_name(cx, draft->parent, 0, draft->name, column->field.name, "seq");
    if (named && named->list.count > 0)
        name = named->list.items[named->list.count - 1];
    CatalogEntry *sequence = sequence_draft(cx, catalog_get(cx, draft->parent), name, column->field.type);
    sequence->owner = draft->owner;
    entry_depend(cx, sequence,
                 (Dependency){draft->oid, column->number, identity ? DEPENDENCY_INTERNAL : DEPENDENCY_AUTOMATIC});
    if (!sequence_configure(cx, sequence, options, true) || !catalog_put(cx, sequence))
        return false;
    if (!identity)
        entry_depend(cx, draft, (Dependency){sequence->oid, .from_column = column->number});
    column->sequence = sequence->oid;
    column->identity = identity;
    column_set_not_null(cx, draft, column, NULL);
    return true;
}

bool column_clauses_agree(Context *cx, const CatalogEntry *draft, const ColumnClause *clause, bool serial)
{
    bool nullable = false, not_null = serial, filled = serial;
    FOR_EACH (constraint, clause->constraints) {
        ConstraintClauseKind kind = constraint->kind;
        bool fills = kind == CLAUSE_DEFAULT || kind == CLAUSE_GENERATED || kind == CLAUSE_IDENTITY;
        nullable |= kind == CLAUSE_NULL;
        not_null |= kind == CLAUSE_NOT_NULL || kind == CLAUSE_IDENTITY || kind == CLAUSE_PRIMARY_KEY;
        if ((fills && filled) || (nullable && not_null))
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, constraint->position, "%s for column \"%s\" of table \"%s\"",
                           fills && filled ? "multiple default values specified"
                                           : "conflicting NULL/NOT NULL declarations",
                           clause->name.text, draft->name);
        filled |= fills;
    }
    return true;
}

bool column_define(Context *cx, CatalogEntry *draft, const ColumnClause *clause)
{
    Field field;
    bool serial;
    Column *column = column_field(cx, clause, &field, &serial) ? column_add(cx, draft, field) : NULL;
    if (!column || !column_clauses_agree(cx, draft, clause, serial) ||
        (serial && !column_add_sequence(cx, draft, column, IDENTITY_NONE, (StatementOptions){0})))
        return false;
    FOR_EACH (constraint, clause->constraints) {
        Identity identity = constraint->always ? IDENTITY_ALWAYS : IDENTITY_BY_DEFAULT;
        if (constraint->kind == CLAUSE_IDENTITY &&
            !column_add_sequence(cx, draft, column, identity, constraint->sequence))
            return false;
        if (constraint->kind == CLAUSE_NOT_NULL)
            column_set_not_null(cx, draft, column, constraint->name);
        if (constraint->kind == CLAUSE_GENERATED) {
            column->generated_sql = text_string(cx->arena, constraint->value.source);
            column->generated_virtual = !constraint->stored;
        }
    }
    return true;
}

bool column_define_expressions(Context *cx, CatalogEntry *draft, const ColumnClause *clause)
{
    Column *column = &draft->columns.items[entry_column_named(draft, clause->name.text)];
    FOR_EACH (constraint, clause->constraints) {
        StoredExpr value = constraint->value;
        if ((constraint->kind == CLAUSE_DEFAULT && !column_set_default(cx, draft, column, value.expr, value.source)) ||
            (constraint->kind == CLAUSE_GENERATED &&
             !column_set_generated(cx, draft, column, value.expr, value.source)))
            return false;
    }
    return true;
}

/* Leaves the column depending on its type alone. */
static void forget_expression(Context *cx, CatalogEntry *draft, Column *column)
{
    size_t kept = 0;
    for (size_t i = 0; i < draft->dependencies.count; i++)
        if (draft->dependencies.items[i].from_column != column->number)
            draft->dependencies.items[kept++] = draft->dependencies.items[i];
    draft->dependencies.count = kept;
    depend_on_field(cx, draft, &column->field, column->number);
    column->default_sql = column->generated_sql = NULL;
    column->sequence = column->identity ? column->sequence : 0;
}

/* The sequence, if the default is just nextval() of one: the column then follows it through renaming. */
static Oid sequence_called(Context *cx, const Expr *value)
{
    while (value->kind == EXPR_CAST && type_is_integer(value->type))
        value = value->args.items[0];
    if (value->kind != EXPR_CALL || strcmp(value->function->name, "nextval") != 0)
        return 0;
    const Expr *argument = value->args.items[0];
    bool is_named =
        argument->kind == EXPR_LITERAL && !argument->literal.is_null && argument->type->storage == STORAGE_INT;
    const CatalogEntry *sequence = is_named ? catalog_get(cx, (Oid)argument->literal.value.integer) : NULL;
    return sequence && sequence->kind == ENTRY_SEQUENCE ? sequence->oid : 0;
}

bool column_set_default(Context *cx, CatalogEntry *draft, Column *column, const Expr *parsed, Text source)
{
    forget_expression(cx, draft, column);
    if (!parsed)
        return true;
    Analysis analysis = {0};
    const Expr *value =
        analyze_expression(cx, &analysis, &(Standalone){STANDALONE_DEFAULT, .target = &column->field}, parsed);
    if (!value || (expr_is_null_literal(value) && !column->field.domain)) /* which would give its own */
        return value != NULL;
    depend_on_expression(cx, draft, &analysis, value, column->number);
    column->sequence = sequence_called(cx, value);
    column->default_sql = column->sequence ? NULL : text_string(cx->arena, source);
    return true;
}

bool column_set_generated(Context *cx, CatalogEntry *draft, Column *column, const Expr *parsed, Text source)
{
    forget_expression(cx, draft, column);
    if (!parsed)
        return true;
    column->generated_sql = text_string(cx->arena, source);
    Analysis analysis = {0};
    Standalone place = {STANDALONE_GENERATED, draft->name, table_columns(cx, draft), &column->field};
    const Expr *value = analyze_expression(cx, &analysis, &place, parsed);
    if (!value)
        return false;
    if (value->traits & (EXPR_STABLE | EXPR_VOLATILE))
        return fail(cx, SQLSTATE_INVALID_OBJECT_DEFINITION, "generation expression is not immutable");
    FOR_EACH (number, columns_read(cx, draft, place.columns, value)) {
        const Column *read = &draft->columns.items[entry_column_numbered(draft, number)];
        if (read->generated_sql)
            return fail(cx, SQLSTATE_INVALID_OBJECT_DEFINITION,
                        "cannot use generated column \"%s\" in column generation expression", read->field.name);
    }
    depend_on_expression(cx, draft, &analysis, value, column->number);
    return true;
}
