/* The values of one group, all kept, in no order: the state of the ordered-set aggregates. */
#pragma once
#include "engine/functions/function.h"
#include "engine/functions/ordering.h"

/* Values that are kept elsewhere, in the order of their call. `stride` is 0, or says that the reader has passed that
 * many since it last said so. */
typedef struct SortedValues {
    Value (*read)(const struct SortedValues *values, size_t index, size_t stride);
} SortedValues;

typedef struct Sample {
    char *items; /* integers and floats take 8 bytes each, and others a whole Value */
    size_t count, capacity;
    const SortedValues *sorted; /* optional, in place of the items; such a sample can only be read */
} Sample;

/* These copy what they add into the arena. */
void sample_add(Arena *arena, Sample *sample, const Type *type, Value value);
void sample_add_all(Arena *arena, Sample *sample, const Type *type, const Sample *other);
/* An Aggregate's add_kernel. */
bool sample_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args);

/* Whether its state is a Sample of its one argument, which the executor may therefore give `sorted` values. */
static inline bool aggregate_can_view_sorted(const Aggregate *aggregate)
{
    return aggregate->add_kernel == sample_add_kernel;
}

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
/* The most frequent value of a sample that is not empty; of several, the first in order. */
MUST_USE bool sample_mode(Context *cx, const Sample *sample, const Type *type, const Ordering *ordering, Value *result);
