/* information_schema's views of what Catalpa lacks, or makes no claim about. */
#include "engine/system/relations.h"

static const SystemRelation relations[] = {
    {"triggers", 0,
     "trigger_catalog name, trigger_schema name, trigger_name name, event_manipulation varchar, "
     "event_object_catalog name, event_object_schema name, event_object_table name, action_order int4, "
     "action_condition varchar, action_statement varchar, action_orientation varchar, action_timing varchar, "
     "action_reference_old_table name, action_reference_new_table name, action_reference_old_row name, "
     "action_reference_new_row name, created timestamptz"},
    {"triggered_update_columns", 0,
     "trigger_catalog name, trigger_schema name, trigger_name name, event_object_catalog name, "
     "event_object_schema name, event_object_table name, event_object_column name"},
    {"foreign_servers", 0,
     "foreign_server_catalog name, foreign_server_name name, foreign_data_wrapper_catalog name, "
     "foreign_data_wrapper_name name, foreign_server_type varchar, foreign_server_version varchar, "
     "authorization_identifier name"},
    {"foreign_tables", 0,
     "foreign_table_catalog name, foreign_table_schema name, foreign_table_name name, foreign_server_catalog name, "
     "foreign_server_name name"},
    {"column_options", 0,
     "table_catalog name, table_schema name, table_name name, column_name name, option_name name, "
     "option_value varchar"},
    {"foreign_data_wrappers", 0,
     "foreign_data_wrapper_catalog name, foreign_data_wrapper_name name, authorization_identifier name, "
     "library_name varchar, foreign_data_wrapper_language varchar"},
    {"foreign_data_wrapper_options", 0,
     "foreign_data_wrapper_catalog name, foreign_data_wrapper_name name, option_name name, option_value varchar"},
    {"foreign_server_options", 0,
     "foreign_server_catalog name, foreign_server_name name, option_name name, option_value varchar"},
    {"foreign_table_options", 0,
     "foreign_table_catalog name, foreign_table_schema name, foreign_table_name name, option_name name, "
     "option_value varchar"},
    {"user_mappings", 0, "authorization_identifier name, foreign_server_catalog name, foreign_server_name name"},
    {"user_mapping_options", 0,
     "authorization_identifier name, foreign_server_catalog name, foreign_server_name name, option_name name, "
     "option_value varchar"},
    {"transforms", 0,
     "udt_catalog name, udt_schema name, udt_name name, specific_catalog name, specific_schema name, "
     "specific_name name, group_name name, transform_type varchar"},
    {"sql_features", 0,
     "feature_id varchar, feature_name varchar, sub_feature_id varchar, sub_feature_name varchar, "
     "is_supported varchar, is_verified_by varchar, comments varchar"},
    {"sql_parts", 0,
     "feature_id varchar, feature_name varchar, is_supported varchar, is_verified_by varchar, comments varchar"},
    {"sql_sizing", 0, "sizing_id int4, sizing_name varchar, supported_value int4, comments varchar"},
};
SYSTEM_RELATIONS(standard_empty_views, OID_INFORMATION_SCHEMA, relations);
