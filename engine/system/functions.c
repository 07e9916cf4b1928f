/* The catalogs of functions and operators. */
#include "engine/system/acl.h"
#include "engine/system/objects.h"
#include "engine/system/procedures.h"
#include "engine/system/relations.h"

static void add_arguments(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    DatumList inputs = {0}, types = {0}, modes = {0}, names = {0};
    bool has_modes = false, has_names = false;
    int defaults = 0;
    FOR_EACH (argument, entry->function.arguments) {
        if (argument_is_input(&argument))
            list_push(cx->arena, &inputs, NUMBER(argument.domain ? argument.domain : argument.type->oid));
        if (argument.mode == 'v')
            AMEND(rows,
                  {"provariadic", NUMBER((argument.type->element ? argument.type->element : argument.type)->oid)});
        list_push(cx->arena, &types, NUMBER(argument.domain ? argument.domain : argument.type->oid));
        list_push(cx->arena, &modes, NUMBER(argument.mode));
        list_push(cx->arena, &names, STRING(argument.name ? argument.name : ""));
        has_modes |= argument.mode != 'i';
        has_names |= argument.name != NULL;
        defaults += argument.default_sql != NULL;
    }
    AMEND(rows, {"pronargs", NUMBER((int64_t)inputs.count)}, {"pronargdefaults", NUMBER(defaults)},
          IF_WANTED(rows, "proargtypes", datum_array(cx, &type_oidvector, inputs)),
          {"proallargtypes", has_modes ? datum_array(cx, &type_oid_array, types) : DATUM_NULL},
          {"proargmodes", has_modes ? datum_array(cx, &type_char_array, modes) : DATUM_NULL},
          {"proargnames", has_names ? datum_array(cx, &type_text_array, names) : DATUM_NULL},
          {"proargdefaults", defaults ? datum_tree(cx, TREE_ARGUMENTS, entry->oid) : DATUM_NULL});
}

static void add_function(Rows *rows, const CatalogEntry *entry, const Function *builtin)
{
    enum { USER_COST = 100, SET_ROWS = 1000 };
    bool is_users = entry->oid >= FIRST_USER_OID, is_standard = entry->function.standard_body;
    ROW(rows, {"oid", NUMBER(entry->oid)}, {"proname", STRING(entry->name)}, {"pronamespace", NUMBER(entry->parent)},
        {"proowner", NUMBER(entry->owner)}, {"prolang", NUMBER(is_users ? OID_SQL_LANGUAGE : OID_INTERNAL_LANGUAGE)},
        {"procost", REAL(is_users ? USER_COST : 1)}, {"prorows", REAL(entry->function.returns_set ? SET_ROWS : 0)},
        {"prokind", NUMBER(builtin && builtin->aggregate ? 'a'
                           : builtin && builtin->window  ? 'w'
                                                         : 'f')},
        {"proisstrict", FLAG(entry->function.strict)}, {"proretset", FLAG(entry->function.returns_set)},
        {"provolatile", NUMBER(entry->function.volatility)}, {"proparallel", NUMBER(is_users ? 'u' : 's')},
        {"prorettype",
         NUMBER(entry->function.result_domain ? entry->function.result_domain : entry->function.result->oid)},
        {"prosrc", STRING(is_standard ? "" : entry->function.body)},
        {"prosqlbody", STRING(is_standard ? entry->function.body : NULL)}, {"proacl", acl_datum(rows->cx, entry->acl)});
    add_arguments(rows, entry);
}

static void fill_builtin_functions(Rows *rows)
{
    FOR_EACH (procedure, builtin_procedures())
        add_function(rows, &procedure->entry, procedure->function);
}

static void add_users_function(Rows *rows, const CatalogEntry *entry)
{
    add_function(rows, entry, NULL);
}

static void fill_aggregate(Rows *rows)
{
    FOR_EACH (procedure, builtin_procedures()) {
        const Function *function = procedure->function;
        if (function && function->aggregate)
            ROW(rows, {"aggfnoid", NUMBER(procedure->entry.oid)},
                {"aggkind", NUMBER(function->flags & ORDERED_SET ? 'o' : 'n')},
                {"aggnumdirectargs", NUMBER(function->direct_count)}, {"aggtranstype", NUMBER(type_internal.oid)},
                {"aggtransspace", NUMBER((int64_t)function->aggregate->state_size)});
    }
}

static void fill_operator(Rows *rows)
{
    FOR_EACH (procedure, builtin_procedures()) {
        const Function *function = procedure->function;
        if (!function || !function->symbol)
            continue;
        bool is_infix = function_arity(function) == 2, is_equality = function->comparison == COMPARE_EQ;
        ROW(rows, {"oid", NUMBER(procedure->entry.oid)}, {"oprname", STRING(function->symbol)},
            {"oprkind", NUMBER(is_infix ? 'b' : 'l')}, {"oprcanmerge", FLAG(is_equality)},
            {"oprcanhash", FLAG(is_equality)}, {"oprleft", NUMBER(is_infix ? function->args[0]->oid : 0)},
            {"oprright", NUMBER(function->args[is_infix]->oid)}, {"oprresult", NUMBER(function->result->oid)},
            {"oprcode", NUMBER(procedure->entry.oid)});
    }
}

static void fill_language(Rows *rows)
{
    ROW(rows, {"oid", NUMBER(OID_INTERNAL_LANGUAGE)}, {"lanname", STRING("internal")});
    ROW(rows, {"oid", NUMBER(OID_SQL_LANGUAGE)}, {"lanname", STRING("sql")}, {"lanpltrusted", FLAG(true)});
}

static const SystemRelation relations[] = {
    {"pg_proc",
     1255,
     "oid oid, proname name, pronamespace oid, proowner oid, prolang oid, procost float4, prorows float4, "
     "provariadic oid, prosupport regproc, prokind char, prosecdef bool, proleakproof bool, proisstrict bool, "
     "proretset bool, provolatile char, proparallel char, pronargs int2, pronargdefaults int2, prorettype oid, "
     "proargtypes oidvector, proallargtypes _oid?, proargmodes _char?, proargnames _text?, "
     "proargdefaults pg_node_tree?, protrftypes _oid?, prosrc text, probin text?, prosqlbody pg_node_tree?, "
     "proconfig _text?, proacl _aclitem?",
     fill_builtin_functions,
     {add_users_function, KIND_BIT(ENTRY_FUNCTION), "oid"},
     KEPT},
    {"pg_aggregate", 2600,
     "aggfnoid regproc, aggkind char, aggnumdirectargs int2, aggtransfn regproc, aggfinalfn regproc, "
     "aggcombinefn regproc, aggserialfn regproc, aggdeserialfn regproc, aggmtransfn regproc, aggminvtransfn regproc, "
     "aggmfinalfn regproc, aggfinalextra bool, aggmfinalextra bool, aggfinalmodify char=r, aggmfinalmodify char=r, "
     "aggsortop oid, aggtranstype oid, aggtransspace int4, aggmtranstype oid, aggmtransspace int4, agginitval text?, "
     "aggminitval text?",
     fill_aggregate, .flags = KEPT},
    {"pg_operator", 2617,
     "oid oid, oprname name, oprnamespace oid=11, oprowner oid=10, oprkind char, oprcanmerge bool, oprcanhash bool, "
     "oprleft oid, oprright oid, oprresult oid, oprcom oid, oprnegate oid, oprcode regproc, oprrest regproc, "
     "oprjoin regproc",
     fill_operator, .flags = KEPT},
    {"pg_language", 2612,
     "oid oid, lanname name, lanowner oid=10, lanispl bool, lanpltrusted bool, lanplcallfoid oid, laninline oid, "
     "lanvalidator oid, lanacl _aclitem?",
     fill_language},
};
SYSTEM_RELATIONS(function_catalogs, OID_PG_CATALOG, relations);
