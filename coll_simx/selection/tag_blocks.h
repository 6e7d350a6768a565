// Gives each persistent request of a communicator its own tags, the same on every rank.
//
// Requests are made in one order, so counting agrees. They are freed at different moments, so once the count has gone
// round, the ranks ask each other which blocks of the next page are still in use.
#pragma once

#include <bit>
#include <functional>
#include <optional>
#include <set>

#include "node/optional_lock.h"

namespace simx {

class TagBlocks {
  public:
    // Returns the bitwise or of a mask over all ranks.
    using Agreement = std::function<uint64_t(uint64_t)>;

    TagBlocks(int count, const bool& threads) : pages_(std::max(count / page, 1)), lock_(threads) {}

    // Nothing if all are in use.
    std::optional<int> take(const Agreement& agree) {
        for (int tried = 0; free_ == 0; ++tried) {
            if (tried == pages_) return std::nullopt;
            page_ = (page_ + 1) % pages_;
            gone_round_ |= page_ == 0;
            free_ = ~(gone_round_ ? agree(in_use()) : 0);
        }
        const int block = page_ * page + std::countr_zero(free_);
        free_ &= free_ - 1;
        const auto held = lock_.hold();
        live_.insert(block);
        return block;
    }
    // For requests that only some ranks make: these cannot count alike, so they ask each time.
    std::optional<int> take_lowest(const Agreement& agree) {
        page_ = pages_ - 1;
        free_ = 0;
        return take(agree);
    }
    void give_back(int block) {
        const auto held = lock_.hold();
        live_.erase(block);
    }

  private:
    static constexpr int page = 64;

    uint64_t in_use() {
        const auto held = lock_.hold();
        uint64_t mask = 0;
        for (auto block = live_.lower_bound(page_ * page); block != live_.end() && *block / page == page_; ++block)
            mask |= uint64_t{1} << *block % page;
        return mask;
    }

    int pages_, page_ = 0;
    uint64_t free_ = ~uint64_t{0}; // of the current page
    bool gone_round_ = false;
    OptionalLock lock_;
    std::set<int> live_;
};

} // namespace simx
