/* Functions that tell about types, names and the server. */
#include "engine/catalog/domains.h"
#include "engine/functions/services.h"
#include "engine/system/procedures.h"
#include "engine/system/standard/standard.h"
#include "engine/types/charset.h"
#include "engine/types/collation.h"

static bool type_of(Call *call, const Value *args, Value *result)
{
    return return_int(call->types[0]->oid, result);
}

/* A value of varying length counts as its bytes and a length word, uncompressed. */
static bool column_size(Call *call, const Value *args, Value *result)
{
    const Type *type = call->types[0];
    if (type->length > 0)
        return return_int(type->length, result);
    Value bytes = args[0];
    if (type->storage != STORAGE_BYTES && !binary_form_row(call, args, &bytes))
        return false;
    return return_int((int64_t)(bytes.text.length + sizeof(int32_t)), result);
}

static bool base_type(Call *call, const Value *args, Value *result)
{
    const Type *type = catalog_type(call->cx, (Oid)args[0].integer);
    if (!type)
        return call_return_null(call);
    return return_int((type->kind == 'd' ? field_declared_as(call->cx, type).type : type)->oid, result);
}

static bool name_byte(Call *call, const Value *args, Value *result)
{
    uint64_t at = (uint64_t)args[1].integer;
    if (at > MAX_NAME_BYTES)
        return call_return_null(call);
    return type_char.input(call->cx, &type_char, NO_TYPMOD,
                           at < args[0].text.length ? (Text){args[0].text.data + at, 1} : TEXT(""), result);
}

static bool format_type(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0])
        return call_return_null(call);
    const Type *type = catalog_type(call->cx, (Oid)args[0].integer);
    int32_t typmod = call->nulls[1] ? NO_TYPMOD : (int32_t)args[1].integer;
    if (!type)
        return return_datum(call, STRING(args[0].integer ? "???" : "-"), result);
    /* "character" would be read back with a length of 1. */
    if (!call->nulls[1] && typmod < 0 && (type == &type_bpchar || type->element == &type_bpchar))
        return return_datum(call, STRING(type->element ? "bpchar[]" : "bpchar"), result);
    return return_datum(call, STRING(type_sql_name(call->cx, type, typmod)), result);
}

static bool type_modifier(Call *call, const Value *args, Value *result)
{
    Field field = {0};
    if (type_of_text(call->cx, args[0].text, &field))
        return return_int(declared_typmod(&field), result);
    if (!error_is(call->cx, SQLSTATE_UNDEFINED_OBJECT))
        return false;
    error_clear(call->cx);
    return call_return_null(call);
}

/* The search path is worked out once for each call site, since lists test every relation. */
static bool table_is_visible(Call *call, const Value *args, Value *result)
{
    if (!call->memo) {
        OidList *schemas = call->memo = NEW(call->memo_arena, OidList);
        FOR_EACH (schema, catalog_search_path(call->cx, true))
            list_push(call->memo_arena, schemas, schema->oid);
    }
    Visibility visibility = catalog_relation_visibility(call->cx, *(const OidList *)call->memo, (Oid)args[0].integer);
    return visibility == VISIBILITY_ABSENT ? call_return_null(call)
                                           : return_int(visibility == VISIBILITY_VISIBLE, result);
}

static bool type_is_visible(Call *call, const Value *args, Value *result)
{
    const Type *type = catalog_type(call->cx, (Oid)args[0].integer);
    const CatalogEntry *entry = type ? type_entry(call->cx, type) : NULL;
    return type ? return_int(!entry || catalog_is_visible(call->cx, entry), result) : call_return_null(call);
}

static bool function_is_visible(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = function_entry(call->cx, (Oid)args[0].integer);
    return entry ? return_int(entry->parent == OID_PG_CATALOG || catalog_is_visible(call->cx, entry), result)
                 : call_return_null(call);
}

/* For kinds of object that are all in pg_catalog. */
static bool builtin_is_visible(Call *call, const Value *args, Value *result)
{
    return args[0].integer < FIRST_USER_OID ? return_int(true, result) : call_return_null(call);
}

static bool my_temporary_schema(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *schema = catalog_schema(call->cx, "pg_temp");
    return return_int(schema ? schema->oid : 0, result);
}

static bool other_temporary_schema(Call *call, const Value *args, Value *result)
{
    return return_int(is_other_temporary(call->cx, (Oid)args[0].integer), result);
}

static bool user_by_id(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *role = catalog_get(call->cx, (Oid)args[0].integer);
    return return_datum(call,
                        STRING(role && role->kind == ENTRY_ROLE
                                   ? role->name
                                   : format(call->cx, "unknown (OID=%u)", (Oid)args[0].integer)),
                        result);
}

static bool encoding_name(Call *call, const Value *args, Value *result)
{
    const Charset *charset = charset_by_id(call->count ? (int)args[0].integer : ENCODING_UTF8);
    return return_datum(call, STRING(charset ? charset->name : ""), result);
}

static bool encoding_number(Call *call, const Value *args, Value *result)
{
    const Charset *charset = charset_by_name(text_string(call->cx->arena, args[0].text));
    return return_int(charset ? charset->id : -1, result);
}

static bool is_publishable(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    return entry ? return_int(false, result) : call_return_null(call);
}

/* The bits stand for UPDATE, INSERT and DELETE. */
static bool relation_is_updatable(Call *call, const Value *args, Value *result)
{
    enum { EVERY_WRITE = 1 << 2 | 1 << 3 | 1 << 4 };
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    return return_int(entry && is_updatable(call->cx, entry) ? EVERY_WRITE : 0, result);
}

static bool tablespace_location(Call *call, const Value *args, Value *result)
{
    return return_datum(call, STRING(""), result);
}

/* Rows carry no transaction's number, so all are as new as can be. A tool that reads only the catalog rows that are
 * younger than its last visit then misses none, and a monitor sees no wraparound coming. */
static bool age_of_xid(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer < CATALOG_XID ? INT32_MAX : 0, result);
}

static bool age_of_multixact(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer ? 0 : INT32_MAX, result);
}

static bool collation_for(Call *call, const Value *args, Value *result)
{
    const Type *type = call->types[0];
    if (type == &type_unknown)
        return call_return_null(call);
    if (!type->collatable)
        return fail(call->cx, SQLSTATE_DATATYPE_MISMATCH, "collations are not supported by type %s", type->sql_name);
    return return_datum(call, STRING(identifier_quoted(call->cx, collation_name(call->collation))), result);
}

static bool type_names(Call *call, const Value *args, Value *result)
{
    Array oids = array_open(&type_oidvector, args[0]);
    Buffer out = {call->cx->arena};
    for (size_t i = 0; i < oids.count; i++) {
        const Type *type = catalog_type(call->cx, (Oid)array_get(&oids, i).value.integer);
        buffer_printf(&out, "%s%s", i ? ", " : "", type ? type_sql_name(call->cx, type, NO_TYPMOD) : "???");
    }
    return return_value(value_text(buffer_text(&out)), result);
}

static bool client_encoding(Call *call, const Value *args, Value *result)
{
    return return_datum(call, STRING(call->cx->services->get_setting(call->cx, "client_encoding")), result);
}

static bool column_is_updatable(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    return return_int(entry && column_numbered(entry, (int)args[1].integer) && is_updatable(call->cx, entry), result);
}

/* Every index is described as a B-tree, whose keys have an order. NULL for a property that it does not know. */
static bool index_property(Call *call, const Value *args, Value *result)
{
    Text property = args[call->count - 1].text;
    const CatalogEntry *index = catalog_get(call->cx, (Oid)args[0].integer);
    size_t at = (size_t)args[1].integer - 1;
    if (!index || index->kind != ENTRY_INDEX || at >= index->index.keys.count)
        return call_return_null(call);
    const IndexPart *key = &index->index.keys.items[at];
    if (text_is_word(property, "asc") || text_is_word(property, "desc"))
        return return_int(key->descending == text_is_word(property, "desc"), result);
    if (text_is_word(property, "nulls_first") || text_is_word(property, "nulls_last"))
        return return_int(key->nulls_first == text_is_word(property, "nulls_first"), result);
    return text_is_word(property, "orderable") ? return_int(true, result) : call_return_null(call);
}

static bool whole_index_property(Call *call, const Value *args, Value *result)
{
    static const char *const properties[] = {"clusterable", "index_scan", "bitmap_scan", "backward_scan"};
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (text_is_word(args[1].text, properties[i]) && catalog_get_kind(call->cx, (Oid)args[0].integer, ENTRY_INDEX))
            return return_int(true, result);
    return call_return_null(call);
}

static bool method_property(Call *call, const Value *args, Value *result)
{
    static const char *const of_btree[] = {"can_order", "can_unique", "can_multi_col", "can_include"};
    for (size_t i = 0; i < COUNT_OF(of_btree); i++)
        if (text_is_word(args[1].text, of_btree[i]))
            return return_int(args[0].integer == OID_BTREE, result);
    return call_return_null(call);
}

/* Answers about triggers, row security and JIT compilation, which are never at work. */
static bool zero(Call *call, const Value *args, Value *result)
{
    return return_int(0, result);
}

/* And about PostgreSQL's files, and the versions of its collations, of which there is nothing to tell. */
static bool unknown(Call *call, const Value *args, Value *result)
{
    return call_return_null(call);
}

static bool list_keywords(Rows *rows, const Value *args)
{
    size_t count;
    const Keyword *keywords = keywords_all(&count);
    for (const Keyword *keyword = keywords; keyword < keywords + count; keyword++)
        ROW(rows, {"word", STRING(keyword->word)}, {"catcode", NUMBER(keyword->category)},
            {"barelabel", FLAG(!keyword->needs_as)},
            {"catdesc",
             STRING(keyword->category == KEYWORD_UNRESERVED    ? "unreserved"
                    : keyword->category == KEYWORD_COLUMN_NAME ? "unreserved (cannot be function or type name)"
                    : keyword->category == KEYWORD_RESERVED    ? "reserved"
                                                               : "reserved (can be function or type name)")},
            {"baredesc", STRING(keyword->needs_as ? "requires AS" : "can be bare label")});
    return true;
}

static bool list_options(Rows *rows, const Value *args)
{
    Array options = array_open(&type_text_array, args[0]);
    for (size_t i = 0; i < options.count; i++) {
        char *value = text_string(rows->cx->arena, array_get(&options, i).value.text), *name = strsep(&value, "=");
        ROW(rows, {"option_name", STRING(name)}, {"option_value", STRING(value)});
    }
    return true;
}

/* There are no partitions, extensions or channels, and spill files have no names. */
static bool list_nothing(Rows *rows, const Value *args)
{
    return true;
}

#define VISIBLE(what, row)                                                     \
    {                                                                          \
        "pg_" what "_is_visible", {&type_oid}, &type_bool, TOTAL | STABLE, row \
    }

static bool xid_is_number(Call *call, const Value *args, Value *result)
{
    bool is_equal = (uint32_t)args[0].integer == (uint32_t)args[1].integer;
    return return_int(is_equal == (call->function->symbol[0] == '='), result);
}

static const Function functions[] = {
    {"pg_typeof", {&type_any}, &type_regtype, STABLE | INFALLIBLE, type_of},
    {"pg_column_size", {&type_any}, &type_int4, STRICT | STABLE, column_size},
    {"pg_basetype", {&type_regtype}, &type_regtype, STRICT | STABLE, base_type},
    {"name_byte", {&type_name, &type_int8}, &type_char, STRICT | INTERNAL, name_byte},
    {"format_type", {&type_oid, &type_int4}, &type_text, STABLE, format_type},
    {"to_regtypemod", {&type_text}, &type_int4, STRICT | STABLE, type_modifier},
    VISIBLE("table", table_is_visible),
    VISIBLE("type", type_is_visible),
    VISIBLE("function", function_is_visible),
    VISIBLE("operator", builtin_is_visible),
    VISIBLE("opclass", builtin_is_visible),
    VISIBLE("opfamily", builtin_is_visible),
    VISIBLE("collation", builtin_is_visible),
    VISIBLE("conversion", builtin_is_visible),
    VISIBLE("statistics_obj", builtin_is_visible),
    VISIBLE("ts_config", builtin_is_visible),
    VISIBLE("ts_dict", builtin_is_visible),
    VISIBLE("ts_parser", builtin_is_visible),
    VISIBLE("ts_template", builtin_is_visible),
    {"pg_my_temp_schema", {NULL}, &type_oid, STABLE, my_temporary_schema},
    {"pg_is_other_temp_schema", {&type_oid}, &type_bool, TOTAL | STABLE, other_temporary_schema},
    {"pg_get_userbyid", {&type_oid}, &type_name, TOTAL | STABLE, user_by_id},
    {"pg_encoding_to_char", {&type_int4}, &type_name, TOTAL, encoding_name},
    {"pg_char_to_encoding", {&type_name}, &type_int4, TOTAL, encoding_number},
    {"getdatabaseencoding", {NULL}, &type_name, STABLE, encoding_name},
    {"pg_relation_is_publishable", {&type_regclass}, &type_bool, STRICT | STABLE, is_publishable},
    {"pg_relation_is_updatable", {&type_regclass, &type_bool}, &type_int4, STRICT | STABLE, relation_is_updatable},
    {"pg_tablespace_location", {&type_oid}, &type_text, STRICT | STABLE, tablespace_location},
    {"xideqint4", {&type_xid, &type_int4}, &type_bool, STRICT | INFALLIBLE, xid_is_number, .symbol = "="},
    {"xidneqint4", {&type_xid, &type_int4}, &type_bool, STRICT | INFALLIBLE, xid_is_number, .symbol = "<>"},
    {"age", {&type_xid}, &type_int4, STRICT | STABLE, age_of_xid},
    {"mxid_age", {&type_xid}, &type_int4, STRICT | STABLE, age_of_multixact},
    {"pg_collation_for", {&type_any}, &type_text, STABLE, collation_for},
    {"oidvectortypes", {&type_oidvector}, &type_text, STRICT | STABLE, type_names},
    {"pg_client_encoding", {NULL}, &type_name, STABLE, client_encoding},
    {"pg_column_is_updatable",
     {&type_regclass, &type_int2, &type_bool},
     &type_bool,
     STRICT | STABLE,
     column_is_updatable},
    {"pg_index_column_has_property",
     {&type_regclass, &type_int4, &type_text},
     &type_bool,
     STRICT | STABLE,
     index_property},
    {"pg_index_has_property", {&type_regclass, &type_text}, &type_bool, STRICT | STABLE, whole_index_property},
    {"pg_indexam_has_property", {&type_oid, &type_text}, &type_bool, STRICT | STABLE, method_property},
    {"pg_trigger_depth", {NULL}, &type_int4, STABLE, zero},
    {"pg_jit_available", {NULL}, &type_bool, STABLE, zero},
    {"row_security_active", {&type_regclass}, &type_bool, STRICT | STABLE, zero},
    {"pg_column_compression", {&type_any}, &type_text, STRICT | STABLE, unknown},
    {"pg_filenode_relation", {&type_oid, &type_oid}, &type_regclass, STRICT | STABLE, unknown},
    {"pg_current_logfile", {NULL}, &type_text, STABLE, unknown},
    {"pg_collation_actual_version", {&type_oid}, &type_text, STRICT | STABLE, unknown},
    {"pg_database_collation_actual_version", {&type_oid}, &type_text, STRICT | STABLE, unknown},
    {"pg_relation_filenode", {&type_regclass}, &type_oid, STRICT | STABLE, unknown},
    {"pg_relation_filepath", {&type_regclass}, &type_text, STRICT | STABLE, unknown},
    {"pg_get_keywords",
     {NULL},
     &type_record,
     STABLE,
     LISTING(list_keywords, OUT("word", text), OUT("catcode", char), OUT("barelabel", bool), OUT("catdesc", text),
             OUT("baredesc", text))},
    {"pg_options_to_table",
     {&type_text_array},
     &type_record,
     STRICT,
     LISTING(list_options, OUT("option_name", text), OUT("option_value", text))},
    {"pg_available_extensions",
     {NULL},
     &type_record,
     STABLE,
     LISTING(list_nothing, OUT("name", name), OUT("default_version", text), OUT("comment", text))},
    {"pg_available_extension_versions",
     {NULL},
     &type_record,
     STABLE,
     LISTING(list_nothing, OUT("name", name), OUT("version", text), OUT("superuser", bool), OUT("trusted", bool),
             OUT("relocatable", bool), OUT("schema", name), OUT("requires", name_array), OUT("comment", text))},
    {"pg_extension_update_paths",
     {&type_name},
     &type_record,
     STRICT | STABLE,
     LISTING(list_nothing, OUT("source", text), OUT("target", text), OUT("path", text))},
    {"pg_ls_tmpdir",
     {&type_oid},
     &type_record,
     STRICT | VOLATILE,
     LISTING(list_nothing, OUT("name", text), OUT("size", int8), OUT("modification", timestamptz)),
     .defaults = (const char *const[]){"1663", NULL}},
    {"pg_listening_channels", {NULL}, &type_text, STABLE, LISTING(list_nothing, OUT("pg_listening_channels", text))},
    {"pg_partition_ancestors",
     {&type_regclass},
     &type_regclass,
     STRICT | STABLE,
     LISTING(list_nothing, OUT("relid", regclass))},
    {"pg_partition_tree",
     {&type_regclass},
     &type_record,
     STRICT | STABLE,
     LISTING(list_nothing, OUT("relid", regclass), OUT("parentrelid", regclass), OUT("isleaf", bool),
             OUT("level", int4))},
};

const FunctionFamily information_family = {"System information", FAMILY_FUNCTIONS(functions)};
