// simx-tune's decisions, on made-up timings.
#include <check.h>

#include <functional>
#include <random>
#include <set>

#include "../../tools/tune/output.hpp"
#include "../run_suite.hpp"

namespace simx::tune {
namespace {

using Cost = std::function<std::optional<double>(const Choice&, size_t)>;

// The built-in rules always take one second.
struct MadeUp final : Timer {
    explicit MadeUp(Cost own_cost, double own_noise = 0) : cost(std::move(own_cost)), noise(own_noise) {}

    std::optional<double> time(const Choice& choice, size_t bytes) override {
        --timings_left;
        tried.insert(choice.description());
        const std::optional<double> seconds = choice.forces_anything() ? cost(choice, bytes) : 1;
        if (!seconds) return std::nullopt;
        return *seconds * (1 + noise * dice() / double(std::mt19937::max()));
    }
    bool is_out_of_time() override { return timings_left <= 0; }

    Cost cost;
    double noise;
    int timings_left = 1 << 30;
    std::set<std::string> tried;
    std::mt19937 dice{1};
};

Problem sized() {
    return {{{"flat"}, {"tree", true, true}}, {8, 64, 512, 4096, 32768}, true, 4};
}

void expect_rules(const Problem& problem, MadeUp& timer, const std::string& expected) {
    const std::string section = file_section("x", search(problem, timer), {4, 2});
    const std::string rules = section.substr(section.find('\n', 1) + 1);
    ck_assert_str_eq(rules.c_str(), expected.c_str());
}

START_TEST(crossovers_lie_between_the_sizes) {
    MadeUp timer([](const Choice& choice, size_t bytes) {
        if (choice.algorithm == "flat") return bytes <= 128 ? 0.5 : 2;
        return bytes >= 2048 && choice.radix == 2 ? 0.5 : 2;
    });
    expect_rules(sized(), timer,
                 "x ranks=4 nodes=2 bytes=0B-192B flat\nx ranks=4 nodes=2 bytes=1536B-48KiB tree radix=2\n");
}
END_TEST

START_TEST(options_are_searched) {
    MadeUp timer([](const Choice& choice, size_t bytes) {
        return (choice.radix == 4 ? 1.2 : 1.5) - (choice.segment_size == 16384 && bytes == 32768 ? 0.4 : 0);
    });
    expect_rules(sized(), timer, "x ranks=4 nodes=2 bytes=24KiB-48KiB tree segment=16384 radix=4\n");
    for (const char* choice : {"flat", "tree radix=1", "tree radix=2", "tree segment=4096 radix=4"})
        ck_assert_msg(timer.tried.contains(choice), "%s was not tried", choice);
}
END_TEST

START_TEST(a_small_gain_is_no_rule) {
    MadeUp timer([](const Choice&, size_t) { return 0.97; });
    expect_rules(sized(), timer, "");
}
END_TEST

START_TEST(noise_is_no_rule_but_hides_no_large_gain) {
    MadeUp equal([](const Choice&, size_t) { return 1; }, 0.5);
    size_t rules = 0;
    for (int run = 0; run < 100; ++run) rules += search(sized(), equal).rules.size();
    ck_assert_uint_le(rules, 5);
    MadeUp better([](const Choice& choice, size_t) { return choice.algorithm == "flat" ? 0.5 : 1; }, 0.5);
    expect_rules(sized(), better, "x ranks=4 nodes=2 bytes=0B-48KiB flat\n");
}
END_TEST

START_TEST(a_lucky_timing_is_no_rule) {
    MadeUp timer([seen = std::set<size_t>()](const Choice&, size_t bytes) mutable {
        return seen.insert(bytes).second ? 0.1 : 1;
    });
    expect_rules(sized(), timer, "");
}
END_TEST

START_TEST(near_ties_stay_one_rule) {
    MadeUp timer(
        [](const Choice& choice, size_t bytes) { return (choice.algorithm == "flat") == (bytes != 512) ? 0.5 : 0.51; });
    expect_rules(sized(), timer, "x ranks=4 nodes=2 bytes=0B-48KiB flat\n");
}
END_TEST

START_TEST(a_rule_ends_where_its_algorithm_stops_applying) {
    MadeUp timer([](const Choice& choice, size_t bytes) {
        return choice.algorithm == "flat" && bytes <= 1024 ? std::optional(0.5) : std::nullopt;
    });
    expect_rules(sized(), timer, "x ranks=4 nodes=2 bytes=0B-1536B flat\n");
}
END_TEST

START_TEST(without_a_common_size_a_rule_must_lose_nowhere) {
    const Problem problem{{{"flat"}}, {8, 4096}, false, 4};
    MadeUp mixed([](const Choice&, size_t bytes) { return bytes == 8 ? 0.2 : 1.2; });
    expect_rules(problem, mixed, "");
    MadeUp better([](const Choice&, size_t bytes) { return bytes == 8 ? 0.2 : 1; });
    expect_rules(problem, better, "x ranks=4 nodes=2 flat\n");
    ck_assert_uint_eq(search(problem, better).rules[0].typical_bytes(), 8);
}
END_TEST

START_TEST(a_gain_that_does_not_last_is_dropped) {
    bool later = false;
    MadeUp timer([&](const Choice& choice, size_t bytes) {
        if (choice.algorithm == "flat") return bytes <= 128 && !later ? 0.5 : 1;
        return bytes >= 2048 ? 0.5 : 2;
    });
    Findings findings = search(sized(), timer);
    later = true;
    ck_assert_uint_eq(measure_afresh(findings, timer).size(), 2);
    ck_assert_uint_eq(findings.rules.size(), 1);
    ck_assert(findings.rules[0].choice.algorithm == "tree");
}
END_TEST

START_TEST(the_budget_ends_the_search) {
    MadeUp timer([](const Choice&, size_t) { return 0.5; });
    timer.timings_left = 16;
    const Findings findings = search(sized(), timer);
    ck_assert_int_eq(timer.timings_left, 0);
    ck_assert(!findings.complete);
    ck_assert_uint_eq(findings.rules.size(), 1);
    ck_assert(findings.rules[0].most_bytes == 12);

    timer.timings_left = 8; // in the middle of the first comparison
    ck_assert(search(sized(), timer).rules.empty());
    ck_assert_int_eq(timer.timings_left, 0);
}
END_TEST

} // namespace
} // namespace simx::tune

int main() {
    using namespace simx::tune;
    TCase* const tests = tcase_create("search");
    for (const TTest* test :
         {crossovers_lie_between_the_sizes, options_are_searched, a_small_gain_is_no_rule,
          noise_is_no_rule_but_hides_no_large_gain, a_lucky_timing_is_no_rule, near_ties_stay_one_rule,
          a_rule_ends_where_its_algorithm_stops_applying, without_a_common_size_a_rule_must_lose_nowhere,
          a_gain_that_does_not_last_is_dropped, the_budget_ends_the_search})
        tcase_add_test(tests, test);
    return run_suite("tune", tests);
}
