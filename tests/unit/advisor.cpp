// The copy advisor, on fragments whose costs are made up.
#include "node/advisor.h"

#include <array>
#include "support/harness.h"

using namespace unit;
using simx::Advisor, simx::Method;

namespace {

constexpr int methods = int(Method::count), largest = simx::size_classes - 1;
using PerMethod = std::array<int, methods>;

// How many of the fragments went by each method. One timing in sixteen is spoilt by an interrupt.
PerMethod follow(Advisor& advisor, const PerMethod& costs, int fragments, int size_class = largest) {
    PerMethod uses{};
    for (int fragment = 0; fragment < fragments; ++fragment) {
        const auto [method, timed] = advisor.advice();
        ++uses[int(method)];
        const int noise = dice.below(costs[int(method)] / 50 + 1) + (fragment % 16 == 0 ? 100'000 : 0);
        if (timed || fragment % Advisor::spot_check_period == 0)
            advisor.record(method, costs[int(method)] + noise, 32 * KiB);
        advisor.count(size_class);
    }
    return uses;
}

PerMethod cheapest(Method method, int cost = 500) {
    PerMethod costs;
    costs.fill(1000);
    costs[int(method)] = cost;
    return costs;
}

} // namespace

TESTS(advisor, finds_the_cheapest_method_cheaply, methods) {
    Advisor advisor;
    // The fragments of a direct copy are longer than those that interrupt it.
    REQUIRE_THAT(follow(advisor, cheapest(Method(index)), 20'000)[index], >,
                 Method(index) == Method::direct ? 19'000 : 19'700);
}

TEST(advisor, notices_a_change) {
    Advisor advisor;
    follow(advisor, cheapest(Method::direct), 100'000);
    follow(advisor, cheapest(Method::streamed_in), 40'000);
    REQUIRE_THAT(follow(advisor, cheapest(Method::streamed_in), 10'000)[int(Method::streamed_in)], >, 9'800);
}

TEST(advisor, notices_at_once_when_its_method_gets_dearer) {
    Advisor advisor;
    follow(advisor, cheapest(Method::cached), 100'000);
    PerMethod far_apart = cheapest(Method::streamed_in, 800);
    far_apart[int(Method::cached)] = 2000;
    REQUIRE_THAT(follow(advisor, far_apart, 1000)[int(Method::streamed_in)], >, 600);
}

TEST(advisor, is_not_misled_by_the_page_faults_of_a_new_buffer) {
    Advisor advisor;
    const PerMethod faulting = {4000, 4000, 4000, 1000}, warm = cheapest(Method::cached);
    follow(advisor, faulting, 128);
    REQUIRE_THAT(follow(advisor, warm, 500)[int(Method::direct)], <, 10);
}

TEST(advisor, stays_with_a_method_that_is_nearly_as_good) {
    Advisor advisor;
    follow(advisor, cheapest(Method::streamed_in), 1000);
    PerMethod costs = cheapest(Method::cached, 485);
    costs[int(Method::streamed_in)] = 500;
    REQUIRE_THAT(follow(advisor, costs, 20'000)[int(Method::streamed_in)], >, 19'700);
}

TEST(advisor, tries_only_what_may_serve) {
    Advisor refused, short_messages;
    refused.rule_out_direct();
    REQUIRE_THAT(follow(refused, cheapest(Method::direct), 20'000)[int(Method::direct)], ==, 0);
    const PerMethod uses = follow(short_messages, cheapest(Method::direct), 20'000, simx::size_class(KiB));
    REQUIRE_THAT(uses[int(Method::direct)] + uses[int(Method::streamed_out)], ==, 0);
}

TEST(advisor, outlasts_a_writer_that_ignores_it) {
    Advisor advisor;
    int timed = 0;
    for (int fragment = 0; fragment < 20'000; ++fragment) {
        timed += advisor.advice().timed;
        advisor.count(largest);
    }
    REQUIRE(timed > 0 && timed < 2000 && advisor.advice().method == Method::cached, timed, " were to be timed");
}
