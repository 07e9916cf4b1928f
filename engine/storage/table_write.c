#include "engine/storage/table_write.h"

bool rival_changed(const Rival *rival, int64_t id)
{
    return id < rival->base->next_id && table_find(rival->view, id) == NO_PLACE &&
           table_find(rival->base, id) != NO_PLACE;
}

static bool locks_include(const RowLocks *locks, int64_t id)
{
    size_t low = 0, high = locks->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (locks->ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < locks->count && locks->ids[low] == id;
}

bool rival_excludes(const Rival *rival, Oid table, int64_t id, bool exclusive)
{
    for (const RowLocks *locks = rival->row_locks; locks; locks = locks->earlier)
        if (locks->table == table && (exclusive || locks->exclusive) && locks_include(locks, id))
            return true;
    return rival_changed(rival, id);
}

bool rows_require_free(Context *cx, Oid table, const Rivals *rivals, RowIds ids, bool exclusive)
{
    const Table *base = snapshot_table(cx->transaction->work.base, table);
    if (!base || (rivals->latest == base && rivals->count == 0))
        return true;
    cx->transaction->contended = table;
    for (size_t i = 0; i < ids.count && ids.items[i] < base->next_id; i++) {
        if (rivals->latest != base && table_find(rivals->latest, ids.items[i]) == NO_PLACE)
            return transaction_fail_stale(cx);
        for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++)
            if (rival_excludes(rival, table, ids.items[i], exclusive))
                return transaction_fail_blocked(cx, rival->blocker);
    }
    cx->transaction->contended = 0;
    return true;
}

typedef struct UniqueCheck {
    const Indexer *indexer;
    const Table *view;    /* with the new rows */
    const Table *earlier; /* without them; NULL if that is not at hand */
    int64_t own_from;     /* the transaction's rows have this id or a higher one */
    Rivals rivals;        /* with no `latest` when nothing was committed since the snapshot */
    bool arbiter;
    Duplicate *duplicate;
} UniqueCheck;

static bool code_may_clash(const UniqueCheck *check, int64_t code)
{
    Oid index = check->indexer->shape.oid;
    const Rivals *rivals = &check->rivals;
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++)
        if (index_may_have(rival->view, index, code, rival->base->next_id))
            return true;
    return !check->earlier || index_may_have(check->earlier, index, code, 0) ||
           (rivals->latest && index_may_have(rivals->latest, index, code, check->own_from));
}

/* A committed row has the key. That is final unless another transaction has taken it away, or may. */
static bool confirm_clash(Context *cx, const UniqueCheck *check, int64_t id)
{
    const Rivals *rivals = &check->rivals;
    if (rivals->latest && table_find(rivals->latest, id) == NO_PLACE)
        return transaction_fail_stale(cx);
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++)
        if (rival_changed(rival, id))
            return transaction_fail_blocked(cx, rival->blocker);
    check->duplicate->indexer = check->indexer;
    return true;
}

static bool check_row(Context *cx, const UniqueCheck *check, int64_t id, RowIds *found)
{
    const Indexer *indexer = check->indexer;
    const Rivals *rivals = &check->rivals;
    Datum *key = check->duplicate->key;
    found->count = 0;
    if (!index_key_at(cx, indexer, check->view, table_find(check->view, id), key) ||
        !index_find(cx, indexer, check->view, key, 0, found))
        return false;
    if (found->count > 1) {
        int64_t other = found->items[found->items[0] == id];
        if (other < check->own_from)
            return confirm_clash(cx, check, other);
        check->duplicate->indexer = indexer;
        return true;
    }
    found->count = 0;
    if (rivals->latest && !index_find(cx, indexer, rivals->latest, key, check->own_from, found))
        return false;
    if (found->count > 0) {
        bool may_have_looked = check->arbiter || cx->transaction->isolation == ISOLATION_SERIALIZABLE;
        return may_have_looked ? transaction_fail_stale(cx) : confirm_clash(cx, check, found->items[0]);
    }
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++) {
        if (!index_find(cx, indexer, rival->view, key, rival->base->next_id, found))
            return false;
        if (found->count > 0)
            return transaction_fail_blocked(cx, rival->blocker);
    }
    return true;
}

static void rest_runs(const Table *table, const KeyRun *run)
{
    key_run_rest(run);
    for (size_t i = 0; i < table->runs.count; i++)
        key_run_rest(table->runs.items[i].run);
}

static bool check_run(Context *cx, const UniqueCheck *check, const KeyRun *run)
{
    RowIds found = {0};
    for (size_t i = 0; i < run->count && !check->duplicate->indexer; i++) {
        KeyEntry entry = run->entries[i];
        bool suspect = (i > 0 && run->entries[i - 1].code == entry.code) || code_may_clash(check, entry.code);
        if ((suspect && !check_row(cx, check, entry.id, &found)) || (i % BATCH_ROWS == 0 && !context_check(cx)))
            return false;
        if ((i + 1) % SEGMENT_ROWS == 0)
            rest_runs(check->view, run);
    }
    return true;
}

/* Call once the new rows are in the view, where others can see them. */
static UniqueCheck start_check(Context *cx, Oid oid, Duplicate *duplicate)
{
    const Workspace *work = &cx->transaction->work;
    const Table *base = snapshot_table(work->base, oid);
    UniqueCheck check = {.view = snapshot_table(work->view, oid), .duplicate = duplicate};
    duplicate->indexer = NULL;
    if (base && base->shape->lineage == check.view->shape->lineage) {
        check.own_from = base->next_id;
        check.rivals = locks_rivals(cx, oid);
    }
    return check;
}

static void forget_unchanged_latest(Context *cx, Oid oid, UniqueCheck *check)
{
    if (check->rivals.latest == snapshot_table(cx->transaction->work.base, oid))
        check->rivals.latest = NULL;
}

static void add_run(Context *cx, Table *draft, const Indexer *indexer, const KeyRun *run, int64_t first_id)
{
    if (run->count > 0)
        list_push(cx->arena, &draft->runs, (RunSlot){run, indexer->shape.oid, .first_id = first_id});
}

bool table_write(Context *cx, const RowChanges *changes, Duplicate *duplicate)
{
    const Workspace *work = &cx->transaction->work;
    const Table *earlier = shared_hold(cx->arena, snapshot_table(work->view, changes->table));
    Table *draft = table_edit(cx, earlier);
    table_remove(cx, draft, changes->removed);
    table_append(cx, draft, changes->added);
    size_t index_count = changes->added.count ? changes->index_count : 0;
    const KeyRun **runs = NEW_ARRAY(cx->arena, const KeyRun *, index_count);
    for (size_t i = 0; i < index_count; i++) {
        runs[i] = index_build(cx, &changes->indexers[i], draft, earlier->next_id);
        if (!runs[i])
            return false;
        add_run(cx, draft, &changes->indexers[i], runs[i], earlier->next_id);
    }
    int64_t own_from = table_own_from(snapshot_table(work->base, changes->table), earlier);
    if (earlier->next_id > own_from && !table_compact(cx, draft, own_from))
        return false;
    transaction_set_table(cx, changes->table, table_seal(cx, draft));

    UniqueCheck check = start_check(cx, changes->table, duplicate);
    bool has_company = check.rivals.count > 0 ||
                       (check.rivals.latest && check.rivals.latest != snapshot_table(work->base, changes->table));
    if (has_company &&
        !rows_require_free(cx, changes->table, &check.rivals, table_ids_in(cx, earlier, changes->removed), true))
        return false;
    forget_unchanged_latest(cx, changes->table, &check);
    check.earlier = earlier;
    for (size_t i = 0; i < index_count; i++) {
        check.indexer = &changes->indexers[i];
        check.arbiter = changes->uniqueness[i] == UNIQUENESS_ARBITER;
        if (changes->uniqueness[i] != UNIQUENESS_IGNORED && !check_run(cx, &check, runs[i]))
            return false;
    }
    return true;
}

bool table_check_unique(Context *cx, Oid table, const Indexer *indexer, Duplicate *duplicate)
{
    UniqueCheck check = start_check(cx, table, duplicate);
    forget_unchanged_latest(cx, table, &check);
    check.indexer = indexer;
    const KeyRun *run = index_build(cx, indexer, check.view, check.own_from);
    return run && check_run(cx, &check, run);
}

bool table_build_index(Context *cx, Table *draft, const Indexer *indexer, Duplicate *duplicate)
{
    const KeyRun *run = index_build(cx, indexer, draft, 0);
    if (!run)
        return false;
    table_add_index(cx, draft, &indexer->shape);
    add_run(cx, draft, indexer, run, 0);
    duplicate->indexer = NULL;
    UniqueCheck check = {indexer, draft, .earlier = NEW(cx->arena, Table), .duplicate = duplicate};
    return !indexer->shape.unique || check_run(cx, &check, run);
}
