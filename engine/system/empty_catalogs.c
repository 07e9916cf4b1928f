/* The catalogs of what Catalpa lacks. Tools join them, so they need their columns. */
#include "engine/system/relations.h"

static const SystemRelation relations[] = {
    {"pg_amop", 2602,
     "oid oid, amopfamily oid, amoplefttype oid, amoprighttype oid, amopstrategy int2, amoppurpose char, "
     "amopopr oid, amopmethod oid, amopsortfamily oid"},
    {"pg_amproc", 2603,
     "oid oid, amprocfamily oid, amproclefttype oid, amprocrighttype oid, amprocnum int2, amproc regproc"},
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
    {"pg_shseclabel", 3592, "objoid oid, classoid oid, provider text, label text"},
    {"pg_statistic_ext", 3381,
     "oid oid, stxrelid oid, stxname name, stxnamespace oid, stxowner oid, stxkeys int2vector, stxstattarget int2?, "
     "stxkind _char, stxexprs pg_node_tree?"},
    {"pg_statistic_ext_data", 3429,
     "stxoid oid, stxdinherit bool, stxdndistinct text?, stxddependencies text?, stxdmcv text?, stxdexpr _text?"},
    {"pg_subscription", 6100,
     "oid oid, subdbid oid, subskiplsn pg_lsn, subname name, subowner oid, subenabled bool, subbinary bool, "
     "substream char, subtwophasestate char, subdisableonerr bool, subpasswordrequired bool, subrunasowner bool, "
     "subfailover bool, subconninfo text, subslotname name?, subsynccommit text, subpublications _text, "
     "suborigin text?"},
    {"pg_subscription_rel", 6102, "srsubid oid, srrelid oid, srsubstate char, srsublsn pg_lsn?"},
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
    {"pg_policies", 0,
     "schemaname name, tablename name, policyname name, permissive text, roles _name, cmd text, qual text, "
     "with_check text"},
    {"pg_prepared_xacts", 0, "transaction xid, gid text, prepared timestamptz, owner name, database name"},
    {"pg_publication_tables", 0, "pubname name, schemaname name, tablename name, attnames _name, rowfilter text"},
    {"pg_rules", 0, "schemaname name, tablename name, rulename name, definition text"},
    {"pg_seclabels", 0,
     "objoid oid, classoid oid, objsubid int4, objtype text, objnamespace oid, objname text, provider text, "
     "label text"},
    {"pg_stats_ext", 0,
     "schemaname name, tablename name, statistics_schemaname name, statistics_name name, statistics_owner name, "
     "attnames _name, exprs _text, kinds _char, inherited bool, n_distinct text, dependencies text, "
     "most_common_vals _text, most_common_val_nulls _bool, most_common_freqs _float8, most_common_base_freqs _float8"},
    {"pg_statistic", 2619,
     "starelid oid, staattnum int2, stainherit bool, stanullfrac float4, stawidth int4, stadistinct float4, "
     "stakind1 int2, stakind2 int2, stakind3 int2, stakind4 int2, stakind5 int2, staop1 oid, staop2 oid, staop3 oid, "
     "staop4 oid, staop5 oid, stacoll1 oid, stacoll2 oid, stacoll3 oid, stacoll4 oid, stacoll5 oid, "
     "stanumbers1 _float4?, stanumbers2 _float4?, stanumbers3 _float4?, stanumbers4 _float4?, stanumbers5 _float4?, "
     "stavalues1 _text?, stavalues2 _text?, stavalues3 _text?, stavalues4 _text?, stavalues5 _text?"},
    {"pg_stats_ext_exprs", 0,
     "schemaname name, tablename name, statistics_schemaname name, statistics_name name, statistics_owner name, "
     "expr text, inherited bool, null_frac float4, avg_width int4, n_distinct float4, most_common_vals _text, "
     "most_common_freqs _float4, histogram_bounds _text, correlation float4, most_common_elems _text, "
     "most_common_elem_freqs _float4, elem_count_histogram _float4"},
    {"pg_config", 0, "name text, setting text"},
    {"pg_file_settings", 0,
     "sourcefile text, sourceline int4, seqno int4, name text, setting text, applied bool, error text"},
    {"pg_hba_file_rules", 0,
     "rule_number int4, file_name text, line_number int4, type text, database _text, user_name _text, address text, "
     "netmask text, auth_method text, options _text, error text"},
    {"pg_ident_file_mappings", 0,
     "map_number int4, file_name text, line_number int4, map_name text, sys_name text, pg_username text, error text"},
    {"pg_user_mappings", 0, "umid oid, srvid oid, srvname name, umuser oid, usename name, umoptions _text"},
};
SYSTEM_RELATIONS(empty_catalogs, OID_PG_CATALOG, relations);
