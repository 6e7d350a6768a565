// Check's suites, with tests that register themselves and failures that say how to repeat them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <source_location>
#include <sstream>
#include <string>
#include <vector>

namespace unit {

inline constexpr size_t KiB = 1024, MiB = 1024 * KiB;

struct Test {
    Test(const char* suite, const char* name, void (*body)(int), int repeats);
};

// The body runs `repeats` times, each in a process of its own and with its own `index`.
#define TESTS(suite, name, repeats)                                                  \
    static void suite##_##name(int index);                                           \
    static const Test suite##_##name##_test(#suite, #name, suite##_##name, repeats); \
    static void suite##_##name([[maybe_unused]] int index)
#define TEST(suite, name) TESTS(suite, name, 1)

template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream stream;
    (stream << ... << parts);
    return stream.str();
}

// Whether SIMX_TEST_THOROUGH asks for all cases where a quick run takes a sample.
bool is_thorough();

// What this thread is doing, for a failure or a sanitizer's report.
const std::string& context();
void set_context(std::string context);
[[noreturn]] void fail(const std::string& message, std::source_location where = std::source_location::current());

// Unlike Check's assertions, these cost no system call when they hold.
#define REQUIRE(condition, ...) ((condition) ? void() : fail(text(#condition __VA_OPT__(, ": ", ) __VA_ARGS__)))
#define REQUIRE_THAT(left, relation, right)                                                                 \
    do {                                                                                                    \
        const auto left_value = (left);                                                                     \
        const decltype(left_value) right_value = (right);                                                   \
        if (!(left_value relation right_value))                                                             \
            fail(text(#left " " #relation " " #right ", but they are ", left_value, " and ", right_value)); \
    } while (false)

// Vigna's SplitMix64, which gives the same numbers with every standard library.
class Dice {
  public:
    explicit Dice(uint64_t seed) : state_(seed) {}

    uint64_t bits();
    int below(int limit) { return int(bits() % limit); }
    int between(int least, int most) { return least + below(most - least + 1); }
    bool one_in(int count) { return below(count) == 0; }
    template <class Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[below(int(items.size()))];
    }
    // 0 to `count` - 1 in some order.
    std::vector<int> permutation(int count);
    void fill(void* bytes, size_t size);

  private:
    uint64_t state_;
};

// The test's own, on its main thread.
extern thread_local Dice dice;

} // namespace unit
