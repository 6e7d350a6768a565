#include "node/advisor.h"

#include <cstdlib>
#include <limits>

namespace simx {
namespace {

// A writer that cannot follow the advice must not stall the trial. It may be a channel's length behind.
constexpr uint32_t patience = 48;
constexpr uint32_t rest_before_appeal = 128;
// Another method must beat the one in use by this much, or noise would flip them.
constexpr float loyalty = 0.9F;
// A direct copy also waits for a round trip, and holds up the rank's other transfers.
constexpr float direct_surcharge = 1.2F;
constexpr float stray_factor = 1.5F;
constexpr int most_strays = 4;

} // namespace

void Advisor::record(Method method, uint64_t nanoseconds, size_t bytes) {
    if (method != advice_.method) return;
    const float cost = float(nanoseconds) / float(bytes);
    if (!advice_.timed) return spot_check(cost);
    if (recorded_ >= warm_ups) costs_[recorded_ - warm_ups] = cost;
    strays_ += cost > best_cost_ * stray_factor;
    ++recorded_;
    // A method that is far behind from the start has had its chance.
    if (recorded_ == warm_ups + samples || (recorded_ == warm_ups + 1 && strays_ == recorded_)) countdown_ = 1;
}

void Advisor::spot_check(float cost) {
    if (cost > best_cost_ * stray_factor)
        strays_ = std::max(strays_, 0) + 1;
    else
        strays_ = cost * stray_factor < best_cost_ ? std::min(strays_, 0) - 1 : 0;
    if (std::abs(strays_) == most_strays) countdown_ = 1;
}

bool Advisor::worth_trying(Method method, int size_class) const {
    if (method == Method::streamed_out)
        return size_class == size_classes - 1; // smaller results are wanted in the cache
    return method != Method::direct || (direct_allowed_ && size_class >= 2);
}

bool Advisor::advance(int size_class) {
    int next = strays_ = 0;
    if (advice_.timed) {
        if (recorded_ == warm_ups + samples) {
            std::ranges::sort(costs_);
            const float cost = costs_[samples / 2] * (advice_.method == settled_ ? loyalty : 1) *
                               (advice_.method == Method::direct ? direct_surcharge : 1);
            if (cost < best_cost_) {
                best_cost_ = cost;
                best_ = advice_.method;
            }
        }
        next = int(advice_.method) + 1;
    } else {
        best_ = Method::cached;
        best_cost_ = std::numeric_limits<float>::max();
    }
    while (next < int(Method::count) && !worth_trying(Method(next), size_class)) ++next;

    if (next < int(Method::count)) {
        advice_ = {Method(next), true};
        recorded_ = 0;
        countdown_ = patience;
    } else if (best_ != settled_ && !appealed_) {
        // A trial can be spoilt, above all by the page faults of a new buffer, so a change takes a second one.
        appealed_ = true;
        advice_ = {settled_, false};
        countdown_ = rest_before_appeal;
    } else {
        appealed_ = false;
        // Only the cost of `cached` shows when the cores come closer, so the others are questioned more often.
        const uint32_t longest = best_ == Method::cached ? longest_rest : longest_rest / 4;
        rest_ = best_ == settled_ ? std::min(2 * rest_, longest) : shortest_rest;
        settled_ = best_;
        advice_ = {settled_, false};
        countdown_ = settled_ == Method::direct ? rest_ / 4 : rest_; // its fragments are longer
    }
    return true;
}

} // namespace simx
