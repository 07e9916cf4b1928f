/* regclass and its kin: OIDs that are read and written as names. */
#include "engine/catalog/domains.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/system/names.h"
#include "engine/system/procedures.h"
#include "engine/types/collation.h"
#include "engine/types/containers/array.h"
#include "engine/types/methods.h"

/* A type's `details`. */
typedef struct Naming {
    Oid (*find)(Context *cx, Text text);       /* 0 after an error */
    const char *(*name)(Context *cx, Oid oid); /* NULL if there is no such object */
} Naming;

static Oid fail_missing(Context *cx, const char *sqlstate, const char *what, Text name)
{
    return fail(cx, sqlstate, "%s \"%.*s\" does not exist", what, TEXT_ARGS(name));
}

static Oid find_regclass(Context *cx, Text text)
{
    const CatalogEntry *entry = relation_of_text(cx, text);
    return entry ? entry->oid : 0;
}

static const char *name_regclass(Context *cx, Oid oid)
{
    const CatalogEntry *entry = relation_entry(cx, oid);
    return entry ? catalog_sql_name(cx, entry) : NULL;
}

static Oid find_regtype(Context *cx, Text text)
{
    Field field = {0};
    return type_of_text(cx, text, &field) ? type_as_declared(cx, field.type, field.domain)->oid : 0;
}

static const char *name_regtype(Context *cx, Oid oid)
{
    const Type *type = catalog_type(cx, oid);
    return type ? type_sql_name(cx, type, NO_TYPMOD) : NULL;
}

static Oid find_unqualified(Context *cx, Text text, EntryKind kind, const char *sqlstate)
{
    CatalogName name;
    if (!name_parse(cx, text, &name) || name.schema)
        return fail(cx, SQLSTATE_INVALID_NAME, "invalid name syntax");
    const CatalogEntry *entry = catalog_find(cx, entry_name_space(kind), &name);
    return entry ? entry->oid : fail_missing(cx, sqlstate, entry_kind_name(kind), text_of(name.name));
}

static const char *name_unqualified(Context *cx, Oid oid, EntryKind kind)
{
    const CatalogEntry *entry = catalog_get(cx, oid);
    return entry && entry->kind == kind ? identifier_quoted(cx, entry->name) : NULL;
}

static Oid find_regnamespace(Context *cx, Text text)
{
    return find_unqualified(cx, text, ENTRY_SCHEMA, SQLSTATE_INVALID_SCHEMA_NAME);
}

static const char *name_regnamespace(Context *cx, Oid oid)
{
    return name_unqualified(cx, oid, ENTRY_SCHEMA);
}

static Oid find_regrole(Context *cx, Text text)
{
    return find_unqualified(cx, text, ENTRY_ROLE, SQLSTATE_UNDEFINED_OBJECT);
}

static const char *name_regrole(Context *cx, Oid oid)
{
    return name_unqualified(cx, oid, ENTRY_ROLE);
}

static Oid find_regcollation(Context *cx, Text text)
{
    CatalogName name;
    const Collation *collation = name_parse(cx, text, &name) ? collation_find(cx, name.name) : NULL;
    return collation ? collation->oid : 0;
}

static const char *name_regcollation(Context *cx, Oid oid)
{
    FOR_EACH (collation, all_collations())
        if (collation.oid == oid)
            return identifier_quoted(cx, collation.name);
    return NULL;
}

static Oid find_regproc(Context *cx, Text text)
{
    CatalogName name;
    if (!name_parse(cx, text, &name))
        return 0;
    EntryList found = function_entries_named(cx, &name);
    if (found.count > 1)
        return fail(cx, SQLSTATE_AMBIGUOUS_FUNCTION, "more than one function named \"%.*s\"", TEXT_ARGS(text));
    return found.count ? found.items[0]->oid : fail_missing(cx, SQLSTATE_UNDEFINED_FUNCTION, "function", text);
}

/* Qualified if the name alone would be ambiguous. */
static const char *name_regproc(Context *cx, Oid oid)
{
    const CatalogEntry *function = function_entry(cx, oid);
    if (!function)
        return NULL;
    if (function_entries_named(cx, &(CatalogName){.name = function->name}).count == 1)
        return function_sql_name(cx, function);
    return format(cx, "%s.%s", name_regnamespace(cx, function->parent), identifier_quoted(cx, function->name));
}

/* Reads "name(type, ...)", and gives the types as input_types_text() would. */
static bool parse_signature(Context *cx, Text text, CatalogName *name, const char **types)
{
    text = text_trim(text);
    const char *open = text.length ? memchr(text.data, '(', text.length) : NULL, *close = text.data + text.length - 1;
    if (!open || *close != ')')
        return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "expected a %s parenthesis", open ? "right" : "left");
    Buffer spelled = {cx->arena};
    int depth = 0;
    for (const char *start = open + 1, *at = start; at <= close; at++) {
        depth += (*at == '(') - (*at == ')');
        Text item = text_trim((Text){start, (size_t)(at - start)});
        if ((at < close && (*at != ',' || depth)) || (!item.length && at == close))
            continue;
        Field field = {0};
        if (!text_is_word(item, "none") && !type_of_text(cx, item, &field))
            return false;
        if (field.type)
            buffer_printf(&spelled, "%s%s", spelled.length ? "," : "",
                          type_sql_name(cx, type_as_declared(cx, field.type, field.domain), NO_TYPMOD));
        start = at + 1;
    }
    *types = buffer_string(&spelled);
    return name_parse(cx, (Text){text.data, (size_t)(open - text.data)}, name);
}

static Oid find_regprocedure(Context *cx, Text text)
{
    CatalogName name;
    const char *types;
    if (!parse_signature(cx, text, &name, &types))
        return 0;
    FOR_EACH (function, function_entries_named(cx, &name))
        if (strcmp(input_types_text(cx, function), types) == 0)
            return function->oid;
    return fail_missing(cx, SQLSTATE_UNDEFINED_FUNCTION, "function", text);
}

static const char *name_regprocedure(Context *cx, Oid oid)
{
    const CatalogEntry *function = function_entry(cx, oid);
    return function ? format(cx, "%s(%s)", function_sql_name(cx, function), input_types_text(cx, function)) : NULL;
}

/* With no `types`, the symbol must have only one operator. */
static Oid find_operator(Context *cx, Text text, const char *symbol, const char *types)
{
    Overloads overloads = operators_named(symbol);
    if (!types && overloads.count > 1)
        return fail(cx, SQLSTATE_AMBIGUOUS_FUNCTION, "more than one operator named %s", symbol);
    for (size_t i = 0; i < overloads.count; i++) {
        const CatalogEntry *function = function_entry(cx, procedure_oid(overloads.items[i]));
        if (function && (!types || strcmp(input_types_text(cx, function), types) == 0))
            return function->oid;
    }
    return fail_missing(cx, SQLSTATE_UNDEFINED_FUNCTION, "operator", text);
}

static Oid find_regoper(Context *cx, Text text)
{
    CatalogName name;
    return name_parse(cx, text, &name) ? find_operator(cx, text, name.name, NULL) : 0;
}

static const char *name_regoper(Context *cx, Oid oid)
{
    const Procedure *procedure = builtin_procedure(oid);
    return procedure && procedure->function ? procedure->function->symbol : NULL;
}

static Oid find_regoperator(Context *cx, Text text)
{
    CatalogName name;
    const char *types;
    return parse_signature(cx, text, &name, &types) ? find_operator(cx, text, name.name, types) : 0;
}

static const char *name_regoperator(Context *cx, Oid oid)
{
    const char *symbol = name_regoper(cx, oid);
    const CatalogEntry *function = function_entry(cx, oid);
    return symbol ? format(cx, "%s(%s%s)", symbol, function->function.arguments.count == 1 ? "NONE," : "",
                           input_types_text(cx, function))
                  : NULL;
}

static bool find(Context *cx, const Type *type, Text text, Value *result)
{
    *result = value_int(((const Naming *)type->details)->find(cx, text));
    return result->integer != 0;
}

static bool identifier_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    if (text_equal(text, TEXT("-")) && type != &type_regoper)
        return return_int(0, result);
    bool is_number = text.length && strspn(text_string(cx->arena, text), "0123456789") == text.length;
    return is_number ? type_oid.input(cx, &type_oid, NO_TYPMOD, text, result) : find(cx, type, text, result);
}

static bool identifier_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    Oid oid = (Oid)value.integer;
    const char *name = oid ? ((const Naming *)type->details)->name(cx, oid) : "-";
    buffer_add_string(out, name ? name : format(cx, "%u", oid));
    return true;
}

static bool identifier_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return type_oid.receive(cx, &type_oid, typmod, bytes, result);
}

#define IDENTIFIER_TYPE(id, type_oid, array_oid)                                                        \
    const Type type_##id##_array = {ARRAY_TYPE(array_oid, "_" #id, #id "[]", &type_##id), ARRAY_ORDER}; \
    const Type type_##id = {.oid = (type_oid),                                                          \
                            .name = #id,                                                                \
                            .sql_name = #id,                                                            \
                            .storage = STORAGE_INT,                                                     \
                            .length = 4,                                                                \
                            .kind = 'b',                                                                \
                            .category = 'N',                                                            \
                            .array = &type_##id##_array,                                                \
                            .details = &(const Naming){find_##id, name_##id},                           \
                            .input = identifier_input,                                                  \
                            .output = identifier_output,                                                \
                            .receive = identifier_receive,                                              \
                            .send = int_send,                                                           \
                            .compare = int_compare,                                                     \
                            .hash = int_hash}

IDENTIFIER_TYPE(regproc, 24, 1008);
IDENTIFIER_TYPE(regprocedure, 2202, 2207);
IDENTIFIER_TYPE(regoper, 2203, 2208);
IDENTIFIER_TYPE(regoperator, 2204, 2209);
IDENTIFIER_TYPE(regclass, 2205, 2210);
IDENTIFIER_TYPE(regtype, 2206, 2211);
IDENTIFIER_TYPE(regnamespace, 4089, 4090);
IDENTIFIER_TYPE(regrole, 4096, 4097);
IDENTIFIER_TYPE(regcollation, 4191, 4192);

static bool from_text(Call *call, const Value *args, Value *result)
{
    return identifier_input(call->cx, call->result_type, NO_TYPMOD, args[0].text, result);
}

/* NULL for a name that finds nothing. Text that is no type's name at all is still an error. */
static bool from_text_or_null(Call *call, const Value *args, Value *result)
{
    if (from_text(call, args, result) || error_is(call->cx, SQLSTATE_SYNTAX_ERROR))
        return !call->cx->error.sqlstate;
    error_clear(call->cx);
    return call_return_null(call);
}

/* An integer's bits, as an OID or the other way round. */
static bool same_bits(Call *call, const Value *args, Value *result)
{
    return return_int(call->result_type == &type_int4 ? (int64_t)(int32_t)args[0].integer : (Oid)args[0].integer,
                      result);
}

static bool from_bigint(Call *call, const Value *args, Value *result)
{
    if (args[0].integer < 0 || args[0].integer > UINT32_MAX)
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "OID out of range");
    return return_value(args[0], result);
}

enum { FROM_INT4, FROM_INT8, TO_INT4, FROM_TEXT };
#define TO_FUNCTION(id) {"to_" #id, {&type_text}, &type_##id, STRICT | STABLE, from_text_or_null},

static const Function functions[] = {
    [FROM_INT4] = {"identifier_of_int4", {&type_int4}, &type_oid, TOTAL | INTERNAL, same_bits},
    [FROM_INT8] = {"identifier_of_int8", {&type_int8}, &type_oid, STRICT | INTERNAL, from_bigint},
    [TO_INT4] = {"int4_of_identifier", {&type_oid}, &type_int4, TOTAL | INTERNAL, same_bits},
    [FROM_TEXT] = {"regclass", {&type_text}, &type_regclass, STRICT | STABLE, from_text},
    FOR_EACH_IDENTIFIER_TYPE(TO_FUNCTION)};

#define IDENTIFIER_CASTS(id)                                                        \
    {&type_oid, &type_##id, CAST_IMPLICIT}, {&type_##id, &type_oid, CAST_IMPLICIT}, \
        {&type_int2, &type_##id, CAST_IMPLICIT, &functions[FROM_INT4]},             \
        {&type_int4, &type_##id, CAST_IMPLICIT, &functions[FROM_INT4]},             \
        {&type_int8, &type_##id, CAST_IMPLICIT, &functions[FROM_INT8]},             \
        {&type_##id, &type_int4, CAST_ASSIGNMENT, &functions[TO_INT4]}, {&type_##id, &type_int8, CAST_ASSIGNMENT},

static const Cast casts[] = {{&type_text, &type_regclass, CAST_IMPLICIT, &functions[FROM_TEXT]},
                             {&type_varchar, &type_regclass, CAST_IMPLICIT, &functions[FROM_TEXT]},
                             {&type_regproc, &type_regprocedure, CAST_IMPLICIT},
                             {&type_regprocedure, &type_regproc, CAST_IMPLICIT},
                             {&type_regoper, &type_regoperator, CAST_IMPLICIT},
                             {&type_regoperator, &type_regoper, CAST_IMPLICIT},
                             {&type_pg_node_tree, &type_text, CAST_IMPLICIT},
                             FOR_EACH_IDENTIFIER_TYPE(IDENTIFIER_CASTS)};

const FunctionFamily identifier_types_family = {"Object identifiers", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
