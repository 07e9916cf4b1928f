#include "engine/functions/aggregates/sample.h"
#include "engine/base/hash.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/vector/convert.h"
#include <math.h>

enum { WORD = sizeof(int64_t) };

static inline size_t item_size(Storage storage)
{
    return storage == STORAGE_INT || storage == STORAGE_FLOAT ? WORD : sizeof(Value);
}

INLINE Value load(const char *items, Storage storage, size_t index)
{
    Value value = value_int(0);
    if (item_size(storage) == WORD)
        memcpy(&value, items + index * WORD, WORD);
    else
        memcpy(&value, items + index * sizeof(Value), sizeof(Value));
    return value;
}

INLINE void store(char *items, Storage storage, size_t index, Value value)
{
    if (item_size(storage) == WORD)
        memcpy(items + index * WORD, &value, WORD);
    else
        memcpy(items + index * sizeof(Value), &value, sizeof(Value));
}

static Value sample_get(const Sample *sample, const Type *type, size_t index)
{
    return load(sample->items, type->storage, index);
}

static void grow(Arena *arena, Sample *sample, size_t size, size_t more)
{
    sample->capacity = MAX(2 * sample->capacity, sample->count + MAX(more, 4));
    char *items = arena_allocate(arena, sample->capacity * size);
    if (sample->count)
        memcpy(items, sample->items, sample->count * size);
    arena_release(arena, sample->items);
    sample->items = items;
}

/* Where `more` new items go. */
INLINE char *extend(Arena *arena, Sample *sample, Storage storage, size_t more)
{
    if (UNLIKELY(sample->count + more > sample->capacity))
        grow(arena, sample, item_size(storage), more);
    sample->count += more;
    return sample->items + (sample->count - more) * item_size(storage);
}

void sample_add(Arena *arena, Sample *sample, const Type *type, Value value)
{
    store(extend(arena, sample, type->storage, 1), type->storage, 0, value_copy(arena, type, value));
}

void sample_add_all(Arena *arena, Sample *sample, const Type *type, const Sample *other)
{
    if (other->count == 0)
        return;
    char *added = extend(arena, sample, type->storage, other->count);
    memcpy(added, other->items, other->count * item_size(type->storage));
    if (item_size(type->storage) != WORD)
        values_keep(arena, type, (Value *)added, other->count);
}

/* The rows as items. They are not copied if they already are. */
static Sample sample_of(Arena *arena, const Vector *rows, size_t n)
{
    bool are_words = item_size(rows->type->storage) == WORD;
    return (Sample){(char *)(are_words ? vector_resize(arena, rows, n, WORD).data : vector_values(arena, rows, n)), n};
}

bool sample_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    Sample *samples = states;
    Arena *scratch = call->cx->arena, *arena = call->memo_arena;
    const Type *type = call->types[0];
    if (!groups->ids) {
        for (size_t group = 0; group < groups->count; group++) {
            Vector rows;
            size_t n = group_rows(scratch, groups, group, args[0], &rows);
            Sample own = n ? sample_of(scratch, &rows, n) : (Sample){0};
            sample_add_all(arena, &samples[group], type, &own);
        }
        return true;
    }
    Sample all = sample_of(scratch, args[0], groups->rows);
    for (size_t i = 0; i < groups->rows; i++)
        if (!vector_is_null(args[0], i))
            sample_add(arena, &samples[groups->ids[i]], type, sample_get(&all, type, i));
    return true;
}

typedef struct Order {
    const Type *type;
    const Collation *collation;
} Order;

INLINE bool is_less(Storage storage, const Order *order, Value a, Value b)
{
    if (storage == STORAGE_INT)
        return a.integer < b.integer;
    if (storage == STORAGE_FLOAT)
        return !(a.real >= b.real) & !isnan(a.real);
    return compare_collated(order->type, order->collation, a, b) < 0;
}

/* Moves the items that are less than the pivot, or not greater, to the front of a range, and finds where they end.
 * Every item is swapped, which spares a branch that could not be predicted. */
INLINE bool partition(Context *cx, char *items, Storage storage, const Order *order, size_t low, size_t high,
                      Value pivot, bool takes_equals, size_t *split)
{
    enum { BETWEEN_CHECKS = 1 << 14 };
    for (size_t i = low; i < high;) {
        for (size_t end = MIN(i + BETWEEN_CHECKS, high); i < end; i++) {
            Value item = load(items, storage, i);
            store(items, storage, i, load(items, storage, low));
            store(items, storage, low, item);
            low += takes_equals ? !is_less(storage, order, pivot, item) : is_less(storage, order, item, pivot);
        }
        if (i < high && !context_check(cx))
            return false;
    }
    *split = low;
    return true;
}

INLINE Value median_of_three(Storage storage, const Order *order, Value a, Value b, Value c)
{
    bool a_below_b = is_less(storage, order, a, b);
    if (a_below_b == is_less(storage, order, b, c))
        return b;
    return a_below_b == is_less(storage, order, a, c) ? c : a;
}

/* Quickselect. When no item is less than the pivot, its equals are split off instead. */
INLINE bool select_in(Context *cx, Sample *sample, Storage storage, const Order *order, size_t index, Value *result)
{
    char *items = sample->items;
    for (size_t low = 0, high = sample->count, round = 0;; round += 3) {
        size_t n = high - low;
        Value pivot = median_of_three(storage, order, load(items, storage, low + hash_int(round + 1) % n),
                                      load(items, storage, low + hash_int(round + 2) % n),
                                      load(items, storage, low + hash_int(round + 3) % n));
        size_t split;
        if (!partition(cx, items, storage, order, low, high, pivot, false, &split))
            return false;
        if (split == low) {
            if (!partition(cx, items, storage, order, low, high, pivot, true, &split))
                return false;
            if (index < split) {
                *result = load(items, storage, index);
                return true;
            }
        }
        *(index < split ? &high : &low) = split;
    }
}

bool sample_select(Context *cx, Sample *sample, const Type *type, const Ordering *ordering, size_t index, Value *result)
{
    assert(index < sample->count);
    if (sample->sorted) {
        *result = sample->sorted->read(sample->sorted, index, BATCH_ROWS);
        return true;
    }
    Order order = {type, ordering->collation};
    index = ordering->descending ? sample->count - 1 - index : index;
    if (type->storage == STORAGE_INT)
        return select_in(cx, sample, STORAGE_INT, &order, index, result);
    return type->storage == STORAGE_FLOAT ? select_in(cx, sample, STORAGE_FLOAT, &order, index, result)
                                          : select_in(cx, sample, STORAGE_BYTES, &order, index, result);
}

typedef struct Tallies {
    const Type *type;
    TallyList list;
    size_t *slots, mask; /* a slot is 1 + an index in the list, or 0 */
} Tallies;

static size_t *slot_for(const Tallies *tallies, Value value)
{
    const Type *type = tallies->type;
    size_t at = type->hash(type, value) & tallies->mask;
    while (tallies->slots[at] && type->compare(type, tallies->list.items[tallies->slots[at] - 1].value, value) != 0)
        at = (at + 1) & tallies->mask;
    return &tallies->slots[at];
}

static void add_slots(Arena *arena, Tallies *tallies)
{
    arena_release(arena, tallies->slots);
    tallies->mask = tallies->mask << 2 | 15;
    tallies->slots = NEW_ARRAY(arena, size_t, tallies->mask + 1);
    for (size_t i = 0; i < tallies->list.count; i++)
        *slot_for(tallies, tallies->list.items[i].value) = i + 1;
}

TallyList sample_tally(Arena *arena, const Sample *sample, const Type *type)
{
    Tallies tallies = {type};
    for (size_t i = 0; i < sample->count; i++) {
        if (2 * tallies.list.count >= tallies.mask)
            add_slots(arena, &tallies);
        Value value = sample_get(sample, type, i);
        size_t *slot = slot_for(&tallies, value);
        if (!*slot) {
            list_push(arena, &tallies.list, (Tally){value});
            *slot = tallies.list.count;
        }
        tallies.list.items[*slot - 1].count++;
    }
    return tallies.list;
}

static bool find_longest_run(Context *cx, const Sample *sample, const Type *type, Value *result)
{
    Tally run = {0};
    for (size_t i = 0, longest = 0; i < sample->count; i++) {
        size_t stride = i % BATCH_ROWS ? 0 : BATCH_ROWS;
        if (stride && !context_check(cx))
            return false;
        Value value = sample->sorted->read(sample->sorted, i, stride);
        run = i && type->compare(type, run.value, value) == 0 ? (Tally){run.value, run.count + 1} : (Tally){value, 1};
        if (run.count > longest) {
            longest = run.count;
            *result = run.value;
        }
    }
    return true;
}

bool sample_mode(Context *cx, const Sample *sample, const Type *type, const Ordering *ordering, Value *result)
{
    if (sample->sorted)
        return find_longest_run(cx, sample, type, result);
    TallyList tallies = sample_tally(cx->arena, sample, type);
    Tally best = {0};
    for (const Tally *tally = tallies.items; tally < tallies.items + tallies.count; tally++)
        if (tally->count > best.count ||
            (tally->count == best.count &&
             ordering_compare(ordering, type, (Datum){tally->value}, (Datum){best.value}) < 0))
            best = *tally;
    *result = best.value;
    return true;
}
