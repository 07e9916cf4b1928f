#include "engine/catalog/bootstrap.h"
#include "engine/catalog/edit.h"

static const CatalogEntry built_in[] = {
    {.kind = ENTRY_ROLE,
     .oid = OID_SUPERUSER,
     .name = "catalpa",
     .role = {.superuser = true,
              .inherit = true,
              .create_role = true,
              .create_database = true,
              .login = true,
              .replication = true,
              .bypass_row_security = true,
              .connection_limit = -1}},
    {.kind = ENTRY_ROLE,
     .oid = 4569,
     .name = "pg_read_server_files",
     .lifetime = LIFETIME_RUN,
     .role = {.inherit = true, .connection_limit = -1}},
    {.kind = ENTRY_ROLE,
     .oid = 4570,
     .name = "pg_write_server_files",
     .lifetime = LIFETIME_RUN,
     .role = {.inherit = true, .connection_limit = -1}},
    {.kind = ENTRY_SCHEMA,
     .oid = OID_PG_CATALOG,
     .name = "pg_catalog",
     .lifetime = LIFETIME_RUN,
     .comment = "system catalog schema"},
    {.kind = ENTRY_SCHEMA, .oid = OID_INFORMATION_SCHEMA, .name = "information_schema", .lifetime = LIFETIME_RUN},
    {.kind = ENTRY_SCHEMA, .oid = OID_PUBLIC, .name = "public", .comment = "standard public schema"},
};

static void install(Context *cx, Lifetime lifetime)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        CatalogEntry *draft = entry_edit(cx, &built_in[i]);
        draft->owner = OID_SUPERUSER;
        if (draft->lifetime == lifetime)
            catalog_install(cx, draft);
    }
}

void catalog_install_built_in(Context *cx)
{
    install(cx, LIFETIME_RUN);
}

void catalog_install_initial(Context *cx)
{
    install(cx, LIFETIME_STORED);
}
