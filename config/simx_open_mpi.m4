# Finds Open MPI, the libraries that it uses, its internal headers, and the folder that it loads components from.

AC_DEFUN([SIMX_OPEN_MPI], [
  AC_ARG_WITH([ompi],
    [AS_HELP_STRING([--with-ompi=PREFIX], [the Open MPI to build for (default: that of the first mpicc on PATH)])])
  AC_ARG_WITH([ompi-source],
    [AS_HELP_STRING([--with-ompi-source=DIR],
      [the unpacked source or the tarball of that Open MPI's version, for the headers that it does not install])])
  SIMX_OPEN_MPI_TOOLS
  SIMX_OPEN_MPI_LIBRARIES
  SIMX_OPEN_MPI_HEADERS
  SIMX_OPEN_MPI_FIT

  # Without --prefix, the component goes where this Open MPI looks for it.
  AS_IF([test "$prefix$exec_prefix" = NONENONE],
    [componentdir=`simx_reported path:pkglibdir` prefix=`simx_reported path:prefix`],
    [componentdir='${libdir}/openmpi'])
  AC_SUBST([componentdir])
  AC_SUBST([MPI_CPPFLAGS])
  AC_SUBST([MPI_LIBS])
  AC_SUBST([OMPI_CPPFLAGS])
  AC_SUBST([OMPI_LIBS])
])

AC_DEFUN([SIMX_OPEN_MPI_TOOLS], [
  simx_path=${with_ompi:+$with_ompi/bin}
  : "${simx_path:=$PATH}"
  # Debian gives the plain names to any MPI. A folder's own Open MPI comes before that, but no later folder's.
  AC_CACHE_CHECK([for mpicc], [ac_cv_path_MPICC],
    [AC_PATH_PROGS_FEATURE_CHECK([MPICC], [mpicc.openmpi mpicc],
      [ac_cv_path_MPICC=$ac_path_MPICC ac_path_MPICC_found=:], [ac_cv_path_MPICC=none], [$simx_path])])
  AC_SUBST([MPICC], [`command -v "$ac_cv_path_MPICC"`])
  AS_IF([test -z "$MPICC"],
    [AC_MSG_ERROR([there is no mpicc in $simx_path; load Open MPI's module, or pass --with-ompi=PREFIX (Debian: libopenmpi-dev and openmpi-bin)])])
  simx_wrapper=`readlink -f "$MPICC"`
  simx_tools=${MPICC%/*}:${simx_wrapper%/*}
  AC_PATH_PROG([OMPI_INFO], [ompi_info], [], [$simx_tools])
  AC_PATH_PROGS([MPIRUN], [mpirun.openmpi mpirun], [], [$simx_tools])
  AC_PATH_PROGS([MPIFORT], [mpifort.openmpi mpifort], [], [$simx_tools])
  AS_IF([! "$MPICC" --showme:version 2>&1 | grep 'Open MPI' >/dev/null],
    [AC_MSG_ERROR([$MPICC is not a working mpicc of Open MPI; put that first on PATH, or pass --with-ompi=PREFIX])])
  # An older simx that is installed there has no say.
  AS_IF([! OMPI_MCA_coll=^simx "$OMPI_INFO" --all --parsable >ompi-info.log 2>&AS_MESSAGE_LOG_FD],
    [AC_MSG_ERROR([there is no working ompi_info beside $MPICC (Debian: openmpi-bin); see config.log])])
  simx_reported() { sed -n "s/^$[]1://p" ompi-info.log | sed -n 1p; }

  AC_MSG_CHECKING([the version of Open MPI])
  simx_ompi_version=`simx_reported ompi:version:full`
  AC_MSG_RESULT([$simx_ompi_version])
  AS_CASE([$simx_ompi_version],
    [4.1.0*], [simx_supported=no], [4.1.*|5.0.*|6.0.*], [simx_supported=yes], [simx_supported=no])
  AS_IF([test $simx_supported = no],
    [AC_MSG_ERROR([$MPICC is of Open MPI $simx_ompi_version, and simx needs 4.1 from 4.1.1 on, 5.0 or 6.0])])
  AS_IF([test "`simx_reported option:dlopen`" != yes],
    [AC_MSG_ERROR([the Open MPI of $MPICC was built with --disable-dlopen, so it can load no component; use another build])])
  AC_SUBST([OMPI_VERSION], [$simx_ompi_version])
  AC_DEFINE_UNQUOTED([SIMX_OMPI_IDENTITY], ["`simx_reported ident | sed 's/^"\(.*\)"$/\1/'`"])
  AM_CONDITIONAL([HAVE_FORTRAN], [test "`simx_reported bindings:use_mpi`" != no && "$MPIFORT" --version >/dev/null 2>&1])
])

# A process must not get a second PMIx or hwloc, so pkg-config looks first beside those that Open MPI loads.
AC_DEFUN([SIMX_OPEN_MPI_LIBRARIES], [
  simx_libdir=`simx_reported path:libdir`
  AS_IF([test ! -f "$simx_libdir/libopen-pal.so"],
    [AC_MSG_ERROR([$simx_libdir has no libopen-pal.so; simx needs an Open MPI with shared libraries, and its development package])])
  simx_run_path=$simx_libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  simx_loaded() {
    LD_LIBRARY_PATH=$simx_run_path ldd "$simx_libdir/libopen-pal.so" 2>/dev/null | sed -n "s/.*lib$[]1\.so.* => \(.*\) (.*/\1/p"
  }
  simx_headerless=
  for simx_pair in hwloc:hwloc pmix:pmix event_core-2.1:libevent_core; do
    simx_library=`simx_loaded "${simx_pair%:*}"` simx_module=${simx_pair#*:}
    simx_folder=${simx_library%/*}/pkgconfig
    AS_IF([test ! -f "$simx_folder/$simx_module.pc"], [simx_headerless="$simx_headerless $simx_module"; continue])
    # The system's folder stays last, since it may have the other libraries too.
    for simx_dir in `$PKG_CONFIG --variable pc_path pkg-config | tr : ' '`; do
      AS_IF([test "$simx_dir" -ef "$simx_folder"], [continue 2])
    done
    export PKG_CONFIG_PATH="$simx_folder${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
  done

  MPI_LIBS=`"$MPICC" --showme:link`
  # From version 6 on, the internals lie below libmpi, which a program for the standard ABI does not have.
  AS_CASE([$simx_ompi_version],
    [6.*], [OMPI_LIBS=`echo "$MPI_LIBS " | sed 's/-lmpi /-lopen_mpi /'`], [OMPI_LIBS=$MPI_LIBS])
  OMPI_LIBS="$OMPI_LIBS -lopen-pal"
  simx_pmix_cppflags=
  # Where PMIx lacks its development files, the copy in Open MPI's source has the headers.
  AS_CASE([$simx_ompi_version:$simx_headerless], [4.*], [],
    [*pmix*], [OMPI_LIBS="$OMPI_LIBS `simx_loaded pmix | sed 's|\(.*\)/|-L\1 -l:|'`"],
    [SIMX_LIBRARY([PMIX], [pmix], [libpmix-dev])
     simx_pmix_cppflags=`echo " $PMIX_CFLAGS $($PKG_CONFIG --cflags hwloc libevent_core 2>/dev/null)" | sed 's/ -I/ -isystem /g'`
     OMPI_LIBS="$OMPI_LIBS $PMIX_LIBS"])
])

AC_DEFUN([SIMX_OPEN_MPI_HEADERS], [
  # Open MPI's headers define this too, but too late for a system header that comes first.
  OMPI_CPPFLAGS=-D_GNU_SOURCE
  MPI_CPPFLAGS=-DOMPI_SKIP_MPICXX
  simx_mpi_h= simx_installs_headers=no
  for simx_dir in `"$MPICC" --showme:incdirs` `simx_reported path:incdir`; do
    AS_CASE([" $MPI_CPPFLAGS "], [*" $simx_dir "*], [continue])
    AS_IF([test "$simx_dir" != /usr/include],
      [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem $simx_dir" OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $simx_dir"])
    AS_IF([test -d "$simx_dir/openmpi"], [OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $simx_dir/openmpi"])
    AS_IF([test -f "$simx_dir/mpi.h"], [: "${simx_mpi_h:=$simx_dir/mpi.h}"])
    AS_IF([test -f "$simx_dir/opal_config.h" || test -f "$simx_dir/openmpi/opal_config.h"], [simx_installs_headers=yes])
  done
  OMPI_CPPFLAGS=$OMPI_CPPFLAGS$simx_pmix_cppflags
  AC_SUBST([ABI_CPPFLAGS], ["-isystem ${simx_mpi_h%/*}/standard_abi"])
  AM_CONDITIONAL([HAVE_STANDARD_ABI], [test -f "${simx_mpi_h%/*}/standard_abi/mpi.h"])
  simx_advice="pass --with-ompi-source=DIR, where DIR is the unpacked source or the tarball of Open MPI $simx_ompi_version (Debian: apt-get source openmpi)"

  AS_IF([test -n "$with_ompi_source"], [
    set -- "$with_ompi_source" "$ac_pwd/ompi-headers" ompi-info.log
    AS_IF([test $simx_installs_headers = no], [
      set -- "$[]@" "$simx_mpi_h" CC="$CC" CXX="$CXX"
      AS_CASE([$simx_ompi_version:$simx_headerless],
        [4.*], [set -- "$[]@" --with-pmix=internal --with-hwloc=internal --with-libevent=internal],
        [*:], [], [set -- "$[]@" --with-pmix=internal])])
    "$srcdir/config/ompi-headers" "$[]@" >&AS_MESSAGE_FD || AS_EXIT([1])
    dnl Installed headers win over these, and these over those of the system's own Open MPI or PMIx.
    for simx_dir in `cat ompi-headers/include-folders`; do
      OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $simx_dir"
    done],
    [test $simx_installs_headers = no],
    [AC_MSG_ERROR([the Open MPI of $MPICC installs no internal headers; $simx_advice])])
])

# The same comparison runs whenever the component loads.
AC_DEFUN([SIMX_OPEN_MPI_FIT], [
  simx_flags=$CPPFLAGS simx_libs=$LIBS
  CPPFLAGS="$OMPI_CPPFLAGS -idirafter $srcdir/config/stand-in -I$srcdir/include -I$srcdir/coll_simx $CPPFLAGS"
  LIBS="$OMPI_LIBS $LIBS"
  AC_MSG_CHECKING([whether Open MPI's internal headers fit its library])
  AC_LANG_CONFTEST([AC_LANG_SOURCE([[
    #include <stdio.h>
    #include "mca/fit.h"
    #include "opal/runtime/opal.h"
    void* volatile needs_pmix = (void*)compat_get_bytes;
    int main(int count, char** words) {
      opal_init_util(&count, &words);
      return simx_misfit() && printf("%s", simx_misfit());
    }]])])
  AC_LINK_IFELSE([], [
    AS_IF([test "$cross_compiling" = yes], [AC_MSG_RESULT([to be seen when simx loads])],
      [simx_misfit=`LD_LIBRARY_PATH=$simx_run_path ./conftest$EXEEXT 2>&AS_MESSAGE_LOG_FD`], [AC_MSG_RESULT([yes])],
      [AC_MSG_RESULT([no])
       AC_MSG_ERROR([the headers do not fit the Open MPI of $MPICC: ${simx_misfit:-something (see config.log)} differs. If it was patched, give --with-ompi-source its patched source; or rebuild it with --with-devel-headers])])],
    [AC_MSG_RESULT([no])
     AS_IF([test -z "$with_ompi_source"], [AC_MSG_ERROR([some headers are missing (see config.log). If they are PMIx's, install those (Debian: libpmix-dev); otherwise $simx_advice])])
     AC_MSG_ERROR([a program with the headers from $with_ompi_source does not build (see config.log). It needs the development files of the PMIx, hwloc and libevent that Open MPI uses, and the very source that Open MPI was built from])])
  rm -f conftest.$ac_ext
  CPPFLAGS=$simx_flags LIBS=$simx_libs
])

AC_DEFUN([SIMX_SUMMARY], [
  simx_folder=$componentdir
  for simx_level in libdir exec_prefix prefix; do eval "simx_folder=\"$simx_folder\""; done
  AC_MSG_NOTICE([simx will be built for Open MPI $simx_ompi_version ($MPICC) and installed in $simx_folder])
])
