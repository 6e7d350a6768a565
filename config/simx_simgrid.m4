# SimGrid is optional: only simx-sim needs it.

AC_DEFUN([SIMX_SIMGRID], [
  PKG_CHECK_MODULES([SIMGRID], [simgrid >= 3.32], [simx_simgrid=yes],
    [AC_MSG_NOTICE([SimGrid is missing (Debian: libsimgrid-dev), so simx-sim will not be built])])
  AM_CONDITIONAL([HAVE_SIMGRID], [test "$simx_simgrid" = yes])
])
