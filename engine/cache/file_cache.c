#include "engine/cache/file_cache.h"
#include "engine/base/memory.h"
#include "engine/cache/cache.h"

void files_add_version(Buffer *version, SourceFiles files)
{
    for (size_t i = 0; i < files.count; i++) {
        buffer_add(version, files.items[i].path, strlen(files.items[i].path) + 1);
        buffer_add(version, &files.items[i].version, sizeof(FileVersion));
    }
}

static Entry *entry_of(Shelf *shelf, Context *cx, const DatasetSpec *spec, EntryFlags flags)
{
    Buffer version = {cx->arena};
    files_add_version(&version, spec->files);
    return shelf_entry(shelf, cx, spec->key, buffer_text(&version), flags);
}

typedef struct Description {
    Entry *entry;
    const DatasetSpec *spec;
    const Dataset *fallback; /* optional: to start from if the entry has none */
    DatasetNeeds needs;
} Description;

/* Brings the entry's dataset up to the needs, keeping what is decoded on the way. This thread is filling it. */
static bool describe_entry(Context *cx, void *argument)
{
    const Description *description = argument;
    const Dataset *known = entry_dataset(description->entry, cx->arena),
                  *dataset = known ? known : description->fallback;
    SegmentList *kept = NULL;
    if (!dataset || !dataset_meets(dataset, &description->needs))
        dataset = dataset_describe(cx, description->spec, dataset, &description->needs, &kept);
    if (!dataset)
        return false;
    entry_set_dataset(description->entry, dataset);
    return !kept || entry_put_segments(description->entry, cx, dataset->columns, *kept);
}

static bool fill_description(Context *cx, Description *description)
{
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    bool succeeded = entry_begin_filling(description->entry, cx) && context_guard(cx, describe_entry, description);
    cx->arena = owner;
    arena_free(scratch);
    return succeeded;
}

/* A dataset that meets the needs, held by cx->arena. It makes do without keeping columns if memory is short. */
static const Dataset *find_in_entry(Context *cx, Description description)
{
    const Dataset *dataset = entry_dataset(description.entry, cx->arena);
    if (dataset && dataset_meets(dataset, &description.needs))
        return dataset;
    if (!fill_description(cx, &description)) {
        if (!error_is(cx, SQLSTATE_OUT_OF_MEMORY) || !description.needs.keep_bytes)
            return NULL;
        error_clear(cx);
        entry_note_overflow(description.entry);
        description.needs.keep_bytes = 0;
        if (!fill_description(cx, &description))
            return NULL;
    }
    return entry_dataset(description.entry, cx->arena);
}

static const Dataset *find_dataset(DatasetStore *store, Context *cx, const DatasetSpec *spec, const DatasetNeeds *needs)
{
    /* The relation may be in the catalog for long, and must not keep the entry's columns alive. */
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    Description description = {entry_of(((FileCache *)store)->shelf, cx, spec, 0), spec, .needs = *needs};
    description.needs.keep_bytes = cache_budget();
    const Dataset *dataset = find_in_entry(cx, description);
    cx->arena = owner;
    if (dataset) {
        dataset_retain(dataset);
        dataset_release_with(owner, dataset);
    }
    arena_free(scratch);
    return dataset;
}

FileCache file_cache_make(Shelf *shelf)
{
    return (FileCache){{find_dataset}, shelf};
}

typedef struct CachedFile {
    MemoryRelation memory;
    const Relation *file;
    bool pinned;
    ScanBounds hints;
} CachedFile;

static Description description_of(const CachedFile *cached, const ColumnNames *names, size_t keep_bytes)
{
    return (Description){cached->memory.entry,
                         file_relation_spec(cached->file),
                         file_relation_dataset(cached->file),
                         {names, true, keep_bytes}};
}

/* The relation's own dataset has its types; the entry's may have found the pieces, for declared columns. */
static const Dataset *readable_dataset(Context *cx, const CachedFile *cached)
{
    static const ColumnNames no_names;
    const Dataset *own = file_relation_dataset(cached->file);
    return own->has_pieces ? own : find_in_entry(cx, description_of(cached, &no_names, 0));
}

/* Once the rows are counted, columns of integers can be judged better than by their share of the files. */
static size_t expected_bytes(const Dataset *dataset, const ScanRequest *request)
{
    enum { TYPICAL_INTEGER_BYTES = 4 };
    size_t integers = 0;
    for (size_t i = 0; dataset->has_pieces && i < request->column_count; i++) {
        int column = request->columns[i];
        Storage storage = column == ROW_ID_COLUMN ? STORAGE_INT : dataset->columns.items[column].type->storage;
        integers += storage == STORAGE_INT || storage == STORAGE_NUMERIC;
    }
    return integers * dataset_rows(dataset, NULL) * TYPICAL_INTEGER_BYTES +
           dataset_decoded_bytes(&dataset->spec, request->column_count - integers, dataset->columns.count);
}

/* A scan that would skip most of the files is quicker than loading whole columns for later ones. */
static bool is_worth_loading(const CachedFile *cached, const Dataset *dataset, const ScanRequest *request)
{
    enum { LEAST_SHARE = 4 };
    if (expected_bytes(dataset, request) > cache_budget())
        return false;
    ScanRequest hinted = {.bounds = cached->hints.items, .bound_count = cached->hints.count};
    return cached->pinned || dataset_rows(dataset, &hinted) >= dataset_rows(dataset, NULL) / LEAST_SHARE;
}

static bool fill_from_files(Context *cx, const MemoryRelation *relation, const ScanRequest *request,
                            const CachedRows *rows)
{
    const CachedFile *cached = (const CachedFile *)relation;
    const Dataset *dataset = file_relation_dataset(cached->file), *known = entry_dataset(relation->entry, cx->arena);
    if (!dataset->has_pieces && known)
        dataset = known;
    if (!known)
        entry_set_dataset(relation->entry, dataset);
    if (!is_worth_loading(cached, dataset, request))
        return true;
    LIST(int) missing = {0};
    ColumnNames names = {0};
    for (size_t i = 0; i < request->column_count; i++) {
        int column = request->columns[i];
        if (column != ROW_ID_COLUMN && !rows->columns[column]) {
            list_push(cx->arena, &missing, column);
            list_push(cx->arena, &names, dataset->columns.items[column].name);
        }
    }
    if (missing.count && memory_is_short(expected_bytes(dataset, &(ScanRequest){missing.items, missing.count})))
        return true;
    if (!dataset->has_pieces) {
        Description description = description_of(cached, &names, SIZE_MAX);
        return describe_entry(cx, &description);
    }
    if (missing.count == 0) {
        CachedRows count = {dataset_rows(dataset, NULL),
                            NEW_ARRAY(cx->arena, const CachedColumn *, dataset->columns.count)};
        entry_put(relation->entry, dataset->columns.count, &count);
        return true;
    }
    SegmentList segments;
    return dataset_load(cx, dataset, &(ScanRequest){missing.items, missing.count}, &segments) &&
           entry_put_segments(relation->entry, cx, dataset->columns, segments);
}

static RelationScan *stream_files(Context *cx, const MemoryRelation *relation, const ScanRequest *request)
{
    const Dataset *dataset = readable_dataset(cx, (const CachedFile *)relation);
    return dataset ? dataset_stream(cx, dataset, request) : NULL;
}

static const Statistics *estimate_files(Context *cx, const MemoryRelation *relation, const ScanRequest *request)
{
    const Dataset *dataset = readable_dataset(cx, (const CachedFile *)relation);
    return dataset ? dataset_statistics(cx, dataset, request) : NULL;
}

/* Until a scan has left something in memory, plans show the file. */
static const RelationKind *kind_for(Context *cx, const Relation *file, bool is_in_memory)
{
    RelationKind *kind = is_in_memory ? NULL : arena_copy(cx->arena, &in_memory_kind, sizeof(in_memory_kind));
    if (kind)
        kind->name = file->kind->name;
    return kind ? kind : &in_memory_kind;
}

static const RowsOrigin origin = {fill_from_files, stream_files, estimate_files};

const Relation *cache_unpinned_file(const Relation *relation)
{
    const MemoryRelation *memory = as_memory_relation(relation);
    if (!memory || memory->origin != &origin)
        return file_relation_spec(relation) ? relation : NULL;
    const CachedFile *cached = (const CachedFile *)memory;
    return cached->pinned ? NULL : cached->file;
}

const Relation *file_cache_relation(const FileCache *cache, Context *cx, const Relation *file, bool pinned,
                                    ScanBounds hints)
{
    Entry *entry = entry_of(cache->shelf, cx, file_relation_spec(file), pinned ? ENTRY_PINNED : 0);
    const Error *repairs = &file_relation_dataset(file)->repairs;
    CachedFile *cached =
        MAKE(cx->arena, CachedFile, {*file, &origin, entry, repairs->sqlstate ? repairs : NULL}, file, pinned, hints);
    cached->memory.relation.kind = kind_for(cx, file, pinned || entry_usage(entry).columns > 0);
    return &cached->memory.relation;
}
