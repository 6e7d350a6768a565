// The end of a small Check program.
#pragma once

#include <check.h>

#include <cstdlib>

// Runs `tests` as a suite, and returns the program's exit status.
inline int run_suite(const char* name, TCase* tests) {
    Suite* const suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner* const runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
