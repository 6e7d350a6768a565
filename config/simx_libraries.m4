# The compiler and the libraries. What is missing is named with the Debian package that has it.

AC_DEFUN([SIMX_CXX20], [
  AC_LANG_PUSH([C++])
  AC_MSG_CHECKING([for C++20])
  simx_flags=$CXXFLAGS CXXFLAGS="$CXXFLAGS -std=c++20"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
      #include <coroutine>
      #include <ranges>
      #include <source_location>
      std::suspend_never never;
      auto rest = std::views::iota(0, 2) | std::views::reverse | std::views::drop(1);
      auto here = std::source_location::current();]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([$CXX lacks parts of C++20. Set CC and CXX to GCC 11 or later (Debian: g++; RHEL 8: gcc-toolset-11), or to clang 16 or later with the library of such a GCC])])
  CXXFLAGS=$simx_flags
  AC_LANG_POP([C++])
])

# The component is loaded into programs that may bring an older C++ library, so it carries its own, hidden.
# The unwinder stays shared, since a process must have only one.
AC_DEFUN([SIMX_OWN_CXX_LIBRARY], [
  # Libtool would name the shared library itself. With the C commands, it leaves that to the compiler.
  archive_cmds_CXX=$archive_cmds predep_objects_CXX= postdep_objects_CXX= postdeps_CXX=

  AC_LANG_PUSH([C++])
  AC_MSG_CHECKING([for a static C++ library])
  simx_flags=$LDFLAGS LDFLAGS="$LDFLAGS -fPIC -shared -static-libstdc++"
  AC_LINK_IFELSE([AC_LANG_SOURCE([[void raise() { throw 0; }]])],
    [AC_MSG_RESULT([yes])
     OWN_CXX_LIBRARY='-Wc,-static-libstdc++ -Wl,--exclude-libs,libstdc++.a'],
    [AC_MSG_RESULT([no])
     AC_MSG_WARN([libstdc++.a is missing (RHEL: libstdc++-static), so simx will not load into a program that brings an older libstdc++ than the compiler's])])
  LDFLAGS=$simx_flags
  AC_LANG_POP([C++])
  AC_SUBST([OWN_CXX_LIBRARY])
])

# SIMX_LIBRARY(VARIABLE, PKG-CONFIG MODULE, DEBIAN PACKAGE)
AC_DEFUN([SIMX_LIBRARY], [
  AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing (Debian: pkg-config)])])
  PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing (Debian: $3)])])
])

# Few sites have Highway, but simx needs only its headers.
AC_DEFUN([SIMX_HIGHWAY], [
  AC_ARG_WITH([highway],
    [AS_HELP_STRING([--with-highway=DIR], [Highway's unpacked source or its prefix (default: ask pkg-config)])])
  AS_IF([test -n "$with_highway"], [
    simx_dir=`cd "$with_highway" && pwd`
    AS_IF([test -d "$simx_dir/include/hwy"], [simx_dir=$simx_dir/include])
    AS_IF([test ! -f "$simx_dir/hwy/highway.h"], [AC_MSG_ERROR([$with_highway holds no Highway headers])])
    HIGHWAY_CFLAGS=-I$simx_dir],
    [HIGHWAY_CFLAGS=`$PKG_CONFIG --cflags-only-I libhwy 2>/dev/null`])
  # Its warnings are not simx's, but moving /usr/include forward would break the C++ library's headers.
  HIGHWAY_CFLAGS=`echo " $HIGHWAY_CFLAGS" | sed 's| -I/usr/include$||; s| -I| -isystem |g'`
  AC_SUBST([HIGHWAY_CFLAGS])

  AC_LANG_PUSH([C++])
  AC_MSG_CHECKING([for Highway])
  simx_flags=$CXXFLAGS CXXFLAGS="$CXXFLAGS -std=c++20 $HIGHWAY_CFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
      #include <hwy/highway.h>
      static_assert(HWY_MAJOR * 10000 + HWY_MINOR * 100 + HWY_PATCH >= 10003);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([Highway 1.0.3 or later is missing (Debian: libhwy-dev; EPEL: highway-devel). Without a package, unpack a release from https://github.com/google/highway/releases and pass --with-highway=DIR; it need not be built])])
  CXXFLAGS=$simx_flags
  AC_LANG_POP([C++])
])

AC_DEFUN([SIMX_CHECK], [
  PKG_CHECK_MODULES([CHECK], [check], [simx_check=yes],
    [AC_MSG_WARN([Check is missing (Debian: check), so "make check" will not work])])
  AM_CONDITIONAL([HAVE_CHECK], [test "$simx_check" = yes])
])
