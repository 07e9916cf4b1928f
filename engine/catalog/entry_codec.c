/* One walk over an entry's members serves all three jobs. The encoded form is text, the members in the walk's order:
 * a number is "12 ", a string "5:hello ", and an absent one "-1: ". A list is its length, then its items. */
#include "engine/catalog/entry_codec.h"
#include "engine/catalog/catalog.h"
#include "engine/catalog/domains.h"
#include "engine/catalog/row_types.h"
#include "engine/types/collation.h"
#include <inttypes.h>
#include <stdlib.h>

typedef struct Walk {
    enum { COPYING, ENCODING, DECODING } job;
    Arena *arena;
    Buffer *out;
    Context *cx;
    const char *next, *end; /* the input, which ends in NUL */
    bool malformed;
} Walk;

static int64_t walk_number(Walk *walk, int64_t value, char terminator)
{
    if (walk->job == ENCODING)
        buffer_printf(walk->out, "%" PRId64 "%c", value, terminator);
    if (walk->job != DECODING)
        return value;
    char *after;
    value = strtoll(walk->next, &after, 10);
    walk->malformed |= *after != terminator;
    walk->next = walk->malformed ? walk->end : after + 1;
    return walk->malformed ? 0 : value;
}

static void walk_string(Walk *walk, const char **string)
{
    int64_t length = walk_number(walk, *string ? (int64_t)strlen(*string) : -1, ':');
    if (walk->job == ENCODING) {
        buffer_printf(walk->out, "%s ", *string ? *string : "");
    } else if (walk->job == COPYING) {
        *string = *string ? arena_string(walk->arena, *string) : NULL;
    } else if (MAX(length, 0) < walk->end - walk->next) {
        *string = length < 0 ? NULL : text_string(walk->arena, (Text){walk->next, (size_t)length});
        walk->next += MAX(length, 0) + 1;
    } else {
        walk->malformed = true;
    }
}

static void walk_type(Walk *walk, const Type **type)
{
    /* A row type is marked by its sign. Its relation may be a file of an earlier run, which leaves a plain record. */
    bool is_row = *type && ((*type)->element ? (*type)->element : *type)->kind == 'c';
    int64_t number = walk_number(walk, *type ? (is_row ? -1 : 1) * (int64_t)(*type)->oid : 0, ' ');
    Oid oid = (Oid)(number < 0 ? -number : number);
    if (number < 0 && walk->job != DECODING)
        return;
    if (number < 0 && !catalog_type(walk->cx, oid))
        oid = oid & ROW_ARRAY_OID_BIT ? type_record_array.oid : type_record.oid;
    /* A record of known shape belongs to the statement that made it. */
    if (walk->job == DECODING || oid < FIRST_USER_OID)
        *type = walk->job == DECODING ? catalog_type(walk->cx, oid) : type_by_oid(oid);
    walk->malformed |= oid && !*type;
}

/* A domain stands in the place of its base type. */
static void walk_declared_type(Walk *walk, const Type **type, Oid *domain)
{
    if (*domain)
        walk_number(walk, *domain, ' ');
    else
        walk_type(walk, type);
    if (walk->job == DECODING && *type) {
        Field field = field_declared_as(walk->cx, *type);
        *type = field.type;
        *domain = field.domain;
    }
}

/* Gives the list items of its own, and returns them. */
static void *walk_list(Walk *walk, void *items, size_t *count, size_t item_size)
{
    *count = (size_t)walk_number(walk, (int64_t)*count, ' ');
    if (walk->job == DECODING && *count > (size_t)(walk->end - walk->next)) {
        walk->malformed = true;
        *count = 0;
    }
    if (walk->job == ENCODING || *count == 0)
        return *count ? items : NULL;
    size_t size = *count * item_size;
    return walk->job == COPYING ? arena_copy(walk->arena, items, size) : arena_zeroed(walk->arena, size);
}

#define NUMBER(member) ((member) = (__typeof__(member))walk_number(walk, (int64_t)(member), ' '))
#define STRING(member) walk_string(walk, &(member))
#define EACH(item, list)                                                                \
    (list).items = walk_list(walk, (list).items, &(list).count, sizeof(*(list).items)); \
    (list).capacity = 0;                                                                \
    for (__typeof__((list).items) item = (list).items; item && item < (list).items + (list).count; item++)

static void walk_numbers(Walk *walk, ColumnNumbers *numbers)
{
    EACH(number, *numbers)
    NUMBER(*number);
}

static void walk_names(Walk *walk, NameList *names)
{
    EACH(name, *names)
    STRING(*name);
}

static void walk_named_values(Walk *walk, NamedValues *values)
{
    EACH(value, *values)
    {
        STRING(value->name);
        STRING(value->value);
    }
}

static void walk_collation(Walk *walk, const Collation **collation)
{
    const char *name = *collation ? (*collation)->name : NULL;
    STRING(name);
    if (walk->job == DECODING && name) {
        *collation = collation_find(walk->cx, name);
        walk->malformed |= !*collation;
    }
}

static void walk_column(Walk *walk, Column *column)
{
    STRING(column->field.name);
    walk_declared_type(walk, &column->field.type, &column->field.domain);
    NUMBER(column->field.typmod);
    walk_collation(walk, &column->field.collation);
    NUMBER(column->field.not_null);
    NUMBER(column->number);
    STRING(column->default_sql);
    STRING(column->generated_sql);
    NUMBER(column->generated_virtual);
    NUMBER(column->identity);
    NUMBER(column->sequence);
    STRING(column->not_null_name);
    STRING(column->comment);
}

static void walk_view(Walk *walk, CatalogEntry *entry)
{
    STRING(entry->view.sql);
    NUMBER(entry->view.check);
    NUMBER(entry->view.populated);
}

static void walk_index(Walk *walk, CatalogEntry *entry)
{
    NUMBER(entry->index.table);
    EACH(part, entry->index.keys)
    {
        NUMBER(part->column);
        STRING(part->sql);
        NUMBER(part->descending);
        NUMBER(part->nulls_first);
    }
    walk_numbers(walk, &entry->index.included);
    STRING(entry->index.predicate_sql);
    STRING(entry->index.method);
    NUMBER(entry->index.unique);
    NUMBER(entry->index.nulls_not_distinct);
    NUMBER(entry->index.constraint);
}

static void walk_sequence(Walk *walk, CatalogEntry *entry)
{
    walk_type(walk, &entry->sequence.type);
    NUMBER(entry->sequence.start);
    NUMBER(entry->sequence.increment);
    NUMBER(entry->sequence.minimum);
    NUMBER(entry->sequence.maximum);
    NUMBER(entry->sequence.cache);
    NUMBER(entry->sequence.cycle);
    NUMBER(entry->sequence.counter);
    NUMBER(entry->sequence.restart);
}

static void walk_constraint(Walk *walk, CatalogEntry *entry)
{
    NUMBER(entry->constraint.rule);
    walk_numbers(walk, &entry->constraint.columns);
    NUMBER(entry->constraint.deferrable);
    NUMBER(entry->constraint.initially_deferred);
    NUMBER(entry->constraint.validated);
    STRING(entry->constraint.check_sql);
    NUMBER(entry->constraint.index);
    NUMBER(entry->constraint.referenced_table);
    walk_numbers(walk, &entry->constraint.referenced_columns);
    NUMBER(entry->constraint.on_update);
    NUMBER(entry->constraint.on_delete);
    walk_numbers(walk, &entry->constraint.delete_columns);
    NUMBER(entry->constraint.match_full);
}

static void walk_function(Walk *walk, CatalogEntry *entry)
{
    EACH(argument, entry->function.arguments)
    {
        STRING(argument->name);
        walk_declared_type(walk, &argument->type, &argument->domain);
        NUMBER(argument->mode);
        STRING(argument->default_sql);
    }
    walk_declared_type(walk, &entry->function.result, &entry->function.result_domain);
    NUMBER(entry->function.returns_set);
    NUMBER(entry->function.strict);
    NUMBER(entry->function.volatility);
    STRING(entry->function.body);
    NUMBER(entry->function.standard_body);
}

static void walk_acl(Walk *walk, Acl *acl)
{
    EACH(item, *acl)
    {
        NUMBER(item->grantee);
        NUMBER(item->grantor);
        NUMBER(item->privileges);
        NUMBER(item->grantable);
    }
}

static void walk_role(Walk *walk, CatalogEntry *entry)
{
    NUMBER(entry->role.superuser);
    NUMBER(entry->role.inherit);
    NUMBER(entry->role.create_role);
    NUMBER(entry->role.create_database);
    NUMBER(entry->role.login);
    NUMBER(entry->role.replication);
    NUMBER(entry->role.bypass_row_security);
    NUMBER(entry->role.connection_limit);
    STRING(entry->role.verifier);
    NUMBER(entry->role.expires);
    NUMBER(entry->role.valid_until);
    EACH(membership, entry->role.member_of)
    {
        NUMBER(membership->role);
        NUMBER(membership->grantor);
        NUMBER(membership->admin);
        NUMBER(membership->inherit);
        NUMBER(membership->set);
    }
    walk_named_values(walk, &entry->role.settings);
    EACH(defaults, entry->role.default_acls)
    {
        NUMBER(defaults->schema);
        NUMBER(defaults->kind);
        walk_acl(walk, &defaults->acl);
    }
}

static void walk_particulars(Walk *walk, CatalogEntry *entry)
{
    switch (entry->kind) {
    case ENTRY_TABLE:
        NUMBER(entry->table.on_commit);
        break;
    case ENTRY_FILE_TABLE:
        STRING(entry->file.format);
        NUMBER(entry->file.inferred);
        break;
    case ENTRY_VIEW:
    case ENTRY_MATERIALIZED_VIEW:
        walk_view(walk, entry);
        break;
    case ENTRY_INDEX:
        walk_index(walk, entry);
        break;
    case ENTRY_SEQUENCE:
        walk_sequence(walk, entry);
        break;
    case ENTRY_CONSTRAINT:
        walk_constraint(walk, entry);
        break;
    case ENTRY_ENUM:
        EACH(label, entry->enumeration.labels)
        {
            STRING(label->name);
            NUMBER(label->value);
        }
        break;
    case ENTRY_FUNCTION:
        walk_function(walk, entry);
        break;
    case ENTRY_DOMAIN:
        walk_column(walk, &entry->domain.value);
        break;
    case ENTRY_RANGE:
        walk_type(walk, &entry->range.subtype);
        NUMBER(entry->range.partner);
        break;
    case ENTRY_ROLE:
        walk_role(walk, entry);
        break;
    case ENTRY_COMPOSITE:
    case ENTRY_DATABASE:
    case ENTRY_SCHEMA:
    case ENTRY_SYSTEM_RELATION:
        break;
    }
}

static void walk_entry(Walk *walk, CatalogEntry *entry)
{
    NUMBER(entry->kind);
    NUMBER(entry->oid);
    NUMBER(entry->parent);
    STRING(entry->name);
    NUMBER(entry->owner);
    walk_acl(walk, &entry->acl);
    STRING(entry->comment);
    EACH(dependency, entry->dependencies)
    {
        NUMBER(dependency->on);
        NUMBER(dependency->column);
        NUMBER(dependency->kind);
        NUMBER(dependency->from_column);
    }
    EACH(binding, entry->bindings)
    {
        NUMBER(binding->oid);
        STRING(binding->schema);
        STRING(binding->name);
        NUMBER(binding->visible);
        walk_names(walk, &binding->column_names);
        walk_numbers(walk, &binding->column_numbers);
    }
    EACH(column, entry->columns)
    walk_column(walk, column);
    NUMBER(entry->last_column_number);
    walk_named_values(walk, &entry->options);
    EACH(index, entry->indexes)
    NUMBER(*index);
    EACH(constraint, entry->constraints)
    NUMBER(*constraint);
    walk_particulars(walk, entry);
}

void entry_copy(Arena *arena, CatalogEntry *to, const CatalogEntry *from)
{
    size_t start = offsetof(CatalogEntry, kind);
    memcpy((char *)to + start, (const char *)from + start, sizeof(CatalogEntry) - start);
    walk_entry(&(Walk){COPYING, arena}, to);
}

void entry_encode(const CatalogEntry *entry, Buffer *out)
{
    CatalogEntry copy; /* the walk writes to what it visits, and other threads may be reading the entry */
    entry_copy(out->arena, &copy, entry);
    walk_entry(&(Walk){ENCODING, .out = out}, &copy);
}

EntryKind entry_encoded_kind(Text encoded)
{
    unsigned kind = 0;
    for (size_t i = 0; i < encoded.length && encoded.data[i] != ' '; i++)
        kind = kind * 10 + (unsigned)(encoded.data[i] - '0');
    return (EntryKind)kind;
}

CatalogEntry *entry_decode(Context *cx, Text encoded)
{
    const char *text = text_string(cx->arena, encoded);
    Walk walk = {DECODING, cx->arena, .cx = cx, .next = text, .end = text + encoded.length};
    CatalogEntry *entry = NEW(cx->arena, CatalogEntry);
    walk_entry(&walk, entry);
    if (walk.malformed || walk.next != walk.end || !entry->name)
        return fail_null(cx, SQLSTATE_DATA_CORRUPTED, "the catalog's entry for OID %u is damaged", entry->oid);
    return entry;
}
