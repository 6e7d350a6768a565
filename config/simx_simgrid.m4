# SimGrid is optional: only simx-sim needs it.

AC_DEFUN([SIMX_SIMGRID], [
  AC_ARG_WITH([simgrid], [AS_HELP_STRING([--without-simgrid], [leave out simx-sim (default: build it if SimGrid is found)])])
  AS_IF([test "$with_simgrid" != no], [PKG_CHECK_MODULES([SIMGRID], [simgrid >= 3.32], [simx_simgrid=yes],
    [AS_IF([test -n "$with_simgrid"], [AC_MSG_ERROR([SimGrid is missing (Debian: libsimgrid-dev)])])
     AC_MSG_NOTICE([SimGrid is missing (Debian: libsimgrid-dev), so simx-sim will not be built])])])
  # The model of a node wants to hear of every basic block, and of no function. Clang and GCC are told differently.
  AC_LANG_PUSH([C++])
  simx_flags=$CXXFLAGS
  for SIM_HOOK_FLAGS in '-fno-sanitize-thread-func-entry-exit -fsanitize-coverage=no-prune' \
      --param=tsan-instrument-func-entry-exit=0 ''; do
    CXXFLAGS="$simx_flags $SIM_HOOK_FLAGS -w"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([])], [break])
  done
  CXXFLAGS=$simx_flags
  AC_LANG_POP([C++])
  AC_SUBST([SIM_HOOK_FLAGS])
  AM_CONDITIONAL([HAVE_SIMGRID], [test "$simx_simgrid" = yes])
])
