/* Numbers the distinct keys that it is shown, from 0, and keeps the first row of each. NULL equals NULL.
 * It picks its layout from the data, and changes it as that demands: none while the keys come in order, an array
 * indexed by the packed key, a hash table of packed keys, or a hash table of the keys' hashes. */
#pragma once
#include "engine/execution/code_map.h"
#include "engine/execution/key_packing.h"
#include "engine/execution/rows.h"
#include "engine/vector/column_buffer.h"

typedef enum { LAYOUT_NONE, LAYOUT_SORTED, LAYOUT_ARRAY, LAYOUT_PACKED, LAYOUT_HASHED } GroupLayout;

typedef struct GroupTable {
    Arena *arena;
    size_t key_count, width; /* columns that are compared, and all that are kept */
    ColumnBuffer *columns;   /* by group number */
    size_t count;
    double expected_rows;
    size_t expected_groups; /* optional: saves growing */

    GroupLayout layout;
    KeyPacking packing;
    uint32_t *array;
    CodeMap map;
} GroupTable;

/* `columns` gives the types. `expected_rows` is how many it may be shown, which bounds what it spends on an array. */
GroupTable *group_table_create(Arena *arena, ExprList columns, size_t key_count, double expected_rows);

/* The group number of each row, in `scratch`. The first row of each new group is returned through `fresh`, if that
 * is not NULL, by group number: not always in the order of the rows. The table's columns are the batch's first. */
uint32_t *group_table_add(GroupTable *table, Arena *scratch, Batch *batch, Selection **fresh);
/* Like that, for aggregates: with a mask for each group instead, when there are so few that this is faster. */
Groups group_table_add_groups(GroupTable *table, Arena *scratch, Batch *batch);

/* Makes the layout fit the keys of another table, so that they can be looked up. */
void group_table_admit(GroupTable *table, Arena *scratch, const GroupTable *other);
/* The numbers of admitted keys, or NO_ROW. Any number of threads may do this at once. */
uint32_t *group_table_find(const GroupTable *table, Arena *scratch, const Vector *keys, size_t n);

/* Whether memory would be short if it grew, and as many others as make up `tables`. Counts all that its arena holds. */
bool group_table_has_outgrown(const GroupTable *table, size_t tables);

/* The kept rows, until the table next changes. */
Rows group_table_rows(const GroupTable *table, Arena *arena);
