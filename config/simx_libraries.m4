# The compiler and the libraries. What is missing is named with the Debian package that has it.

AC_DEFUN([SIMX_CXX20], [
  AC_LANG_PUSH([C++])
  AC_MSG_CHECKING([for C++20 coroutines])
  simx_flags=$CXXFLAGS CXXFLAGS="$CXXFLAGS -std=c++20"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <coroutine>
                                      std::suspend_never never;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([$CXX has no C++20 coroutines; install GCC 12 or later (Debian: g++)])])
  CXXFLAGS=$simx_flags
  AC_LANG_POP([C++])
])

# SIMX_LIBRARY(VARIABLE, PKG-CONFIG MODULE, DEBIAN PACKAGE)
AC_DEFUN([SIMX_LIBRARY], [
  AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing (Debian: pkg-config)])])
  PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing (Debian: $3)])])
])

AC_DEFUN([SIMX_CHECK], [
  PKG_CHECK_MODULES([CHECK], [check], [simx_check=yes],
    [AC_MSG_WARN([Check is missing (Debian: check), so "make check" will not work])])
  AM_CONDITIONAL([HAVE_CHECK], [test "$simx_check" = yes])
])
