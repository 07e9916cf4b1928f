/* A window's input in order, and where each row stands in it. Rows are named by their place in that order. */
#pragma once
#include "engine/execution/operators.h"
#include "engine/execution/paged_rows.h"

/* Runs of rows: run i is starts[i] .. starts[i + 1]. */
typedef struct Runs {
    size_t count;
    const uint32_t *starts;
} Runs;
size_t run_of_row(Runs runs, size_t row);

typedef struct WindowInput {
    const WindowNode *node;
    Rows rows;             /* as they came, unless they are paged */
    PagedRows *paged;      /* if they do not fit memory; they are then in order, and their reader must report to it */
    const uint32_t *order; /* otherwise, the row at each place */
    Vector *sorted;        /* the columns that calls read, in order */
    Runs partitions, peers;
} WindowInput;

SortOrders window_sort_orders(Arena *arena, const WindowNode *node);
/* Sorts the rows, unless they are paged, and finds the runs. */
MUST_USE bool window_input_prepare(Context *cx, WindowInput *input);

/* Up to a batch of rows, from `first` on, with the numbers of their runs. */
typedef struct Places {
    const WindowInput *input;
    size_t first, count;
    const uint32_t *partition, *peer;
} Places;
Places places_of(Arena *arena, const WindowInput *input, size_t first, size_t count);

/* Each row's frame is begin..end, less the excluded rows. Neither bound ever moves back. */
typedef struct Frames {
    uint32_t *begin, *end;
    FrameExclusion exclusion;
} Frames;
MUST_USE bool frames_of(Context *cx, const Places *places, const WindowCall *call, Frames *frames);
/* Whether every frame is within a batch of its row, so that starting afresh in mid-partition costs little. */
bool frame_is_short(const WindowInput *input, const WindowCall *call);

/* A frame as the rows before the excluded ones, the current row if it alone of them stays, and the rows after. */
enum { FRAME_PIECES = 3 };
void frame_pieces(const Places *places, const Frames *frames, size_t i, Span pieces[FRAME_PIECES]);
