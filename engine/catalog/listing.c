#include "engine/catalog/listing.h"
#include "engine/catalog/keys.h"
#include "engine/storage/store.h"

enum { MEAN_PAGE_ENTRIES = 512 };

/* How many of the items have a lower OID. */
static size_t rank_of(const ListedEntry *items, size_t count, Oid oid)
{
    size_t at = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        at += items[at + left / 2].oid < oid ? left / 2 : 0;
    return at + (count && items[at].oid < oid);
}

/* Queries mostly ask for OIDs in their order, so it first looks just past the one that this thread last found. */
const ListedEntry *listing_find(const CatalogListing *listing, Oid oid)
{
    enum { NEARBY = 16 };
    static _Thread_local size_t at;
    const ListedEntry *items = listing->items;
    bool is_near = at + NEARBY < listing->count && items[at].oid <= oid && oid <= items[at + NEARBY].oid;
    at = is_near ? at + rank_of(items + at, NEARBY, oid) : rank_of(items, listing->count, oid);
    return at < listing->count && items[at].oid == oid ? &items[at] : NULL;
}

/* Pages are cut by the OIDs themselves, so a change moves no boundary but its own. */
static bool starts_page(const ListedEntry *items, size_t at)
{
    if (at == 0 || items[at - 1].oid < FIRST_USER_OID)
        return at == 0 || items[at].oid >= FIRST_USER_OID;
    return hash_int(items[at].oid) % MEAN_PAGE_ENTRIES == 0;
}

static void destroy(Shared *object)
{
    const CatalogListing *listing = (CatalogListing *)object;
    for (size_t i = 0; i < listing->page_count; i++)
        shared_release(listing->pages[i].memo);
    shared_free(object);
}

static CatalogListing *listing_create(Context *cx, const ListedEntry *items, size_t count)
{
    LIST(size_t) starts = {0};
    for (size_t i = 0; i < count; i++)
        if (starts_page(items, i))
            list_push(cx->arena, &starts, i);
    CatalogListing *listing = shared_create(
        cx->arena, sizeof(CatalogListing) + count * sizeof(ListedEntry) + starts.count * sizeof(CatalogPage), destroy);
    listing->pages = mempcpy(listing->items, items, count * sizeof(ListedEntry));
    listing->count = count;
    listing->page_count = starts.count;
    for (size_t i = 0; i < starts.count; i++) {
        CatalogPage *page = &listing->pages[i];
        page->items = listing->items + starts.items[i];
        page->count = (i + 1 < starts.count ? starts.items[i + 1] : count) - starts.items[i];
        for (size_t j = 0; j < page->count; j++) {
            page->kinds |= KIND_BIT(page->items[j].kind);
            listing->kind_counts[page->items[j].kind]++;
        }
    }
    return listing;
}

static CatalogListing *listing_with_changes(Context *cx, const CatalogListing *old, TreeChanges changes)
{
    ListedEntry *items = arena_allocate(cx->arena, (old->count + changes.count) * sizeof(ListedEntry)), *end = items;
    size_t copied = 0;
    FOR_EACH (change, changes) {
        size_t at = rank_of(old->items, old->count, (Oid)change.key.minor);
        end = mempcpy(end, old->items + copied, (at - copied) * sizeof(ListedEntry));
        copied = at + (change.before != NULL);
        const CatalogEntry *entry = change.after;
        if (entry)
            *end++ = (ListedEntry){entry, entry->oid, entry->parent, entry->kind, name_hash(entry->name)};
    }
    end = mempcpy(end, old->items + copied, (old->count - copied) * sizeof(ListedEntry));
    return listing_create(cx, items, (size_t)(end - items));
}

/* The last page that starts at or before the OID, or else the first. */
static size_t page_of(const CatalogListing *listing, Oid oid)
{
    size_t at = 0;
    for (size_t left = listing->page_count; left > 1; left -= left / 2)
        at += listing->pages[at + left / 2].items[0].oid <= oid ? left / 2 : 0;
    return at;
}

static void outdate_around(Context *cx, const CatalogListing *listing, const CatalogEntry *entry, bool *outdated)
{
    outdated[page_of(listing, entry->oid)] = true;
    if (entry->kind == ENTRY_SCHEMA || entry->kind == ENTRY_ROLE)
        return;
    if (entry->kind == ENTRY_CONSTRAINT || entry->kind == ENTRY_INDEX)
        outdated[page_of(listing, entry->kind == ENTRY_INDEX ? entry->index.table : entry->parent)] = true;
    FOR_EACH (dependency, entry->dependencies)
        outdated[page_of(listing, dependency.on)] = true;
    FOR_EACH (dependent, catalog_dependents(cx, entry->oid))
        outdated[page_of(listing, dependent->oid)] = true;
}

static void inherit_memos(Context *cx, CatalogListing *listing, const CatalogListing *old, TreeChanges changes)
{
    bool *outdated = NEW_ARRAY(cx->arena, bool, listing->page_count);
    FOR_EACH (change, changes) {
        if (change.before)
            outdate_around(cx, listing, change.before, outdated);
        if (change.after)
            outdate_around(cx, listing, change.after, outdated);
    }
    for (size_t i = 0; i < listing->page_count; i++) {
        CatalogPage *page = &listing->pages[i];
        const CatalogPage *earlier = &old->pages[page_of(old, page->items[0].oid)];
        if (!outdated[i] && earlier->items[0].oid == page->items[0].oid && earlier->count == page->count)
            page->memo = shared_retain(earlier->memo);
    }
}

/* Puts the version in the store's care, as the one to start from next, and hands the previous one to cx->arena. */
static const Tree *exchange_listed(Context *cx, const Tree *catalog)
{
    return shared_adopt(cx->arena, atomic_exchange(&cx->transaction->store->listed_catalog, shared_retain(catalog)));
}

const CatalogListing *catalog_listing(Context *cx)
{
    static const CatalogListing empty;
    const Tree *catalog = catalog_of(cx);
    if (!catalog || tree_memo(catalog))
        return catalog ? tree_memo(catalog) : &empty;

    const Tree *other = exchange_listed(cx, catalog);
    const CatalogListing *old = tree_memo(other);
    TreeChanges changes = tree_changes_under(cx->arena, old ? other : NULL, catalog, key_by_oid(0).major);
    CatalogListing *listing = listing_with_changes(cx, old ? old : &empty, changes);
    if (old && old->count && listing->count)
        inherit_memos(cx, listing, old, changes);
    tree_keep_memo(catalog, listing);
    return tree_memo(catalog);
}

const void *catalog_page_keep(CatalogPage *page, const void *memo)
{
    const void *kept = NULL;
    return atomic_compare_exchange_strong(&page->memo, &kept, memo) ? shared_retain(memo) : kept;
}
