/* The catalogs of roles, and of the one database. */
#include "engine/system/acl.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"

static EntryList all_roles(Context *cx)
{
    return catalog_list_of(cx, KIND_BIT(ENTRY_ROLE));
}

static Datum valid_until(const CatalogEntry *role)
{
    return role->role.expires ? NUMBER(role->role.valid_until) : DATUM_NULL;
}

static void add_role(Rows *rows, const CatalogEntry *entry)
{
    __auto_type role = &entry->role;
    ROW(rows, {"oid", NUMBER(entry->oid)}, {"rolname", STRING(entry->name)}, {"rolsuper", FLAG(role->superuser)},
        {"rolinherit", FLAG(role->inherit)}, {"rolcreaterole", FLAG(role->create_role)},
        {"rolcreatedb", FLAG(role->create_database)}, {"rolcanlogin", FLAG(role->login)},
        {"rolreplication", FLAG(role->replication)}, {"rolbypassrls", FLAG(role->bypass_row_security)},
        {"rolconnlimit", NUMBER(role->connection_limit)}, {"rolvaliduntil", valid_until(entry)});
}

static void fill_authid(Rows *rows)
{
    FOR_EACH (role, all_roles(rows->cx)) {
        add_role(rows, role);
        AMEND(rows, {"rolpassword", STRING(role->role.verifier)});
    }
}

static void fill_roles(Rows *rows)
{
    FOR_EACH (role, all_roles(rows->cx)) {
        add_role(rows, role);
        AMEND(rows, {"rolconfig", datum_options(rows->cx, role->role.settings)});
    }
}

static void add_users(Rows *rows, bool with_verifiers)
{
    FOR_EACH (entry, all_roles(rows->cx))
        if (entry->role.login)
            ROW(rows, {"usename", STRING(entry->name)}, {"usesysid", NUMBER(entry->oid)},
                {"usecreatedb", FLAG(entry->role.create_database)}, {"usesuper", FLAG(entry->role.superuser)},
                {"userepl", FLAG(entry->role.replication)}, {"usebypassrls", FLAG(entry->role.bypass_row_security)},
                {"passwd", STRING(with_verifiers ? entry->role.verifier : "********")},
                {"valuntil", valid_until(entry)}, {"useconfig", datum_options(rows->cx, entry->role.settings)});
}

static void fill_user(Rows *rows)
{
    add_users(rows, false);
}

static void fill_shadow(Rows *rows)
{
    add_users(rows, true);
}

static void fill_group(Rows *rows)
{
    Context *cx = rows->cx;
    EntryList roles = all_roles(cx);
    FOR_EACH (group, roles) {
        DatumList members = {0};
        FOR_EACH (role, roles)
            FOR_EACH (membership, role->role.member_of)
                if (membership.role == group->oid)
                    list_push(cx->arena, &members, NUMBER(role->oid));
        if (!group->role.login)
            ROW(rows, {"groname", STRING(group->name)}, {"grosysid", NUMBER(group->oid)},
                {"grolist", datum_array(cx, &type_oid_array, members)});
    }
}

/* For rows that nothing else refers to. */
static Datum serial_oid(const Rows *rows)
{
    return NUMBER(FIRST_USER_OID + (int64_t)rows->count);
}

static void fill_auth_members(Rows *rows)
{
    FOR_EACH (role, all_roles(rows->cx))
        FOR_EACH (membership, role->role.member_of)
            ROW(rows, {"oid", serial_oid(rows)}, {"roleid", NUMBER(membership.role)}, {"member", NUMBER(role->oid)},
                {"grantor", NUMBER(membership.grantor)}, {"admin_option", FLAG(membership.admin)},
                {"inherit_option", FLAG(membership.inherit)}, {"set_option", FLAG(membership.set)});
}

static void fill_role_settings(Rows *rows)
{
    FOR_EACH (role, all_roles(rows->cx))
        if (role->role.settings.count)
            ROW(rows, {"setrole", NUMBER(role->oid)}, {"setconfig", datum_options(rows->cx, role->role.settings)});
}

static void fill_default_acl(Rows *rows)
{
    FOR_EACH (role, all_roles(rows->cx))
        FOR_EACH (defaults, role->role.default_acls)
            if (defaults.acl.count)
                ROW(rows, {"oid", serial_oid(rows)}, {"defaclrole", NUMBER(role->oid)},
                    {"defaclnamespace", NUMBER(defaults.schema)},
                    {"defaclobjtype", NUMBER(acl_kind_letter(defaults.kind))},
                    {"defaclacl", acl_datum(rows->cx, defaults.acl)});
}

static void fill_database(Rows *rows)
{
    const CatalogEntry *database = catalog_get(rows->cx, OID_DATABASE);
    ROW(rows, {"oid", NUMBER(OID_DATABASE)}, {"datname", database_name(rows->cx)}, {"datdba", NUMBER(database->owner)},
        {"encoding", NUMBER(ENCODING_UTF8)}, {"dattablespace", NUMBER(OID_DEFAULT_TABLESPACE)},
        {"datacl", acl_datum(rows->cx, database->acl)});
}

static const char user_columns[] =
    "usename name, usesysid oid, usecreatedb bool, usesuper bool, userepl bool, usebypassrls bool, passwd text, "
    "valuntil timestamptz, useconfig _text";

static const SystemRelation relations[] = {
    {"pg_authid", 1260,
     "oid oid, rolname name, rolsuper bool, rolinherit bool, rolcreaterole bool, rolcreatedb bool, rolcanlogin bool, "
     "rolreplication bool, rolbypassrls bool, rolconnlimit int4, rolpassword text?, rolvaliduntil timestamptz?",
     fill_authid},
    {"pg_roles", 0,
     "rolname name, rolsuper bool, rolinherit bool, rolcreaterole bool, rolcreatedb bool, rolcanlogin bool, "
     "rolreplication bool, rolconnlimit int4, rolpassword text=********, rolvaliduntil timestamptz, "
     "rolbypassrls bool, rolconfig _text, oid oid",
     fill_roles},
    {"pg_user", 0, user_columns, fill_user},
    {"pg_shadow", 0, user_columns, fill_shadow},
    {"pg_group", 0, "groname name, grosysid oid, grolist _oid", fill_group},
    {"pg_auth_members", 1261,
     "oid oid, roleid oid, member oid, grantor oid, admin_option bool, inherit_option bool, set_option bool",
     fill_auth_members},
    {"pg_db_role_setting", 2964, "setdatabase oid, setrole oid, setconfig _text?", fill_role_settings},
    {"pg_default_acl", 826, "oid oid, defaclrole oid, defaclnamespace oid, defaclobjtype char, defaclacl _aclitem",
     fill_default_acl},
    /* daticulocale is for psql 15 and 16, which ask for it of any later server. */
    {"pg_database", 1262,
     "oid oid, datname name, datdba oid, encoding int4, datlocprovider char=b, datistemplate bool, "
     "datallowconn bool=t, dathasloginevt bool, datconnlimit int4=-1, datfrozenxid xid=3, datminmxid xid=1, "
     "dattablespace oid, datcollate text=C, datctype text=C, datlocale text?=C.UTF-8, daticurules text?, "
     "datcollversion text?, datacl _aclitem?, daticulocale text?",
     fill_database},
};
SYSTEM_RELATIONS(role_catalogs, OID_PG_CATALOG, relations);
