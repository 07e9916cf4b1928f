/* The views of PostgreSQL's own machinery, which monitors read. Those that list things have no rows here, and those
 * that always have one row count nothing. */
#include "engine/system/relations.h"

static const SystemRelation relations[] = {
    {"pg_stat_archiver", 0,
     "archived_count int8=0, last_archived_wal text, last_archived_time timestamptz, failed_count int8=0, "
     "last_failed_wal text, last_failed_time timestamptz, stats_reset timestamptz",
     rows_add},
    {"pg_stat_bgwriter", 0,
     "buffers_clean int8=0, maxwritten_clean int8=0, buffers_alloc int8=0, stats_reset timestamptz", rows_add},
    {"pg_stat_checkpointer", 0,
     "num_timed int8=0, num_requested int8=0, num_done int8=0, restartpoints_timed int8=0, restartpoints_req int8=0, "
     "restartpoints_done int8=0, write_time float8=0, sync_time float8=0, buffers_written int8=0, "
     "slru_written int8=0, stats_reset timestamptz",
     rows_add},
    {"pg_stat_wal", 0,
     "wal_records int8=0, wal_fpi int8=0, wal_bytes numeric=0, wal_buffers_full int8=0, stats_reset timestamptz",
     rows_add},
    {"pg_stat_recovery_prefetch", 0,
     "stats_reset timestamptz, prefetch int8=0, hit int8=0, skip_init int8=0, skip_new int8=0, skip_fpw int8=0, "
     "skip_rep int8=0, wal_distance int4=0, block_distance int4=0, io_depth int4=0",
     rows_add},
    {"pg_replication_slots", 0,
     "slot_name name, plugin name, slot_type text, datoid oid, database name, temporary bool, active bool, "
     "active_pid int4, xmin xid, catalog_xmin xid, restart_lsn pg_lsn, confirmed_flush_lsn pg_lsn, wal_status text, "
     "safe_wal_size int8, two_phase bool, two_phase_at pg_lsn, inactive_since timestamptz, conflicting bool, "
     "invalidation_reason text, failover bool, synced bool"},
    {"pg_stat_replication", 0,
     "pid int4, usesysid oid, usename name, application_name text, client_addr inet, client_hostname text, "
     "client_port int4, backend_start timestamptz, backend_xmin xid, state text, sent_lsn pg_lsn, write_lsn pg_lsn, "
     "flush_lsn pg_lsn, replay_lsn pg_lsn, write_lag interval, flush_lag interval, replay_lag interval, "
     "sync_priority int4, sync_state text, reply_time timestamptz"},
    {"pg_stat_user_functions", 0,
     "funcid oid, schemaname name, funcname name, calls int8, total_time float8, self_time float8"},
    {"pg_stat_wal_receiver", 0,
     "pid int4, status text, receive_start_lsn pg_lsn, receive_start_tli int4, written_lsn pg_lsn, flushed_lsn pg_lsn, "
     "received_tli int4, last_msg_send_time timestamptz, last_msg_receipt_time timestamptz, latest_end_lsn pg_lsn, "
     "latest_end_time timestamptz, slot_name text, sender_host text, sender_port int4, conninfo text"},
    {"pg_stat_subscription", 0,
     "subid oid, subname name, worker_type text, pid int4, leader_pid int4, relid oid, received_lsn pg_lsn, "
     "last_msg_send_time timestamptz, last_msg_receipt_time timestamptz, latest_end_lsn pg_lsn, "
     "latest_end_time timestamptz"},
    {"pg_stat_progress_vacuum", 0,
     "pid int4, datid oid, datname name, relid oid, phase text, heap_blks_total int8, heap_blks_scanned int8, "
     "heap_blks_vacuumed int8, index_vacuum_count int8, max_dead_tuple_bytes int8, dead_tuple_bytes int8, "
     "num_dead_item_ids int8, indexes_total int8, indexes_processed int8, delay_time float8"},
    {"pg_stat_progress_create_index", 0,
     "pid int4, datid oid, datname name, relid oid, index_relid oid, command text, phase text, lockers_total int8, "
     "lockers_done int8, current_locker_pid int8, blocks_total int8, blocks_done int8, tuples_total int8, "
     "tuples_done int8, partitions_total int8, partitions_done int8"},
    {"pg_stat_progress_analyze", 0,
     "pid int4, datid oid, datname name, relid oid, phase text, sample_blks_total int8, sample_blks_scanned int8, "
     "ext_stats_total int8, ext_stats_computed int8, child_tables_total int8, child_tables_done int8, "
     "current_child_table_relid oid, delay_time float8"},
    {"pg_stat_progress_basebackup", 0,
     "pid int4, phase text, backup_total int8, backup_streamed int8, tablespaces_total int8, "
     "tablespaces_streamed int8"},
    {"pg_stat_progress_cluster", 0,
     "pid int4, datid oid, datname name, relid oid, command text, phase text, cluster_index_relid oid, "
     "heap_tuples_scanned int8, heap_tuples_written int8, heap_blks_total int8, heap_blks_scanned int8, "
     "index_rebuild_count int8"},
    {"pg_stat_progress_copy", 0,
     "pid int4, datid oid, datname name, relid oid, command text, type text, bytes_processed int8, bytes_total int8, "
     "tuples_processed int8, tuples_excluded int8, tuples_skipped int8"},
    {"pg_stat_replication_slots", 0,
     "slot_name text, spill_txns int8, spill_count int8, spill_bytes int8, stream_txns int8, stream_count int8, "
     "stream_bytes int8, total_txns int8, total_bytes int8, stats_reset timestamptz"},
    {"pg_stat_subscription_stats", 0,
     "subid oid, subname name, apply_error_count int8, sync_error_count int8, confl_insert_exists int8, "
     "confl_update_origin_differs int8, confl_update_exists int8, confl_update_missing int8, "
     "confl_delete_origin_differs int8, confl_delete_missing int8, confl_multiple_unique_conflicts int8, "
     "stats_reset timestamptz"},
    {"pg_replication_origin_status", 0, "local_id oid, external_id text, remote_lsn pg_lsn, local_lsn pg_lsn"},
    {"pg_stat_xact_user_functions", 0,
     "funcid oid, schemaname name, funcname name, calls int8, total_time float8, self_time float8"},
    {"pg_stat_io", 0,
     "backend_type text, object text, context text, reads int8, read_bytes numeric, read_time float8, writes int8, "
     "write_bytes numeric, write_time float8, writebacks int8, writeback_time float8, extends int8, "
     "extend_bytes numeric, extend_time float8, hits int8, evictions int8, reuses int8, fsyncs int8, "
     "fsync_time float8, stats_reset timestamptz"},
    {"pg_stat_slru", 0,
     "name text, blks_zeroed int8, blks_hit int8, blks_read int8, blks_written int8, blks_exists int8, flushes int8, "
     "truncates int8, stats_reset timestamptz"},
    {"pg_aios", 0,
     "pid int4, io_id int4, io_generation int8, state text, operation text, off int8, length int8, target text, "
     "handle_data_len int2, raw_result int4, result text, target_desc text, f_sync bool, f_localmem bool, "
     "f_buffered bool"},
    {"pg_backend_memory_contexts", 0,
     "name text, ident text, type text, level int4, path _int4, total_bytes int8, total_nblocks int8, "
     "free_bytes int8, free_chunks int8, used_bytes int8"},
    {"pg_shmem_allocations", 0, "name text, off int8, size int8, allocated_size int8"},
    {"pg_shmem_allocations_numa", 0, "name text, numa_node int4, size int8"},
};
SYSTEM_RELATIONS(machinery_views, OID_PG_CATALOG, relations);
