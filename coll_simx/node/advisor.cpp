#include "node/advisor.h"

#include <cstdlib>

namespace simx {
namespace {

// A writer that cannot follow the advice must not stall the trial. It may be a channel's length behind.
constexpr uint32_t patience = 48;
constexpr uint32_t rest_in_doubt = 128;
// Another method must beat the one in use by this much, or noise would flip them.
constexpr uint64_t loyalty_percent = 90;
// A direct copy also waits for a round trip, and holds up the rank's other transfers.
constexpr uint64_t direct_percent = 120;
constexpr int most_strays = 4;

bool is_far_above(uint64_t cost, uint64_t other) {
    return 2 * cost > 3 * other;
}

} // namespace

void Advisor::record(Method method, uint64_t nanoseconds, size_t bytes) {
    if (method != advice().method) return;
    const auto cost = Cost(std::min(nanoseconds * 64 * KiB / bytes, no_cost / 2));
    if (!is_trying()) return spot_check(cost);
    if (recorded_ >= warm_ups) costs_[recorded_ - warm_ups] = cost;
    strays_ += is_far_above(cost, best_cost_);
    ++recorded_;
    // A method that is far behind from the start has had its chance.
    if (recorded_ == warm_ups + samples || (recorded_ == warm_ups + 1 && strays_ == recorded_)) countdown_ = 1;
}

void Advisor::spot_check(uint64_t cost) {
    if (is_far_above(cost, best_cost_))
        strays_ = std::max(strays_, 0) + 1;
    else
        strays_ = is_far_above(best_cost_, cost) ? std::min(strays_, 0) - 1 : 0;
    if (std::abs(strays_) == most_strays) countdown_ = 1;
}

bool Advisor::worth_trying(Method method, int size_class) const {
    if (method == Method::streamed_out)
        return size_class == size_classes - 1; // smaller results are wanted in the cache
    return method != Method::direct || (direct_allowed_ && size_class >= 2);
}

bool Advisor::advance(int size_class) {
    strays_ = 0;
    if (!is_trying()) {
        state_ = state_ == State::resting ? State::first_trial : State::second_trial;
        best_ = Method::cached;
        best_cost_ = no_cost;
        try_out(Method::cached);
        return true;
    }
    judge_candidate();
    int next = int(candidate_) + 1;
    while (next < int(Method::count) && !worth_trying(Method(next), size_class)) ++next;
    next < int(Method::count) ? try_out(Method(next)) : conclude_trial();
    return true;
}

void Advisor::try_out(Method method) {
    candidate_ = method;
    recorded_ = 0;
    countdown_ = patience;
}

void Advisor::judge_candidate() {
    if (recorded_ < warm_ups + samples) return;
    std::ranges::sort(costs_);
    uint64_t cost = costs_[samples / 2];
    if (candidate_ == settled_) cost = cost * loyalty_percent / 100;
    if (candidate_ == Method::direct) cost = cost * direct_percent / 100;
    if (cost >= best_cost_) return;
    best_cost_ = cost;
    best_ = candidate_;
}

void Advisor::conclude_trial() {
    if (best_ != settled_ && state_ == State::first_trial) {
        state_ = State::in_doubt;
        countdown_ = rest_in_doubt;
        return;
    }
    // Only the cost of `cached` shows when the cores come closer, so the others are questioned more often.
    const uint32_t longest = best_ == Method::cached ? longest_rest : longest_rest / 4;
    rest_ = best_ == settled_ ? std::min(2 * rest_, longest) : shortest_rest;
    state_ = State::resting;
    settled_ = best_;
    countdown_ = settled_ == Method::direct ? rest_ / 4 : rest_; // its fragments are longer
}

} // namespace simx
