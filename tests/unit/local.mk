check_PROGRAMS += tests/unit/run
TESTS += tests/unit/run
tests_unit_run_LDADD = libprotocol.a $(ENGINE_LINK) $(CHECK_LIBS)
tests_unit_run_DEPENDENCIES = libprotocol.a libengine.a
tests_unit_run_SOURCES = \
	tests/unit/harness.c \
	tests/unit/harness.h
