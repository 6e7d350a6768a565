# simx as a site gets it: from the tarball, built and installed by an ordinary user, for Open MPIs of other origins.
site_checks = check-conda-4.1 check-conda-5.0 check-debian-trixie check-debian-sid
.PHONY: check-sites $(site_checks)
check-sites:
	for check in $(site_checks); do $(MAKE) $(AM_MAKEFLAGS) $$check || exit; done

$(site_checks): check-%: dist all
	env -u MAKEFLAGS -u MAKELEVEL $(srcdir)/tests/sites/$(subst -, ,$*) '$(abs_builddir)' '$(abs_builddir)/$(distdir).tar.gz'

EXTRA_DIST += tests/sites/common.sh tests/sites/conda tests/sites/debian tests/sites/mock-cuda.sh \
	tests/sites/other-build.sh tests/sites/refusals.sh
