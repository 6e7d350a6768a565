EXTRA_DIST += debian/changelog debian/control debian/rules debian/simx.install debian/simx-sim.install \
	debian/source/format debian/try-package

ompi_source = $(patsubst --with-ompi-source=%,%,$(filter --with-ompi-source=%,$(subst ',,$(shell ./config.status --config))))
if !HAVE_SIMGRID
deb_profiles = --build-profiles=pkg.simx.nosim
endif

# The packages are built from the distribution's files, in a folder that is gone afterwards. They can depend only on
# Debian's libraries, so another compiler or Open MPI on PATH must stay out.
.PHONY: deb check-deb
deb:
	rm -rf deb simx*.deb
	mkdir deb
	$(MAKE) distdir distdir=deb/source
	cd deb/source && env -u MAKEFLAGS -u MAKELEVEL PATH=/usr/sbin:/usr/bin:/sbin:/bin \
		CONFIGURE_FLAGS='$(addprefix --with-ompi-source=,$(abspath $(ompi_source)))' \
		dpkg-buildpackage --build=binary --no-sign $(deb_profiles)
	rm -f deb/*-dbgsym_*.deb
	mv deb/simx*.deb .
	rm -rf deb

check-deb: deb
	$(srcdir)/debian/try-package '$(abs_builddir)' '$(abs_srcdir)'

CLEANFILES += simx*.deb
