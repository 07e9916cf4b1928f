#include "engine/sources/spark_table.h"

typedef struct SparkTable {
    Relation relation;
    const char *remote_name;
} SparkTable;

static RelationScan *refuse_scan(Context *cx, const Relation *relation, const ScanRequest *request)
{
    return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "this scan of \"%s\" cannot be sent to Spark", relation->name);
}

/* Its size is unknown, but a table is on a cluster because it is large. */
static const Statistics *assume_large(Context *cx, const Relation *relation, const ScanRequest *request)
{
    static const Statistics large = {1e8};
    return &large;
}

static bool same_table(const Relation *a, const Relation *b)
{
    return a->oid == b->oid;
}

/* No change can be seen from here, so cached rows stay until REFRESH TABLE. */
static uint64_t constant_version(Context *cx, const Relation *relation)
{
    return 0;
}

static const RelationKind kind = {"Relation spark", refuse_scan,      assume_large,
                                  same_table,       constant_version, .is_remote = true};

const Relation *spark_table_relation(Context *cx, const char *name, Oid oid, FieldList columns, const char *remote_name)
{
    return &MAKE(cx->arena, SparkTable, {&kind, name, oid, columns}, remote_name)->relation;
}

const char *spark_table_remote_name(const Relation *relation)
{
    return relation->kind == &kind ? ((const SparkTable *)relation)->remote_name : NULL;
}
