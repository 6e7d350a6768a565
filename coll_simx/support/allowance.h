// How much address space simx may keep. Under a finite limit, that is less than a tenth of what the program had left.
#pragma once

#include "simx/host.h"
#include "support/optional_lock.h"

namespace simx {

class Allowance {
  public:
    Allowance(simx_host* host, const bool& threads) : host_(host), lock_(threads) {}

    // SIZE_MAX without a limit. The program may set one at any time, so this asks anew.
    size_t available() {
        const auto held = lock_.hold();
        return ask();
    }
    bool take(size_t size) {
        const auto held = lock_.hold();
        const size_t most = ask();
        if (most != SIZE_MAX && size <= most) taken_ += size;
        return size <= most;
    }

  private:
    size_t ask() const {
        const size_t left = simx_host_address_space_left(host_);
        if (left == SIZE_MAX) return left;
        const size_t share = (left + taken_) / 16; // the rest of the tenth is for small allocations, and the host's
        return share > taken_ ? share - taken_ : 0;
    }

    simx_host* host_;
    OptionalLock lock_;
    size_t taken_ = 0; // while there was a limit
};

} // namespace simx
