/* What users have asked to cache. A pin is only a pattern to look for in plans: the rows are on the shelf, and are
 * always computed from the plan of the statement that needs them. */
#pragma once
#include "engine/plan/plan.h"
#include <pthread.h>

typedef struct Pin {
    Arena arena;
    _Atomic size_t references;
    struct Pin *next;
    Oid table;
    const char *key;     /* of its entry on the shelf */
    const Plan *pattern; /* from plan_pattern(); NULL for a whole file, which goes by its key */
    LIST(Oid) reads;
} Pin;
typedef LIST(Pin *) PinList;

typedef struct Pins {
    pthread_mutex_t lock;
    Pin *first;
    _Atomic size_t count;
} Pins;

/* A pin that belongs to the arena, and is not yet in any list. */
Pin *pin_create(Arena *owner, Oid table);
void pin_release(Pin *pin);
void pins_add(Pins *pins, Pin *pin);
/* Takes out a pin that is for this table or reads it, or any pin for 0. The caller releases it. NULL if none is left.
 */
Pin *pins_take(Pins *pins, Oid table);
bool pins_have(Pins *pins, Oid table);
/* The pins as they are now, held by the arena. */
PinList pins_hold(Pins *pins, Arena *arena);

/* Without the projections at its top that only rename columns. */
const Plan *plan_without_renaming(const Plan *plan);
/* The plan with stand-ins for its relations, which say what they are and not which version. It may outlive them.
 * Appends their versions, and their OIDs to the pin, if those are given. NULL, with no error, if one has no version. */
const Plan *plan_pattern(Context *cx, const Plan *plan, Buffer *versions, Pin *pin);
