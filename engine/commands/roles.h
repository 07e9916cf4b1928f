/* Roles, their members, and their privileges. */
#pragma once
#include "engine/commands/definitions.h"

MUST_USE bool command_create_role(Context *cx, Command *command);
/* Its attributes; the session sees to ALTER ROLE ... SET. */
MUST_USE bool role_alter(Context *cx, const Statement *statement);
MUST_USE bool role_rename(Context *cx, const char *name, const char *new_name);
MUST_USE bool roles_drop(Context *cx, const Statement *statement);
/* A draft of a role that the user may alter: one that it administers or, if `own_allowed`, itself. */
MUST_USE CatalogEntry *role_edit(Context *cx, RoleName name, bool own_allowed);

/* memberships.c */
MUST_USE bool command_grant_role(Context *cx, Command *command);
/* `options` are those of GRANT: admin, inherit and set. */
MUST_USE bool membership_grant(Context *cx, const CatalogEntry *role, Oid member, StatementOptions options);
/* Makes the member's draft forget the role. False if it was no member. */
bool membership_remove(CatalogEntry *member, Oid role);
/* Whether the user may add members to the role. */
bool role_is_administered(Context *cx, const CatalogEntry *role);

/* grants.c: GRANT, REVOKE and ALTER DEFAULT PRIVILEGES. */
MUST_USE bool command_grant(Context *cx, Command *command);
