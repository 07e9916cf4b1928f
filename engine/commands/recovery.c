#include "engine/commands/recovery.h"
#include "engine/catalog/entry_codec.h"
#include "engine/commands/alter.h"
#include "engine/storage/store.h"

bool entry_encode_if_stored(const void *entry, Buffer *out)
{
    bool stored = ((const CatalogEntry *)entry)->lifetime == LIFETIME_STORED;
    if (stored)
        entry_encode(entry, out);
    return stored;
}

/* Types come first, since the other entries point to them. */
static bool recover_entries(Context *cx, Journal *journal)
{
    Definitions definitions = {0};
    if (!journal_read_catalog(journal, cx, &definitions))
        return false;
    for (int types = 1; types >= 0; types--) {
        for (size_t i = 0; i < definitions.count; i++) {
            EntryKind kind = entry_encoded_kind(definitions.items[i]);
            if ((entry_name_space(kind) == NAMES_TYPE) != types)
                continue;
            Context decoding = context_fork(cx, arena_child(cx->arena));
            CatalogEntry *draft = entry_decode(&decoding, definitions.items[i]);
            if (!draft)
                return error_store(cx, &decoding.error);
            if (kind == ENTRY_ENUM)
                enum_make_type(&decoding, draft);
            if (kind == ENTRY_RANGE)
                range_make_type(&decoding, draft);
            catalog_install(&decoding, draft);
            arena_free(decoding.arena);
        }
    }
    return true;
}

typedef struct Reload {
    Journal *journal;
    const CatalogEntry *table;
} Reload;

static bool reload_table(Context *cx, void *argument)
{
    const Reload *reload = argument;
    Table *draft = table_create(cx, entry_fields(cx->arena, reload->table), true);
    return journal_read_table(reload->journal, cx, reload->table->oid, draft) && table_compact(cx, draft, 0) &&
           table_adopt(cx, reload->table, draft);
}

/* It can still be dropped or truncated, and its files stay as they are until then. */
static void mark_damaged(Context *cx, const CatalogEntry *table, const Error *error)
{
    Context lasting = context_make(store_lasting_arena(cx->transaction->store));
    error_store(&lasting,
                &(Error){error->sqlstate, format(cx, "could not load table \"%s\": %s", table->name, error->message),
                         error->detail, error->hint});
    notice_send(cx, SEVERITY_WARNING, &lasting.error);
    Table *draft = table_create(cx, entry_fields(cx->arena, table), true);
    draft->damage = arena_copy(lasting.arena, &lasting.error, sizeof(Error));
    transaction_set_table(cx, table->oid, table_seal(cx, draft));
}

bool recover(Context *cx, Journal *journal)
{
    if (!recover_entries(cx, journal))
        return false;
    OidList counters = {0};
    FOR_EACH (entry, catalog_list(cx)) {
        if (entry->kind == ENTRY_SEQUENCE)
            list_push(cx->arena, &counters, entry->sequence.counter);
        if (!entry_is_stored(entry))
            continue;
        Context loading = context_fork(cx, arena_child(cx->arena));
        if (!context_guard(&loading, reload_table, &(Reload){journal, entry}))
            mark_damaged(cx, entry, &loading.error);
        arena_free(loading.arena);
    }
    return journal_read_counters(journal, cx, counters.items, counters.count);
}
