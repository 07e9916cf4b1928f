/* nextval() and its kin, and a sequence as a relation. */
#include "engine/catalog/sequences.h"
#include "engine/catalog/privileges.h"
#include "engine/functions/registry.h"
#include "engine/functions/services.h"
#include "engine/types/system_types.h"
#include <inttypes.h>

CounterRules sequence_rules(const CatalogEntry *entry)
{
    return (CounterRules){entry->sequence.counter,           entry->sequence.restart, entry->sequence.increment,
                          entry->sequence.minimum,           entry->sequence.maximum, entry->sequence.cycle,
                          entry->lifetime == LIFETIME_STORED};
}

Columns sequence_columns(Arena *arena)
{
    const Column columns[] = {{{"last_value", &type_int8, NO_TYPMOD, true}, 1},
                              {{"log_cnt", &type_int8, NO_TYPMOD, true}, 2},
                              {{"is_called", &type_bool, NO_TYPMOD, true}, 3}};
    return (Columns){arena_copy(arena, columns, sizeof(columns)), COUNT_OF(columns)};
}

typedef struct SequenceRelation {
    Relation relation;
    CounterRules rules;
} SequenceRelation;

typedef struct SequenceScan {
    RelationScan scan;
    Segment row;
} SequenceScan;

static bool read_row(RelationScan *scan, Context *cx, size_t morsel, ScanParts *parts)
{
    list_push(cx->arena, parts, (ScanPart){&((SequenceScan *)scan)->row});
    return true;
}

static RelationScan *open_sequence(Context *cx, const Relation *relation, const ScanRequest *request)
{
    CounterState state = counter_get(cx, &((const SequenceRelation *)relation)->rules);
    const int64_t values[] = {state.value, 0, state.used};
    const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, COUNT_OF(values));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        chunks[i] = MAKE(cx->arena, Chunk,
                         vector_repeat(cx->arena, relation->columns.items[i].type, (Datum){value_int(values[i])}, 1));
    return &MAKE(cx->arena, SequenceScan, {1, .read = read_row}, {1, chunks})->scan;
}

const Relation *sequence_relation(Context *cx, const CatalogEntry *entry)
{
    static const RelationKind kind = {"Relation sequence", open_sequence};
    return &MAKE(cx->arena, SequenceRelation, {&kind, entry->name, entry->oid, entry_fields(cx->arena, entry)},
                 sequence_rules(entry))
                ->relation;
}

/* An identity column's sequence is used on the strength of the privilege to write the table. */
static bool may_use(Context *cx, const CatalogEntry *entry, Privileges either)
{
    const Dependency *owner = entry->dependencies.count ? entry->dependencies.items : NULL;
    if (owner && owner->kind == DEPENDENCY_INTERNAL && either & PRIVILEGE_USAGE &&
        privileges_held(cx, catalog_get(cx, owner->on), 0, PRIVILEGE_INSERT))
        return true;
    Privileges first = either & -either;
    return privileges_held(cx, entry, 0, first) ||
           privileges_require(cx, entry, 0, either == first ? first : either & ~first);
}

/* The user needs one of the privileges, of which there are at most two. */
static const CatalogEntry *open_by_oid(Call *call, Oid oid, Privileges either)
{
    Context *cx = call->cx;
    const CatalogEntry *entry = call->memo;
    if (entry && entry->oid == oid)
        return entry;
    entry = catalog_get(cx, oid);
    if (!entry)
        return fail_null(cx, SQLSTATE_UNDEFINED_TABLE, "relation with OID %u does not exist", oid);
    if (entry->kind != ENTRY_SEQUENCE)
        return fail_null(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not a sequence", entry->name);
    if (either & PRIVILEGE_UPDATE && entry->lifetime != LIFETIME_SESSION && cx->transaction->read_only)
        return fail_null(cx, SQLSTATE_READ_ONLY_SQL_TRANSACTION, "cannot execute %s() in a read-only transaction",
                         call->function->name);
    return may_use(cx, entry, either) ? call->memo = shared_hold(call->memo_arena, entry) : NULL;
}

static SequenceValue *recall(SequenceMemory *memory, Oid sequence)
{
    for (size_t i = memory->current.count; i-- > 0;)
        if (memory->current.items[i].sequence == sequence)
            return &memory->current.items[i];
    return NULL;
}

static void remember(SequenceMemory *memory, Oid sequence, int64_t value)
{
    SequenceValue *known = recall(memory, sequence);
    if (known)
        known->value = value;
    else
        list_push(&memory->arena, &memory->current, (SequenceValue){sequence, value});
}

static bool next_value(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = open_by_oid(call, (Oid)args[0].integer, PRIVILEGE_UPDATE | PRIVILEGE_USAGE);
    if (!entry)
        return false;
    CounterRules rules = sequence_rules(entry);
    int64_t value;
    if (!counter_next(call->cx, &rules, &value))
        return fail(call->cx, SQLSTATE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED,
                    "nextval: reached %s value of sequence \"%s\" (%" PRId64 ")",
                    rules.increment > 0 ? "maximum" : "minimum", entry->name,
                    rules.increment > 0 ? rules.maximum : rules.minimum);
    remember(call->cx->services->sequences, entry->oid, value);
    call->cx->services->sequences->last = entry->oid;
    *result = value_int(value);
    return true;
}

static bool current_value(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = open_by_oid(call, (Oid)args[0].integer, PRIVILEGE_SELECT | PRIVILEGE_USAGE);
    const SequenceValue *known = entry ? recall(call->cx->services->sequences, entry->oid) : NULL;
    if (known)
        *result = value_int(known->value);
    return known || (entry && fail(call->cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                                   "currval of sequence \"%s\" is not yet defined in this session", entry->name));
}

static bool last_value(Call *call, const Value *args, Value *result)
{
    Value last = value_int(call->cx->services->sequences->last);
    if (!catalog_get(call->cx, (Oid)last.integer))
        return fail(call->cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "lastval is not yet defined in this session");
    return current_value(call, &last, result);
}

static bool set_value(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = open_by_oid(call, (Oid)args[0].integer, PRIVILEGE_UPDATE);
    if (!entry)
        return false;
    CounterRules rules = sequence_rules(entry);
    CounterState state = {args[1].integer, call->count < 3 || args[2].integer};
    if (state.value < rules.minimum || state.value > rules.maximum)
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE,
                    "setval: value %" PRId64 " is out of bounds for sequence \"%s\" (%" PRId64 "..%" PRId64 ")",
                    state.value, entry->name, rules.minimum, rules.maximum);
    counter_set(call->cx, &rules, state);
    if (state.used)
        remember(call->cx->services->sequences, entry->oid, state.value);
    *result = args[1];
    return true;
}

static const Function functions[] = {
    {"nextval", {&type_regclass}, &type_int8, VOLATILE | STRICT, next_value},
    {"currval", {&type_regclass}, &type_int8, VOLATILE | STRICT, current_value},
    {"lastval", {NULL}, &type_int8, VOLATILE, last_value},
    {"setval", {&type_regclass, &type_int8}, &type_int8, VOLATILE | STRICT, set_value},
    {"setval", {&type_regclass, &type_int8, &type_bool}, &type_int8, VOLATILE | STRICT, set_value},
};

const FunctionFamily sequences_family = {"Sequences", FAMILY_FUNCTIONS(functions)};
