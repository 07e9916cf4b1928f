check_PROGRAMS += tests/unit/run
TESTS += tests/unit/run
tests_unit_run_LDADD = libapi.a libprotocol.a $(ENGINE_LINK) $(CHECK_LIBS)
tests_unit_run_DEPENDENCIES = libapi.a libprotocol.a libengine.a
tests_unit_run_SOURCES = \
	tests/unit/allocation_failure_test.c \
	tests/unit/analyzer_test.c \
	tests/unit/base_test.c \
	tests/unit/calendar_test.c \
	tests/unit/cells_test.c \
	tests/unit/codegen_test.c \
	tests/unit/copy_test.c \
	tests/unit/csv_test.c \
	tests/unit/durability_test.c \
	tests/unit/execution_test.c \
	tests/unit/faults.c \
	tests/unit/faults.h \
	tests/unit/file_access_test.c \
	tests/unit/files.c \
	tests/unit/files.h \
	tests/unit/function_list_test.c \
	tests/unit/harness.c \
	tests/unit/harness.h \
	tests/unit/isolation_test.c \
	tests/unit/json_file_test.c \
	tests/unit/library_test.c \
	tests/unit/mock_plans.c \
	tests/unit/mock_plans.h \
	tests/unit/number_kernels_test.c \
	tests/unit/numeric_test.c \
	tests/unit/optimizer_test.c \
	tests/unit/parquet_test.c \
	tests/unit/parser_test.c \
	tests/unit/plan_test.c \
	tests/unit/protocol_test.c \
	tests/unit/random_vector.c \
	tests/unit/random_vector.h \
	tests/unit/segment_test.c \
	tests/unit/session_test.c \
	tests/unit/sql.c \
	tests/unit/sql.h \
	tests/unit/storage_test.c \
	tests/unit/string_kernels_test.c \
	tests/unit/types_test.c \
	tests/unit/vector_test.c
