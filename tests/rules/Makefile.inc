# The parser is compiled again, with sanitizers. The table of algorithms comes from the core as it is.
rules_sources = \
	coll_simx/selection/rules_parser.cpp \
	coll_simx/support/text.cpp \
	tests/rules/absent_host.c \
	tests/rules/properties.cpp \
	tests/rules/properties.hpp
rules_sanitizers = -fsanitize=address,undefined -fno-sanitize-recover=all

if HAVE_CHECK
check_PROGRAMS += tests/rules/parser-tests
TESTS += tests/rules/parser-tests
endif
tests_rules_parser_tests_SOURCES = $(rules_sources) tests/rules/parser_tests.cpp tests/run_suite.hpp
tests_rules_parser_tests_CPPFLAGS = $(AM_CPPFLAGS) -DSAMPLE_RULES='"$(abs_srcdir)/tests/rules/version-1.0.rules"'
tests_rules_parser_tests_CXXFLAGS = $(AM_CXXFLAGS) $(HIGHWAY_CFLAGS) $(CHECK_CFLAGS) $(rules_sanitizers)
tests_rules_parser_tests_LDADD = libcore.la $(CHECK_LIBS)
EXTRA_DIST += tests/rules/fuzz.cpp tests/rules/version-1.0.rules

FUZZ_CXX = clang++-22
FUZZ_SECONDS = 60
.PHONY: fuzz
fuzz: libcore.la tests/rules/parser_tests-absent_host.$(OBJEXT)
	$(MKDIR_P) tests/rules/corpus
	cp $(srcdir)/tests/rules/version-1.0.rules tests/rules/corpus
	$(FUZZ_CXX) -std=c++20 -O1 -g -fsanitize=fuzzer $(rules_sanitizers) $(AM_CPPFLAGS) $(HIGHWAY_CFLAGS) \
		$(addprefix $(srcdir)/,$(filter %.cpp,$(rules_sources)) tests/rules/fuzz.cpp) $(filter %.$(OBJEXT),$^) \
		.libs/libcore.a $(libcore_la_LIBADD) -o tests/rules/fuzzer
	tests/rules/fuzzer -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=tests/rules/ tests/rules/corpus
CLEANFILES += tests/rules/fuzzer tests/rules/corpus/*
