# Other compilers, libraries and processors.
TESTS += tests/toolchains/cxx-library.sh
EXTRA_DIST += tests/toolchains/arm tests/toolchains/compilers tests/toolchains/cxx-library.sh

.PHONY: check-arm check-toolchains clean-toolchains
check-arm:
	$(srcdir)/tests/toolchains/arm
check-toolchains: dist
	@$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/toolchains/compilers $(distdir).tar.gz

clean-local: clean-toolchains
clean-toolchains:
	rm -rf arm toolchains
