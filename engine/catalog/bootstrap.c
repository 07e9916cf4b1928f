#include "engine/catalog/bootstrap.h"
#include "engine/catalog/edit.h"

#define GROUP(number, text)                                                                      \
    {                                                                                            \
        .kind = ENTRY_ROLE, .oid = (number), .name = (text), .lifetime = LIFETIME_RUN, .role = { \
            .inherit = true,                                                                     \
            .connection_limit = -1                                                               \
        }                                                                                        \
    }

enum { OID_READ_ALL_SETTINGS = 3374 }; /* which adds nothing, since no setting is hidden */
static Membership monitor_memberships[] = {{OID_READ_ALL_SETTINGS, OID_SUPERUSER, .inherit = true, .set = true},
                                           {OID_READ_ALL_STATS, OID_SUPERUSER, .inherit = true, .set = true}};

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
    GROUP(4569, "pg_read_server_files"),
    GROUP(4570, "pg_write_server_files"),
    GROUP(OID_READ_ALL_DATA, "pg_read_all_data"),
    GROUP(OID_WRITE_ALL_DATA, "pg_write_all_data"),
    GROUP(OID_READ_ALL_STATS, "pg_read_all_stats"),
    GROUP(OID_READ_ALL_SETTINGS, "pg_read_all_settings"),
    {.kind = ENTRY_ROLE,
     .oid = 3373,
     .name = "pg_monitor",
     .lifetime = LIFETIME_RUN,
     .role = {.inherit = true,
              .connection_limit = -1,
              .member_of = {monitor_memberships, COUNT_OF(monitor_memberships)}}},
    GROUP(OID_SIGNAL_BACKEND, "pg_signal_backend"),
    {.kind = ENTRY_DATABASE, .oid = OID_DATABASE, .name = "catalpa"},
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
