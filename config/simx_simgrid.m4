# SimGrid is optional: only simx-sim needs it.

AC_DEFUN([SIMX_SIMGRID], [
  AC_ARG_WITH([simgrid], [AS_HELP_STRING([--without-simgrid], [leave out simx-sim (default: build it if SimGrid is found)])])
  AS_IF([test "$with_simgrid" != no], [PKG_CHECK_MODULES([SIMGRID], [simgrid >= 3.32], [simx_simgrid=yes],
    [AS_IF([test -n "$with_simgrid"], [AC_MSG_ERROR([SimGrid is missing (Debian: libsimgrid-dev)])])
     AC_MSG_NOTICE([SimGrid is missing (Debian: libsimgrid-dev), so simx-sim will not be built])])])
  AM_CONDITIONAL([HAVE_SIMGRID], [test "$simx_simgrid" = yes])
])
