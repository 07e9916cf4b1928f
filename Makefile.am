# One non-recursive build. Each folder lists its own files in a local.mk.
AM_CPPFLAGS = -I$(top_srcdir) -I$(top_builddir) -D_GNU_SOURCE $(ASSERTIONS) $(ENGINE_CFLAGS) $(SERVER_CFLAGS) $(SPARK_CFLAGS)
# Contracting a * b + c would make float results depend on the instruction set.
# Nothing reads the floating-point flags, and keeping them exact stops loops with conditions from vectorising.
# Outside loops, gcc vectorises a 16-byte value by storing its halves and loading the whole, which stalls.
COMMON_FLAGS = -Wall -Wextra $(WERROR) -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-fno-trapping-math -fno-tree-slp-vectorize
AM_CFLAGS = -std=gnu17 $(COMMON_FLAGS) -fno-strict-aliasing -Wno-unused-parameter -Wno-missing-field-initializers
AM_CXXFLAGS = -std=gnu++17 $(COMMON_FLAGS) -fno-exceptions -fno-rtti
AM_LDFLAGS = -pthread
ARFLAGS = cr

noinst_LIBRARIES = libengine.a
libengine_a_SOURCES =
nodist_libengine_a_SOURCES =
ENGINE_LINK = libengine.a $(ENGINE_LIBS) -lm

bin_PROGRAMS =
check_PROGRAMS =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md README.md autogen.sh debian docs samples scripts setup.cfg

include engine/base/local.mk
include engine/types/local.mk
include engine/vector/local.mk
include engine/functions/local.mk
include engine/plan/local.mk
include engine/codegen/local.mk
include engine/sources/local.mk
include engine/storage/local.mk
include engine/catalog/local.mk
include engine/parser/local.mk
include engine/analyzer/local.mk
include engine/cache/local.mk
include engine/system/local.mk
include engine/optimizer/local.mk
include engine/spark/local.mk
include engine/execution/local.mk
include engine/planner/local.mk
include engine/commands/local.mk
include engine/session/local.mk
include engine/local.mk
include library/local.mk
include protocol/local.mk
include server/local.mk
include server/spark/local.mk
include conf/local.mk
include tests/unit/local.mk
include tests/fuzz/local.mk
include tests/local.mk

# For tools that read the sources as the compiler does.
.PHONY: print-include-flags
print-include-flags:
	@echo $(AM_CPPFLAGS) -I$(top_srcdir)/library $(CPPFLAGS) $(CHECK_CFLAGS)
