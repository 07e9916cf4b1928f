/* The layout of a record: the number of fields, a Slot for each, and their cells. */
#include "engine/types/containers/record.h"
#include "engine/base/hash.h"
#include "engine/types/containers/array.h"
#include "engine/types/containers/cell.h"
#include "engine/types/containers/record_io.h"

typedef struct Slot {
    const Type *type;
    uint32_t start; /* from the start of the record; 0 for NULL */
    uint32_t size;
} Slot;

enum { COUNT_BYTES = sizeof(uint32_t) };

/* A known shape lasts only as long as its statement, and a value may last longer. */
static const Type *lasting_type(const Type *type)
{
    return type->oid == type_record.oid ? &type_record : type->oid == type_record_array.oid ? &type_record_array : type;
}

bool record_make(Context *cx, const Type *const *types, const Datum *fields, size_t count, Value *result)
{
    size_t start = COUNT_BYTES + count * sizeof(Slot), size = start;
    for (size_t i = 0; i < count; i++)
        size += fields[i].is_null ? 0 : cell_size(types[i]->storage, fields[i].value);
    if (size > TEXT_MAX_LENGTH)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "row is too big: size %zu, maximum size %d", size,
                    TEXT_MAX_LENGTH);
    char *record = arena_allocate(cx->arena, size);
    memcpy(record, &(uint32_t){(uint32_t)count}, COUNT_BYTES);
    for (size_t i = 0; i < count; i++) {
        Slot slot = {lasting_type(types[i])};
        if (!fields[i].is_null) {
            slot.start = (uint32_t)start;
            slot.size = (uint32_t)cell_write(types[i]->storage, fields[i].value, record + start);
            start += slot.size;
        }
        memcpy(record + COUNT_BYTES + i * sizeof(slot), &slot, sizeof(slot));
    }
    *result = value_text((Text){record, size});
    return true;
}

size_t record_field_count(Value record)
{
    return record.text.length ? load_uint32(record.text.data) : 0;
}

static Slot slot_of(Value record, size_t index)
{
    assert(index < record_field_count(record));
    Slot slot;
    memcpy(&slot, record.text.data + COUNT_BYTES + index * sizeof(slot), sizeof(slot));
    return slot;
}

Datum record_field(Value record, size_t index)
{
    Slot slot = slot_of(record, index);
    if (!slot.start)
        return DATUM_NULL;
    return (Datum){cell_read(slot.type->storage, (Text){record.text.data + slot.start, slot.size})};
}

const Type *record_field_type(Value record, size_t index)
{
    return slot_of(record, index).type;
}

static bool share_order(const Type *a, const Type *b)
{
    return a->compare == b->compare && a->storage == b->storage && (!a->element || share_order(a->element, b->element));
}

static int record_compare(const Type *type, Value a, Value b)
{
    stack_check(); /* a recursive query can nest records to any depth */
    size_t a_count = record_field_count(a), b_count = record_field_count(b);
    for (size_t i = 0; i < a_count && i < b_count; i++) {
        const Type *a_type = record_field_type(a, i), *b_type = record_field_type(b, i);
        Datum x = record_field(a, i), y = record_field(b, i);
        bool comparable = a_type == b_type || x.is_null || y.is_null || share_order(a_type, b_type);
        int order = comparable ? element_compare(a_type, x, y) : COMPARE(a_type->oid, b_type->oid);
        if (order)
            return order;
    }
    return COMPARE(a_count, b_count);
}

static uint64_t record_hash(const Type *type, Value value)
{
    stack_check();
    size_t count = record_field_count(value);
    uint64_t hash = hash_int(count);
    for (size_t i = 0; i < count; i++)
        hash = hash_combine(hash, element_hash(record_field_type(value, i), record_field(value, i)));
    return hash;
}

const Type type_record = {
    .oid = 2249,
    .name = "record",
    .sql_name = "record",
    .storage = STORAGE_BYTES,
    .length = -1,
    .kind = 'p',
    .category = 'P',
    .array = &type_record_array,
    .input = record_input,
    .output = record_output,
    .receive = record_receive,
    .send = record_send,
    .compare = record_compare,
    .hash = record_hash,
};

static Type *with_fields(Arena *arena, FieldList fields)
{
    Type *type = arena_copy(arena, &type_record, sizeof(Type));
    for (size_t i = 0; i < fields.count; i++) {
        Field field = fields.items[i];
        field.name = field.name ? arena_string(arena, field.name) : NULL;
        list_push(arena, &type->fields, field);
    }
    return type;
}

const Type *record_type_make(Arena *arena, FieldList fields)
{
    Type *type = with_fields(arena, fields);
    array_type_attach(arena, type, type_record_array.oid);
    return type;
}

const Type *composite_type_make(Arena *arena, Oid oid, Oid array_oid, const char *name, FieldList fields)
{
    Type *type = with_fields(arena, fields);
    type->oid = oid;
    type->name = type->sql_name = arena_string(arena, name);
    type->kind = 'c';
    type->category = 'C';
    array_type_attach(arena, type, array_oid);
    return type;
}
