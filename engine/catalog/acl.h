/* Access control lists as values. An entry with an empty list has its kind's default; so that a list from which
 * everything was revoked is not mistaken for that, it keeps an item of no privileges, which is never shown. */
#pragma once
#include "engine/catalog/entry.h"

/* All that can be granted on this kind of object. */
Privileges acl_privileges_of(EntryKind kind);
/* What PUBLIC has before any GRANT or REVOKE. */
Privileges acl_public_default(const CatalogEntry *entry);
/* The entry's list with its default spelt out: a copy that may be changed. */
Acl acl_of(Arena *arena, const CatalogEntry *entry);
/* For a new object: what its owner's ALTER DEFAULT PRIVILEGES asked for, else an empty list. */
Acl acl_for_new(Context *cx, const CatalogEntry *draft);
/* The kind whose default privileges this kind takes: views take those of tables. */
EntryKind acl_default_kind(EntryKind kind);

/* These add or take away the privileges and grant options of `change`, for its grantee and grantor. */
void acl_grant(Arena *arena, Acl *acl, AclItem change);
void acl_revoke(Acl *acl, AclItem change);
/* Takes away what was granted by a role that no longer has the grant option. True if there was any. */
bool acl_revoke_unfounded(Context *cx, Acl *acl, Oid owner);
bool acl_mentions(Acl acl, Oid role);
