/* Objects' names as text: reading those that functions and the reg* types are given, and writing them. */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/parser/parser.h"
#include "engine/types/system_types.h"

/* Dotted parts, each quoted or folded to lower case; 42602 if the text is not that. */
MUST_USE bool name_parse(Context *cx, Text text, CatalogName *name);
/* NULL after an error. */
const CatalogEntry *relation_of_text(Context *cx, Text text);
MUST_USE bool type_of_text(Context *cx, Text text, Field *type);

/* As format_type() writes it: quoted and qualified where needed. */
const char *type_sql_name(Context *cx, const Type *type, int32_t typmod);
/* "integer,text": the types that a function is called with. */
const char *input_types_text(Context *cx, const CatalogEntry *function);
/* The entry, if it is a table, a view, an index, a sequence or a composite type. */
const CatalogEntry *relation_entry(Context *cx, Oid oid);
/* The entry of a row type or one of the user's types, or of its element if it is an array; else NULL. */
const CatalogEntry *type_entry(Context *cx, const Type *type);
