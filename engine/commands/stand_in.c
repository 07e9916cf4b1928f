#include "engine/commands/stand_in.h"

typedef struct StandInScan {
    RelationScan scan;
    SegmentList rows;
} StandInScan;

static bool read_segment(RelationScan *scan, Context *cx, size_t morsel, ScanParts *parts)
{
    list_push(cx->arena, parts, (ScanPart){((StandInScan *)scan)->rows.items[morsel]});
    return true;
}

static RelationScan *open_stand_in(Context *cx, const Relation *relation, const ScanRequest *request)
{
    SegmentList rows = ((const StandIn *)relation)->rows;
    return &MAKE(cx->arena, StandInScan, {rows.count, .read = read_segment}, rows)->scan;
}

static const RelationKind stand_in_kind = {"Rows", open_stand_in};

StandIn *stand_in_create(Context *cx, const char *name, FieldList columns)
{
    return MAKE(cx->arena, StandIn, {&stand_in_kind, name, .columns = columns});
}

StandIn *stand_in_for(Context *cx, const Relation *placeholder, StandIns *stand_ins)
{
    if (!placeholder)
        return NULL;
    StandIn *stand_in = stand_in_create(cx, placeholder->name, placeholder->columns);
    stand_in->replaces = placeholder;
    list_push(cx->arena, stand_ins, stand_in);
    return stand_in;
}

static const Plan *substitute(Context *cx, const Plan *plan, void *stand_ins)
{
    FOR_EACH (stand_in, *(StandIns *)stand_ins) {
        if (plan->kind == PLAN_SCAN && plan->scan.relation == stand_in->replaces) {
            Plan scan = *plan;
            scan.scan.relation = &stand_in->relation;
            return plan_make(cx, &scan);
        }
    }
    return plan;
}

const Plan *stand_ins_substitute(Context *cx, StandIns stand_ins, const Plan *plan)
{
    return stand_ins.count ? plan_transform_up(cx, plan, substitute, &stand_ins) : plan;
}

void stand_in_fill(Context *cx, StandIn *stand_in, BatchList batches)
{
    stand_in->rows = (SegmentList){0};
    FOR_EACH (batch, batches) {
        const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, batch->width);
        for (size_t column = 0; column < batch->width; column++)
            chunks[column] = MAKE(cx->arena, Chunk, *batch_column(batch, column));
        list_push(cx->arena, &stand_in->rows, MAKE(cx->arena, Segment, batch->count, chunks));
    }
}
