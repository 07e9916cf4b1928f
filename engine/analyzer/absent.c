#include "engine/analyzer/absent.h"
#include "engine/functions/registry.h"
#include <fnmatch.h>

/* Names are parted by spaces, and may have the wildcards of file names. */
typedef struct Absence {
    const char *hint; /* optional */
    const char *types, *functions;
} Absence;

static const char no_text_search[] = "Catalpa has no full-text search. LIKE and regular expressions search text.";

static const Absence absences[] = {
    {no_text_search, "tsvector gtsvector tsquery regconfig regdictionary",
     "*to_tsvector *to_tsquery ts_debug ts_delete ts_filter ts_headline ts_lexize ts_match_* ts_parse ts_rank "
     "ts_rank_cd ts_rewrite ts_stat ts_token_type tsq_* tsquery* tsvector* numnode querytree setweight strip "
     "get_current_ts_config"},
    {"Of the geometric types, Catalpa has only point.", "box circle line lseg path polygon",
     "area bound_box center diagonal diameter height isclosed isopen isparallel isperp npoints pclose popen radius "
     "width box_* circle_* line_* lseg_* path_* poly_* close_[lps][bsl] dist_* inter_[ls][bl] on_[ps][bsl] "
     "pt_contained_*"},
    {"Catalpa has no XML.", "xml", "xml* xpath xpath_exists *_to_xml *_to_xmlschema *_to_xml_and_xmlschema"},
    {"Catalpa has no large objects. A bytea holds up to 1 GB.", "", "lo_* loread lowrite"},
    {"Catalpa has no write-ahead log or replication of PostgreSQL's kind.", "",
     "pg_lsn_* pg_*_wal* pg_wal* pg_*replication* pg_logical_* pg_backup_* pg_promote pg_create_restore_point "
     "pg_log_standby_snapshot pg_get_publication_tables pg_control_*"},
    {"Catalpa does not show its snapshots.", "cid pg_snapshot txid_snapshot",
     "txid_* pg_snapshot_* pg_*_snapshot pg_xact_* pg_last_committed_xact "
     "pg_get_multixact_members pg_prepared_xact currtid2"},
    {"Use read_csv(), read_json() or read_parquet() to read files.", "",
     "pg_ls_* pg_read_file pg_read_binary_file pg_stat_file pg_rotate_logfile"},
    {"Catalpa does not expose the functions behind PostgreSQL's indexes and aggregates.", "",
     "hash_* hashb* hashc* hashdate* hashenum* hashfloat* hashin* hashmacaddr* hashname* hashoid* hasht* hashxid* "
     "*_hash *_hash_extended bt*cmp bt*equalimage *_cmp_date *_cmp_timestamp* *_accum *_accum_inv *_combine *_transfn "
     "*_statefunc int[248]_sum int2int4_sum int8_avg int[48]inc* int8dec* float8_* *_larger *_smaller *range_canonical "
     "*range_subdiff in_range brin_* gin_* gist_* spg_* amvalidate satisfies_hash_partition *typmodin *typmodout"},
    {NULL,
     "refcursor pg_ndistinct pg_dependencies pg_mcv_list pg_ddl_command pg_brin_*_summary language_handler "
     "fdw_handler tsm_handler *_am_handler",
     "binary_upgrade_* dexp dlog1 dlog10 dround dtrunc fmgr_*_validator has_largeobject_privilege "
     "numeric_div_trunc numeric_exp numeric_inc numeric_ln numeric_log numeric_sqrt similar_escape to_ascii "
     "pg_available_* pg_safe_snapshot_blocking_pids pg_*_stats pg_*collation* pg_column_toast_chunk_id "
     "pg_config pg_cursor pg_encoding_max_length pg_event_trigger_* "
     "pg_extension_* pg_get_aios pg_get_catalog_foreign_keys pg_get_loaded_modules "
     "pg_get_object_address pg_get_shmem_* pg_get_wait_events pg_*_memory_contexts pg_*_file_* "
     "pg_identify_object_as_address "
     "pg_indexam_* pg_lock_status pg_mcv_list_items pg_nextoid pg_notif* "
     "pg_numa_available pg_prepared_statement pg_reload_conf pg_settings_get_flags pg_show_* "
     "pg_stat_* pg_tablespace_databases pg_timezone_*"},
};

static bool is_listed(Context *cx, const char *patterns, const char *name)
{
    char *rest = arena_string(cx->arena, patterns);
    for (const char *pattern; (pattern = strsep(&rest, " "));)
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    return false;
}

/* A type's name is also that of a function, which casts to it. */
static bool refuse(Context *cx, QualifiedName name, bool is_function)
{
    if (name.schema && strcmp(name.schema, "pg_catalog") != 0)
        return false;
    for (const Absence *absence = absences; absence < absences + COUNT_OF(absences); absence++)
        if (is_listed(cx, absence->types, name.name) || (is_function && is_listed(cx, absence->functions, name.name)))
            return !error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .position = name.position, .hint = absence->hint,
                              .message =
                                  format(cx, "%s %s is not supported", is_function ? "function" : "type", name.name));
    return false;
}

bool refuse_absent_type(Context *cx, QualifiedName name)
{
    return refuse(cx, name, false);
}

bool refuse_absent_function(Context *cx, QualifiedName name)
{
    return !functions_named(name.name).count && refuse(cx, name, true);
}

static bool is_textual(const Expr *value)
{
    return value && (value->type->category == 'S' || value->type == &type_unknown);
}

bool refuse_absent_operator(Context *cx, QualifiedName name, const Expr *left, const Expr *right)
{
    return strcmp(name.name, "@@") == 0 && is_textual(left) && is_textual(right) &&
           !error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .message = "operator @@ is not supported for text",
                      .position = name.position, .hint = no_text_search);
}
