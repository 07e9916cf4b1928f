#include "engine/catalog/row_types.h"
#include "engine/types/containers/record.h"

enum { BUCKETS = 1024 };

/* Each shape is made once, when it is first asked for, and added to a list that only grows. */
typedef struct RowType {
    Arena arena;
    const Type *type;
    struct RowType *next;
} RowType;
static _Atomic(RowType *) row_types[BUCKETS];

static bool describes(const Type *type, const CatalogEntry *entry)
{
    bool same =
        type->oid == entry->oid && strcmp(type->name, entry->name) == 0 && type->fields.count == entry->columns.count;
    for (size_t i = 0; same && i < entry->columns.count; i++) {
        const Field *a = &type->fields.items[i], *b = &entry->columns.items[i].field;
        same = strcmp(a->name, b->name) == 0 && a->type == b->type && a->typmod == b->typmod &&
               a->collation == b->collation && a->domain == b->domain;
    }
    return same;
}

const Type *catalog_row_type(Context *cx, const CatalogEntry *entry)
{
    if (!entry || (!entry->columns.count && entry->kind != ENTRY_COMPOSITE) || entry->kind == ENTRY_SEQUENCE)
        return NULL;
    _Atomic(RowType *) *bucket = &row_types[entry->oid % BUCKETS];
    RowType *first = atomic_load(bucket);
    for (const RowType *known = first; known; known = known->next)
        if (describes(known->type, entry))
            return known->type;

    FieldList fields = {0};
    for (size_t i = 0; i < entry->columns.count; i++)
        list_push(cx->arena, &fields, entry->columns.items[i].field);
    Arena arena = {0};
    RowType *made = NEW(&arena, RowType);
    made->type = composite_type_make(&arena, entry->oid, entry->oid | ROW_ARRAY_OID_BIT, entry->name, fields);
    made->arena = arena;
    do
        made->next = first;
    while (!atomic_compare_exchange_weak(bucket, &first, made));
    return made->type;
}
