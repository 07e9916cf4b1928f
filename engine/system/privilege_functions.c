/* has_table_privilege() and its kin. Their arguments are a role, unless it is the current user; an object; perhaps a
 * column; and a list of privileges, any of which will do. */
#include "engine/catalog/acl.h"
#include "engine/catalog/privileges.h"
#include "engine/functions/services.h"
#include "engine/system/acl.h"
#include "engine/system/objects.h"
#include "engine/system/procedures.h"

typedef struct Inquiry {
    EntryKind kind;
    enum { OF_WHOLE, OF_ANY_COLUMN, OF_COLUMN } part;
} Inquiry;

enum { NO_ROLE = UINT32_MAX }; /* has only what PUBLIC has */

static bool find_role(Call *call, const Value *args, size_t at, Oid *role)
{
    if (call->function->args[at] == &type_oid) {
        *role = args[at].integer ? (Oid)args[at].integer : NO_ROLE;
        return true;
    }
    const char *name = text_string(call->cx->arena, args[at].text);
    const CatalogEntry *entry = catalog_child(call->cx, NAMES_ROLE, 0, name);
    *role = entry ? entry->oid : NO_ROLE;
    return entry || strcmp(name, "public") == 0 ||
           fail(call->cx, SQLSTATE_UNDEFINED_OBJECT, "role \"%s\" does not exist", name);
}

static bool oid_of_name(Context *cx, EntryKind kind, Text name, Value *oid)
{
    if (kind == ENTRY_DATABASE) /* it answers to any name */
        return return_int(OID_DATABASE, oid);
    if (kind == ENTRY_SCHEMA) {
        const CatalogEntry *schema = catalog_require_schema(cx, text_string(cx->arena, name), 0);
        return schema && return_int(schema->oid, oid);
    }
    const Type *type = kind == ENTRY_FUNCTION ? &type_regprocedure
                       : kind == ENTRY_ENUM   ? &type_regtype
                                              : &type_regclass;
    return type->input(cx, type, NO_TYPMOD, name, oid);
}

/* NULL if there is no such object. */
static const CatalogEntry *object_of(Context *cx, EntryKind kind, Oid oid)
{
    static const CatalogEntry builtin_type = {.kind = ENTRY_ENUM, .owner = OID_SUPERUSER};
    if (kind == ENTRY_FUNCTION)
        return function_entry(cx, oid);
    const Type *type = kind == ENTRY_ENUM ? catalog_type(cx, oid) : NULL;
    if (type)
        return type_entry(cx, type) ? type_entry(cx, type) : &builtin_type;
    const CatalogEntry *entry = catalog_get(cx, oid);
    return entry && entry_name_space(entry->kind) == entry_name_space(kind) ? entry : NULL;
}

/* Takes the next item of a list such as "select, update with grant option". */
static Text next_privilege(char **list, bool *with_option)
{
    char *item = strsep(list, ","), *option = strcasestr(item, " with grant option");
    option = option ? option : strcasestr(item, " with admin option");
    *with_option = option != NULL;
    return text_trim((Text){item, option ? (size_t)(option - item) : strlen(item)});
}

static bool may_grant(Context *cx, const CatalogEntry *entry, Oid role, Privileges privilege)
{
    FOR_EACH (item, entry->acl)
        if (item.grantable & privilege && role_acts_as(cx, role, item.grantee))
            return true;
    return role_acts_as(cx, role, entry->owner);
}

static bool has_privilege(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    const Inquiry *inquiry = call->function->data;
    size_t at = call->count - 2 - (inquiry->part == OF_COLUMN);
    Oid role = 0;
    Value oid = args[at];
    if ((at && !find_role(call, args, 0, &role)) ||
        (call->function->args[at] == &type_text && !oid_of_name(cx, inquiry->kind, args[at].text, &oid)))
        return false;
    const CatalogEntry *entry = object_of(cx, inquiry->kind, (Oid)oid.integer);
    if (!entry)
        return call_return_null(call);
    if (inquiry->part == OF_COLUMN && call->function->args[at + 1] == &type_int2) {
        if (entry->kind != ENTRY_FILE_TABLE && !column_numbered(entry, (int)args[at + 1].integer))
            return call_return_null(call);
    } else if (inquiry->part == OF_COLUMN && entry->kind != ENTRY_FILE_TABLE &&
               entry_column_named(entry, text_string(cx->arena, args[at + 1].text)) < 0) {
        return fail(cx, SQLSTATE_UNDEFINED_COLUMN, "column \"%.*s\" of relation \"%s\" does not exist",
                    TEXT_ARGS(args[at + 1].text), entry->name);
    }

    bool is_held = false, with_option;
    for (char *list = text_string(cx->arena, args[call->count - 1].text); list;) {
        Text word = next_privilege(&list, &with_option);
        Privileges privilege =
            privilege_of_word(word) & (inquiry->part ? COLUMN_PRIVILEGES : acl_privileges_of(inquiry->kind));
        if (!privilege)
            return fail_privilege(cx, word);
        is_held |= with_option ? may_grant(cx, entry, role, privilege) : privileges_held(cx, entry, role, privilege);
    }
    return return_int(is_held, result);
}

/* A kind of object that takes no grants, so that a privilege is everyone's or only a superuser's. */
typedef struct FixedInquiry {
    const char *kind, *privilege;
    struct {
        const char *name;
        Oid oid;
        bool is_public;
    } objects[2];
} FixedInquiry;

static bool has_fixed_privilege(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    const FixedInquiry *inquiry = call->function->data;
    size_t at = call->count - 2;
    Oid role = 0;
    if (at && !find_role(call, args, 0, &role))
        return false;
    bool is_named = call->function->args[at] == &type_text, only_with_option = true, with_option;
    for (char *list = text_string(cx->arena, args[at + 1].text); list; only_with_option &= with_option) {
        Text word = next_privilege(&list, &with_option);
        if (!text_is_word(word, inquiry->privilege))
            return fail_privilege(cx, word);
    }
    for (size_t i = 0; i < COUNT_OF(inquiry->objects) && inquiry->objects[i].name; i++)
        if (is_named ? text_equal(args[at].text, text_of(inquiry->objects[i].name))
                     : args[at].integer == inquiry->objects[i].oid)
            return return_int((inquiry->objects[i].is_public && !only_with_option) || role_is_superuser(cx, role),
                              result);
    return is_named ? fail(cx, SQLSTATE_UNDEFINED_OBJECT, "%s \"%.*s\" does not exist", inquiry->kind,
                           TEXT_ARGS(args[at].text))
                    : call_return_null(call);
}

/* No one is granted a setting, so only a superuser has more than its context allows. */
static bool has_parameter_privilege(Call *call, const Value *args, Value *result)
{
    Oid role = 0;
    return (call->count == 2 || find_role(call, args, 0, &role)) &&
           return_int(role_is_superuser(call->cx, role), result);
}

static bool may_administer(Context *cx, Oid role, Oid other)
{
    FOR_EACH (reached, roles_reached(cx, role, REACH_ANY))
        FOR_EACH (membership, reached->role.member_of)
            if (membership.role == other && membership.admin)
                return true;
    return false;
}

static bool has_role(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    Oid role = cx->services->current_user, other;
    if ((call->count > 2 && !find_role(call, args, 0, &role)) || !find_role(call, args, call->count - 2, &other))
        return false;
    bool is_held = role_is_superuser(cx, role), with_option;
    for (char *list = text_string(cx->arena, args[call->count - 1].text); list;) {
        Text word = next_privilege(&list, &with_option);
        Reach reach = text_is_word(word, "usage") ? REACH_INHERITED
                      : text_is_word(word, "set") ? REACH_SETTABLE
                                                  : REACH_ANY;
        if (reach == REACH_ANY && !text_is_word(word, "member"))
            return fail_privilege(cx, word);
        is_held |= with_option ? may_administer(cx, role, other) : role_reaches(cx, role, other, reach);
    }
    return return_int(is_held, result);
}

static const Inquiry table = {ENTRY_TABLE}, any_column = {ENTRY_TABLE, OF_ANY_COLUMN},
                     column = {ENTRY_TABLE, OF_COLUMN}, sequence = {ENTRY_SEQUENCE}, schema = {ENTRY_SCHEMA},
                     database = {ENTRY_DATABASE}, function = {ENTRY_FUNCTION}, type = {ENTRY_ENUM};

static const FixedInquiry language = {
    "language", "usage", {{"sql", OID_SQL_LANGUAGE, true}, {"internal", OID_INTERNAL_LANGUAGE, true}}};
static const FixedInquiry tablespace = {
    "tablespace", "create", {{"pg_default", OID_DEFAULT_TABLESPACE}, {"pg_global", OID_GLOBAL_TABLESPACE}}};
static const FixedInquiry server = {"server", "usage"}, foreign_data_wrapper = {"foreign-data wrapper", "usage"};

#define ASK(name, row, details, ...)                                                         \
    {                                                                                        \
        name, {__VA_ARGS__, &type_text}, &type_bool, STRICT | STABLE, row, .data = (details) \
    }
#define FOR_ANY_ROLE(name, row, details, ...)                                               \
    ASK(name, row, details, __VA_ARGS__), ASK(name, row, details, &type_name, __VA_ARGS__), \
        ASK(name, row, details, &type_oid, __VA_ARGS__)
#define BY_NAME_OR_OID(what, row, ...)                                                \
    FOR_ANY_ROLE("has_" #what "_privilege", row, &(what), &type_text, ##__VA_ARGS__), \
        FOR_ANY_ROLE("has_" #what "_privilege", row, &(what), &type_oid, ##__VA_ARGS__)
#define HAS(what, ...) BY_NAME_OR_OID(what, has_privilege, ##__VA_ARGS__)

static const Function functions[] = {
    HAS(table),
    HAS(any_column),
    HAS(column, &type_text),
    HAS(column, &type_int2),
    HAS(sequence),
    HAS(schema),
    HAS(database),
    HAS(function),
    HAS(type),
    BY_NAME_OR_OID(language, has_fixed_privilege),
    BY_NAME_OR_OID(tablespace, has_fixed_privilege),
    BY_NAME_OR_OID(server, has_fixed_privilege),
    BY_NAME_OR_OID(foreign_data_wrapper, has_fixed_privilege),
    FOR_ANY_ROLE("has_parameter_privilege", has_parameter_privilege, NULL, &type_text),
    FOR_ANY_ROLE("pg_has_role", has_role, NULL, &type_name),
    FOR_ANY_ROLE("pg_has_role", has_role, NULL, &type_oid),
};

const FunctionFamily privilege_inquiries_family = {"Inquiring about privileges", FAMILY_FUNCTIONS(functions)};
