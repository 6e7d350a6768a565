// Calls whose buffers lie in a device, or may do so on other ranks.
//
// Where a buffer lies is one rank's fact. It steers how that rank sends, receives and stages, and the messages stay the
// same. What shapes the messages is only whether the communicator has devices, which all its ranks know.
#pragma once

#include "selection/rules.h"

namespace simx {

// False for a call that may ignore all this.
bool concerns_devices(const Context& context, const Call& call);

// Lasts from before the choice of such a call's algorithm to its end.
class DeviceCall {
  public:
    DeviceCall(const Team& team, const Call& call);
    DeviceCall(const DeviceCall&) = delete;
    ~DeviceCall();

    Task run(const Choice& choice) const;

  private:
    const Team& team_;
    const Call& call_;
};

// The two ways to run one.
Task move_with_devices(const Team& team, Call call, Choice choice);
Task reduce_with_devices(const Team& team, Call call, Choice choice);

// How many blocks a rank's buffers have.
struct BlockCounts {
    BlockCounts(const simx_group& group, const Call& call);
    int in = 1, out = 1;
};

// A vector of up to this many bytes is staged in one piece.
inline constexpr size_t shortest_reduction_piece = 2 * MiB;

// Takes a call's transfers past the shortcuts while it lasts, since those would copy under a channel's lock.
class Detour {
  public:
    Detour(Execution& execution, bool needed) : execution_(execution), count_(needed) { execution.add_detours(count_); }
    Detour(const Detour&) = delete;
    ~Detour() { execution_.add_detours(-count_); }

  private:
    Execution& execution_;
    int count_;
};

} // namespace simx
