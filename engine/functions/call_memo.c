#include "engine/functions/call_memo.h"

enum { MEMO_ENTRIES = 16 };

typedef struct MemoEntry {
    Arena *arena;
    Text key;
    uint32_t variant;
    void *derived; /* NULL while the entry is unused */
} MemoEntry;

typedef struct CallMemo {
    size_t newest;
    MemoEntry entries[MEMO_ENTRIES];
} CallMemo;

void *call_memo(Call *call, Text key, uint32_t variant, Derive derive)
{
    if (!call->memo)
        call->memo = NEW(call->memo_arena, CallMemo);
    CallMemo *memo = call->memo;
    for (size_t age = 0; age < MEMO_ENTRIES; age++) {
        const MemoEntry *entry = &memo->entries[(memo->newest - age) % MEMO_ENTRIES];
        if (entry->derived && entry->variant == variant && text_equal(entry->key, key))
            return entry->derived;
    }

    MemoEntry *entry = &memo->entries[++memo->newest % MEMO_ENTRIES];
    entry->derived = NULL;
    if (entry->arena)
        arena_reset(entry->arena);
    else
        entry->arena = arena_child(call->memo_arena);
    entry->key = text_copy(entry->arena, key);
    entry->variant = variant;
    entry->derived = derive(call, entry->arena, entry->key, variant);
    return entry->derived;
}
