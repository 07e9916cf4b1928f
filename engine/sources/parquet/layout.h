/* How a column is to be written: as the standard Parquet type that holds all its values exactly, if one does. */
#pragma once
#include "engine/sources/parquet/schema.h"
#include "engine/vector/chunk.h"

typedef struct ColumnLayout {
    const Field *column;
    SchemaNode node;  /* the file's field */
    SchemaNode *leaf; /* the node itself or, for an array, its element */
    enum {
        WRITE_NATIVE,
        WRITE_TEXT,   /* its text form, with its type noted in the footer */
        WRITE_STORED, /* stored_form.h */
    } method;
} ColumnLayout;

typedef struct LayoutBasis {
    SegmentList rows;
    bool has_all_rows; /* else later ones must fit too */
    bool is_stored;    /* for the data folder, where even a numeric's own scale must come back */
} LayoutBasis;

/* The layouts are in cx->arena. */
const ColumnLayout *layouts_choose(Context *cx, FieldList columns, const LayoutBasis *basis);
/* Whether a later chunk's values fit a layout that was chosen without them. */
bool layout_holds(const ColumnLayout *layout, const Chunk *chunk);
