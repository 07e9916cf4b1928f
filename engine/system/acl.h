/* Access control lists as values of aclitem[]. */
#pragma once
#include "engine/catalog/catalog.h"

#define COLUMN_PRIVILEGES (PRIVILEGE_SELECT | PRIVILEGE_INSERT | PRIVILEGE_UPDATE | PRIVILEGE_REFERENCES)

/* "SELECT" for PRIVILEGE_SELECT; and the privilege of such a word in any letter case, or 0. */
const char *privilege_word(Privileges privilege);
Privileges privilege_of_word(Text word);

/* As pg_default_acl has it. */
char acl_kind_letter(EntryKind kind);
/* NULL for a list that is still its kind's default. */
Datum acl_datum(Context *cx, Acl acl);
/* Fails with 22023, for a word that names no privilege. */
bool fail_privilege(Context *cx, Text word);
