#include "engine/system/procedures.h"
#include "engine/base/name_map.h"
#include "engine/functions/registry.h"
#include "engine/parser/parser.h"
#include "engine/types/money.h"
#include "engine/types/ranges/range.h"
#include "engine/types/system_types.h"
#include "engine/types/tid.h"
#include <pthread.h>

enum { FIRST_PROCEDURE_OID = 6000 }; /* these OIDs may differ from one version to the next */

/* Built on first use, and kept for the life of the process. */
static Arena arena;
static ProcedureList procedures;
static NameMap by_name = {&arena}; /* to a ProcedureList */

static Procedure *add_procedure(const char *name, const Type *result)
{
    Procedure *procedure = NEW(&arena, Procedure);
    procedure->entry = (CatalogEntry){.kind = ENTRY_FUNCTION,
                                      .oid = FIRST_PROCEDURE_OID + (Oid)procedures.count,
                                      .parent = strncmp(name, "_pg_", 4) == 0 ? OID_INFORMATION_SCHEMA : OID_PG_CATALOG,
                                      .name = name,
                                      .owner = OID_SUPERUSER,
                                      .lifetime = LIFETIME_RUN,
                                      .function = {.result = result, .strict = true, .volatility = 'i', .body = name}};
    list_push(&arena, &procedures, procedure);
    void **slot = name_map_slot(&by_name, text_of(name));
    *slot = *slot ? *slot : NEW(&arena, ProcedureList);
    list_push(&arena, (ProcedureList *)*slot, procedure);
    return procedure;
}

static void add_function(const Function *function)
{
    Procedure *procedure = add_procedure(function->name, function->result);
    procedure->function = function;
    __auto_type facts = &procedure->entry.function;
    facts->returns_set = function->set != NULL;
    facts->strict = function->flags & STRICT && !function->aggregate;
    facts->volatility = function->flags & VOLATILE ? 'v' : function->flags & STABLE ? 's' : 'i';

    size_t arity = function_arity(function), required = arity;
    for (const char *const *text = function->defaults; text && *text; text++)
        required--;
    for (size_t i = 0; i < arity; i++) {
        bool is_variadic = function->flags & VARIADIC && i + 1 == arity;
        const Type *type = function->args[i];
        list_push(&arena, &facts->arguments,
                  (FunctionArgument){function->arg_names ? function->arg_names[i] : NULL,
                                     is_variadic && type->array ? type->array : type, is_variadic ? 'v' : 'i',
                                     i >= required ? function->defaults[i - required] : NULL});
    }
    for (const Field *output = function->outputs; output && output->name; output++)
        list_push(&arena, &facts->arguments, (FunctionArgument){output->name, output->type, 'o'});
}

/* PostgreSQL's oldest types have methods such as int4in, and the others such as date_in. */
static const char *method_name(Context *cx, const Type *type, TypeMethod method)
{
    static const char *const suffixes[] = {"in", "out", "recv", "send"};
    bool is_array = type->element && type->element->array == type;
    if (type->kind == 'd')
        return format(cx, "domain_%s", suffixes[method]);
    if (type->category == 'R' || type == &type_money)
        return format(cx, "%s_%s",
                      type->kind == 'r'   ? "range"
                      : type->kind == 'm' ? "multirange"
                                          : "cash",
                      suffixes[method]);
    const char *family = is_array ? "array" : type->kind == 'e' ? "enum" : type->kind == 'c' ? "record" : type->name;
    bool is_old = !is_array && (strchr("ABSNXZ", type->category) || type == &type_bytea || type == &type_aclitem ||
                                type == &type_tid || type == &type_xid || type == &type_xid8);
    return format(cx, "%s%s%s", family, is_old && type != &type_numeric && type != &type_pg_node_tree ? "" : "_",
                  suffixes[method]);
}

static void add_methods(Context *cx, const Type *type, const Type *declared)
{
    const Type *takes[] = {&type_cstring, declared, &type_internal, declared};
    const Type *gives[] = {declared, &type_cstring, declared, &type_bytea};
    for (TypeMethod method = 0; method < METHOD_COUNT; method++) {
        const char *name = method_name(cx, type, method);
        if (name_map_get(&by_name, text_of(name)))
            continue;
        Procedure *procedure = add_procedure(name, gives[method]);
        list_push(&arena, &procedure->entry.function.arguments, (FunctionArgument){NULL, takes[method], 'i'});
    }
}

static void list_procedures(void)
{
    Context cx = context_make(&arena);
    size_t count;
    const FunctionFamily *const *families = function_families(&count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < families[i]->function_count; j++)
            if (!(families[i]->functions[j].flags & INTERNAL))
                add_function(&families[i]->functions[j]);
    add_procedure(ARRAY_SUBSCRIPT_HANDLER, &type_internal);
    add_methods(&cx, &type_text_array, &type_anyarray);
    add_methods(&cx, &(Type){.kind = 'e', .category = 'E'}, &type_anyenum);
    add_methods(&cx, &(Type){.kind = 'd'}, &type_any);
    add_methods(&cx, &type_int4range, &type_anyrange);
    add_methods(&cx, &type_int4multirange, &type_anymultirange);
    const Type *const *types = builtin_types(&count);
    for (size_t i = 0; i < count; i++)
        add_methods(&cx, types[i], types[i]);
}

ProcedureList builtin_procedures(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_procedures);
    return procedures;
}

const Procedure *builtin_procedure(Oid oid)
{
    ProcedureList all = builtin_procedures();
    return oid - FIRST_PROCEDURE_OID < all.count ? all.items[oid - FIRST_PROCEDURE_OID] : NULL;
}

static ProcedureList procedures_named(const char *name)
{
    builtin_procedures();
    const ProcedureList *found = name_map_get(&by_name, text_of(name));
    return found ? *found : (ProcedureList){0};
}

Oid procedure_oid(const Function *function)
{
    FOR_EACH (procedure, procedures_named(function->name))
        if (procedure->function == function)
            return procedure->entry.oid;
    return 0;
}

Oid procedure_oid_named(const char *name)
{
    ProcedureList found = procedures_named(name);
    return found.count ? found.items[0]->entry.oid : 0;
}

Oid type_method_oid(Context *cx, const Type *type, TypeMethod method)
{
    return procedure_oid_named(method_name(cx, type, method));
}

const CatalogEntry *function_entry(Context *cx, Oid oid)
{
    if (oid < FIRST_USER_OID)
        return builtin_procedure(oid) ? &builtin_procedure(oid)->entry : NULL;
    const CatalogEntry *entry = catalog_get(cx, oid);
    return entry && entry->kind == ENTRY_FUNCTION ? entry : NULL;
}

EntryList function_entries_named(Context *cx, const CatalogName *name)
{
    EntryList entries = {0};
    const CatalogEntry *schema = catalog_schema(cx, name->schema ? name->schema : "pg_catalog");
    FOR_EACH (procedure, procedures_named(name->name))
        if (schema && procedure->entry.parent == schema->oid)
            list_push(cx->arena, &entries, &procedure->entry);
    FOR_EACH (entry, catalog_find_functions(cx, name))
        list_push(cx->arena, &entries, entry);
    return entries;
}

const char *function_sql_name(Context *cx, const CatalogEntry *function)
{
    return function->parent == OID_PG_CATALOG ? identifier_quoted(cx, function->name) : catalog_sql_name(cx, function);
}
