noinst_LIBRARIES += libapi.a
libapi_a_SOURCES = \
	library/actions.c \
	library/arrow_stream.c \
	library/catalpa.h \
	library/columns.c \
	library/frames.c \
	library/frames.h \
	library/functions.c \
	library/host_values.c \
	library/library.h \
	library/rows.c \
	library/session.c \
	library/tables.c

# The shared library is linked as a program, since every object is already position-independent.
sharedlibdir = $(libdir)
sharedlib_PROGRAMS = libcatalpa.so.0
libcatalpa_so_0_SOURCES =
libcatalpa_so_0_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,libcatalpa.so.0 -Wl,--as-needed \
	-Wl,--version-script,$(srcdir)/library/exports.map
libcatalpa_so_0_LDADD = $(libapi_a_OBJECTS) $(ENGINE_LINK)
libcatalpa_so_0_DEPENDENCIES = libapi.a libengine.a library/exports.map
include_HEADERS = library/catalpa.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = library/catalpa.pc
EXTRA_DIST += library/exports.map

install-data-hook:
	ln -sf libcatalpa.so.0 "$(DESTDIR)$(libdir)/libcatalpa.so"
uninstall-hook:
	rm -f "$(DESTDIR)$(libdir)/libcatalpa.so"

check_PROGRAMS += examples/people
TESTS += examples/people
examples_people_SOURCES = examples/people.c
examples_people_CPPFLAGS = -I$(srcdir)/library
examples_people_LDADD = libcatalpa.so.0
examples_people_LDFLAGS = -Wl,-rpath,$(abs_builddir)
