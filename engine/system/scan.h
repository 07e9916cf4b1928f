/* Scanning a system relation. One that is KEPT is read from columns that stay with the catalog's pages, so that DDL
 * costs a later query only the pages that it touched. */
#pragma once
#include "engine/system/relations.h"

typedef struct DeclaredColumn {
    Datum fallback;
    bool is_transient;
} DeclaredColumn;

typedef struct DeclaredRelation {
    Relation relation;
    const SystemRelation *declaration;
    Oid schema;
    LIST(DeclaredColumn) columns;
    int oid_column, name_column; /* or NO_SYSTEM_COLUMN */
    size_t kept_number;          /* among the KEPT relations */
} DeclaredRelation;

enum { NO_SYSTEM_COLUMN = -2, MOST_KEPT_RELATIONS = 32 };
extern const RelationKind system_relation_kind;
