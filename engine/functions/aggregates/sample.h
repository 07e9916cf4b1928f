/* The values of one group, all kept, in no order: the state of the ordered-set aggregates. */
#pragma once
#include "engine/functions/function.h"
#include "engine/functions/ordering.h"

typedef struct Sample {
    char *items; /* integers and floats take 8 bytes each, and others a whole Value */
    size_t count, capacity;
} Sample;

/* These copy what they add into the arena. */
void sample_add(Arena *arena, Sample *sample, const Type *type, Value value);
void sample_add_all(Arena *arena, Sample *sample, const Type *type, const Sample *other);
/* An Aggregate's add_kernel. */
bool sample_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args);

Value sample_get(const Sample *sample, const Type *type, size_t index);
/* The value that would be at `index` if they were sorted. Takes linear time, and moves the values. */
MUST_USE bool sample_select(Context *cx, Sample *sample, const Type *type, const Ordering *ordering, size_t index,
                            Value *result);

typedef struct Tally {
    Value value;
    size_t count;
} Tally;
typedef LIST(Tally) TallyList;
/* Each distinct value, and how often it occurs. */
TallyList sample_tally(Arena *arena, const Sample *sample, const Type *type);
