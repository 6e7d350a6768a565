// Gives each persistent request of a communicator a number of its own, the same on every rank.
//
// Requests are made in one order, so counting agrees. They are freed at different moments, so once the count has gone
// round, the ranks ask each other which numbers of the next page are still in use.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "engine/tags.h"
#include "support/optional_lock.h"

namespace simx {

class RequestNames {
  public:
    // Returns the bitwise or of a mask over all ranks.
    using Agreement = std::function<uint64_t(uint64_t)>;

    RequestNames(uint32_t first, int count, const bool& threads)
        : first_(first), pages_(std::max(count / page, 1)), lock_(threads) {}

    // Null if all are in use.
    Sequence* take(const Agreement& agree);
    // For requests that only some ranks make: these cannot count alike, so they ask each time.
    Sequence* take_lowest(const Agreement& agree);
    void give_back(const Sequence& sequence);

    // False where that is not certain.
    bool is_over(uint32_t name, uint32_t number);
    // Counts back through the tags of the requests. Nothing for one that has not been freed.
    std::optional<int> tag_of_ended_start(const Tags& tags, uint32_t age);

  private:
    static constexpr int page = 64;

    uint64_t in_use();

    uint32_t first_;
    int pages_, page_ = 0;
    uint64_t free_ = ~uint64_t{0}; // of the current page
    bool gone_round_ = false;
    OptionalLock lock_;
    std::map<uint32_t, Sequence> live_;
    uint32_t first_unused_ = first_; // until the count goes round
};

} // namespace simx
