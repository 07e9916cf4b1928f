/* Built-in functions as catalog entries, so that they can be listed and named like the user's. */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/functions/function.h"

typedef struct Procedure {
    CatalogEntry entry;
    const Function *function; /* NULL for a type's method, which SQL cannot call */
} Procedure;
typedef LIST(const Procedure *) ProcedureList;

/* In the order of their OIDs. An operator has the OID of its function. */
ProcedureList builtin_procedures(void);
const Procedure *builtin_procedure(Oid oid);
Oid procedure_oid(const Function *function); /* 0 for one that is INTERNAL */
Oid procedure_oid_named(const char *name);   /* the first of that name, or 0 */
/* Tools know a true array by this as its pg_type.typsubscript. */
#define ARRAY_SUBSCRIPT_HANDLER "array_subscript_handler"

/* A built-in function or the user's; NULL if there is none. */
const CatalogEntry *function_entry(Context *cx, Oid oid);
/* Every function that the name could mean. */
EntryList function_entries_named(Context *cx, const CatalogName *name);
/* Its name as SQL, qualified unless it is visible. */
const char *function_sql_name(Context *cx, const CatalogEntry *function);

typedef enum { METHOD_INPUT, METHOD_OUTPUT, METHOD_RECEIVE, METHOD_SEND, METHOD_COUNT } TypeMethod;
Oid type_method_oid(Context *cx, const Type *type, TypeMethod method);
