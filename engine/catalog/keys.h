/* The three ways in which the catalog's tree lists an entry. Private to this folder. */
#pragma once
#include "engine/base/hash.h"
#include "engine/catalog/catalog.h"
#include "engine/plan/expr.h"
#include "engine/storage/transaction.h"

static inline TreeKey key_by_oid(Oid oid)
{
    return (TreeKey){0, oid};
}

/* These are major parts; the minor part is the entry's OID. Different names may share one. */
static inline uint64_t key_by_name(NameSpace space, Oid parent, const char *name)
{
    return hash_combine(hash_bytes(name, strlen(name)), hash_int((uint64_t)parent << 8 | space)) | (uint64_t)1 << 63;
}

static inline uint64_t key_by_dependency(Oid on)
{
    return (uint64_t)1 << 32 | on;
}
