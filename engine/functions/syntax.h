/* The INTERNAL functions that stand for syntax with no expression node of its own. The caller gives the result's type.
 */
#pragma once
#include "engine/functions/function.h"

/* Casts that fit their result to the call's typmod, indexed by whether they are explicit and so may cut a string. */
extern const Function syntax_fit[2];        /* within one type */
extern const Function syntax_cast_array[2]; /* element by element */
/* Prints the value and reads it back, indexed by whether that depends on the session. */
extern const Function syntax_cast_through_text[2];

extern const Function syntax_greatest, syntax_least;
/* <, <=, > and >= in the call's collation, for ANY and ALL. */
extern const Function syntax_collated_order[4];

/* ROW(fields); (record).field, given the field's number from 0; IS NULL and IS NOT NULL, which test every field. */
extern const Function syntax_row, syntax_field, syntax_row_is_null, syntax_row_is_not_null;
/* Does what syntax_row does, for a record that was not written as ROW(). */
extern const Function syntax_record;
/* Its argument, as a set of one row. */
extern const Function syntax_single_row;
/* The first field of each record in an array, as a set. */
extern const Function syntax_unbox;
/* Its argument. A copy whose `data` is that argument's first Expr marks one evaluation that several places share. */
extern const Function syntax_once;

/* ARRAY[elements], and ARRAY[arrays], which adds a dimension. */
extern const Function syntax_array, syntax_array_of_arrays;
/* array[i]..., and array[low:high]... with a pair of arguments for each dimension. These bounds are int8. */
extern const Function syntax_element, syntax_slice;
/* The same arguments and then a value: the array with that part replaced. */
extern const Function syntax_set_element, syntax_set_slice;
#define BOUND_OMITTED INT64_MIN

/* function(..., VARIADIC array): a function whose last argument is an array of those that the given one repeats. */
const Function *syntax_spread(Arena *arena, const Function *variadic);

/* The offset of a RANGE frame, checked; and an integer plus it or ([true]) minus it, which cannot overflow. */
extern const Function syntax_frame_offset, syntax_frame_bound[2];

/* Checks the offset of a ROWS or GROUPS frame. */
MUST_USE bool frame_count_check(Context *cx, Datum offset, bool is_end);

/* TABLESAMPLE: (row id, percentage, seed) to whether the row is in the sample. */
extern const Function syntax_sample;
