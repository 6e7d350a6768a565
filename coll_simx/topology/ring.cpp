#include "topology/ring.h"

#include <algorithm>
#include <cstdint>

namespace simx {
namespace {

int rounds_needed(int size, int radix) {
    int rounds = 0;
    for (int64_t reach = 1; reach < size; reach *= radix) ++rounds;
    return rounds;
}

} // namespace

int balanced_radix(int size, int limit) {
    if (size <= limit) return size;
    const int rounds = rounds_needed(size, std::max(limit, 2));
    int radix = 2;
    while (rounds_needed(size, radix) > rounds) ++radix;
    return radix;
}

Circulant::Circulant(int size, int radix) {
    for (reach_[0] = size; reach_[rounds_] > 1; ++rounds_) {
        const int reach = reach_[rounds_];
        reach_[rounds_ + 1] = (reach - 1) / balanced_radix(reach, radix) + 1;
    }
}

} // namespace simx
