# Other people's tests and applications, taken from Debian's packages when they first run.
# They install packages, so `make check` leaves them out. common.sh describes their settings.

outside_suites = mpich mpi4py applications
outside_environment = MPIRUN='$(MPIRUN)' MPICC='$(MPICC)' \
	SIMX_COMPONENT_DIR='$(abs_top_builddir)/.libs' OUTSIDE_DIR='$(abs_top_builddir)/outside'

.PHONY: check-outside check-mpich check-mpi4py check-applications

# One after another even under -j, because the applications are timed.
check-outside: all
	@status=0; for suite in $(outside_suites); do \
	    $(outside_environment) $(top_srcdir)/tests/outside/$$suite.sh || status=1; \
	done; exit $$status

check-mpich check-mpi4py check-applications:
	@$(MAKE) $(AM_MAKEFLAGS) check-outside outside_suites=$(@:check-%=%)

EXTRA_DIST += \
	tests/outside/applications.sh \
	tests/outside/common.sh \
	tests/outside/expected-failures \
	tests/outside/fft.py \
	tests/outside/mpi4py.sh \
	tests/outside/mpich.mk \
	tests/outside/mpich.sh \
	tests/outside/rock-salt.lammps
