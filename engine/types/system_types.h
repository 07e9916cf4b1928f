/* The types of the system catalogs. engine/system/ defines them, since their text forms read the catalog. */
#pragma once
#include "engine/types/type.h"

/* OIDs that are read and written as names. */
#define FOR_EACH_IDENTIFIER_TYPE(X) \
    X(regproc)                      \
    X(regprocedure) X(regclass) X(regtype) X(regnamespace) X(regrole) X(regcollation) X(regoper) X(regoperator)
#define FOR_EACH_SYSTEM_ELEMENT_TYPE(X) FOR_EACH_IDENTIFIER_TYPE(X) X(aclitem) X(xid) X(xid8) X(pg_lsn)

#define DECLARE_SYSTEM_TYPE(name) extern const Type type_##name, type_##name##_array;
FOR_EACH_SYSTEM_ELEMENT_TYPE(DECLARE_SYSTEM_TYPE)
#undef DECLARE_SYSTEM_TYPE

enum { CATALOG_XID = 3 }; /* the xmin of the catalogs' rows: the first that is not one of PostgreSQL's special ones */

/* Arrays numbered from 0, and written with blanks. */
extern const Type type_int2vector, type_oidvector;
/* Says which stored expression pg_get_expr() is to show. */
extern const Type type_pg_node_tree;
/* Pseudo-types that catalog queries name. */
extern const Type type_cstring, type_internal, type_trigger, type_event_trigger;
