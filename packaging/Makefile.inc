EXTRA_DIST += \
	packaging/easybuild/simx-$(VERSION)-gompi-2026.1.eb \
	packaging/modulefile.in \
	packaging/spack_repo/simx/packages/simx/package.py \
	packaging/spack_repo/simx/repo.yaml \
	tests/packaging/module.sh
TESTS += tests/packaging/module.sh

# The module is filled in as it is installed, since `make install` may be given other folders than configure was.
modulefilesdir = $(pkgdatadir)/modulefiles
modulefile = $(modulefilesdir)/simx/$(VERSION)-openmpi-$(OMPI_VERSION)
modulefile_settings = VERSION OMPI_VERSION bindir componentdir docdir mandir

.PHONY: install-modulefile uninstall-modulefile
install-data-local: install-modulefile
install-modulefile:
	$(MKDIR_P) '$(DESTDIR)$(modulefilesdir)/simx'
	sed $(foreach name,$(modulefile_settings),-e 's|@$(name)@|$(subst &,\&,$($(name)))|') \
		$(srcdir)/packaging/modulefile.in >'$(DESTDIR)$(modulefile)'
	chmod 644 '$(DESTDIR)$(modulefile)'

uninstall-local: uninstall-modulefile
uninstall-modulefile:
	rm -f '$(DESTDIR)$(modulefile)'
