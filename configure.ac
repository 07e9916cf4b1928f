AC_INIT([catalpa], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([engine/base/arena.h])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# The kernels rely on the vectoriser, which gcc runs in full only at -O3.
: "${CFLAGS=-O3 -g1}" "${CXXFLAGS=-O3 -g1}"
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_PROGS([BISON], [bison])
AC_CHECK_PROGS([FLEX], [flex])
AS_IF([test -z "$BISON" || test -z "$FLEX"], [AC_MSG_ERROR([bison and flex are required])])

PKG_CHECK_MODULES([ENGINE], [gmp mpfr icu-uc icu-i18n libpcre2-8 libcrypto libxxhash sqlite3
                             zlib libisal libzstd liblz4 snappy libbrotlidec libbrotlienc])
PKG_CHECK_MODULES([SERVER], [libevent_core libssl inih])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([Check is missing: make check will not build])])

AC_ARG_WITH([spark], [AS_HELP_STRING([--without-spark], [leave out the Spark Connect client, even if its libraries are there])])
have_spark=no
AS_IF([test "$with_spark" != no], [
    AC_CHECK_PROGS([PROTOC_C], [protoc-c])
    PKG_CHECK_MODULES([SPARK], [libnghttp2 >= 1.50 libprotobuf-c libevent_core libevent_extra libevent_openssl libssl],
                      [test -z "$PROTOC_C" || have_spark=yes], [:])])
AS_IF([test "$have_spark" = yes], [AC_DEFINE([HAVE_SPARK], [1], [Whether the Spark Connect client is built.])],
      [test "$with_spark" = yes], [AC_MSG_ERROR([Spark Connect needs nghttp2, protobuf-c and protoc-c])],
      [SPARK_LIBS=])
AM_CONDITIONAL([HAVE_SPARK], [test "$have_spark" = yes])

# Header-only C++ libraries. Dragonbox installs into a folder named after its version.
for folder in /usr/include/dragonbox-* /usr/local/include/dragonbox-*; do
    AS_IF([test -d "$folder"], [CPPFLAGS="$CPPFLAGS -isystem $folder"])
done
AC_LANG_PUSH([C++])
CXX="$CXX -std=gnu++17"
AC_CHECK_HEADERS([fast_float/fast_float.h dragonbox/dragonbox.h], [],
                 [AC_MSG_ERROR([fast_float and Dragonbox are required])])
AC_LANG_POP

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])
AC_ARG_ENABLE([assertions], [AS_HELP_STRING([--enable-assertions], [check invariants, and plans after each rule])])
AS_IF([test "$enable_assertions" != yes], [AC_SUBST([ASSERTIONS], [-DNDEBUG])])

AC_CONFIG_FILES([Makefile library/catalpa.pc])
AC_OUTPUT
