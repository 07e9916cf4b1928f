/* information_schema's views of schemas, tables and columns. */
#include "engine/analyzer/analyzer.h"
#include "engine/catalog/domains.h"
#include "engine/catalog/privileges.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/standard/standard.h"
#include "engine/types/bits.h"
#include "engine/types/collation.h"
#include "engine/types/containers/record.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/datetime.h"
#include <ctype.h>
#include <float.h>

bool is_shown_table(Context *cx, const CatalogEntry *entry)
{
    return is_table_or_view(entry) && !is_other_temporary(cx, entry->parent) && is_accessible(cx, entry);
}

bool is_updatable(Context *cx, const CatalogEntry *relation)
{
    if (relation->kind != ENTRY_VIEW)
        return relation->kind == ENTRY_TABLE;
    Context own = context_for_analysis(cx);
    StatementList parsed;
    return parse_script(&own, text_of(format(cx, "DELETE FROM %s", catalog_sql_name(cx, relation))), &parsed) &&
           analyze_write(&own, &(Analysis){0}, parsed.items[0]->query);
}

static void add_schema(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    if (is_accessible(cx, entry))
        ROW(rows, {"catalog_name", database_name(cx)}, {"schema_name", STRING(entry->name)},
            {"schema_owner", STRING(entry_name(cx, entry->owner))});
}

static void add_table(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    if (!is_shown_table(cx, table))
        return;
    ROW(rows, NAMED(cx, "table", table),
        {"table_type", STRING(table->lifetime == LIFETIME_SESSION ? "LOCAL TEMPORARY"
                              : relation_kind(table) == 'v'       ? "VIEW"
                                                                  : "BASE TABLE")},
        IF_WANTED(rows, "is_insertable_into", YES_NO(is_updatable(cx, table))));
}

static void add_view(Rows *rows, const CatalogEntry *view)
{
    static const char *const checks[] = {"NONE", "LOCAL", "CASCADED"};
    Context *cx = rows->cx;
    if (relation_kind(view) != 'v' || !is_shown_table(cx, view))
        return;
    bool is_users = view->kind == ENTRY_VIEW, is_shown = is_users && role_acts_as(cx, 0, view->owner);
    ROW(rows, NAMED(cx, "table", view),
        IF_WANTED(rows, "view_definition", STRING(is_shown ? view_definition(cx, view, false) : NULL)),
        {"check_option", STRING(checks[is_users ? view->view.check : 0])},
        IF_WANTED(rows, "is_updatable", YES_NO(is_updatable(cx, view))),
        IF_WANTED(rows, "is_insertable_into", YES_NO(is_updatable(cx, view))));
}

/* What the standard says of a type with its modifier. Each is NULL for a type that it does not apply to. */
typedef Datum (*TypeFact)(const Type *type, int32_t typmod);

static Datum character_length(const Type *type, int32_t typmod)
{
    if ((type == &type_bit || type == &type_varbit) && typmod >= 0)
        return NUMBER(typmod);
    bool has_length = (type == &type_varchar || type == &type_bpchar) && typmod >= 0;
    return has_length ? NUMBER(typmod - LENGTH_TYPMOD_OFFSET) : DATUM_NULL;
}

static Datum octet_length(const Type *type, int32_t typmod)
{
    if (type != &type_text && type != &type_varchar && type != &type_bpchar)
        return DATUM_NULL;
    return NUMBER(typmod < 0 ? TEXT_MAX_LENGTH + 1 : 4 * (typmod - LENGTH_TYPMOD_OFFSET));
}

static Datum number_precision(const Type *type, int32_t typmod)
{
    if (type->storage == STORAGE_FLOAT)
        return NUMBER(type == &type_float4 ? FLT_MANT_DIG : DBL_MANT_DIG);
    if (type_is_integer(type))
        return NUMBER(8 * type->length);
    return type == &type_numeric && typmod >= 0 ? NUMBER(numeric_typmod_precision(typmod)) : DATUM_NULL;
}

static Datum number_radix(const Type *type, int32_t typmod)
{
    return type == &type_numeric                                     ? NUMBER(10)
           : type_is_integer(type) || type->storage == STORAGE_FLOAT ? NUMBER(2)
                                                                     : DATUM_NULL;
}

static Datum number_scale(const Type *type, int32_t typmod)
{
    if (type_is_integer(type))
        return NUMBER(0);
    return type == &type_numeric && typmod >= 0 ? NUMBER(numeric_typmod_scale(typmod)) : DATUM_NULL;
}

static Datum time_precision(const Type *type, int32_t typmod)
{
    if (type->category != 'D' && type != &type_interval)
        return DATUM_NULL;
    return NUMBER(type == &type_date ? 0 : MIN((uint16_t)typmod, MAX_TIME_PRECISION));
}

/* "DAY TO SECOND(3)"; NULL for an interval that names no fields. */
static Datum interval_type(Context *cx, const Type *type, int32_t typmod)
{
    char *fields = type == &type_interval ? strchr(format(cx, "%s", type_sql_name(cx, type, typmod)), ' ') : NULL;
    for (char *c = fields; c && *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return STRING(fields ? fields + 1 : NULL);
}

const char *standard_type_name(Context *cx, const Type *type)
{
    return type->element ? "ARRAY" : type_entry(cx, type) ? "USER-DEFINED" : type->sql_name;
}

static Datum number_text(Context *cx, int64_t number)
{
    return STRING(format(cx, "%lld", (long long)number));
}

static void describe_identity(Rows *rows, const Column *column)
{
    Context *cx = rows->cx;
    __auto_type sequence = &catalog_get(cx, column->sequence)->sequence;
    AMEND(rows, {"is_identity", YES_NO(true)},
          {"identity_generation", STRING(column->identity == IDENTITY_ALWAYS ? "ALWAYS" : "BY DEFAULT")},
          {"identity_start", number_text(cx, sequence->start)},
          {"identity_increment", number_text(cx, sequence->increment)},
          {"identity_maximum", number_text(cx, sequence->maximum)},
          {"identity_minimum", number_text(cx, sequence->minimum)}, {"identity_cycle", YES_NO(sequence->cycle)});
}

void describe_type(Rows *rows, const Type *type, int32_t typmod)
{
    Context *cx = rows->cx;
    AMEND(rows, {"data_type", STRING(standard_type_name(cx, type))},
          {"character_maximum_length", character_length(type, typmod)},
          {"character_octet_length", octet_length(type, typmod)}, {"numeric_precision", number_precision(type, typmod)},
          {"numeric_precision_radix", number_radix(type, typmod)}, {"numeric_scale", number_scale(type, typmod)},
          {"datetime_precision", time_precision(type, typmod)}, {"interval_type", interval_type(cx, type, typmod)});
}

void describe_values(Rows *rows, const Field *field)
{
    Context *cx = rows->cx;
    const CatalogEntry *domain = field->domain ? catalog_get(cx, field->domain) : NULL;
    const Field *base = domain ? &domain->domain.value.field : field;
    const Type *type = type_as_declared(cx, base->type, base->domain);
    describe_type(rows, type, declared_typmod(base));
    AMEND(rows, TYPE_NAMED(cx, "udt", type));
    if (domain)
        AMEND(rows, NAMED(cx, "domain", domain));
    if (field->collation)
        AMEND(rows, NAMED_IN(cx, "collation", STRING("pg_catalog"), field->collation->name));
}

static void add_column(Rows *rows, const CatalogEntry *table, const Column *column, bool updatable)
{
    Context *cx = rows->cx;
    const CatalogEntry *domain = catalog_get(cx, column->field.domain);
    bool not_null = column->field.not_null || (domain && domain->domain.value.field.not_null);
    ROW(rows, NAMED(cx, "table", table), {"column_name", STRING(column->field.name)},
        {"ordinal_position", NUMBER(column->number)},
        IF_WANTED(rows, "column_default",
                  STRING(column->generated_sql ? NULL : deparse_default(cx, table, column, false))),
        {"is_nullable", YES_NO(!not_null)}, IF_WANTED(rows, "dtd_identifier", number_text(cx, column->number)),
        {"is_updatable", YES_NO(updatable)});
    describe_values(rows, &column->field);
    if (column->identity)
        describe_identity(rows, column);
    if (column->generated_sql)
        AMEND(rows, {"is_generated", STRING("ALWAYS")},
              {"generation_expression", STRING(deparse_default(cx, table, column, false))});
}

static void add_columns(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    if (!is_shown_table(cx, table))
        return;
    bool updatable = ROWS_WANT(rows, "is_updatable") && is_updatable(cx, table);
    FOR_EACH (column, relation_columns(cx, table, rows->is_of_few))
        add_column(rows, table, &column, updatable);
}

static void add_sequence(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    bool is_listed = !is_other_temporary(cx, entry->parent) && is_accessible(cx, entry);
    FOR_EACH (dependency, entry->dependencies)
        is_listed &= dependency.kind != DEPENDENCY_INTERNAL; /* an identity column's */
    __auto_type sequence = &entry->sequence;
    if (is_listed)
        ROW(rows, NAMED(cx, "sequence", entry), {"data_type", STRING(sequence->type->sql_name)},
            {"numeric_precision", number_precision(sequence->type, NO_TYPMOD)},
            {"start_value", number_text(cx, sequence->start)}, {"minimum_value", number_text(cx, sequence->minimum)},
            {"maximum_value", number_text(cx, sequence->maximum)}, {"increment", number_text(cx, sequence->increment)},
            {"cycle_option", YES_NO(sequence->cycle)});
}

static const SystemRelation relations[] = {
    {"schemata", 0,
     "catalog_name name, schema_name name, schema_owner name, default_character_set_catalog name, "
     "default_character_set_schema name, default_character_set_name name, sql_path varchar",
     .entries = {add_schema, KIND_BIT(ENTRY_SCHEMA)}},
    {"tables", 0,
     "table_catalog name, table_schema name, table_name name, table_type varchar, self_referencing_column_name name, "
     "reference_generation varchar, user_defined_type_catalog name, user_defined_type_schema name, "
     "user_defined_type_name name, is_insertable_into varchar, is_typed varchar=NO, commit_action varchar",
     .entries = BY_TABLE_NAME(add_table)},
    {"views", 0,
     "table_catalog name, table_schema name, table_name name, view_definition varchar, check_option varchar, "
     "is_updatable varchar, is_insertable_into varchar, is_trigger_updatable varchar=NO, "
     "is_trigger_deletable varchar=NO, is_trigger_insertable_into varchar=NO",
     .entries = BY_TABLE_NAME(add_view)},
    {"columns", 0,
     "table_catalog name, table_schema name, table_name name, column_name name, ordinal_position int4, "
     "column_default varchar, is_nullable varchar, data_type varchar, character_maximum_length int4, "
     "character_octet_length int4, numeric_precision int4, numeric_precision_radix int4, numeric_scale int4, "
     "datetime_precision int4, interval_type varchar, interval_precision int4, character_set_catalog name, "
     "character_set_schema name, character_set_name name, collation_catalog name, collation_schema name, "
     "collation_name name, domain_catalog name, domain_schema name, domain_name name, udt_catalog name, "
     "udt_schema name, udt_name name, scope_catalog name, scope_schema name, scope_name name, "
     "maximum_cardinality int4, dtd_identifier name, is_self_referencing varchar=NO, is_identity varchar=NO, "
     "identity_generation varchar, identity_start varchar, identity_increment varchar, identity_maximum varchar, "
     "identity_minimum varchar, identity_cycle varchar=NO, is_generated varchar=NEVER, "
     "generation_expression varchar, is_updatable varchar",
     .entries = BY_TABLE_NAME(add_columns), .flags = ORDERED},
    {"sequences", 0,
     "sequence_catalog name, sequence_schema name, sequence_name name, data_type varchar, numeric_precision int4, "
     "numeric_precision_radix int4=2, numeric_scale int4=0, start_value varchar, minimum_value varchar, "
     "maximum_value varchar, increment varchar, cycle_option varchar",
     .entries = {add_sequence, KIND_BIT(ENTRY_SEQUENCE), .name_column = "sequence_name"}},
};
SYSTEM_RELATIONS(standard_table_views, OID_INFORMATION_SCHEMA, relations);

static bool type_fact(Call *call, const Value *args, Value *result)
{
    const Type *type = type_by_oid((Oid)args[0].integer);
    TypeFact fact = *(const TypeFact *)call->function->data;
    return return_datum(call, type ? fact(type, (int32_t)args[1].integer) : DATUM_NULL, result);
}

/* Each element, and its place from 1. */
static bool expand_array(Rows *rows, const Value *args)
{
    Array array = array_open(rows->argument_types[0], args[0]);
    rows->fields.items[0].type = array.element;
    for (size_t i = 0; i < array.count; i++)
        ROW(rows, {"x", array_get(&array, i)}, {"n", NUMBER((int64_t)i + 1)});
    return true;
}

static Datum named_field(const Type *type, Value record, const char *name)
{
    for (size_t i = 0; i < type->fields.count; i++)
        if (strcmp(type->fields.items[i].name, name) == 0)
            return record_field(record, i);
    return DATUM_NULL;
}

/* Of a row of pg_attribute and its row of pg_type: a field of the type if it is a domain, or else of the column.
 * The function's data names the two. */
static bool true_type(Call *call, const Value *args, Value *result)
{
    const char *const *names = call->function->data;
    bool is_domain = named_field(call->types[1], args[1], "typtype").value.integer == 'd';
    return return_datum(call, named_field(call->types[is_domain], args[is_domain], names[is_domain]), result);
}

static bool interval_fields(Call *call, const Value *args, Value *result)
{
    return return_datum(call, interval_type(call->cx, type_by_oid((Oid)args[0].integer), (int32_t)args[1].integer),
                        result);
}

static bool index_position(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *index = catalog_get_kind(call->cx, (Oid)args[0].integer, ENTRY_INDEX);
    for (size_t i = 0; index && i < index->index.keys.count; i++)
        if (index->index.keys.items[i].column == args[1].integer)
            return return_int((int64_t)i + 1, result);
    return call_return_null(call);
}

#define FACT(name, fact)                                                                       \
    {                                                                                          \
        name, {&type_oid, &type_int4}, &type_int4, TOTAL, type_fact, .data = &(const TypeFact) \
        {                                                                                      \
            fact                                                                               \
        }                                                                                      \
    }

static const Function functions[] = {
    {"_pg_truetypid",
     {&type_record, &type_record},
     &type_oid,
     STRICT,
     true_type,
     .data = (const char *const[]){"atttypid", "typbasetype"}},
    {"_pg_truetypmod",
     {&type_record, &type_record},
     &type_int4,
     STRICT,
     true_type,
     .data = (const char *const[]){"atttypmod", "typtypmod"}},
    {"_pg_interval_type", {&type_oid, &type_int4}, &type_text, STRICT, interval_fields},
    {"_pg_index_position", {&type_oid, &type_int2}, &type_int4, STRICT | STABLE, index_position},
    FACT("_pg_char_max_length", character_length),
    FACT("_pg_char_octet_length", octet_length),
    FACT("_pg_numeric_precision", number_precision),
    FACT("_pg_numeric_precision_radix", number_radix),
    FACT("_pg_numeric_scale", number_scale),
    FACT("_pg_datetime_precision", time_precision),
    {"_pg_expandarray",
     {&type_anyarray},
     &type_record,
     STRICT,
     LISTING(expand_array, OUT("x", anyelement), OUT("n", int4))},
};

const FunctionFamily standard_helpers_family = {"Helpers of information_schema", FAMILY_FUNCTIONS(functions)};
