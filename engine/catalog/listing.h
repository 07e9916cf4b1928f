/* One version of the catalog laid flat in OID order, since walking its tree or reading an entry's kind misses the
 * processor's cache. It is made on first use, from the listing of another version and what has changed since. */
#pragma once
#include "engine/catalog/catalog.h"
#include <limits.h>

typedef struct ListedEntry {
    const CatalogEntry *entry;
    Oid oid, parent;
    EntryKind kind;
    uint32_t name_hash;
} ListedEntry;

/* Some hundreds of neighbouring entries. The built-in ones fill the first page. */
typedef struct CatalogPage {
    const ListedEntry *items;
    size_t count;
    unsigned kinds; /* a KIND_BIT for each that it has */
    const void *_Atomic memo;
} CatalogPage;

typedef struct CatalogListing {
    Shared shared;
    size_t page_count, count;
    size_t kind_counts[sizeof(unsigned) * CHAR_BIT];
    CatalogPage *pages;
    ListedEntry items[];
} CatalogListing;

/* Of the catalog that the statement sees, which holds it. */
const CatalogListing *catalog_listing(Context *cx);
/* NULL if there is no such entry. */
const ListedEntry *listing_find(const CatalogListing *listing, Oid oid);

/* Keeps a shared object as the page's memo unless it has one, and returns the one that it then has. A memo passes to
 * other versions of the catalog in which the page's entries are the same, and so are the entries that they depend on
 * and that depend on them, schemas and roles apart. */
const void *catalog_page_keep(CatalogPage *page, const void *memo);
