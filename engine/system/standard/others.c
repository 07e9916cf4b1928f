/* information_schema's views of routines, types and character sets. */
#include "engine/catalog/domains.h"
#include "engine/catalog/privileges.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/procedures.h"
#include "engine/system/standard/standard.h"
#include "engine/types/collation.h"

static EntryList accessible_functions(Context *cx)
{
    EntryList functions = {0};
    FOR_EACH (procedure, builtin_procedures())
        list_push(cx->arena, &functions, &procedure->entry);
    FOR_EACH (entry, catalog_list_of(cx, KIND_BIT(ENTRY_FUNCTION)))
        if (is_accessible(cx, entry))
            list_push(cx->arena, &functions, entry);
    return functions;
}

static void fill_routines(Rows *rows)
{
    Context *cx = rows->cx;
    FOR_EACH (entry, accessible_functions(cx)) {
        bool is_users = entry->oid >= FIRST_USER_OID;
        const Type *type = entry->function.result;
        ROW(rows, SPECIFIC(cx, "specific", entry), NAMED(cx, "routine", entry),
            {"data_type", STRING(standard_type_name(cx, type))}, TYPE_NAMED(cx, "type_udt", type),
            {"routine_body", STRING(is_users ? "SQL" : "EXTERNAL")},
            {"routine_definition", STRING(role_acts_as(cx, 0, entry->owner) ? entry->function.body : NULL)},
            {"external_language", STRING(is_users ? "SQL" : "INTERNAL")},
            {"is_deterministic", YES_NO(entry->function.volatility == 'i')},
            {"is_null_call", YES_NO(entry->function.strict)});
    }
}

static void fill_parameters(Rows *rows)
{
    Context *cx = rows->cx;
    FOR_EACH (entry, accessible_functions(cx)) {
        int64_t place = 0;
        FOR_EACH (argument, entry->function.arguments) {
            place++;
            ROW(rows, SPECIFIC(cx, "specific", entry), {"ordinal_position", NUMBER(place)},
                {"parameter_mode", STRING(argument.mode == 'b'           ? "INOUT"
                                          : argument_is_input(&argument) ? "IN"
                                                                         : "OUT")},
                {"parameter_name", STRING(argument.name)},
                IF_WANTED(rows, "dtd_identifier", STRING(format(cx, "%lld", (long long)place))),
                {"data_type", STRING(standard_type_name(cx, argument.type))}, TYPE_NAMED(cx, "udt", argument.type),
                {"parameter_default",
                 STRING(argument.default_sql ? deparse_argument_default(cx, entry, &argument) : NULL)});
        }
    }
}

/* The element type of each column that is an array. */
static void add_element_types(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (column, is_shown_table(cx, table) ? table->columns : (Columns){0}) {
        const Type *element = type_as_declared(cx, column.field.type, column.field.domain)->element;
        if (element)
            ROW(rows, NAMED(cx, "object", table),
                {"collection_type_identifier", STRING(format(cx, "%d", column.number))},
                {"data_type", STRING(standard_type_name(cx, element))}, TYPE_NAMED(cx, "udt", element),
                {"dtd_identifier", STRING(format(cx, "a%d", column.number))});
    }
}

static void add_composite_type(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    ROW(rows, NAMED(cx, "user_defined_type", entry));
}

static void add_composite_fields(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    FOR_EACH (column, entry->columns) {
        const Type *type = type_as_declared(cx, column.field.type, column.field.domain);
        ROW(rows, NAMED(cx, "udt", entry), {"attribute_name", STRING(column.field.name)},
            {"ordinal_position", NUMBER(column.number)}, TYPE_NAMED(cx, "attribute_udt", type),
            {"dtd_identifier", STRING(format(cx, "%d", column.number))});
        describe_type(rows, type, declared_typmod(&column.field));
    }
}

static void fill_catalog_name(Rows *rows)
{
    ROW(rows, {"catalog_name", database_name(rows->cx)});
}

static void fill_character_sets(Rows *rows)
{
    ROW(rows, {"default_collate_catalog", database_name(rows->cx)});
}

static void fill_collations(Rows *rows)
{
    FOR_EACH (collation, all_collations())
        ROW(rows, NAMED_IN(rows->cx, "collation", STRING("pg_catalog"), collation.name));
}

static void fill_implementation(Rows *rows)
{
    ROW(rows, {"implementation_info_id", STRING("17")}, {"implementation_info_name", STRING("DBMS NAME")},
        {"character_value", STRING("PostgreSQL")});
    ROW(rows, {"implementation_info_id", STRING("18")}, {"implementation_info_name", STRING("DBMS VERSION")},
        {"character_value", STRING("18.00.0000")});
}

static const SystemRelation relations[] = {
    {"routines", 0,
     "specific_catalog name, specific_schema name, specific_name name, routine_catalog name, routine_schema name, "
     "routine_name name, routine_type varchar=FUNCTION, module_catalog name, module_schema name, module_name name, "
     "udt_catalog name, udt_schema name, udt_name name, data_type varchar, character_maximum_length int4, "
     "character_octet_length int4, character_set_catalog name, character_set_schema name, character_set_name name, "
     "collation_catalog name, collation_schema name, collation_name name, numeric_precision int4, "
     "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4, type_udt_catalog name, type_udt_schema name, type_udt_name name, scope_catalog name, "
     "scope_schema name, scope_name name, maximum_cardinality int4, dtd_identifier name=0, routine_body varchar, "
     "routine_definition varchar, external_name varchar, external_language varchar, parameter_style varchar=GENERAL, "
     "is_deterministic varchar, sql_data_access varchar=MODIFIES, is_null_call varchar, sql_path varchar, "
     "schema_level_routine varchar=YES, max_dynamic_result_sets int4=0, is_user_defined_cast varchar, "
     "is_implicitly_invocable varchar, security_type varchar=INVOKER, to_sql_specific_catalog name, "
     "to_sql_specific_schema name, to_sql_specific_name name, as_locator varchar=NO, created timestamptz, "
     "last_altered timestamptz, new_savepoint_level varchar, is_udt_dependent varchar=NO, "
     "result_cast_from_data_type varchar, result_cast_as_locator varchar, result_cast_char_max_length int4, "
     "result_cast_char_octet_length int4, result_cast_char_set_catalog name, result_cast_char_set_schema name, "
     "result_cast_char_set_name name, result_cast_collation_catalog name, result_cast_collation_schema name, "
     "result_cast_collation_name name, result_cast_numeric_precision int4, result_cast_numeric_precision_radix int4, "
     "result_cast_numeric_scale int4, result_cast_datetime_precision int4, result_cast_interval_type varchar, "
     "result_cast_interval_precision int4, result_cast_type_udt_catalog name, result_cast_type_udt_schema name, "
     "result_cast_type_udt_name name, result_cast_scope_catalog name, result_cast_scope_schema name, "
     "result_cast_scope_name name, result_cast_maximum_cardinality int4, result_cast_dtd_identifier name",
     fill_routines},
    {"parameters", 0,
     "specific_catalog name, specific_schema name, specific_name name, ordinal_position int4, "
     "parameter_mode varchar, is_result varchar=NO, as_locator varchar=NO, parameter_name name, data_type varchar, "
     "character_maximum_length int4, character_octet_length int4, character_set_catalog name, "
     "character_set_schema name, character_set_name name, collation_catalog name, collation_schema name, "
     "collation_name name, numeric_precision int4, numeric_precision_radix int4, numeric_scale int4, "
     "datetime_precision int4, interval_type varchar, interval_precision int4, udt_catalog name, udt_schema name, "
     "udt_name name, scope_catalog name, scope_schema name, scope_name name, maximum_cardinality int4, "
     "dtd_identifier name, parameter_default varchar",
     fill_parameters},
    {"information_schema_catalog_name", 0, "catalog_name name", fill_catalog_name},
    {"character_sets", 0,
     "character_set_catalog name, character_set_schema name, character_set_name name=UTF8, "
     "character_repertoire name=UCS, form_of_use name=UTF8, default_collate_catalog name, "
     "default_collate_schema name, default_collate_name name",
     fill_character_sets},
    {"collations", 0,
     "collation_catalog name, collation_schema name, collation_name name, pad_attribute varchar=NO PAD",
     fill_collations},
    {"collation_character_set_applicability", 0,
     "collation_catalog name, collation_schema name, collation_name name, character_set_catalog name, "
     "character_set_schema name, character_set_name name=UTF8",
     fill_collations},
    {"sql_implementation_info", 0,
     "implementation_info_id varchar, implementation_info_name varchar, integer_value int4, character_value varchar, "
     "comments varchar",
     fill_implementation},
    {"element_types", 0,
     "object_catalog name, object_schema name, object_name name, object_type varchar=TABLE, "
     "collection_type_identifier name, data_type varchar, character_maximum_length int4, "
     "character_octet_length int4, character_set_catalog name, character_set_schema name, character_set_name name, "
     "collation_catalog name, collation_schema name, collation_name name, numeric_precision int4, "
     "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4, udt_catalog name, udt_schema name, udt_name name, scope_catalog name, "
     "scope_schema name, scope_name name, maximum_cardinality int4, dtd_identifier name",
     .entries = BY_TABLE(add_element_types)},
    {"user_defined_types", 0,
     "user_defined_type_catalog name, user_defined_type_schema name, user_defined_type_name name, "
     "user_defined_type_category varchar=STRUCTURED, is_instantiable varchar=YES, is_final varchar, "
     "ordering_form varchar, ordering_category varchar, ordering_routine_catalog name, ordering_routine_schema name, "
     "ordering_routine_name name, reference_type varchar, data_type varchar, character_maximum_length int4, "
     "character_octet_length int4, character_set_catalog name, character_set_schema name, character_set_name name, "
     "collation_catalog name, collation_schema name, collation_name name, numeric_precision int4, "
     "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4, source_dtd_identifier name, ref_dtd_identifier name",
     .entries = {add_composite_type, KIND_BIT(ENTRY_COMPOSITE)}},
    {"attributes", 0,
     "udt_catalog name, udt_schema name, udt_name name, attribute_name name, ordinal_position int4, "
     "attribute_default varchar, is_nullable varchar=YES, data_type varchar, character_maximum_length int4, "
     "character_octet_length int4, character_set_catalog name, character_set_schema name, character_set_name name, "
     "collation_catalog name, collation_schema name, collation_name name, numeric_precision int4, "
     "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4, attribute_udt_catalog name, attribute_udt_schema name, attribute_udt_name name, "
     "scope_catalog name, scope_schema name, scope_name name, maximum_cardinality int4, dtd_identifier name, "
     "is_derived_reference_attribute varchar=NO",
     .entries = {add_composite_fields, KIND_BIT(ENTRY_COMPOSITE)}},
};
SYSTEM_RELATIONS(standard_other_views, OID_INFORMATION_SCHEMA, relations);
