/* Domains. No value or plan has a domain as its Type: a Field or an Expr has the base type, and names the domain beside
 * it. The Types of kind 'd' here only describe a domain, for look-ups and for the system catalogs. */
#pragma once
#include "engine/catalog/catalog.h"

/* The description of a domain, with that of its array, in cx->arena. */
const Type *domain_type(Context *cx, const CatalogEntry *domain);
/* The domain that Field.domain names, itself or as an array's element; NULL for 0. */
const CatalogEntry *domain_named(Context *cx, Oid oid);

/* What something declared with this type is. Its `type` is NULL for an array of a domain over an array. */
Field field_declared_as(Context *cx, const Type *declared);
/* The reverse: the type by which the user knows it. */
const Type *type_as_declared(Context *cx, const Type *type, Oid domain);

/* Whether a domain has a say in its values, at any depth. */
bool field_has_domain(const Field *field);
/* The nearest domain of the field that has a default, or NULL. */
const CatalogEntry *domain_with_default(Context *cx, const Field *field);
