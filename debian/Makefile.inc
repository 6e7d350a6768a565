EXTRA_DIST += debian/changelog debian/control debian/docs debian/rules debian/source/format debian/try-package

# The package is built from the distribution's files, in a folder that is gone afterwards.
with_ompi_source = $(filter --with-ompi-source=%,$(subst ',,$(shell ./config.status --config)))
.PHONY: deb check-deb
deb:
	rm -rf deb
	mkdir deb
	$(MAKE) distdir distdir=deb/source
	cd deb/source && env -u MAKEFLAGS -u MAKELEVEL CONFIGURE_FLAGS='$(with_ompi_source)' \
		dpkg-buildpackage --build=binary --no-sign
	mv deb/simx_*.deb .
	rm -rf deb

check-deb: deb
	$(srcdir)/debian/try-package simx_$(VERSION)_$$(dpkg --print-architecture).deb '$(abs_srcdir)' '$(abs_builddir)'

CLEANFILES += simx_*.deb
