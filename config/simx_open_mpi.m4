# Finds Open MPI, its internal headers, and the folder that it loads components from.

AC_DEFUN([SIMX_OPEN_MPI], [
  AC_ARG_WITH([ompi], [AS_HELP_STRING([--with-ompi=PREFIX], [the Open MPI to build for (default: that of mpicc)])])
  AC_ARG_WITH([ompi-source],
    [AS_HELP_STRING([--with-ompi-source=DIR], [source of the same Open MPI version, for headers that are not installed])])
  simx_path=${with_ompi:+$with_ompi/bin}
  : "${simx_path:=$PATH}"
  AC_PATH_PROGS([MPICC], [mpicc.openmpi mpicc], [], [$simx_path])
  simx_tools=`AS_DIRNAME(["$MPICC"])`
  AC_PATH_PROG([OMPI_INFO], [ompi_info], [], [$simx_tools])
  AC_PATH_PROGS([MPIRUN], [mpirun.openmpi mpirun], [], [$simx_tools])
  AC_PATH_PROGS([MPIFORT], [mpifort.openmpi mpifort], [], [$simx_tools])
  AS_IF([test -z "$MPICC" || test -z "$OMPI_INFO" || ! "$MPICC" --showme:version >/dev/null 2>&1],
    [AC_MSG_ERROR([Open MPI's mpicc and ompi_info are missing from $simx_path (Debian: libopenmpi-dev and openmpi-bin); --with-ompi=PREFIX names another place])])

  AC_MSG_CHECKING([the version of Open MPI])
  simx_ompi_version=`"$OMPI_INFO" --version | sed -n 's/^Open MPI v//p'`
  AC_MSG_RESULT([$simx_ompi_version])
  AS_CASE([$simx_ompi_version], [4.1.*|5.0.*], [], [AC_MSG_ERROR([simx needs Open MPI 4.1 or 5.0])])
  AC_SUBST([OMPI_VERSION], [$simx_ompi_version])

  # Open MPI's headers define this too, but too late for a system header that comes first.
  OMPI_CPPFLAGS=-D_GNU_SOURCE
  MPI_CPPFLAGS=-DOMPI_SKIP_MPICXX
  for simx_dir in `"$MPICC" --showme:incdirs`; do
    OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $simx_dir"
    AS_IF([test -d "$simx_dir/openmpi"], [OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $simx_dir/openmpi"])
    AS_IF([test "$simx_dir" != /usr/include], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem $simx_dir"])
  done
  MPI_LIBS=`"$MPICC" --showme:link`
  OMPI_LIBS="$MPI_LIBS -lopen-pal"
  AS_CASE([$simx_ompi_version], [5.*], [
    SIMX_LIBRARY([PMIX], [pmix], [libpmix-dev])
    OMPI_CPPFLAGS="$OMPI_CPPFLAGS `echo " $PMIX_CFLAGS" | sed 's/ -I/ -isystem /g'`"
    OMPI_LIBS="$OMPI_LIBS $PMIX_LIBS"])
  # Installed headers always win over these.
  AS_IF([test -n "$with_ompi_source"], [
    AS_IF([test ! -f "$with_ompi_source/ompi/mca/coll/coll.h"], [AC_MSG_ERROR([$with_ompi_source holds no Open MPI source])])
    with_ompi_source=`cd "$with_ompi_source" && pwd`
    for simx_dir in . opal/include ompi/include orte/include; do
      OMPI_CPPFLAGS="$OMPI_CPPFLAGS -idirafter $with_ompi_source/$simx_dir"
    done])

  AC_MSG_CHECKING([for Open MPI's internal headers])
  simx_flags=$CPPFLAGS CPPFLAGS="$CPPFLAGS $OMPI_CPPFLAGS -idirafter $srcdir/config/stand-in -I$srcdir/include -I$srcdir/coll_simx"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include "mca/compat.h"]])], [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([some are missing (see config.log). Unpack the source of Open MPI $simx_ompi_version (Debian: apt-get source openmpi) and pass --with-ompi-source=DIR])])
  CPPFLAGS=$simx_flags

  # Without --prefix, the component goes where this Open MPI looks for it.
  AS_IF([test "$prefix$exec_prefix" = NONENONE], [
    componentdir=`"$OMPI_INFO" --parsable --path pkglibdir | sed -n 's/^path:pkglibdir://p'`
    prefix=`"$OMPI_INFO" --parsable --path prefix | sed -n 's/^path:prefix://p'`],
    [componentdir='${libdir}/openmpi'])
  AC_SUBST([componentdir])
  AC_SUBST([MPI_CPPFLAGS])
  AC_SUBST([MPI_LIBS])
  AC_SUBST([OMPI_CPPFLAGS])
  AC_SUBST([OMPI_LIBS])
])
