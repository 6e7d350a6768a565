# SimGrid is optional: only simx-sim needs it.

AC_DEFUN([SIMX_SIMGRID], [
  AC_PATH_PROG([SMPICXX], [smpicxx])
  AS_IF([test -z "$SMPICXX"], [AC_MSG_NOTICE([SimGrid is missing (Debian: libsimgrid-dev), so simx-sim will not be built])])
  AM_CONDITIONAL([HAVE_SIMGRID], [test -n "$SMPICXX"])
])
