check_PROGRAMS += tests/diagnosis/scenario
tests_diagnosis_scenario_SOURCES = tests/diagnosis/scenario.cpp
tests_diagnosis_scenario_CPPFLAGS = $(MPI_CPPFLAGS)
tests_diagnosis_scenario_LDADD = $(MPI_LIBS)

check_LTLIBRARIES += tests/diagnosis/faulty_pmix.la
tests_diagnosis_faulty_pmix_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
tests_diagnosis_faulty_pmix_la_SOURCES = tests/diagnosis/faulty_pmix.cpp

diagnosis_drivers = \
	tests/diagnosis/check.sh \
	tests/diagnosis/hosts.sh \
	tests/diagnosis/report.sh \
	tests/diagnosis/reproducible.sh \
	tests/diagnosis/sessions.sh \
	tests/diagnosis/settings.sh \
	tests/diagnosis/start-up.sh \
	tests/diagnosis/timeout.sh
TESTS += $(diagnosis_drivers)
EXTRA_DIST += $(diagnosis_drivers) tests/diagnosis/common.sh
