/* CREATE TYPE ... AS RANGE. It makes two entries, for the range type and for its multirange type. Their Types last as
 * long as the database, since stored vectors point to them. */
#include "engine/commands/alter.h"
#include "engine/functions/ranges/parts.h"
#include "engine/storage/store.h"
#include "engine/types/collation.h"
#include "engine/types/ranges/range.h"

void range_make_type(Context *cx, CatalogEntry *draft)
{
    Arena *lasting = store_lasting_arena(cx->transaction->store);
    const CatalogEntry *range = catalog_get(cx, draft->range.partner);
    draft->range.type =
        range ? range_family(range->range.type)->multirange
              : range_types_make(lasting, draft->range.subtype, draft->name, draft->oid, draft->range.partner);
    draft->range.constructors = range_constructors_make(lasting, draft->range.type);
}

static bool read_subtype(Context *cx, const TypeName *name, const Type **subtype)
{
    Field field = {0};
    if (!analyze_type_name(cx, &(Analysis){0}, name, &field))
        return false;
    *subtype = field.type;
    if (field.type->kind == 'p')
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "range subtype cannot be %s", field.type->sql_name);
    if (!field.type->compare)
        return fail(cx, SQLSTATE_UNDEFINED_OBJECT, "data type %s has no order", field.type->sql_name);
    return field_type_oid(cx, &field) < FIRST_USER_OID ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "a range's subtype must be a built-in type");
}

static bool read_attribute(Context *cx, TypedColumn attribute, CatalogEntry *draft, QualifiedName *multirange)
{
    const char *name = attribute.name.text;
    QualifiedName value = attribute.type->name;
    if (strcmp(name, "subtype") == 0)
        return read_subtype(cx, attribute.type, &draft->range.subtype);
    if (strcmp(name, "multirange_type_name") == 0) {
        *multirange = value;
        return true;
    }
    if (strcmp(name, "subtype_diff") == 0) /* which only tunes PostgreSQL's indexes */
        return true;
    if (strcmp(name, "collation") == 0) {
        const Collation *collation = collation_find(cx, value.name);
        return collation && (collation_is_bytewise(collation) ||
                             fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "a range of text is ordered by code point"));
    }
    if (strcmp(name, "canonical") == 0 || strcmp(name, "subtype_opclass") == 0)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, attribute.name.position,
                       "%s is not supported for range types", name);
    return fail_at(cx, SQLSTATE_SYNTAX_ERROR, attribute.name.position, "type attribute \"%s\" not recognized", name);
}

bool command_create_range(Context *cx, Command *command)
{
    QualifiedName name = command->statement->type.name, multirange_name = name;
    multirange_name.name = multirange_name_for(cx->arena, name.name);
    CatalogEntry *range = type_draft(cx, ENTRY_RANGE, name);
    if (!range)
        return false;
    FOR_EACH (attribute, command->statement->type.fields)
        if (!read_attribute(cx, attribute, range, &multirange_name))
            return false;
    if (!range->range.subtype)
        return fail(cx, SQLSTATE_SYNTAX_ERROR, "type attribute \"subtype\" is required");
    CatalogEntry *multirange = type_draft(cx, ENTRY_RANGE, multirange_name);
    if (!multirange)
        return false;
    range->range.partner = multirange->oid;
    multirange->range.partner = range->oid;
    entry_depend(cx, multirange, (Dependency){range->oid, .kind = DEPENDENCY_INTERNAL});
    range_make_type(cx, range);
    if (!catalog_put(cx, range))
        return false;
    range_make_type(cx, multirange);
    return catalog_put(cx, multirange) != NULL;
}
