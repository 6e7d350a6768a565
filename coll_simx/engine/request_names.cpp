#include "engine/request_names.h"

#include <bit>

namespace simx {

Sequence* RequestNames::take(const Agreement& agree) {
    for (int tried = 0; free_ == 0; ++tried) {
        if (tried == pages_) return nullptr;
        page_ = (page_ + 1) % pages_;
        gone_round_ |= page_ == 0;
        free_ = ~(gone_round_ ? agree(in_use()) : 0);
    }
    const uint32_t name = first_ + page_ * page + std::countr_zero(free_);
    free_ &= free_ - 1;
    const auto held = lock_.hold();
    if (!gone_round_) first_unused_ = name + 1;
    return &live_.try_emplace(name, name).first->second;
}

Sequence* RequestNames::take_lowest(const Agreement& agree) {
    page_ = pages_ - 1;
    free_ = 0;
    return take(agree);
}

void RequestNames::give_back(const Sequence& sequence) {
    const auto held = lock_.hold();
    live_.erase(uint32_t{sequence.name});
}

bool RequestNames::is_over(uint32_t name, uint32_t number) {
    const auto held = lock_.hold();
    const auto found = live_.find(name);
    return found != live_.end() ? found->second.is_over(number) : name >= first_ && name < first_unused_;
}

std::optional<int> RequestNames::tag_of_ended_start(const Tags& tags, uint32_t age) {
    const auto held = lock_.hold();
    const uint32_t requests_ago = age / tags.per_request(), starts_ago = age % tags.per_request();
    if (requests_ago >= first_unused_ - first_) return std::nullopt;
    const uint32_t name = first_unused_ - 1 - requests_ago;
    // Any tag of a living request may be that of a start to come, where a peer is already.
    if (live_.contains(name)) return std::nullopt;
    return tags.of_call(name, starts_ago, 0);
}

uint64_t RequestNames::in_use() {
    const auto held = lock_.hold();
    first_unused_ = first_; // a peer may now begin with a name that this rank has yet to take
    const uint32_t start = first_ + page_ * page;
    uint64_t mask = 0;
    for (auto live = live_.lower_bound(start); live != live_.end() && live->first < start + page; ++live)
        mask |= uint64_t{1} << (live->first - start);
    return mask;
}

} // namespace simx
