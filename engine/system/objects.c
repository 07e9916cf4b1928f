#include "engine/system/objects.h"
#include "engine/catalog/acl.h"
#include "engine/catalog/privileges.h"
#include "engine/functions/services.h"
#include "engine/storage/transaction.h"
#include "engine/system/printing/deparse.h"
#include "engine/types/collation.h"
#include "engine/types/network/inet.h"
#include "engine/types/network/macaddr.h"
#include "engine/types/ranges/range.h"
#include <sys/stat.h>

Oid entry_class(const CatalogEntry *entry)
{
    static const Oid classes[] = {
        [NAMES_ROLE] = OID_PG_AUTHID,           [NAMES_SCHEMA] = OID_PG_NAMESPACE, [NAMES_RELATION] = OID_PG_CLASS,
        [NAMES_CONSTRAINT] = OID_PG_CONSTRAINT, [NAMES_TYPE] = OID_PG_TYPE,        [NAMES_FUNCTION] = OID_PG_PROC,
        [NAMES_DATABASE] = OID_PG_DATABASE,
    };
    return classes[entry_name_space(entry->kind)];
}

char relation_kind(const CatalogEntry *entry)
{
    switch (entry->kind) {
    case ENTRY_TABLE:
    case ENTRY_FILE_TABLE:
        return 'r';
    case ENTRY_SYSTEM_RELATION:
        return entry->system.is_view ? 'v' : 'r';
    case ENTRY_VIEW:
        return 'v';
    case ENTRY_MATERIALIZED_VIEW:
        return 'm';
    case ENTRY_COMPOSITE:
        return 'c';
    case ENTRY_INDEX:
        return 'i';
    case ENTRY_SEQUENCE:
        return 'S';
    default:
        return 0;
    }
}

const Column *column_numbered(const CatalogEntry *table, int number)
{
    int at = entry_column_numbered(table, number);
    return at < 0 ? NULL : &table->columns.items[at];
}

static void add_column(Context *cx, Columns *columns, Field field)
{
    field.not_null = false;
    list_push(cx->arena, columns, (Column){field, (int)columns->count + 1});
}

static Columns index_columns(Context *cx, const CatalogEntry *index)
{
    const CatalogEntry *table = catalog_get(cx, index->index.table);
    Columns columns = {0};
    FOR_EACH (key, index->index.keys)
        add_column(cx, &columns,
                   key.column ? column_numbered(table, key.column)->field : index_expression_field(cx, index, key.sql));
    FOR_EACH (number, index->index.included)
        add_column(cx, &columns, column_numbered(table, number)->field);
    return columns;
}

Columns relation_columns(Context *cx, const CatalogEntry *entry, bool afresh)
{
    if (entry->kind == ENTRY_INDEX)
        return index_columns(cx, entry);
    if (entry->kind != ENTRY_FILE_TABLE || !entry->file.inferred || (entry->columns.count && !afresh))
        return entry->columns;
    const Relation *relation = catalog_relation(cx, entry);
    if (!relation) {
        error_clear(cx);
        return entry->columns;
    }
    Columns columns = {0};
    FOR_EACH (field, relation->columns) {
        int known = entry_column_named(entry, field.name);
        add_column(cx, &columns, field);
        columns.items[columns.count - 1].comment = known < 0 ? NULL : entry->columns.items[known].comment;
    }
    return columns;
}

const Table *stored_table(Context *cx, const CatalogEntry *entry)
{
    return entry_is_stored(entry) ? snapshot_table(cx->transaction->work.view, entry->oid) : NULL;
}

int64_t relation_rows(Context *cx, const CatalogEntry *entry)
{
    const Table *table = stored_table(cx, entry);
    return table ? (int64_t)table->rows : -1;
}

int64_t relation_bytes(Context *cx, const CatalogEntry *entry)
{
    struct stat file;
    FOR_EACH (option, entry->options)
        if (entry->kind == ENTRY_FILE_TABLE && strcmp(option.name, "path") == 0)
            return stat(option.value, &file) == 0 && S_ISREG(file.st_mode) ? file.st_size : 0;
    const Table *table = stored_table(cx, entry);
    size_t bytes = 0;
    for (size_t slot = 0; table && slot < table->slots.count; slot++)
        for (size_t i = 0; i < table->shape->columns.count; i++)
            bytes += chunk_bytes(table->slots.items[slot].segment->columns[i]);
    return (int64_t)bytes;
}

bool has_foreign_keys(Context *cx, const CatalogEntry *table)
{
    FOR_EACH (other, catalog_dependents(cx, table->oid))
        if (other->kind == ENTRY_CONSTRAINT && other->constraint.rule == RULE_FOREIGN_KEY)
            return true;
    return false;
}

bool is_accessible(Context *cx, const CatalogEntry *entry)
{
    Privileges possible = acl_privileges_of(entry->kind) | PRIVILEGE_SELECT;
    for (Privileges privilege = 1; privilege <= possible; privilege <<= 1)
        if (possible & privilege && privileges_held(cx, entry, 0, privilege))
            return true;
    return role_acts_as(cx, 0, entry->owner);
}

bool has_row_type(const CatalogEntry *entry)
{
    return (entry->columns.count || entry->kind == ENTRY_COMPOSITE) && entry->kind != ENTRY_SEQUENCE;
}

bool is_other_temporary(Context *cx, Oid schema)
{
    const CatalogEntry *entry = catalog_get(cx, schema);
    return entry && entry->kind == ENTRY_SCHEMA && entry->lifetime == LIFETIME_SESSION &&
           strcmp(entry->name, cx->services->temporary_schema) != 0;
}

Oid type_schema(Context *cx, const Type *type)
{
    const CatalogEntry *entry = type_entry(cx, type);
    return entry ? entry->parent : OID_PG_CATALOG;
}

const char *type_catalog_name(Context *cx, const Type *type)
{
    const CatalogEntry *entry = type_entry(cx, type);
    return !entry ? type->name : type->element ? format(cx, "_%.62s", entry->name) : entry->name;
}

Oid operator_class_of(const Type *type)
{
    return (type->element           ? &type_anyarray
            : type->kind == 'e'     ? &type_anyenum
            : type->kind == 'r'     ? &type_anyrange
            : type->kind == 'm'     ? &type_anymultirange
            : type == &type_cidr    ? &type_inet
            : type == &type_varchar ? &type_text
                                    : type)
        ->oid;
}

bool type_by_value(const Type *type)
{
    return type->length > 0 && type->length <= 8 && type != &type_macaddr && type != &type_macaddr8;
}

char type_alignment(const Type *type)
{
    const Type *inner = range_family(type) ? range_family(type)->subtype : type->element;
    if (inner || type == &type_macaddr8)
        return inner && type_alignment(inner) == 'd' ? 'd' : 'i';
    if (type->kind == 'c' || type == &type_record)
        return 'd';
    bool is_bytes = type->length == 1 || type == &type_name || type == &type_uuid;
    return is_bytes ? 'c' : type->length == 2 ? 's' : type->length >= 8 ? 'd' : 'i';
}

char type_storage(const Type *type)
{
    return type == &type_numeric || type->category == 'I' ? 'm' : type->length == -1 ? 'x' : 'p';
}

Oid field_collation(const Field *field)
{
    if (field->collation)
        return field->collation->oid;
    bool is_name = field->type == &type_name || field->type == &type_name_array;
    return is_name ? OID_C_COLLATION : field->type->collatable ? OID_DEFAULT_COLLATION : 0;
}

bool column_has_default(const Column *column)
{
    return column->default_sql || column->generated_sql || (column->sequence && !column->identity);
}

const char *not_null_name(Context *cx, const CatalogEntry *table, const Column *column)
{
    return column->not_null_name ? column->not_null_name
                                 : format(cx, "%.26s_%.26s_not_null", table->name, column->field.name);
}

/* The top bit, the low bits of the table's OID, and the column's number. */
enum { NUMBER_BITS = 11, TABLE_BITS = 31 - NUMBER_BITS };

Oid column_oid(const CatalogEntry *table, const Column *column)
{
    return 1U << 31 | table->oid << NUMBER_BITS | (Oid)column->number;
}

const Column *column_of_oid(Context *cx, Oid oid, const CatalogEntry **table)
{
    for (uint64_t guess = oid << 1 >> (NUMBER_BITS + 1); oid >> 31 && guess <= UINT32_MAX; guess += 1U << TABLE_BITS) {
        *table = catalog_get(cx, (Oid)guess);
        const Column *column = *table ? column_numbered(*table, (int)(oid % (1U << NUMBER_BITS))) : NULL;
        if (column)
            return column;
    }
    return NULL;
}

const char *entry_name(Context *cx, Oid oid)
{
    const CatalogEntry *entry = catalog_get(cx, oid);
    return entry ? entry->name : NULL;
}

const char *qualified_name(Context *cx, const CatalogEntry *entry)
{
    const char *schema = entry->lifetime == LIFETIME_SESSION ? "pg_temp" : entry_name(cx, entry->parent);
    return format(cx, "%s.%s", identifier_quoted(cx, schema), identifier_quoted(cx, entry->name));
}

Datum database_name(const Context *cx)
{
    return STRING(cx->services->database_name);
}

Datum datum_numbers(Context *cx, const Type *array_type, ColumnNumbers numbers)
{
    DatumList items = {0};
    FOR_EACH (number, numbers)
        list_push(cx->arena, &items, NUMBER(number));
    return items.count ? datum_array(cx, array_type, items) : DATUM_NULL;
}

Datum datum_tree(Context *cx, TreeKind kind, Oid oid)
{
    return STRING(format(cx, "%c%u", kind, oid));
}
