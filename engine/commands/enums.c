/* Enum types. Stored vectors and kept plans point to a Type, so an enum has one for the life of the database. Each
 * version of its entry has another, whose name and labels are copied into the first when that version counts. */
#include "engine/commands/alter.h"
#include "engine/storage/store.h"

enum { LABEL_GAP = 1 << 20, LABEL_STEP = 1 << 10 }; /* between new labels; and for one added between others */

void enum_make_type(Context *cx, CatalogEntry *draft)
{
    Arena *lasting = store_lasting_arena(cx->transaction->store);
    draft->enumeration.version =
        enum_type_make(lasting, draft->oid, draft->oid + 1, draft->name, draft->enumeration.labels);
    if (!draft->enumeration.type)
        draft->enumeration.type =
            enum_type_make(lasting, draft->oid, draft->oid + 1, draft->name, draft->enumeration.labels);
}

static void copy_names(const Type *lasting, const Type *version)
{
    Type *type = (Type *)lasting;
    __atomic_store_n(&type->name, version->name, __ATOMIC_RELEASE);
    __atomic_store_n(&type->sql_name, version->sql_name, __ATOMIC_RELEASE);
    __atomic_store_n(&type->details, version->details, __ATOMIC_RELEASE);
}

static void show_version(const CatalogEntry *entry)
{
    copy_names(entry->enumeration.type, entry->enumeration.version);
    copy_names(entry->enumeration.type->array, entry->enumeration.version->array);
}

typedef struct ChangedEnum {
    Store *store;
    Oid oid;
} ChangedEnum;

static void show_committed_version(void *argument)
{
    const ChangedEnum *changed = argument;
    const Snapshot *latest = store_retain_latest(changed->store);
    const CatalogEntry *entry = tree_get(latest->catalog, (TreeKey){0, changed->oid});
    if (entry)
        show_version(entry);
    shared_release(latest);
}

bool enum_put(Context *cx, CatalogEntry *draft, bool at_once)
{
    Transaction *transaction = cx->transaction;
    enum_make_type(cx, draft);
    if (!catalog_put(cx, draft))
        return false;
    arena_defer(&transaction->arena, show_committed_version,
                MAKE(&transaction->arena, ChangedEnum, transaction->store, draft->oid));
    if (at_once || !tree_get(transaction->work.base->catalog, (TreeKey){0, draft->oid}))
        show_version(draft);
    return true;
}

static ptrdiff_t find_label(EnumLabelList labels, const char *name)
{
    for (size_t i = 0; i < labels.count; i++)
        if (strcmp(labels.items[i].name, name) == 0)
            return (ptrdiff_t)i;
    return -1;
}

static bool require_new_label(Context *cx, EnumLabelList labels, const char *name)
{
    if (strlen(name) > MAX_NAME_BYTES)
        return error_set(cx, SQLSTATE_INVALID_NAME, .message = format(cx, "invalid enum label \"%s\"", name),
                         .detail = "Labels must be 63 bytes or less.");
    return find_label(labels, name) < 0 ||
           fail(cx, SQLSTATE_DUPLICATE_OBJECT, "enum label \"%s\" already exists", name);
}

bool command_create_enum(Context *cx, Command *command)
{
    CatalogEntry *draft = type_draft(cx, ENTRY_ENUM, command->statement->type.name);
    if (!draft)
        return false;
    EnumLabelList *labels = &draft->enumeration.labels;
    FOR_EACH (label, command->statement->type.labels) {
        if (!require_new_label(cx, *labels, label))
            return false;
        list_push(cx->arena, labels, (EnumLabel){label, (int64_t)labels->count * LABEL_GAP});
    }
    return enum_put(cx, draft, true);
}

/* Most of the gap is left next to the label that was named, where further ones are likely to go. */
static bool insert_label(Context *cx, EnumLabelList *labels, size_t at, const AlterAction *action)
{
    int64_t value = 0;
    if (at > 0 && at < labels->count) {
        int64_t low = labels->items[at - 1].value, high = labels->items[at].value,
                step = MIN((high - low) / 2, LABEL_STEP);
        if (step == 0)
            return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "no more labels fit next to \"%s\"", action->name);
        value = action->after ? high - step : low + step;
    } else if (labels->count > 0) {
        value = at ? labels->items[at - 1].value + LABEL_GAP : labels->items[0].value - LABEL_GAP;
    }
    list_push(cx->arena, labels, (EnumLabel){0});
    memmove(labels->items + at + 1, labels->items + at, (labels->count - 1 - at) * sizeof(EnumLabel));
    labels->items[at] = (EnumLabel){action->new_name, value};
    return true;
}

bool enum_alter(Context *cx, const CatalogEntry *entry, const AlterAction *action)
{
    CatalogEntry *draft = entry_edit(cx, entry);
    EnumLabelList *labels = &draft->enumeration.labels;
    if (action->if_not_exists && find_label(*labels, action->new_name) >= 0) {
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_DUPLICATE_OBJECT,
                   .message = format(cx, "enum label \"%s\" already exists, skipping", action->new_name));
        return true;
    }
    ptrdiff_t named = action->name ? find_label(*labels, action->name) : (ptrdiff_t)labels->count;
    if (named < 0)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "\"%s\" is not an existing enum label", action->name);
    if (!require_new_label(cx, *labels, action->new_name))
        return false;
    if (action->kind == ALTER_ADD_LABEL)
        return insert_label(cx, labels, (size_t)named + action->after, action) && enum_put(cx, draft, false);
    labels->items[named].name = action->new_name;
    return enum_put(cx, draft, true);
}
