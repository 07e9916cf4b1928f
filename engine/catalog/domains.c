#include "engine/catalog/domains.h"
#include "engine/types/containers/array.h"

const Type *domain_type(Context *cx, const CatalogEntry *domain)
{
    const Type *base = domain->domain.value.field.type;
    Type *type = MAKE(cx->arena, Type, domain->oid, domain->name, domain->name, base->storage, base->length, 'd',
                      base->category, .collatable = base->collatable);
    array_type_attach(cx->arena, type, domain->oid + 1);
    return type;
}

const CatalogEntry *domain_named(Context *cx, Oid oid)
{
    const CatalogEntry *domain = oid ? catalog_get_kind(cx, oid, ENTRY_DOMAIN) : NULL;
    return domain || !oid ? domain : catalog_get_kind(cx, oid - 1, ENTRY_DOMAIN);
}

Field field_declared_as(Context *cx, const Type *declared)
{
    const Type *element = declared->element ? declared->element : declared;
    if (element->kind != 'd')
        return (Field){.type = declared, .typmod = NO_TYPMOD};
    const Field *base = &catalog_get(cx, element->oid)->domain.value.field;
    return (Field){.type = declared->element ? base->type->array : base->type,
                   .typmod = base->typmod,
                   .collation = base->collation,
                   .domain = declared->oid};
}

const Type *type_as_declared(Context *cx, const Type *type, Oid domain)
{
    const Type *declared = domain ? catalog_type(cx, domain) : NULL;
    return declared ? declared : type;
}

bool field_has_domain(const Field *field)
{
    FieldList parts = (field->type->element ? field->type->element : field->type)->fields;
    bool found = field->domain != 0;
    for (size_t i = 0; !found && i < parts.count; i++)
        found = field_has_domain(&parts.items[i]);
    return found;
}

const CatalogEntry *domain_with_default(Context *cx, const Field *field)
{
    const CatalogEntry *domain = field->domain ? catalog_get_kind(cx, field->domain, ENTRY_DOMAIN) : NULL;
    return !domain || domain->domain.value.default_sql ? domain : domain_with_default(cx, &domain->domain.value.field);
}
