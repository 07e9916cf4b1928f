/* One descriptor for each kind of plan node, so that walking, rewriting and comparing are written once. */
#pragma once
#include "engine/plan/plan.h"

typedef enum {
    SLOT_END,
    SLOT_READS,   /* expressions over the children's columns */
    SLOT_NAMED,   /* the same, where each is a column or an alias */
    SLOT_DEFINES, /* new attributes */
} SlotRole;

/* A member of Plan that holds one optional expression, or a list of them. */
typedef struct Slot {
    SlotRole role;
    bool is_list;
    size_t offset;
} Slot;

enum { NODE_MAX_SLOTS = 3 };

typedef struct NodeKind {
    const char *name;
    Slot slots[NODE_MAX_SLOTS + 1];
    ExprList (*output)(Context *cx, const Plan *plan); /* NULL when it is given, and then the node defines it */
    bool (*same)(const Plan *a, const Plan *b);        /* optional: compares what the slots do not hold */
} NodeKind;

extern const NodeKind node_kinds[PLAN_KIND_COUNT];

#define FOR_EACH_SLOT(slot, plan) for (const Slot *slot = node_kinds[(plan)->kind].slots; slot->role; slot++)

/* A view of what the slot holds. */
static inline ExprList slot_get(const Plan *plan, const Slot *slot)
{
    char *member = (char *)plan + slot->offset;
    if (slot->is_list)
        return *(ExprList *)member;
    const Expr **single = (const Expr **)member;
    return (ExprList){single, *single != NULL};
}

static inline void slot_set(Plan *draft, const Slot *slot, ExprList list)
{
    char *member = (char *)draft + slot->offset;
    if (slot->is_list)
        *(ExprList *)member = list;
    else
        *(const Expr **)member = list.count ? list.items[0] : NULL;
}
