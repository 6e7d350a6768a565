// Finds out where a communicator's ranks live.
#pragma once

#include <optional>

#include "engine/team.h"

namespace simx {

using Locations = std::vector<Location>; // by rank

// False where no algorithm would use the placement, or the ranks never all meet to find it.
bool needs_placement(const Context& context);

// Asks all ranks, in O(log P) rounds.
Task exchange_locations(const Team& team, Locations& locations);
// Takes them from those of the whole job, without a message. Nothing if a rank belongs to another job.
std::optional<Locations> look_up_locations(const Context& context, const Locations& world);

void learn_of_devices(Context& context, const Locations& locations);
// It learns of devices too.
std::shared_ptr<const Placement> place(Context& context, Locations locations);

} // namespace simx
