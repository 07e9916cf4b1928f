#include "engine/sources/parquet/footer.h"
#include "engine/sources/compression.h"
#include "engine/sources/parquet/values.h"

enum { MAGIC_BYTES = 4, TAIL_BYTES = 8, USUAL_DICTIONARY_HEADER = 14 };

bool fail_corrupt(Context *cx, const SourceFile *source, const char *part)
{
    return fail(cx, SQLSTATE_BAD_COPY_FILE_FORMAT, "Parquet file \"%s\" is corrupt: %s is malformed", source->name,
                part);
}

static bool fail_unsupported(Context *cx, const SourceFile *source, const char *feature)
{
    return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "Parquet file \"%s\" uses %s, which is not supported", source->name,
                feature);
}

static bool read_footer_bytes(Context *cx, const SourceFile *source, int descriptor, Thrift *footer)
{
    uint64_t size = source->version.size;
    char tail[TAIL_BYTES] = {0};
    size_t got;
    if (size >= MAGIC_BYTES + TAIL_BYTES &&
        !source_file_read(cx, source, descriptor, size - TAIL_BYTES, tail, TAIL_BYTES, &got))
        return false;
    if (memcmp(tail + MAGIC_BYTES, "PARE", MAGIC_BYTES) == 0)
        return fail_unsupported(cx, source, "encryption");
    if (memcmp(tail + MAGIC_BYTES, PARQUET_MAGIC, MAGIC_BYTES) != 0)
        return fail(cx, SQLSTATE_BAD_COPY_FILE_FORMAT, "file \"%s\" is not a Parquet file, or is truncated",
                    source->name);
    uint32_t length;
    memcpy(&length, tail, sizeof(length));
    if (length > size - MAGIC_BYTES - TAIL_BYTES)
        return fail_corrupt(cx, source, "the footer");
    char *bytes = arena_lanes(cx->arena, length);
    if (!source_file_read(cx, source, descriptor, size - TAIL_BYTES - length, bytes, length, &got))
        return false;
    if (!thrift_read(cx->arena, &(Text){bytes, length}, footer))
        return fail_corrupt(cx, source, "the footer");
    return !thrift_field(footer, FOOTER_ENCRYPTION) || fail_unsupported(cx, source, "encryption");
}

static void collect_leaves(const SchemaNode *node, const SchemaNode **leaves)
{
    if (node_is_leaf(node))
        leaves[node->first_leaf] = node;
    for (size_t i = 0; i < node->children.count; i++)
        collect_leaves(&node->children.items[i], leaves);
}

/* NULL if the bound cannot be read: a truncated string may not even be UTF-8. */
static Datum read_bound(Context *cx, Arena *owner, const SchemaNode *leaf, Text bytes)
{
    if (!bytes.data || (leaf->length && bytes.length != leaf->length))
        return DATUM_NULL;
    Context trial = context_fork(cx, cx->arena);
    uint32_t offsets[] = {0, (uint32_t)bytes.length};
    Vector vector;
    if (!raw_values_convert(&trial, leaf, &(RawValues){bytes.data, leaf->length, 1, offsets}, &vector))
        return DATUM_NULL;
    return (Datum){value_copy(owner, leaf->type, vector_value(&vector, 0))};
}

/* The older pair of bounds is right only for signed integers. Those of floats say nothing of NaN. */
static void read_statistics(Context *cx, Arena *owner, const SchemaNode *leaf, const Thrift *statistics,
                            ColumnChunk *chunk)
{
    const Type *type = leaf->type;
    bool is_integer = leaf->physical == PHYSICAL_INT32 || leaf->physical == PHYSICAL_INT64;
    bool is_old = !thrift_field(statistics, STATISTICS_MIN);
    bool is_ordered = is_integer ? !is_old || !leaf->annotation.is_unsigned
                                 : !is_old && (type == &type_text || type == &type_numeric || type == &type_uuid);
    uint64_t nulls = (uint64_t)thrift_int(statistics, STATISTICS_NULLS, -1);
    chunk->counts_nulls = nulls <= chunk->values;
    chunk->nulls = chunk->counts_nulls ? nulls : 0;
    chunk->min_is_exact = !is_old && thrift_int(statistics, STATISTICS_MIN_IS_EXACT, false);
    chunk->max_is_exact = !is_old && thrift_int(statistics, STATISTICS_MAX_IS_EXACT, false);
    chunk->distinct = (uint64_t)thrift_int(statistics, STATISTICS_DISTINCT, 0);
    chunk->min = chunk->max = DATUM_NULL;
    if (is_ordered && leaf->repetition_level == 0) {
        chunk->min =
            read_bound(cx, owner, leaf, thrift_bytes(statistics, is_old ? STATISTICS_OLD_MIN : STATISTICS_MIN));
        chunk->max =
            read_bound(cx, owner, leaf, thrift_bytes(statistics, is_old ? STATISTICS_OLD_MAX : STATISTICS_MAX));
    }
}

static bool read_chunk(Context *cx, Arena *owner, const ParquetFile *file, const SchemaNode *leaf, const Thrift *thrift,
                       uint64_t rows, ColumnChunk *chunk)
{
    const Thrift *details = thrift_field(thrift, CHUNK_DETAILS);
    uint64_t data = (uint64_t)thrift_int(details, DETAILS_DATA_OFFSET, -1),
             codec = (uint64_t)thrift_int(details, DETAILS_CODEC, 0);
    uint64_t dictionary = (uint64_t)thrift_int(details, DETAILS_DICTIONARY_OFFSET, 0);
    *chunk = (ColumnChunk){dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data,
                           (uint64_t)thrift_int(details, DETAILS_STORED_BYTES, -1),
                           (uint64_t)thrift_int(details, DETAILS_VALUES, -1), (Codec)codec};
    if (thrift_bytes(thrift, CHUNK_PATH).length)
        return fail_unsupported(cx, file->source, "columns in other files");
    if (codec == CODEC_LZO || codec > CODEC_LZ4_RAW)
        return fail_unsupported(cx, file->source, codec == CODEC_LZO ? "LZO compression" : "an unknown codec");
    uint64_t size = file->source->version.size;
    if (chunk->offset > size || chunk->bytes > size - chunk->offset || chunk->values < rows)
        return fail_corrupt(cx, file->source, format(cx, "the place of column \"%s\"", leaf->name));
    if (dictionary > 0 && dictionary + USUAL_DICTIONARY_HEADER < data)
        chunk->dictionary_bytes = data - dictionary - USUAL_DICTIONARY_HEADER;
    read_statistics(cx, owner, leaf, thrift_field(details, DETAILS_STATISTICS), chunk);
    return true;
}

static bool read_group(Context *cx, Arena *owner, const Thrift *thrift, ParquetFile *file)
{
    const uint64_t most_rows = (uint64_t)1 << 40;
    const Thrift *list = thrift_list(thrift, GROUP_CHUNKS);
    uint64_t rows = (uint64_t)thrift_int(thrift, GROUP_ROWS, -1);
    if (rows > most_rows || list->items.count != file->root.leaf_count)
        return fail_corrupt(cx, file->source, "a row group");
    ColumnChunk *chunks = NEW_ARRAY(owner, ColumnChunk, list->items.count);
    for (size_t i = 0; rows > 0 && i < list->items.count; i++)
        if (!read_chunk(cx, owner, file, file->leaves[i], &list->items.items[i], rows, &chunks[i]))
            return false;
    if (rows > 0)
        list_push(owner, &file->groups, (RowGroup){rows, chunks});
    return true;
}

/* As the footer declares them. The pages are checked again as they are read. */
static uint64_t plain_bytes(const Thrift *groups)
{
    UInt128 total = 0;
    for (size_t group = 0; group < groups->items.count; group++) {
        const Thrift *chunks = thrift_list(&groups->items.items[group], GROUP_CHUNKS);
        for (size_t i = 0; i < chunks->items.count; i++) {
            int64_t bytes = thrift_int(thrift_field(&chunks->items.items[i], CHUNK_DETAILS), DETAILS_PLAIN_BYTES, 0);
            total += (uint64_t)MAX(bytes, 0);
        }
    }
    return (uint64_t)MIN(total, UINT64_MAX);
}

/* The type of a column that Catalpa wrote as text, or NULL. */
static const Type *noted_type(Context *cx, const Thrift *pairs, const SchemaNode *node)
{
    Text key = text_of(format(cx, PARQUET_TYPE_KEY "%s", node->name));
    for (size_t i = 0; node->type == &type_text && i < pairs->items.count; i++) {
        if (text_equal(thrift_bytes(&pairs->items.items[i], PAIR_KEY), key)) {
            const Type *type = type_by_name(text_string(cx->arena, thrift_bytes(&pairs->items.items[i], PAIR_VALUE)));
            return type && type->kind == 'b' && type->input ? type : NULL;
        }
    }
    return NULL;
}

bool footer_read(Context *cx, Arena *owner, const SourceFile *source, int descriptor, ParquetFile *file)
{
    Thrift footer;
    *file = (ParquetFile){source};
    if (!read_footer_bytes(cx, source, descriptor, &footer))
        return false;
    if (!schema_read(owner, thrift_list(&footer, FOOTER_SCHEMA), &file->root))
        return fail_corrupt(cx, source, "the schema");
    file->leaves = NEW_ARRAY(owner, const SchemaNode *, file->root.leaf_count);
    collect_leaves(&file->root, file->leaves);
    file->types = NEW_ARRAY(owner, const Type *, file->root.children.count);
    for (size_t i = 0; i < file->root.children.count; i++) {
        const Type *noted = noted_type(cx, thrift_list(&footer, FOOTER_PAIRS), &file->root.children.items[i]);
        file->types[i] = noted ? noted : node_sql_type(&file->root.children.items[i]);
    }
    const Thrift *groups = thrift_list(&footer, FOOTER_GROUPS);
    for (size_t i = 0; i < groups->items.count; i++)
        if (!read_group(cx, owner, &groups->items.items[i], file))
            return false;
    return source_file_check(cx, source, descriptor) &&
           expansion_check(cx, source->name, plain_bytes(groups), source->version.size);
}
