// What the buffers hold. Data repeats with a short period, so that writing and verifying it run at the speed of
// memcpy and memcmp for every datatype. Each block and each call starts at another phase of the period.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "datatypes.hpp"
#include "operations.hpp"

namespace simx::bench {

class Pattern {
  public:
    // Data that is only moved. Gaps hold `filler`, here and below.
    static Pattern plain(const Datatype& type, int filler);

    // The reduction of what ranks [first, last) out of `ranks` contribute. A range of one gives that rank's input.
    static Pattern reduced(const Datatype& type, int filler, const Operation& operation, int first, int last,
                           int ranks);

    void write(std::byte* elements, size_t count, size_t phase) const;

    // The index of the first element that is not what write() would have put there.
    std::optional<size_t> find_mismatch(const std::byte* elements, size_t count, size_t phase) const;

  private:
    Pattern(const Datatype& type, int filler, const std::function<Value(int position)>& value_at);

    const std::byte* from(size_t phase) const { return &two_periods_[phase % period * extent_]; }

    // A prime, so that data displaced by any power of two shows.
    static constexpr size_t period = 509;

    size_t extent_;
    std::vector<std::byte> two_periods_;
    std::vector<std::byte> significant_; // a mask over one element; a library may write anything into padding
};

} // namespace simx::bench
