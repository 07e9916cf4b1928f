/* The catalogs of what Catalpa lacks or does not count. Tools join them, so they need their columns. */
#include "engine/system/relations.h"

static const SystemRelation relations[] = {
    {"pg_amop", 2602,
     "oid oid, amopfamily oid, amoplefttype oid, amoprighttype oid, amopstrategy int2, amoppurpose char, "
     "amopopr oid, amopmethod oid, amopsortfamily oid"},
    {"pg_amproc", 2603,
     "oid oid, amprocfamily oid, amproclefttype oid, amprocrighttype oid, amprocnum int2, amproc regproc"},
    {"pg_conversion", 2607,
     "oid oid, conname name, connamespace oid, conowner oid, conforencoding int4, contoencoding int4, "
     "conproc regproc, condefault bool"},
    {"pg_event_trigger", 3466,
     "oid oid, evtname name, evtevent name, evtowner oid, evtfoid oid, evtenabled char, evttags _text?"},
    {"pg_extension", 3079,
     "oid oid, extname name, extowner oid, extnamespace oid, extrelocatable bool, extversion text, extconfig _oid?, "
     "extcondition _text?"},
    {"pg_foreign_data_wrapper", 2328,
     "oid oid, fdwname name, fdwowner oid, fdwhandler oid, fdwvalidator oid, fdwacl _aclitem?, fdwoptions _text?"},
    {"pg_foreign_server", 1417,
     "oid oid, srvname name, srvowner oid, srvfdw oid, srvtype text?, srvversion text?, srvacl _aclitem?, "
     "srvoptions _text?"},
    {"pg_foreign_table", 3118, "ftrelid oid, ftserver oid, ftoptions _text?"},
    {"pg_inherits", 2611, "inhrelid oid, inhparent oid, inhseqno int4, inhdetachpending bool"},
    {"pg_init_privs", 3394, "objoid oid, classoid oid, objsubid int4, privtype char, initprivs _aclitem"},
    {"pg_largeobject", 2613, "loid oid, pageno int4, data bytea"},
    {"pg_largeobject_metadata", 2995, "oid oid, lomowner oid, lomacl _aclitem?"},
    {"pg_opfamily", 2753, "oid oid, opfmethod oid, opfname name, opfnamespace oid, opfowner oid"},
    {"pg_parameter_acl", 6243, "oid oid, parname text, paracl _aclitem?"},
    {"pg_partitioned_table", 3350,
     "partrelid oid, partstrat char, partnatts int2, partdefid oid, partattrs int2vector, partclass oidvector, "
     "partcollation oidvector, partexprs pg_node_tree?"},
    {"pg_policy", 3256,
     "oid oid, polname name, polrelid oid, polcmd char, polpermissive bool, polroles _oid, polqual pg_node_tree?, "
     "polwithcheck pg_node_tree?"},
    {"pg_publication", 6104,
     "oid oid, pubname name, pubowner oid, puballtables bool, pubinsert bool, pubupdate bool, pubdelete bool, "
     "pubtruncate bool, pubviaroot bool, pubgencols char"},
    {"pg_publication_namespace", 6237, "oid oid, pnpubid oid, pnnspid oid"},
    {"pg_publication_rel", 6106, "oid oid, prpubid oid, prrelid oid, prqual pg_node_tree?, prattrs int2vector?"},
    {"pg_replication_origin", 6000, "roident oid, roname text"},
    {"pg_seclabel", 3596, "objoid oid, classoid oid, objsubid int4, provider text, label text"},
    {"pg_shdepend", 1214,
     "dbid oid, classid oid, objid oid, objsubid int4, refclassid oid, refobjid oid, deptype char"},
    {"pg_shseclabel", 3592, "objoid oid, classoid oid, provider text, label text"},
    {"pg_statistic_ext", 3381,
     "oid oid, stxrelid oid, stxname name, stxnamespace oid, stxowner oid, stxkeys int2vector, stxstattarget int2?, "
     "stxkind _char, stxexprs pg_node_tree?"},
    {"pg_statistic_ext_data", 3429,
     "stxoid oid, stxdinherit bool, stxdndistinct text?, stxddependencies text?, stxdmcv text?, stxdexpr _text?"},
    {"pg_subscription", 6100,
     "oid oid, subdbid oid, subskiplsn text, subname name, subowner oid, subenabled bool, subbinary bool, "
     "substream char, subtwophasestate char, subdisableonerr bool, subpasswordrequired bool, subrunasowner bool, "
     "subfailover bool, subconninfo text, subslotname name?, subsynccommit text, subpublications _text, "
     "suborigin text?"},
    {"pg_subscription_rel", 6102, "srsubid oid, srrelid oid, srsubstate char, srsublsn text?"},
    {"pg_transform", 3576, "oid oid, trftype oid, trflang oid, trffromsql regproc, trftosql regproc"},
    {"pg_trigger", 2620,
     "oid oid, tgrelid oid, tgparentid oid, tgname name, tgfoid oid, tgtype int2, tgenabled char, tgisinternal bool, "
     "tgconstrrelid oid, tgconstrindid oid, tgconstraint oid, tgdeferrable bool, tginitdeferred bool, tgnargs int2, "
     "tgattr int2vector, tgargs bytea, tgqual pg_node_tree?, tgoldtable name?, tgnewtable name?"},
    {"pg_ts_config", 3602, "oid oid, cfgname name, cfgnamespace oid, cfgowner oid, cfgparser oid"},
    {"pg_ts_config_map", 3603, "mapcfg oid, maptokentype int4, mapseqno int4, mapdict oid"},
    {"pg_ts_dict", 3600,
     "oid oid, dictname name, dictnamespace oid, dictowner oid, dicttemplate oid, dictinitoption text?"},
    {"pg_ts_parser", 3601,
     "oid oid, prsname name, prsnamespace oid, prsstart regproc, prstoken regproc, prsend regproc, "
     "prsheadline regproc, prslextype regproc"},
    {"pg_ts_template", 3764, "oid oid, tmplname name, tmplnamespace oid, tmplinit regproc, tmpllexize regproc"},
    {"pg_user_mapping", 1418, "oid oid, umuser oid, umserver oid, umoptions _text?"},
    {"pg_available_extensions", 0, "name name, default_version text, installed_version text, comment text"},
    {"pg_available_extension_versions", 0,
     "name name, version text, installed bool, superuser bool, trusted bool, relocatable bool, schema name, "
     "requires _name, comment text"},
    {"pg_locks", 0,
     "locktype text, database oid, relation oid, page int4, tuple int2, virtualxid text, transactionid xid, "
     "classid oid, objid oid, objsubid int2, virtualtransaction text, pid int4, mode text, granted bool, "
     "fastpath bool, waitstart timestamptz"},
    {"pg_policies", 0,
     "schemaname name, tablename name, policyname name, permissive text, roles _name, cmd text, qual text, "
     "with_check text"},
    {"pg_prepared_xacts", 0, "transaction xid, gid text, prepared timestamptz, owner name, database name"},
    {"pg_publication_tables", 0, "pubname name, schemaname name, tablename name, attnames _name, rowfilter text"},
    {"pg_replication_slots", 0,
     "slot_name name, plugin name, slot_type text, datoid oid, database name, temporary bool, active bool, "
     "active_pid int4, xmin xid, catalog_xmin xid, restart_lsn text, confirmed_flush_lsn text, wal_status text, "
     "safe_wal_size int8, two_phase bool, two_phase_at text, inactive_since timestamptz, conflicting bool, "
     "invalidation_reason text, failover bool, synced bool"},
    {"pg_rules", 0, "schemaname name, tablename name, rulename name, definition text"},
    {"pg_seclabels", 0,
     "objoid oid, classoid oid, objsubid int4, objtype text, objnamespace oid, objname text, provider text, "
     "label text"},
    {"pg_stats", 0,
     "schemaname name, tablename name, attname name, inherited bool, null_frac float4, avg_width int4, "
     "n_distinct float4, most_common_vals _text, most_common_freqs _float4, histogram_bounds _text, "
     "correlation float4, most_common_elems _text, most_common_elem_freqs _float4, elem_count_histogram _float4, "
     "range_length_histogram _text, range_empty_frac float4, range_bounds_histogram _text"},
    {"pg_stats_ext", 0,
     "schemaname name, tablename name, statistics_schemaname name, statistics_name name, statistics_owner name, "
     "attnames _name, exprs _text, kinds _char, inherited bool, n_distinct text, dependencies text, "
     "most_common_vals _text, most_common_val_nulls _bool, most_common_freqs _float8, most_common_base_freqs _float8"},
    {"pg_stat_gssapi", 0,
     "pid int4, gss_authenticated bool, principal text, encrypted bool, credentials_delegated bool"},
    {"pg_stat_replication", 0,
     "pid int4, usesysid oid, usename name, application_name text, client_addr text, client_hostname text, "
     "client_port int4, backend_start timestamptz, backend_xmin xid, state text, sent_lsn text, write_lsn text, "
     "flush_lsn text, replay_lsn text, write_lag interval, flush_lag interval, replay_lag interval, "
     "sync_priority int4, sync_state text, reply_time timestamptz"},
    {"pg_stat_user_functions", 0,
     "funcid oid, schemaname name, funcname name, calls int8, total_time float8, self_time float8"},
    {"pg_stat_wal_receiver", 0,
     "pid int4, status text, receive_start_lsn text, receive_start_tli int4, written_lsn text, flushed_lsn text, "
     "received_tli int4, last_msg_send_time timestamptz, last_msg_receipt_time timestamptz, latest_end_lsn text, "
     "latest_end_time timestamptz, slot_name text, sender_host text, sender_port int4, conninfo text"},
    {"pg_statio_user_tables", 0,
     "relid oid, schemaname name, relname name, heap_blks_read int8, heap_blks_hit int8, idx_blks_read int8, "
     "idx_blks_hit int8, toast_blks_read int8, toast_blks_hit int8, tidx_blks_read int8, tidx_blks_hit int8"},
    {"pg_statistic", 2619,
     "starelid oid, staattnum int2, stainherit bool, stanullfrac float4, stawidth int4, stadistinct float4, "
     "stakind1 int2, stakind2 int2, stakind3 int2, stakind4 int2, stakind5 int2, staop1 oid, staop2 oid, staop3 oid, "
     "staop4 oid, staop5 oid, stacoll1 oid, stacoll2 oid, stacoll3 oid, stacoll4 oid, stacoll5 oid, "
     "stanumbers1 _float4?, stanumbers2 _float4?, stanumbers3 _float4?, stanumbers4 _float4?, stanumbers5 _float4?, "
     "stavalues1 _text?, stavalues2 _text?, stavalues3 _text?, stavalues4 _text?, stavalues5 _text?"},
    {"pg_stat_sys_tables", 0,
     "relid oid, schemaname name, relname name, seq_scan int8, last_seq_scan timestamptz, seq_tup_read int8, "
     "idx_scan int8, last_idx_scan timestamptz, idx_tup_fetch int8, n_tup_ins int8, n_tup_upd int8, n_tup_del int8, "
     "n_tup_hot_upd int8, n_tup_newpage_upd int8, n_live_tup int8, n_dead_tup int8, n_mod_since_analyze int8, "
     "n_ins_since_vacuum int8, last_vacuum timestamptz, last_autovacuum timestamptz, last_analyze timestamptz, "
     "last_autoanalyze timestamptz, vacuum_count int8, autovacuum_count int8, analyze_count int8, "
     "autoanalyze_count int8, total_vacuum_time float8, total_autovacuum_time float8, total_analyze_time float8, "
     "total_autoanalyze_time float8"},
    {"pg_statio_all_tables", 0,
     "relid oid, schemaname name, relname name, heap_blks_read int8, heap_blks_hit int8, idx_blks_read int8, "
     "idx_blks_hit int8, toast_blks_read int8, toast_blks_hit int8, tidx_blks_read int8, tidx_blks_hit int8"},
    {"pg_statio_user_indexes", 0,
     "relid oid, indexrelid oid, schemaname name, relname name, indexrelname name, idx_blks_read int8, "
     "idx_blks_hit int8"},
    {"pg_stat_subscription", 0,
     "subid oid, subname name, worker_type text, pid int4, leader_pid int4, relid oid, received_lsn text, "
     "last_msg_send_time timestamptz, last_msg_receipt_time timestamptz, latest_end_lsn text, "
     "latest_end_time timestamptz"},
    {"pg_stat_progress_vacuum", 0,
     "pid int4, datid oid, datname name, relid oid, phase text, heap_blks_total int8, heap_blks_scanned int8, "
     "heap_blks_vacuumed int8, index_vacuum_count int8, max_dead_tuple_bytes int8, dead_tuple_bytes int8, "
     "num_dead_item_ids int8, indexes_total int8, indexes_processed int8, delay_time float8"},
    {"pg_stat_progress_create_index", 0,
     "pid int4, datid oid, datname name, relid oid, index_relid oid, command text, phase text, lockers_total int8, "
     "lockers_done int8, current_locker_pid int8, blocks_total int8, blocks_done int8, tuples_total int8, "
     "tuples_done int8, partitions_total int8, partitions_done int8"},
    {"pg_user_mappings", 0, "umid oid, srvid oid, srvname name, umuser oid, usename name, umoptions _text"},
};
SYSTEM_RELATIONS(empty_catalogs, OID_PG_CATALOG, relations);
