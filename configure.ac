m4_define([simx_major], [1])
m4_define([simx_minor], [0])
m4_define([simx_patch], [0])
AC_PREREQ([2.69])
AC_INIT([simx], [simx_major.simx_minor.simx_patch])
AC_CONFIG_AUX_DIR([config/aux])
AC_CONFIG_MACRO_DIRS([config])
AC_CONFIG_SRCDIR([include/simx/host.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_DEFINE([SIMX_MAJOR_VERSION], [simx_major])
AC_DEFINE([SIMX_MINOR_VERSION], [simx_minor])
AC_DEFINE([SIMX_PATCH_VERSION], [simx_patch])

: "${CFLAGS=-O2 -g}" "${CXXFLAGS=-O2 -g}"
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

SIMX_CXX20
SIMX_OWN_CXX_LIBRARY
SIMX_OPEN_MPI
SIMX_LIBRARY([HWLOC], [hwloc >= 2.2], [libhwloc-dev])
SIMX_HIGHWAY
SIMX_CHECK
SIMX_SIMGRID

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
SIMX_SUMMARY
