/* Both sides follow the rule of all writes: change the view first, then look at what has been committed since the
 * snapshot and at what other transactions are doing. */
#include "engine/commands/foreign_keys.h"
#include "engine/catalog/edit.h"
#include "engine/catalog/privileges.h"
#include "engine/commands/key_set.h"
#include "engine/commands/runnable.h"
#include "engine/parser/parser.h"
#include "engine/storage/table_relation.h"
#include "engine/types/containers/array.h"

typedef struct Reference {
    const CatalogEntry *constraint, *child, *parent;
    Indexer key;                  /* the parent's */
    int columns[MAX_INDEX_PARTS]; /* the child's column for each part of it */
} Reference;

static bool open_reference(Context *cx, const CatalogEntry *constraint, Reference *reference)
{
    const CatalogEntry *index = catalog_get(cx, constraint->constraint.index);
    *reference = (Reference){constraint, catalog_get(cx, constraint->parent),
                             catalog_get(cx, constraint->constraint.referenced_table)};
    for (size_t part = 0; part < index->index.keys.count; part++)
        for (size_t i = 0; i < constraint->constraint.columns.count; i++)
            if (constraint->constraint.referenced_columns.items[i] == index->index.keys.items[part].column)
                reference->columns[part] =
                    entry_column_numbered(reference->child, constraint->constraint.columns.items[i]);
    return catalog_lock(cx, reference->child, LOCK_ROW_SHARE) && catalog_lock(cx, reference->parent, LOCK_ROW_SHARE) &&
           indexer_compile(cx, reference->parent, index, &reference->key);
}

/* The key that a row of the child refers to. Returns how many of its parts are NULL. */
static size_t referred_key(const Reference *reference, const Table *child, RowPlace place, Datum *key)
{
    size_t nulls = 0;
    for (size_t i = 0; i < reference->key.shape.width; i++) {
        Datum *part = &key[i];
        *part = table_datum(child, place, (size_t)reference->columns[i]);
        nulls += part->is_null;
        Storage from = child->shape->columns.items[reference->columns[i]].type->storage,
                to = reference->key.shape.types[i]->storage;
        if (from == STORAGE_INT && to == STORAGE_NUMERIC)
            part->value = value_numeric(numeric_inline(part->value.integer, 0));
        else if (from == STORAGE_INT && to == STORAGE_FLOAT)
            part->value = value_float((double)part->value.integer);
    }
    return nulls;
}

static const char *key_text(Context *cx, const Reference *reference, const CatalogEntry *table, const int *columns,
                            const Datum *key)
{
    const IndexShape *shape = &reference->key.shape;
    ColumnNumbers numbers = {0};
    for (size_t i = 0; i < shape->width; i++)
        list_push(cx->arena, &numbers, table->columns.items[columns[i]].number);
    const char *values = datums_text(cx, shape->types, key, shape->width);
    if (!values || !privileges_held(cx, table, 0, PRIVILEGE_SELECT))
        return "Key";
    return format(cx, "Key (%s)=(%s)", column_names_text(cx, table, numbers), values);
}

static bool fail_reference(Context *cx, const Reference *reference, const char *sqlstate, const char *message,
                           const char *detail)
{
    return error_set(cx, sqlstate, .message = message, .detail = detail, .table = reference->child->name,
                     .schema = catalog_get(cx, reference->child->parent)->name,
                     .constraint = reference->constraint->name);
}

static bool fail_dangling(Context *cx, const Reference *reference, const Datum *key)
{
    const char *detail = "MATCH FULL does not allow mixing of null and nonnull key values.";
    if (key)
        detail = format(cx, "%s is not present in table \"%s\".",
                        key_text(cx, reference, reference->child, reference->columns, key), reference->parent->name);
    return fail_reference(cx, reference, SQLSTATE_FOREIGN_KEY_VIOLATION,
                          format(cx, "insert or update on table \"%s\" violates foreign key constraint \"%s\"",
                                 reference->child->name, reference->constraint->name),
                          detail);
}

/* A table as the transaction sees it, and what others have done to it. */
typedef struct Scene {
    const Table *view;
    int64_t own_from;
    Rivals rivals; /* with no `latest` when nothing was committed since the snapshot */
} Scene;

static bool survey(Context *cx, Oid oid, Scene *scene)
{
    const Workspace *work = &cx->transaction->work;
    const Table *base = snapshot_table(work->base, oid);
    *scene = (Scene){shared_hold(cx->arena, table_require(cx, work->view, oid))};
    if (scene->view && base && base->shape->lineage == scene->view->shape->lineage) {
        scene->own_from = base->next_id;
        scene->rivals = locks_rivals(cx, oid);
        scene->rivals.latest = scene->rivals.latest == base ? NULL : scene->rivals.latest;
    }
    return scene->view != NULL;
}

static bool find_parent(Context *cx, const Reference *reference, const Table *table, const Datum *key, RowIds *found)
{
    found->count = 0;
    return index_find(cx, &reference->key, table, key, 0, found);
}

static bool require_parent(Context *cx, const Reference *reference, const Scene *parent, const Datum *key,
                           RowIds *found)
{
    const Rivals *rivals = &parent->rivals;
    if (!find_parent(cx, reference, parent->view, key, found))
        return false;
    if (found->count == 0)
        return fail_dangling(cx, reference, key);
    int64_t id = found->items[0];
    if (id >= parent->own_from)
        return true;
    if (rivals->latest) { /* an update may have given the key to another row */
        if (!find_parent(cx, reference, rivals->latest, key, found))
            return false;
        if (found->count == 0)
            return transaction_fail_stale(cx);
        id = found->items[0];
    }
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++) {
        if (!rival_changed(rival, id))
            continue;
        if (!find_parent(cx, reference, rival->view, key, found))
            return false;
        if (found->count == 0)
            return transaction_fail_blocked(cx, rival->blocker);
    }
    return true;
}

/* The next live row with an id in from..to - 1, after `place` or, given NO_PLACE, the first. */
static RowPlace next_row(const Table *table, RowPlace place, int64_t from, int64_t to)
{
    size_t number = (size_t)(place / SEGMENT_ROWS), row = (size_t)(place % SEGMENT_ROWS + 1);
    if (place == NO_PLACE) {
        RowPlace exact = table_find(table, from);
        if (exact != NO_PLACE)
            return from < to ? exact : NO_PLACE;
        number = MAX(table_first_slot_from(table, from), 1) - 1;
    }
    for (; number < table->slots.count; number++, row = 0) {
        const Slot *slot = &table->slots.items[number];
        for (; row < slot->segment->rows; row++)
            if ((!slot->live || mask_test(slot->live->words, row)) && slot_id(slot, row) >= from)
                return slot_id(slot, row) < to ? row_place(number, row) : NO_PLACE;
    }
    return NO_PLACE;
}

bool foreign_key_check_rows(Context *cx, const CatalogEntry *constraint, int64_t from, int64_t to)
{
    Reference reference;
    Scene parent;
    if (!open_reference(cx, constraint, &reference) || !survey(cx, reference.parent->oid, &parent))
        return false;
    const Table *child = snapshot_table(cx->transaction->work.view, reference.child->oid);
    RowIds found = {0};
    Datum key[MAX_INDEX_PARTS];
    for (RowPlace place = NO_PLACE; (place = next_row(child, place, from, to)) != NO_PLACE;) {
        size_t nulls = referred_key(&reference, child, place, key);
        if (nulls > 0 && nulls < reference.key.shape.width && constraint->constraint.match_full)
            return fail_dangling(cx, &reference, NULL);
        if ((nulls == 0 && !require_parent(cx, &reference, &parent, key, &found)) ||
            (place % BATCH_ROWS == 0 && !context_check(cx)))
            return false;
    }
    return true;
}

/* An index of the child on just the referring columns, in the key's order and coded as the key is. */
static const IndexShape *referring_index(const Reference *reference, const Table *child)
{
    const IndexShape *key = &reference->key.shape;
    for (size_t i = 0; i < child->shape->indexes.count; i++) {
        const IndexShape *index = &child->shape->indexes.items[i];
        bool suits = !index->partial && index->width == key->width;
        for (size_t part = 0; suits && part < key->width; part++)
            suits =
                index->columns[part] == reference->columns[part] && index->types[part]->hash == key->types[part]->hash;
        if (suits)
            return index;
    }
    return NULL;
}

/* Sets *key to one of the keys that a row from this id on refers to, or to NULL. */
static bool find_referred(Context *cx, const Reference *reference, const Table *child, int64_t from, const KeySet *keys,
                          const Datum **key)
{
    const IndexShape *index = referring_index(reference, child);
    RowIds found = {0};
    *key = NULL;
    for (size_t i = 0; index && !*key && i < keys->count; i++) {
        if (!index_find(cx, &(Indexer){*index}, child, key_set_key(keys, i), from, &found))
            return false;
        *key = found.count > 0 ? key_set_key(keys, i) : NULL;
    }
    Datum referred[MAX_INDEX_PARTS];
    for (RowPlace place = NO_PLACE; !index && !*key && (place = next_row(child, place, from, INT64_MAX)) != NO_PLACE;) {
        ptrdiff_t number = referred_key(reference, child, place, referred) ? -1 : key_set_find(keys, referred);
        *key = number < 0 ? NULL : key_set_key(keys, (size_t)number);
        if (place % BATCH_ROWS == 0 && !context_check(cx))
            return false;
    }
    return true;
}

/* The same for the child as the transaction sees it, having made sure that no one else refers to the keys. */
static bool find_referred_anywhere(Context *cx, const Reference *reference, const KeySet *keys, const Datum **key)
{
    Scene child;
    if (!survey(cx, reference->child->oid, &child))
        return false;
    const Rivals *rivals = &child.rivals;
    *key = NULL;
    if (rivals->latest && !find_referred(cx, reference, rivals->latest, child.own_from, keys, key))
        return false;
    if (*key)
        return transaction_fail_stale(cx);
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++) {
        if (!find_referred(cx, reference, rival->view, rival->base->next_id, keys, key))
            return false;
        if (*key)
            return transaction_fail_blocked(cx, rival->blocker);
    }
    return find_referred(cx, reference, child.view, 0, keys, key);
}

static bool fail_still_referenced(Context *cx, const Reference *reference, const Datum *key, bool restricted)
{
    const char *child = reference->child->name;
    return fail_reference(
        cx, reference, restricted ? SQLSTATE_RESTRICT_VIOLATION : SQLSTATE_FOREIGN_KEY_VIOLATION,
        format(cx, "update or delete on table \"%s\" violates %sforeign key constraint \"%s\" on table \"%s\"",
               reference->parent->name, restricted ? "RESTRICT setting of " : "", reference->constraint->name, child),
        format(cx, "%s is %sreferenced from table \"%s\".",
               key_text(cx, reference, reference->parent, reference->key.shape.columns, key),
               restricted ? "" : "still ", child));
}

/* NO ACTION is satisfied if another row now has the key. */
static bool require_unreferenced(Context *cx, const Reference *reference, const KeySet *keys, bool restricted)
{
    const Table *parent = snapshot_table(cx->transaction->work.view, reference->parent->oid);
    KeySet gone = {cx->arena, keys->shape};
    RowIds found = {0};
    for (size_t i = 0; i < keys->count; i++) {
        if (!find_parent(cx, reference, parent, key_set_key(keys, i), &found))
            return false;
        if (restricted || found.count == 0)
            key_set_add(&gone, key_set_key(keys, i));
    }
    const Datum *key = NULL;
    return gone.count == 0 || (find_referred_anywhere(cx, reference, &gone, &key) &&
                               (!key || fail_still_referenced(cx, reference, key, restricted)));
}

/* Keys that a write took from the parent, and for updates, the keys that took their places. */
typedef struct LostKeys {
    KeySet keys;
    DatumList successors;
    bool deleted;
} LostKeys;

/* Adds a parameter for each part of the keys: an array of that part of each. */
static bool add_arrays(Context *cx, const IndexShape *shape, const Datum *keys, size_t count, TypeList *types,
                       DatumList *parameters)
{
    Datum *items = NEW_ARRAY(cx->arena, Datum, count);
    for (size_t part = 0; part < shape->width; part++) {
        Datum array = {0};
        for (size_t i = 0; i < count; i++)
            items[i] = keys[i * shape->width + part];
        if (!shape->types[part]->array)
            return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "referential actions on keys of type %s are not supported",
                        shape->types[part]->sql_name);
        if (!array_make_list(cx, shape->types[part], items, count, &array.value))
            return false;
        list_push(cx->arena, types, shape->types[part]->array);
        list_push(cx->arena, parameters, array);
    }
    return true;
}

static bool is_set_on_delete(const Reference *reference, const Column *column)
{
    ColumnNumbers chosen = reference->constraint->constraint.delete_columns;
    FOR_EACH (number, chosen)
        if (number == column->number)
            return true;
    return chosen.count == 0;
}

/* The statement that carries out an action. The columns of `k` are the lost keys and then their successors. */
static const char *action_sql(Context *cx, const Reference *reference, ReferAction action, bool deleted,
                              size_t parameter_count)
{
    size_t width = reference->key.shape.width;
    Buffer settings = {cx->arena}, matches = {cx->arena}, arrays = {cx->arena}, names = {cx->arena};
    for (size_t i = 0; i < width; i++) {
        const Column *column = &reference->child->columns.items[reference->columns[i]];
        const char *name = identifier_quoted(cx, column->field.name);
        const char *value = action == REFER_CASCADE    ? format(cx, "k.k%zu", width + i)
                            : action == REFER_SET_NULL ? "NULL"
                                                       : "DEFAULT";
        if (!deleted || is_set_on_delete(reference, column))
            buffer_printf(&settings, "%s%s = %s", settings.length ? ", " : "", name, value);
        buffer_printf(&matches, "%sc.%s = k.k%zu", i ? " AND " : "", name, i);
    }
    for (size_t i = 0; i < parameter_count; i++) {
        buffer_printf(&arrays, "%spg_catalog.unnest($%zu)", i ? ", " : "", i + 1);
        buffer_printf(&names, "%sk%zu", i ? ", " : "", i);
    }
    const char *table = catalog_sql_name(cx, reference->child);
    const char *start = deleted && action == REFER_CASCADE
                            ? format(cx, "DELETE FROM %s c USING", table)
                            : format(cx, "UPDATE %s c SET %s FROM", table, buffer_string(&settings));
    return format(cx, "%s ROWS FROM (%s) k (%s) WHERE %s", start, buffer_string(&arrays), buffer_string(&names),
                  buffer_string(&matches));
}

static bool run_action(Context *cx, const Reference *reference, ReferAction action, const LostKeys *lost)
{
    const IndexShape *shape = &reference->key.shape;
    TypeList types = {0};
    DatumList parameters = {0};
    if (!add_arrays(cx, shape, lost->keys.datums.items, lost->keys.count, &types, &parameters) ||
        (!lost->deleted && !add_arrays(cx, shape, lost->successors.items, lost->keys.count, &types, &parameters)))
        return false;
    stack_check();
    Transaction *transaction = cx->transaction;
    const Snapshot *statement_snapshot = transaction->reading;
    transaction->reading = shared_hold(cx->arena, transaction->work.view);
    Runnable *runnable = runnable_from_sql(cx, action_sql(cx, reference, action, lost->deleted, types.count), types);
    uint64_t count;
    bool done = runnable && runnable_write(cx, runnable, &(ExecutionOptions){parameters.items}, &count);
    transaction->reading = statement_snapshot;
    return done;
}

static bool act(Context *cx, const Reference *reference, const LostKeys *lost, bool may_defer)
{
    const CatalogEntry *constraint = reference->constraint;
    ReferAction action = lost->deleted ? constraint->constraint.on_delete : constraint->constraint.on_update;
    if (lost->keys.count == 0 || (action == REFER_NO_ACTION && may_defer))
        return true;
    if (action == REFER_NO_ACTION || action == REFER_RESTRICT)
        return require_unreferenced(cx, reference, &lost->keys, action == REFER_RESTRICT);
    const Datum *key;
    return find_referred_anywhere(cx, reference, &lost->keys, &key) &&
           (!key || run_action(cx, reference, action, lost)) &&
           (action != REFER_SET_DEFAULT || require_unreferenced(cx, reference, &lost->keys, false));
}

static void key_of(const Reference *reference, const Table *table, int64_t id, Datum *key)
{
    RowPlace place = table_find(table, id);
    for (size_t i = 0; i < reference->key.shape.width; i++)
        key[i] = table_datum(table, place, (size_t)reference->key.shape.columns[i]);
}

bool foreign_key_act(Context *cx, const CatalogEntry *constraint, const Written *written, bool may_defer)
{
    Reference reference;
    if (!open_reference(cx, constraint, &reference))
        return false;
    const IndexShape *shape = &reference.key.shape;
    LostKeys updated = {{cx->arena, shape}}, deleted = {{cx->arena, shape}, .deleted = true};
    RowIds replaced = {0};
    Datum key[MAX_INDEX_PARTS], successor[MAX_INDEX_PARTS];
    for (size_t i = 0; i < written->replaced.count; i++) {
        int64_t id = written->replaced.items[i];
        if (id < 0)
            continue;
        list_push(cx->arena, &replaced, id);
        key_of(&reference, written->before, id, key);
        key_of(&reference, written->after, written->before->next_id + (int64_t)i, successor);
        if (!index_keys_equal(shape, key, successor) && key_set_add(&updated.keys, key))
            for (size_t part = 0; part < shape->width; part++)
                list_push(cx->arena, &updated.successors, successor[part]);
    }
    row_ids_sort(replaced);
    size_t next = 0;
    FOR_EACH (id, written->deleted) {
        if (next < replaced.count && replaced.items[next] == id) {
            next++;
            continue;
        }
        key_of(&reference, written->before, id, key);
        key_set_add(&deleted.keys, key);
    }
    return act(cx, &reference, &deleted, may_defer) && act(cx, &reference, &updated, may_defer);
}

bool foreign_key_check_removed(Context *cx, const CatalogEntry *constraint)
{
    Reference reference;
    if (!open_reference(cx, constraint, &reference))
        return false;
    const Workspace *work = &cx->transaction->work;
    const Table *base = snapshot_table(work->base, reference.parent->oid),
                *view = snapshot_table(work->view, reference.parent->oid);
    KeySet keys = {cx->arena, &reference.key.shape};
    Datum key[MAX_INDEX_PARTS];
    FOR_EACH (id, table_own_from(base, view) ? table_deleted(cx, base, view) : (RowIds){0}) {
        key_of(&reference, base, id, key);
        key_set_add(&keys, key);
    }
    return require_unreferenced(cx, &reference, &keys, false);
}
