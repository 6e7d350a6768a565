#include "support/harness.h"

#include <check.h>
#include <sanitizer/common_interface_defs.h>

#include <cstdlib>
#include <cstring>
#include <map>

#undef fail

namespace unit {
namespace {

struct Registered {
    const char* suite;
    void (*body)(int);
    int repeats;
    TTest test;
};

std::map<std::string, Registered>& registered() {
    static std::map<std::string, Registered> tests;
    return tests;
}

uint64_t seed = 1;
thread_local std::string activity;

std::string circumstances() {
    return text(activity, "\n  repeat with SIMX_TEST_SEED=", seed, is_thorough() ? " SIMX_TEST_THOROUGH=1" : "",
                " CK_RUN_CASE=", tcase_name());
}

void run_test(int index) {
    dice = Dice(Dice(seed).bits() + index);
    registered().at(tcase_name()).body(index);
}

} // namespace

thread_local Dice dice{0};

Test::Test(const char* suite, const char* name, void (*body)(int), int repeats) {
    if (!registered().emplace(name, Registered{suite, body, repeats, {name, run_test, suite, 0}}).second) std::abort();
}

bool is_thorough() {
    return std::getenv("SIMX_TEST_THOROUGH") != nullptr;
}

const std::string& context() {
    return activity;
}

void set_context(std::string new_context) {
    activity = std::move(new_context);
}

void fail(const std::string& message, std::source_location where) {
    _ck_assert_failed(where.file_name(), int(where.line()), "", "%s\n  in %s", message.substr(0, 3000).c_str(),
                      circumstances().c_str());
    std::abort();
}

uint64_t Dice::bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

std::vector<int> Dice::permutation(int count) {
    std::vector<int> order(count);
    for (int i = 0; i < count; ++i) {
        order[i] = i;
        std::swap(order[i], order[below(i + 1)]);
    }
    return order;
}

void Dice::fill(void* bytes, size_t size) {
    constexpr size_t longest = 100'003;
    static const std::vector<uint64_t> noise = [] {
        std::vector<uint64_t> words(longest / 4 + 1);
        Dice source(0);
        for (uint64_t& word : words) word = source.bits();
        return words;
    }();
    for (size_t at = 0; at < size; at += longest)
        std::memcpy(static_cast<char*>(bytes) + at, reinterpret_cast<const char*>(noise.data()) + below(longest),
                    std::min(longest, size - at));
}

} // namespace unit

// The core allocates every frame under the sanitizer, so recording long stacks would take most of the time.
extern "C" const char* __asan_default_options() { // NOLINT(bugprone-reserved-identifier)
    return "malloc_context_size=2:quarantine_size_mb=16:detect_stack_use_after_return=0";
}

extern "C" const char* __tsan_default_options() { // NOLINT(bugprone-reserved-identifier)
    return "halt_on_error=1";
}

int main() {
    using namespace unit;
    if (const char* given = std::getenv("SIMX_TEST_SEED")) seed = std::stoull(given);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    __sanitizer_set_death_callback([] { std::fprintf(stderr, "  in %s\n", circumstances().c_str()); });
#endif

    SRunner* const runner = srunner_create(nullptr);
    std::map<std::string, Suite*> suites;
    for (const auto& [name, entry] : registered()) {
        Suite*& suite = suites[entry.suite];
        if (!suite) srunner_add_suite(runner, suite = suite_create(entry.suite));
        TCase* const test_case = tcase_create(entry.test.name);
        tcase_set_timeout(test_case, 600);
        tcase_add_loop_test(test_case, &entry.test, 0, entry.repeats);
        suite_add_tcase(suite, test_case);
    }
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
