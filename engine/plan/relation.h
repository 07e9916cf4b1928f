/* Anything that can be scanned: a file, a stored table, cached data, a system catalog. The layers above implement
 * this by embedding a Relation as their first member. A relation outlives every plan that names it. */
#pragma once
#include "engine/vector/segment.h"

typedef struct Relation Relation;

/* A scan may ask for this instead of a column: an int8 that names the row, ScanPart.first_row_id + its offset. */
enum { ROW_ID_COLUMN = -1 };

/* Rows whose column is NULL or outside low..high will be discarded. Both ends are inclusive, and in the column's
 * storage class; a NULL end is open. Only a hint, for indexes and file statistics: the scan still tests each row. */
typedef struct ScanBound {
    int column;
    Datum low, high;
    const Vector *keys; /* optional, for a remote relation: the value must be one of these too */
    size_t key_count;
} ScanBound;
typedef LIST(ScanBound) ScanBounds;

/* A hint of the same kind: rows whose column has none of these values will be discarded. */
typedef struct ScanChoice {
    int column;
    LIST(Value) values;
} ScanChoice;
typedef LIST(ScanChoice) ScanChoices;

typedef struct ScanRequest {
    const int *columns; /* by number, from 0 */
    size_t column_count;
    const ScanBound *bounds;
    size_t bound_count;
    ScanChoices choices;
} ScanRequest;

typedef struct ScanPart {
    const Segment *segment;
    const uint64_t *live; /* a mask of the rows to show; NULL for all */
    const uint32_t *rows; /* or, from an index, just these `row_count` rows, ascending */
    size_t row_count;
    int64_t first_row_id;
} ScanPart;
typedef LIST(ScanPart) ScanParts;

/* The relation's rows in order, cut into morsels that threads read side by side. */
typedef struct RelationScan {
    size_t morsels;
    bool sequential; /* morsels must be read one at a time, in order, until one sets `ended` */
    bool ended;
    /* Adds the morsel's parts. cx->arena lasts until they have been consumed. */
    bool (*read)(struct RelationScan *scan, Context *cx, size_t morsel, ScanParts *parts);
    /* In place of read(), when a morsel may be too large to hold at once. Its state is made in cx->arena, and is NULL
     * after an error. read_more() is then called as read() would be, until it adds no parts. */
    void *(*begin)(struct RelationScan *scan, Context *cx, size_t morsel);
    bool (*read_more)(struct RelationScan *scan, Context *cx, void *state, ScanParts *parts);
    bool needs_one_lane; /* memory is too short to read morsels side by side */
} RelationScan;

typedef struct RelationKind {
    const char *name; /* in plans: "Relation csv", "InMemoryRelation" */
    /* What the scan holds goes with cx->arena, which lasts for the query. NULL after an error. */
    RelationScan *(*open)(Context *cx, const Relation *relation, const ScanRequest *request);
    /* Optional. Facts about the columns of the request at least. The first call may load them.
     * They hold for every scan of this Relation in the statement. NULL after an error. */
    const Statistics *(*statistics)(Context *cx, const Relation *relation, const ScanRequest *request);
    /* Optional: whether two relations of this kind have the same rows. By default, only if they are one object. */
    bool (*same)(const Relation *a, const Relation *b);
    /* Optional: a number that is the same for two statements only if they see the same rows of the relation with
     * this OID. Without it, a plan that reads the relation is never answered from the cache. */
    uint64_t (*version)(Context *cx, const Relation *relation);
    bool is_remote;                 /* Spark reads it */
    bool statistics_follow_catalog; /* they change only when it does, so a plan that used them may be kept */
} RelationKind;

/* Columns that no two rows share, unless one of them is NULL. */
typedef struct UniqueKey {
    const int *columns;
    size_t count;
} UniqueKey;

struct Relation {
    const RelationKind *kind;
    const char *name;
    Oid oid; /* 0 if the catalog does not list it */
    FieldList columns;
    LIST(UniqueKey) keys; /* enforced ones */
    bool is_ordered;      /* its readers count on the order of its rows, which joins therefore try to keep */
};

/* Whether two relations have the same rows. */
bool relation_same(const Relation *a, const Relation *b);
