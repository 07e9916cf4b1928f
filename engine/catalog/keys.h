/* The three ways in which the catalog's tree lists an entry. Private to this folder. */
#pragma once
#include "engine/base/hash.h"
#include "engine/catalog/catalog.h"
#include "engine/plan/expr.h"
#include "engine/storage/transaction.h"

static inline const Tree *catalog_of(const Context *cx)
{
    return cx->transaction && cx->transaction->work.view ? cx->transaction->work.view->catalog : NULL;
}

static inline TreeKey key_by_oid(Oid oid)
{
    return (TreeKey){0, oid};
}

static inline uint32_t name_hash(const char *name)
{
    return (uint32_t)hash_bytes(name, strlen(name));
}

/* These are major parts; the minor part is the entry's OID. Different names may share one.
 * The names in one parent lie together, so that looking many up there keeps to a small part of the tree. */
static inline uint64_t key_by_name(NameSpace space, Oid parent, uint32_t hash)
{
    return (uint64_t)1 << 63 | hash_int((uint64_t)parent << 8 | space) << 32 | hash;
}

static inline uint64_t key_by_dependency(Oid on)
{
    return (uint64_t)1 << 32 | on;
}
