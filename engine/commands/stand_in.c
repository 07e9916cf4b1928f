#include "engine/commands/stand_in.h"

typedef struct StandInScan {
    RelationScan scan;
    StandIn stand_in;
} StandInScan;

static const Segment *as_segment(Arena *arena, Batch *batch)
{
    const Chunk **chunks = NEW_ARRAY(arena, const Chunk *, batch->width);
    for (size_t column = 0; column < batch->width; column++)
        chunks[column] = MAKE(arena, Chunk, *batch_column(batch, column));
    return MAKE(arena, Segment, batch->count, chunks);
}

static const Segment *read_spilled(Context *cx, const Spool *rows, size_t number)
{
    Batch *batch = spool_read(rows, cx, number);
    return batch ? as_segment(cx->arena, batch) : NULL;
}

static bool read_segment(RelationScan *scan, Context *cx, size_t morsel, ScanParts *parts)
{
    const StandInScan *self = (StandInScan *)scan;
    const Segment *segment =
        self->stand_in.spilled ? read_spilled(cx, self->stand_in.spilled, morsel) : self->stand_in.rows.items[morsel];
    list_push(cx->arena, parts, (ScanPart){segment});
    return segment != NULL;
}

static RelationScan *open_stand_in(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const StandIn *stand_in = (const StandIn *)relation;
    size_t morsels = stand_in->spilled ? spool_count(stand_in->spilled) : stand_in->rows.count;
    return &MAKE(cx->arena, StandInScan, {morsels, .read = read_segment}, *stand_in)->scan;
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

void stand_in_fill(Context *cx, StandIn *stand_in, const Spool *rows)
{
    stand_in->spilled = rows->file ? arena_copy(cx->arena, rows, sizeof(*rows)) : NULL;
    stand_in->rows = (SegmentList){0};
    FOR_EACH (batch, rows->batches)
        list_push(cx->arena, &stand_in->rows, as_segment(cx->arena, batch));
}
